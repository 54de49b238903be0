package timeline

import (
	"math"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// Step sums up a short time, such as one row of --every. What was not measured is nil.
type Step struct {
	From         time.Duration
	FPS, WorstMs *float64
	Janky        *int
	Cause        cause.Cause // empty if nothing was wrong
}

// StepAt judges frames as in the whole run. stretches are the run's slow ones so far.
func (t *Timeline) StepAt(from, length time.Duration, stretches []cause.SlowStretch) Step {
	step := Step{From: from}
	if fps := t.FPS(from, min(length, t.Latest()-from), 1)[0]; !math.IsNaN(fps) {
		step.FPS = new(units.Round(fps, 1))
		step.Janky = new(0)
	}
	_, counted := t.tallyWithin(span.Set{span.Of(from, from+length)}).Figures(t.FiguresTarget)
	metrics := frames.Measure(counted, t.Pacing)
	if metrics != nil {
		step.WorstMs = &metrics.MaxMs
		step.Janky = &metrics.JankyFrames
	}

	if slow := stretchAt(stretches, from+length/2); slow != nil {
		step.Cause = slow.Bound
		return step
	}
	if metrics == nil || metrics.JankyFrames == 0 {
		return step
	}
	// A column also shows a frame that only reaches into it. One that is longer than the step's worst is counted in another step.
	const roundingMs = 1
	if worst := t.Columns(from, length, 1)[0]; units.Millis(worst.Time) <= metrics.MaxMs+roundingMs {
		h, _ := t.Explain(worst)
		step.Cause = h.Cause
	}
	return step
}

// stretchAt is nil unless one of the stretches holds a time.
func stretchAt(stretches []cause.SlowStretch, at time.Duration) *cause.SlowStretch {
	atS := at.Seconds()
	i := sort.Search(len(stretches), func(i int) bool { return stretches[i].StartS+stretches[i].DurationS > atS })
	if i == len(stretches) || stretches[i].StartS > atS {
		return nil
	}
	return &stretches[i]
}
