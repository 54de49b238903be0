package cause

import (
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// HitchesListed is the number of hitches in a summary.
const HitchesListed = 20

// Late sums up the frames that were later than those around them. The zero value has none.
type Late struct {
	Groups  []Group
	Longest []Hitch // longest first
	// Long counts the hitches that stand out from their neighbours enough to be stutter.
	Long int
	// Swings are the frames that are no hitch, but longer than the one before.
	Swings Swings

	inSlow []lostBy
}

// Group is the hitches of one cause and thread.
type Group struct {
	Frozen        bool
	Worst         Hitch
	Count, Spikes int
	LostS         float64 // over the pace around them
	SpikeS        float64
	FirstS, LastS float64 // the start of the first, and the end of the last
}

// Swings says how often frames changed their length.
type Swings struct {
	Count           int
	LostS           float64 // outside slow stretches, which count their own
	FirstS, LastS   float64
	ShortMs, LongMs float64 // the latest pair
}

// Add counts n changes from one length to a longer one.
func (s *Swings) Add(n int, at, short, long time.Duration, in Setting) {
	if in.Loaded { // work that falls between two refreshes must give both lengths
		return
	}
	if s.Count == 0 {
		s.FirstS = max(at-long, 0).Seconds()
	}
	s.Count, s.LastS, s.ShortMs, s.LongMs = s.Count+n, at.Seconds(), units.Millis(short), units.Millis(long)
	if !in.InSlow {
		s.LostS += float64(n) * (long - short).Seconds()
	}
}

type lostBy struct{ atS, sumS float64 }

// Setting is what a hitch is measured against.
type Setting struct {
	Pace           time.Duration
	UsualMs        float64 // the mean of the frames around it
	InSlow, Loaded bool    // it lies in a slow stretch; in one with a culprit
}

// Add counts n hitches that are alike. They come in order of time.
func (l *Late) Add(h Hitch, n int, in Setting) {
	const standsOut = 1.6
	length := units.FromMillis(h.Ms)
	frozen, lostS := length > frames.FrozenLimit, float64(n)*(length-in.Pace).Seconds()
	i := slices.IndexFunc(l.Groups, func(g Group) bool { return g.Frozen == frozen && g.Worst.alike(h) })
	if i < 0 {
		i, l.Groups = len(l.Groups), append(l.Groups, Group{Frozen: frozen, FirstS: h.AtS})
	}
	g := &l.Groups[i]
	if g.Count, g.LostS, g.FirstS, g.LastS = g.Count+n, g.LostS+lostS, min(g.FirstS, h.AtS), max(g.LastS, h.AtS+h.Ms/1000); h.Ms > g.Worst.Ms {
		g.Worst = h
	}
	if frozen {
		g.LostS += float64(n) * in.Pace.Seconds()
	} else if frames.IsSpike(length, in.Pace) {
		g.Spikes, g.SpikeS = g.Spikes+n, g.SpikeS+float64(n)*length.Seconds()
	}
	if h.Ms >= standsOut*in.UsualMs && !frozen {
		l.Long += n
	}
	if in.InSlow {
		l.inSlow = append(l.inSlow, lostBy{h.AtS + h.Ms/2000, l.lostBefore(math.Inf(1)) + lostS})
	}
	if at := sort.Search(len(l.Longest), func(i int) bool { return l.Longest[i].Ms < h.Ms }); at < HitchesListed {
		l.Longest = slices.Insert(l.Longest[:min(len(l.Longest), HitchesListed-1)], at, h)
	}
}

// alike leaves out the thread of a hitch whose cause is not known: a trace names one only as a hint.
func (h Hitch) alike(o Hitch) bool {
	return h.Cause == o.Cause && h.Screenshot == o.Screenshot && maybe.Value(h.Work) == maybe.Value(o.Work) && (h.Cause == Unknown || maybe.Value(h.Thread) == maybe.Value(o.Thread))
}

func (l *Late) lostBefore(atS float64) float64 {
	if i := sort.Search(len(l.inSlow), func(i int) bool { return l.inSlow[i].atS >= atS }); i > 0 {
		return l.inSlow[i-1].sumS
	}
	return 0
}

// LostIn is the time that the hitches within a slow stretch took.
func (l *Late) LostIn(s SlowStretch) float64 {
	return l.lostBefore(s.StartS+s.DurationS) - l.lostBefore(s.StartS)
}

// Clone returns a sum that goes on by itself.
func (l Late) Clone() Late {
	l.Groups, l.Longest, l.inSlow = slices.Clone(l.Groups), slices.Clone(l.Longest), slices.Clip(l.inSlow)
	return l
}
