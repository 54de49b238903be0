package timeline

import (
	"time"

	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// CauseInputs is the timeline as the rules for causes see it.
func (t *Timeline) CauseInputs() *explain.Inputs {
	return &explain.Inputs{
		Log:        t.Threads,
		Readings:   &t.Readings,
		TargetFPS:  t.Pacing.Target.FPS,
		Frames:     t.Frames,
		Refreshes:  t.refreshes,
		SceneStart: t.sceneStart,
		LongFrames: t.longFrames,
		NextFrame:  t.nextFrame,
		Fences:     t.fences,
	}
}

// Frames sums up the frames that end between two times: from their timestamps if those are complete there, else from the polls.
func (t *Timeline) Frames(from, to time.Duration) explain.FrameSum {
	var sum explain.FrameSum
	within := span.Of(from, to)
	for i := range t.Surfaces {
		if h := &t.Surfaces[i]; h.needsPolls(within) {
			sumPolls(&sum, h.Polls, within)
		} else {
			h.visitExact(within, func(b *Batch) { t.sumExact(&sum, b, within) })
		}
	}
	sum.Period = t.Pacing.Period(sum.Period)

	// This is frames.UsualMs, but with fractions of frames.
	if spikesAreFew := sum.Spikes > 0 && 2*sum.Spikes <= sum.Count; spikesAreFew {
		sum.UsualMs = (sum.Ms - sum.SpikeMs) / (sum.Count - sum.Spikes)
	} else if sum.Count > 0 {
		sum.UsualMs = sum.Ms / sum.Count
	}
	return sum
}

// sumPolls adds each poll by the share of it that lies within a span.
func sumPolls(sum *explain.FrameSum, polls []Batch, within span.Span) {
	polls = overlapping(polls, within)
	for i := range polls {
		poll := &polls[i]
		share := float64(within.Clip(poll.span()).Length()) / float64(max(poll.length(), 1))
		sum.Period = poll.Period
		sum.Count += share * float64(poll.Frames)
		sum.Ms += share * units.Millis(poll.Elapsed)
		sum.Spikes += share * float64(poll.Spikes)
		sum.SpikeMs += share * units.Millis(poll.Spiked)
	}
}

// sumExact adds the frames of a batch that end within a span.
func (t *Timeline) sumExact(sum *explain.FrameSum, b *Batch, within span.Span) {
	sum.Period = b.Period
	if wholly := b.From >= within.From && b.To <= within.To; wholly && !frames.MayBeSpike(b.Worst) {
		sum.Count += float64(b.Frames)
		sum.Ms += units.Millis(b.length())
		return
	}
	// Spikes go by the target's frame time, which unlike the pace does not change as the run goes on.
	pace := units.FrameTimeAt(t.Pacing.Target.FPS)
	for end, length := range b.exactFrames() {
		if end > within.To {
			return
		}
		if end <= within.From {
			continue
		}
		sum.Count++
		sum.Ms += units.Millis(length)
		if frames.IsSpike(length, pace) {
			sum.Spikes++
			sum.SpikeMs += units.Millis(length)
		}
	}
}

// refreshes counts the frames that end between two times. Without timestamps it counts all of each poll that reaches in.
func (t *Timeline) refreshes(from, to time.Duration) (counts explain.RefreshCounts) {
	within := span.Of(from, to)
	for i := range t.Surfaces {
		h := &t.Surfaces[i]
		if !h.needsPolls(within) {
			h.visitExact(within, func(b *Batch) { t.countRefreshes(&counts, b, within) })
			continue
		}
		polls := overlapping(h.Polls, within)
		for j := range polls {
			for part := range polls[j].polledParts() {
				period := t.Pacing.Period(part.Period)
				for bucket, count := range &part.Intervals {
					if count > 0 {
						counts.Add(count, frames.Bucket(bucket).FrameTime(period), period)
					}
				}
			}
		}
	}
	return counts
}

func (t *Timeline) countRefreshes(counts *explain.RefreshCounts, b *Batch, within span.Span) {
	period := t.Pacing.Period(b.Period)
	if !mayBeHitch(b.Worst, period) { // each took one refresh, which spares unpacking them
		counts.Add(int(within.Clip(b.span()).Length()/period), period, period)
		return
	}
	for end, length := range b.exactFrames() {
		if end > within.To {
			return
		}
		if end > within.From {
			counts.Add(1, length, period)
		}
	}
}

// nextFrame is the start of the first batch that ends after a time.
func (t *Timeline) nextFrame(after time.Duration) time.Duration {
	next := span.All.To
	for i := range t.Surfaces {
		h := &t.Surfaces[i]
		for _, batches := range [...][]Batch{h.exact, h.newest, h.Polls} {
			if later := endingAfter(batches, after); len(later) > 0 {
				next = min(next, later[0].From)
			}
		}
	}
	return next
}

// fences weighs each poll by the time that it overlaps.
func (t *Timeline) fences(from, to, withFrameOf time.Duration) *explain.Fences {
	within := span.Of(from, to)
	var weightedMs, seconds, worstMs float64
	for i := range t.Surfaces {
		polls := overlapping(t.Surfaces[i].Polls, within)
		for j := range polls {
			poll := &polls[j]
			if poll.FenceMs < 0 || poll.Worst < withFrameOf {
				continue
			}
			overlap := within.Clip(poll.span()).Length().Seconds()
			weightedMs += overlap * float64(poll.FenceMs)
			seconds += overlap
			worstMs = max(worstMs, float64(poll.WorstFenceMs))
		}
	}
	if seconds <= 0 {
		return nil
	}
	return &explain.Fences{MeanMs: weightedMs / seconds, WorstMs: worstMs}
}

// sceneStart passes over scenes that are too short to have a slow stretch of their own.
func (t *Timeline) sceneStart(at time.Duration) time.Duration {
	const (
		shortest   = 2 * time.Second
		mostPassed = 20
	)
	later := t.Markers.after(at)
	for i := later - 1; i >= max(later-mostPassed, 0); i-- {
		if i+1 == len(t.Markers) || t.Markers[i+1].From-t.Markers[i].From >= shortest {
			return t.Markers[i].From
		}
	}
	return 0
}

// longFrames returns the exact frames that overlap a time, and are longer than a limit.
func (t *Timeline) longFrames(from, to, over time.Duration) []explain.LongFrame {
	var long []explain.LongFrame
	t.visitBatches(span.Of(from, to), func(b *Batch) {
		if b.Polled || b.Worst <= over {
			return
		}
		for end, length := range b.exactFrames() {
			if length > over && end > from && end-length < to {
				f := t.longExact(end, length, b.Period)
				f.Handoff = t.handoffAt(end)
				long = append(long, f)
			}
		}
	})
	return long
}

// handoffAt is nil unless it is known when the frame that was shown at a time was ready.
func (t *Timeline) handoffAt(shown time.Duration) *sample.Handoff {
	for i := len(t.Surfaces) - 1; i >= 0; i-- { // the newest surface first
		if h := t.Surfaces[i].handoffAt(shown); h != nil {
			return h
		}
	}
	return nil
}
