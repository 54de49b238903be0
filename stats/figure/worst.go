package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// Allowances says which times without frames a check takes for hangs. By default it is all of them, since a pause cannot be told from one.
type Allowances struct {
	Pauses bool
	// MissingTime counts a pause only for the longest frame and for frozen frames.
	// Otherwise it is a frame in every figure, or a freeze would pass by growing past 5 s.
	MissingTime bool
	OpenFrame   bool
}

// Hangs are the times that a check has taken for frames.
type Hangs struct {
	Pauses    int
	OpenFrame bool
}

func (h Hangs) String() string {
	switch {
	case h.Pauses == 0:
		return "the time since the last frame taken for a hang"
	case h.OpenFrame:
		return words.Plural(h.Pauses, "pause") + " and the time since the last frame taken for hangs"
	}
	return words.Plural(h.Pauses, "pause") + " taken for a hang"
}

// AllowedBy gives the conditions that would leave them out.
func (h Hangs) AllowedBy() string {
	return strings.Trim(maybe.If(h.Pauses > 0, fmt.Sprintf("pauses<=%d", h.Pauses))+maybe.If(h.OpenFrame, ",open_frames<=1"), ",")
}

// Checked is a figure as a check must take it.
type Checked struct {
	Value float64
	// Worst is the worse end, where Value is only a bound. It may be infinite.
	Worst float64
	// AtLeast says that what the figure waits for did not happen in the Value seconds of the run.
	AtLeast bool
	Hangs   Hangs // unless it is zero, Value would be another without them
}

// Check is false for a figure that was not measured.
func (f *Figure) Check(s Subject, d Allowances) (Checked, bool) {
	plain := f.Of(s)
	if plain == nil && f.unseen != nil {
		return f.unseen(s)
	}
	if f.Name == Length && s.CutShort && plain != nil {
		return Checked{Value: *plain, Worst: math.Inf(1), AtLeast: true}, true
	}
	c := Checked{Value: maybe.Value(plain), Worst: maybe.Value(plain)}
	if plain == nil || f.worst == nil {
		return c, plain != nil
	}
	asIs := growth{Subject: s, elapsedMs: s.Metrics.ElapsedMs(), longestMs: s.Metrics.MaxMs}
	lengthened := asIs
	if n := maybe.Value(maybe.Value(s.Timestats).UnboundedFrames); n > 0 && s.Basis == frames.Timestats {
		lengthened.ms = s.spareMs(n)
		lengthened.longestMs = units.Round(asIs.longestMs+lengthened.ms, 3)
		c.Worst = f.worst(c.Worst, lengthened)
	}
	var hangs Hangs
	var lengths []summary.Period
	if !d.Pauses && (f.freeze || !d.MissingTime) {
		hangs.Pauses, lengths = len(s.Pauses), s.Pauses
	}
	if open := s.OpenFrame; open != nil && f.freeze && !d.OpenFrame {
		hangs.OpenFrame = true
		if !slices.ContainsFunc(lengths, func(p summary.Period) bool { return p.Span().Clip(open.Span()).Length() > open.Span().Length()/2 }) {
			lengths = append(slices.Clip(lengths), *open)
		}
	}
	if len(lengths) > 0 {
		c.Value, c.Worst = f.worst(c.Value, asIs.then(lengths)), f.worst(c.Worst, lengthened.then(lengths))
	}
	if c.Value != *plain {
		c.Hangs = hangs
	}
	return c, true
}

// spareMs is how much longer than a second each the unbounded frames can be together, given the length of the run.
func (s Subject) spareMs(unbounded int) float64 {
	const clockGrain = 1000 // a dump gives its start and end in whole seconds
	shortest, _ := frames.OpenBucket.Range()
	spare := 1000*maybe.Value(s.DurationS) + clockGrain - s.Metrics.ElapsedMs() + float64(unbounded)*units.Millis(time.Second-shortest)
	if s.DurationS == nil || spare < 0 { // the dump's times are not those of its frames
		return math.Inf(1)
	}
	return spare
}

// growth is time that a run's frames may lack: in more frames, all of them frozen, or else in a frame of the open bucket.
type growth struct {
	Subject
	frames    int
	ms        float64
	elapsedMs float64 // without it
	longestMs float64 // with it
}

// then is the growth that takes each pause for a frame, after this one.
func (g growth) then(pauses []summary.Period) growth {
	next := growth{Subject: g.Subject, frames: len(pauses), elapsedMs: 1000 * g.total() / averageFPS(0, g), longestMs: g.longestMs}
	for _, p := range pauses {
		next.ms, next.longestMs = next.ms+1000*p.DurationS, max(next.longestMs, units.Round(1000*p.DurationS, 3))
	}
	return next
}

func (g growth) total() float64 { return float64(g.Metrics.Frames + g.frames) }

// A rule gives what a figure's value would be after a growth.
type rule func(v float64, g growth) float64

func averageMs(_ float64, g growth) float64 { return units.Round((g.elapsedMs+g.ms)/g.total(), 3) }
func averageFPS(_ float64, g growth) float64 {
	return units.Round(1000*g.total()/(g.elapsedMs+g.ms), 3)
}
func longest(_ float64, g growth) float64 { return g.longestMs }
func count(v float64, g growth) float64   { return v + float64(g.frames) }
func change(v float64, g growth) float64  { return units.Round(v+2*g.ms/g.total(), 3) } // into each long frame, and out of it

func share(v float64, g growth) float64 {
	return units.Percent(int(math.Round(v*float64(g.Metrics.Frames)/100))+g.frames, g.Metrics.Frames+g.frames)
}

func timeShare(whole float64) rule {
	return func(v float64, g growth) float64 {
		return units.Round(whole-(whole-v)*g.elapsedMs/(g.elapsedMs+g.ms), 3)
	}
}

// slowest is for the mean rate of the slowest frames, which are one in so many.
func slowest(oneIn int) rule {
	return func(v float64, g growth) float64 {
		return units.Round(1000/(1000/v+g.ms/float64((g.Metrics.Frames+oneIn-1)/oneIn)), 3)
	}
}

// percentile moves to a slower frame, of which only the bucket is known.
func percentile(permille int) rule {
	rank := func(n int) int { return (n*permille + 999) / 1000 }
	return func(v float64, g growth) float64 {
		m := g.Metrics
		b := m.Histogram.AtRank(rank(m.Frames + g.frames))
		switch _, end := b.Range(); {
		case g.frames == 0 && b == frames.OpenBucket:
			return units.Round(v+g.ms, 3)
		case rank(m.Frames+g.frames) == rank(m.Frames):
			return v
		case b == frames.OpenBucket:
			return g.longestMs
		case g.Basis == frames.Exact:
			return min(units.Millis(end), m.MaxMs)
		}
		return float64(b.Label())
	}
}

func asRate(ofMs rule) rule {
	return func(v float64, g growth) float64 { return units.Round(1000/ofMs(1000/v, g), 3) }
}

// notThrottled stands in for the time until throttling in a run that has no such figure.
func notThrottled(s Subject) (Checked, bool) {
	if at := s.ThrottledAt(); at != nil {
		return Checked{Value: *at, Worst: *at}, true
	}
	return Checked{Value: math.Round(maybe.Value(s.DurationS)), Worst: math.Inf(1), AtLeast: true}, s.NeverThrottled()
}
