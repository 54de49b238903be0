package timeline

import (
	"math"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// Step sums up a short time. What was not measured is nil.
type Step struct {
	From         time.Duration
	FPS, WorstMs *float64
	Janky        *int
	Cause        cause.Cause // empty if nothing was wrong
}

// StepAt judges frames as in the whole run. stretches are the run's slow ones so far.
func (t *Timeline) StepAt(from, length time.Duration, stretches []cause.SlowStretch) Step {
	s, middle := Step{From: from}, (from + length/2).Seconds()
	if fps := t.FPS(from, min(length, t.Latest()-from), 1)[0]; !math.IsNaN(fps) {
		s.FPS, s.Janky = new(units.Round(fps, 1)), new(0)
	}
	_, counted := t.tallyWithin(span.Set{span.Of(from, from+length)}).Figures(t.Pacing.Target)
	if m := frames.Measure(counted, t.Pacing); m != nil {
		s.WorstMs, s.Janky = &m.MaxMs, &m.JankyFrames
	}
	i := sort.Search(len(stretches), func(i int) bool { return stretches[i].StartS+stretches[i].DurationS > middle })
	if i < len(stretches) && stretches[i].StartS <= middle {
		s.Cause = stretches[i].Bound
	} else if worst := t.Columns(from, length, 1)[0]; maybe.Value(s.Janky) > 0 && units.Millis(worst.Time) <= *s.WorstMs+1 {
		h, _ := t.Explain(worst)
		s.Cause = h.Cause
	}
	return s
}
