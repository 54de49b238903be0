package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// PhoneClock places a run's frames on the phone's clock, where each begins as the one before it ends.
//
// The run's own clock is tied to the phone's by an estimate, which gets better as replies come. When it does,
// the next frames are placed a little earlier, and overlap those before them by up to half a frame.
// That does no harm to a chart, but a trace needs each frame's true place and length.
type PhoneClock struct{ steps []clockStep }

// clockStep holds for the frames that end after the previous step's until, and up to its own. Times are on the run's clock.
type clockStep struct {
	until   time.Duration
	offset  time.Duration // as in Batch.Offset
	overlap time.Duration // how much later the frames must lie, so that they overlap no earlier one
}

// PhoneClock goes by the exact frames. Without any, it changes no time.
func (t *Timeline) PhoneClock() PhoneClock {
	var batches []*Batch
	for i := range t.Surfaces {
		batches = append(batches, pointersTo(t.Surfaces[i].exact, t.Surfaces[i].newest)...)
	}
	slices.SortStableFunc(batches, func(a, b *Batch) int { return cmp.Compare(a.To, b.To) })

	var c PhoneClock
	for i, b := range batches {
		step := clockStep{until: b.To, offset: b.Offset}
		if i > 0 {
			step.overlap = max(c.steps[i-1].end()-b.From, 0)
		}
		c.steps = append(c.steps, step)
	}
	return c
}

// end is when the step's last frame ends, once no frames overlap.
func (s clockStep) end() time.Duration { return s.until + s.overlap }

// stepAt returns the step of the frame that ends at a time, or of the next frame. It also returns the end of the step before.
func (c PhoneClock) stepAt(at time.Duration) (step clockStep, notBefore time.Duration) {
	if len(c.steps) == 0 {
		return clockStep{}, at
	}
	i := sort.Search(len(c.steps)-1, func(i int) bool { return c.steps[i].until >= at })
	if i == 0 {
		return c.steps[0], at
	}
	return c.steps[i], c.steps[i-1].end()
}

// Monotonic converts the end of a frame to the phone's monotonic clock. It is only for a live run: a recording does not keep that clock.
func (c PhoneClock) Monotonic(at time.Duration) time.Duration {
	step, _ := c.stepAt(at)
	return at + step.offset
}

// SinceStart converts the end of a frame, or any other time of the run, to a clock that starts as the run's does,
// and then has room for the whole length of each frame. It keeps times in order.
func (c PhoneClock) SinceStart(at time.Duration) time.Duration {
	step, notBefore := c.stepAt(at)
	return max(at+step.overlap, notBefore)
}
