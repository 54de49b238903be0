// Package timeline holds a layer's frames and the readings over time, for charts, causes and parts of a run.
package timeline

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// Frame is one bar of a timeline: an exact frame, or the worst frame of a poll. The zero value is no frame.
type Frame struct {
	At     time.Duration // when it was presented, or when its poll ended
	Time   time.Duration
	Period time.Duration // the display's refresh period, as the phone stated it
	Band   frames.Band
	// BelowTarget can hold for a frame that is on pace, as in a steady 30 FPS against a target of 60.
	BelowTarget bool
	// PollFrames and PollTime are the number and the summed time of a poll's frames. They are 0 for an exact frame.
	PollFrames int
	PollTime   time.Duration
}

// Span is the time of the frame, or of its poll.
func (f Frame) Span() span.Span { return span.Of(f.At-max(f.Time, f.PollTime), f.At) }

// Timeline is a layer's frames over time. It is immutable, and empty for a source that has no times.
type Timeline struct {
	End             time.Duration
	Marks           []Mark // ordered by From
	Readings        series.Store
	Threads         explain.Log
	Markers         Markers
	Surfaces        []History
	Pacing          frames.Pacing // with the verdict's target, by which frames are judged
	FiguresTarget   frames.Target // differs from that of Pacing where the verdict's is assumed
	Basis           frames.Basis
	Slow            span.Set // about where the slow stretches are
	SlowWithCulprit span.Set // about where those are that have a culprit
	NotPlay         span.Set // what the verdict leaves out; only the timeline of a summary has it
	Rests           span.Set // when the app had nothing to draw
	Traces          Traces
	Pictures        []sample.Picture // in order of time

	explained map[hitchKey]cause.Hitch // see Remember
}

// Empty reports whether the timeline has no frame.
func (t *Timeline) Empty() bool {
	return !slices.ContainsFunc(t.Surfaces, func(h History) bool { return len(h.Polls)+len(h.newest) > 0 })
}

// HasExactAfter reports whether any frame after a time has a timestamp.
func (t *Timeline) HasExactAfter(at time.Duration) bool {
	for i := range t.Surfaces {
		if end, some := t.Surfaces[i].ExactEnd(); some && end > at {
			return true
		}
	}
	return false
}

// HeadroomFPS is the target that headroom goes by: the higher of the figures' and the verdict's, so that no guess makes it look larger.
func (t *Timeline) HeadroomFPS() float64 {
	return cmp.Or(max(t.FiguresTarget.FPS, t.Pacing.Target.FPS), frames.DefaultTargetFPS)
}

// IsLeftOut reports whether a frame is of a time that is not play.
func (t *Timeline) IsLeftOut(f Frame) bool { return f.Time > 0 && t.NotPlay.Holds(f.Span()) }

// OutsideRests returns the parts of a time in which the app did not rest.
func (t *Timeline) OutsideRests(from, to time.Duration) span.Set {
	whole := span.Of(from, to)
	return span.Set{whole}.Minus(t.Rests.Touching(whole))
}

// Latest is End, or the end of the newest frame: timestamps are read a moment after the poll that dates them.
func (t *Timeline) Latest() time.Duration {
	latest := t.End
	for _, h := range t.Surfaces {
		for _, b := range h.newest {
			latest = max(latest, b.To)
		}
	}
	return latest
}

// visitBatches visits the batches of every surface that overlap a span: the exact ones, and the polls where timestamps are missing.
func (t *Timeline) visitBatches(within span.Span, visit func(*Batch)) {
	for i := range t.Surfaces {
		t.Surfaces[i].visitBest(within, visit)
	}
}

// barOf describes a frame of a batch. For a poll it must be the worst one.
func (t *Timeline) barOf(b *Batch, end, length time.Duration) Frame {
	bar := Frame{At: end, Time: length, Period: b.Period}
	bin := frames.Bin{Label: length, Time: length}
	if b.Polled {
		bar.PollFrames = int(b.Frames)
		bar.PollTime = b.Elapsed
		bin.Label = frames.BucketOf(length).LabelTime()
	}
	bar.Band = t.Pacing.Band(bin, b.Period)
	bar.BelowTarget = length > t.Pacing.TargetLimit(b.Period)
	return bar
}

// barsOf yields one bar for a poll, and else one for each frame.
func (t *Timeline) barsOf(b *Batch) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if b.Polled {
			yield(t.barOf(b, b.To, b.Worst))
			return
		}
		for end, length := range b.exactFrames() {
			if !yield(t.barOf(b, end, length)) {
				return
			}
		}
	}
}

// Around returns up to n frames that end at or before a time, and up to n after it.
func (t *Timeline) Around(at time.Duration, n int) (before, after []Frame) {
	for reach := time.Second; ; reach *= 4 {
		before, after = before[:0], after[:0]
		t.visitBatches(span.Of(at-reach, at+reach), func(b *Batch) {
			for bar := range t.barsOf(b) {
				if bar.At <= at {
					before = append(before, bar)
				} else {
					after = append(after, bar)
				}
			}
		})
		allBefore := len(before) >= n || reach > at
		allAfter := len(after) >= n || reach > t.End-at
		if allBefore && allAfter {
			break
		}
	}
	byEnd := func(a, b Frame) int { return cmp.Compare(a.At, b.At) }
	slices.SortFunc(before, byEnd)
	slices.SortFunc(after, byEnd)
	return before[max(0, len(before)-n):], after[:min(len(after), n)]
}

// All yields each of the run's frames once, in the order in which they began.
// A frame comes by itself if it has a timestamp, and else in the bar of its poll.
func (t *Timeline) All() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		var batches []*Batch
		for i := range t.Surfaces {
			batches = append(batches, t.Surfaces[i].partition(t.Basis)...)
		}
		slices.SortStableFunc(batches, byStartOfBatch)
		for _, b := range batches {
			for bar := range t.barsOf(b) {
				if !yield(bar) {
					return
				}
			}
		}
	}
}
