package summary

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// This file says how the verdict took each time of a run, so that charts and lists can agree with it.

// LongestStall is how long a load that is still under way may draw nothing before that counts as a hang.
const LongestStall = 3 * time.Second

// LoadTail is the moment that a load is given beyond its end. The scene after it is logged before its last frames are shown.
func LoadTail(basis frames.Basis) time.Duration {
	if basis == frames.Timestats {
		return 300 * time.Millisecond
	}
	return 100 * time.Millisecond
}

// LowerCap is a time at a steady rate under the target, which looks intended and so loses no time.
type LowerCap struct {
	Interval
	FPS float64 `json:"fps"`
	// DisplayHz is set if the display is the limit.
	DisplayHz *float64 `json:"display_hz"`
}

// LeftOut is the time that the verdict does not take for play, in order.
func (s *Summary) LeftOut() []LeftOut { return maybe.Value(s.Verdict).LeftOut }

// LowerCaps are those that the verdict has found, in order.
func (s *Summary) LowerCaps() []LowerCap { return maybe.Value(s.Verdict).LowerCaps }

// NotPlay joins the times of LeftOut.
func (s *Summary) NotPlay() span.Set {
	_, basis := s.Best()
	return span.Union(coll.Map(s.LeftOut(), func(l LeftOut) span.Span {
		during := l.Span()
		if l.Kind == Load {
			during.To += LoadTail(basis)
		}
		return during
	}))
}

// LeftOutBetween returns what is left out of some time. Of several, it returns the one that began last. It is nil if all is play.
func (s *Summary) LeftOutBetween(from, to time.Duration) *LeftOut {
	all := s.LeftOut()
	for i := range slices.Backward(all) {
		if all[i].Overlaps(from, to) {
			return &all[i]
		}
	}
	return nil
}

// Overlaps reports whether the period has some of the time between two others.
func (p Interval) Overlaps(from, to time.Duration) bool {
	return p.Span().From < to && p.Span().To > from
}

// LowerCapNear is nil unless a lower cap comes within some reach of a time.
func (s *Summary) LowerCapNear(at, reach time.Duration) *LowerCap {
	all := s.LowerCaps()
	i := sort.Search(len(all), func(i int) bool { return all[i].Span().To >= at-reach })
	if i == len(all) || all[i].Span().From > at+reach {
		return nil
	}
	return &all[i]
}

// HitchesInPlay are the longest hitches of the play, longest first.
func (s *Summary) HitchesInPlay() []cause.Hitch {
	notPlay := s.NotPlay()
	return coll.Without(s.Hitches, func(h cause.Hitch) bool { return notPlay.Holds(h.Span()) })
}

// SlowInPlay are the slow stretches that the verdict counts: as much of each as is play, if it is slow against the verdict's target.
func (s *Summary) SlowInPlay() []cause.SlowStretch {
	const shortestRest = time.Second // less is only the edge of a stretch
	notPlay := s.NotPlay()
	target := s.VerdictTarget()
	assumesCap := target < s.Aim()
	inPlay := make([]cause.SlowStretch, 0, len(s.SlowStretches))
	for _, stretch := range s.SlowStretches {
		if assumesCap && !frames.FallsShort(stretch.AvgFPS, target) {
			continue
		}
		whole := stretch.Span()
		if len(notPlay.Touching(whole)) == 0 {
			inPlay = append(inPlay, stretch)
			continue
		}
		for _, rest := range (span.Set{whole}).Minus(notPlay) {
			if rest.Length() >= shortestRest {
				stretch.StartS = units.Round(rest.From.Seconds(), 1)
				stretch.DurationS = units.Round(rest.Length().Seconds(), 1)
				inPlay = append(inPlay, stretch)
			}
		}
	}
	return inPlay
}

// SlowAndCapped is SlowInPlay with each lower cap told as one. It also has the caps that SlowStretches lacks, as 60 FPS is under 120.
func (s *Summary) SlowAndCapped() []cause.SlowStretch {
	all := s.SlowInPlay()
	listed := all
	for _, lower := range s.LowerCaps() {
		during := lower.Span()
		// Its stretch is the first that ends after its middle, if it has one.
		i := sort.Search(len(listed), func(i int) bool { return listed[i].Span().To > during.Middle() })
		if i < len(listed) && listed[i].Span().From < during.Middle() {
			all[i].IsCap = true
		} else {
			all = append(all, lower.stretch())
		}
	}
	if len(all) > len(listed) {
		slices.SortStableFunc(all, func(a, b cause.SlowStretch) int { return cmp.Compare(a.StartS, b.StartS) })
	}
	return all
}

func (c LowerCap) stretch() cause.SlowStretch {
	return cause.SlowStretch{StartS: c.StartS, DurationS: c.DurationS, AvgFPS: c.FPS, Bound: cause.Waiting, DisplayHz: c.DisplayHz, IsCap: true}
}

// LostBy adds up the time that some episodes lost.
func LostBy(episodes []Episode) time.Duration {
	var seconds float64
	for i := range episodes {
		seconds += maybe.Value(episodes[i].LostS)
	}
	return units.FromSeconds(seconds)
}

// NotPlayButCounted names, as --ignore takes them, the loads and the time away that the verdict leaves out and the figures still count.
func (s *Summary) NotPlayButCounted() (names []string) {
	ignored := maybe.Value(s.Part).Ignored
	for _, l := range s.LeftOut() {
		name := l.Name
		if l.Kind == Away {
			name = string(Away)
		}
		if l.Kind != Ignored && !slices.Contains(ignored, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
