package verdict

import (
	"math"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// The diagnoses. docs/metrics.md defines them.
const (
	Incomplete summary.Diagnosis = "incomplete"
	Crashed    summary.Diagnosis = "crashed"
	Throttling summary.Diagnosis = "throttling"
	Stutter    summary.Diagnosis = "stutter"
	Uneven     summary.Diagnosis = "uneven"
	Locked     summary.Diagnosis = "locked"
	LoadBound  summary.Diagnosis = "load-bound"
	Freezes    summary.Diagnosis = "freezes"
	Smooth     summary.Diagnosis = "smooth"
)

const (
	// ThrottledBy is how many times longer frames must have become.
	ThrottledBy   = 1.1
	unevenPercent = 5
	// spikeBudget is how many ms of each second may go to spikes before they are stutter.
	spikeBudget = 5
)

// rules are in the order in which their findings are told.
var rules = []struct {
	summary.Diagnosis
	holds func(*Evidence) bool
}{
	{Incomplete, func(e *Evidence) bool { return maybe.Value(e.MissingPercent) > summary.MaxMissingPercent }},
	{Crashed, func(e *Evidence) bool { return maybe.Value(e.Crashes) > 0 }},
	{Throttling, func(e *Evidence) bool {
		return e.Throttling != "" || e.Heat.FirstMs > 0 && e.Heat.LastMs >= ThrottledBy*e.Heat.FirstMs
	}},
	{Stutter, (*Evidence).stutters},
	{Uneven, func(e *Evidence) bool { return !e.stutters() && e.m.Rated() && e.m.JankyPercent >= unevenPercent }},
	{Locked, func(e *Evidence) bool { return e.lock() > 0 }},
	{LoadBound, func(e *Evidence) bool { return e.tooSlow() && e.lock() == 0 }},
	{Freezes, func(e *Evidence) bool { return e.m.FrozenFrames > 0 || e.OpenFrame != nil }},
}

func (e *Evidence) tooSlow() bool { return e.m.TooSlow(e.Pacing.Target.FPS) }

func (e *Evidence) stutters() bool {
	_, msPerS := e.spikes()
	return e.longTail() || msPerS >= spikeBudget
}

func (e *Evidence) longTail() bool {
	return e.m.P99Ms != nil && e.m.JankyPercent >= frames.StutterPercent && units.Millis(e.Frames.All.At(990).Time) >= 1.6*e.m.UsualMs
}

// spikes leaves out those that are frozen.
func (e *Evidence) spikes() (n int, msPerS float64) {
	_, spikes := e.Pacing.Spikes(e.Frames)
	return spikes.Frames, 1000 * spikes.Ms / e.Frames.All.ElapsedMs()
}

// lock returns the frame time, a whole number of periods and too long for the target, that a slow run keeps to, or 0.
func (e *Evidence) lock() time.Duration {
	if !e.tooSlow() {
		return 0
	}
	multiple := func(d, period time.Duration) (time.Duration, bool) {
		whole := d.Round(period)
		return whole, whole > 0 && (d-whole).Abs() <= period/5 && frames.FallsShort(units.Hertz(whole), e.Pacing.Target.FPS)
	}
	// Two periods at 60 Hz and four at 120 Hz are the same lock.
	const grain = 250 * time.Microsecond
	counts := map[time.Duration]int{}
	for _, r := range e.Frames.Rates {
		for _, b := range r.Bins {
			if whole, ok := multiple(b.Time, r.Period); ok {
				counts[whole.Round(grain)] += b.Count
			}
		}
	}
	for at, n := range counts {
		if 10*n >= 9*e.m.Frames {
			return at
		}
	}
	// Frames may also swing around a cap. The target given as the pace would say nothing of that.
	own := frames.NewPacing(e.Frames, frames.Target{})
	for _, r := range e.Frames.Rates {
		whole, ok := multiple(own.Pace(r.Stated), r.Period)
		if ok && 2*r.Bins.Count() >= e.m.Frames && math.Abs(e.m.UsualMs-units.Millis(whole)) <= 0.03*units.Millis(whole) {
			return whole
		}
	}
	return 0
}
