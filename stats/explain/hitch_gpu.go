package explain

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// The rules that put a hitch down to the GPU.

func gpuTook(d time.Duration) cause.Finding {
	return cause.Finding{Cause: cause.GPU, Witness: cause.GPUTook, Time: d}
}

// byHandoff blames the GPU for a frame whose own timestamps say that the GPU took long.
// The polls' fences must agree, since with frame pacing the timestamp of queueing is not when the frame was queued.
func (in *Inputs) byHandoff(f LongFrame) (cause.Finding, bool) {
	const (
		pollDoubt    = 600 * time.Millisecond // how far from the frame its poll may be placed
		leastExtraMs = 4
		fenceAgrees  = 0.7 // the poll's worst fence, over the frame's own
	)
	if f.Polled || f.Handoff == nil {
		return cause.Finding{}, false
	}
	fences := in.Fences(f.From-pollDoubt, f.To+pollDoubt, 0)
	if f.Handoff.GPU <= 0 || fences == nil {
		took, isLong := in.longFence(f)
		return gpuTook(took), isLong
	}
	tookMs := units.Millis(f.Handoff.GPU)
	usualMs := min(fences.MeanMs, units.Millis(f.Pace))
	tookLong := tookMs-usualMs >= max(units.Millis(f.lateness())/2, leastExtraMs)
	pollAgrees := fences.WorstMs >= fenceAgrees*tookMs
	return gpuTook(min(f.Handoff.GPU, f.Length)), tookLong && pollAgrees
}

// byPollFence blames the GPU for a spike whose poll has a long fence.
func (in *Inputs) byPollFence(f LongFrame) (cause.Finding, bool) {
	const (
		margin  = time.Second / 2
		several = 1.5 // spikes: a poll counts by its share of the time
	)
	took, isLong := in.longFence(f)
	if !isLong {
		return cause.Finding{}, false
	}
	// A poll gives only its worst fence, and does not say whose that is.
	if in.Frames(f.From-margin, f.To+margin).Spikes > several {
		return unknown(cause.SpikesShareFence), true
	}
	return gpuTook(took), true
}

// longFence returns the worst fence of a frame's poll. It is long if it is over the usual fence by half of the frame.
func (in *Inputs) longFence(f LongFrame) (took time.Duration, isLong bool) {
	const (
		pollDoubt = time.Second
		calmTime  = 2 * time.Second // on either side, for the usual fence
	)
	from, to := f.From-pollDoubt, f.To+pollDoubt
	own := in.Fences(from, to, f.Length*2/3) // a poll knows a frame's length only roughly
	if own == nil {
		return 0, false
	}
	before := maybe.Value(in.Fences(from-calmTime, from, 0))
	after := maybe.Value(in.Fences(to, to+calmTime, 0))
	usualMs := max(before.MeanMs, after.MeanMs)
	return f.capped(own.WorstMs), own.WorstMs-usualMs >= units.Millis(f.Length)/2
}
