// Package timeline holds a layer's frames and the readings over time, for charts, causes and parts of a run.
package timeline

import (
	"cmp"
	"iter"
	"slices"
	"time"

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
	Period time.Duration
	Band   frames.Band
	// BelowTarget can hold for a frame that is on pace, as in a steady 30 FPS against a target of 60.
	BelowTarget bool
	// PollFrames and PollTime are the number and the summed time of a poll's frames. They are 0 for an exact frame.
	PollFrames int
	PollTime   time.Duration
}

// Timeline is a layer's frames over time. It is immutable, and empty for a source that has no times.
type Timeline struct {
	End             time.Duration
	Marks           []Mark // ordered by From
	Readings        series.Store
	Threads         explain.Log
	Markers         Markers
	Surfaces        []History
	Pacing          frames.Pacing
	Basis           frames.Basis
	Slow            span.Set         // about where the slow stretches are
	SlowWithCulprit span.Set         // and those of them that have a culprit
	Traced          *sample.Traced   // nil unless it is a trace's
	Pictures        []sample.Picture // in order of time
}

// Empty reports whether the timeline has no frame.
func (t *Timeline) Empty() bool {
	return !slices.ContainsFunc(t.Surfaces, func(h History) bool { return len(h.Polls)+len(h.newest) > 0 })
}

// Latest is End, or the end of the newest frame: timestamps are read a moment after the poll that dates them.
func (t *Timeline) Latest() time.Duration {
	latest := t.End
	for _, h := range t.Surfaces {
		for _, s := range h.newest {
			latest = max(latest, s.To)
		}
	}
	return latest
}

func (t *Timeline) within(s span.Span, yield func(*Batch)) {
	for i := range t.Surfaces {
		t.Surfaces[i].within(s, yield)
	}
}

// frameIn describes a frame of s. For a poll it is the worst one.
func (t *Timeline) frameIn(s *Batch, at, d time.Duration) Frame {
	f, b := Frame{At: at, Time: d, Period: s.Period}, frames.Bin{Label: d, Time: d}
	if s.Polled {
		f.PollFrames, f.PollTime, b.Label = int(s.Frames), s.Elapsed, frames.BucketOf(d).LabelTime()
	}
	f.Band, f.BelowTarget = t.Pacing.Band(b, s.Period), d > t.Pacing.TargetLimit(s.Period)
	return f
}

func (t *Timeline) frames(s *Batch) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if s.Polled {
			yield(t.frameIn(s, s.To, s.Worst))
			return
		}
		for at, d := range s.unpack() {
			if !yield(t.frameIn(s, at, d)) {
				return
			}
		}
	}
}

// Columns cuts n columns of width step from the timeline. Each keeps its worst frame, so no zoom hides a spike.
func (t *Timeline) Columns(from, step time.Duration, n int) []Frame {
	cols := make([]Frame, n)
	ended := make([]bool, n) // a frame ends in the column, rather than just passing through
	to := from + step*time.Duration(n)
	column := func(at time.Duration) int { return int((min(max(at, from+1), to) - from - 1) / step) }
	keep := func(i int, s *Batch, at, d time.Duration) {
		if !ended[i] || d > cols[i].Time {
			cols[i], ended[i] = t.frameIn(s, at, d), true
		}
	}
	t.within(span.Of(from, to), func(s *Batch) {
		first, last := column(s.From+1), column(s.To)
		if s.Polled {
			for i := column(s.From + min(step, s.length())/2); i <= last; i++ {
				keep(i, s, s.To, s.Worst)
			}
			return
		}
		if first == last && ended[last] && s.Worst <= cols[last].Time {
			return
		}
		for at, d := range s.unpack() {
			if at <= from || at-d >= to {
				continue
			}
			end := column(at)
			keep(end, s, at, d)
			for i := column(at - d + 1); i < end; i++ {
				if !ended[i] {
					cols[i] = t.frameIn(s, at, d)
				}
			}
		}
	})
	return cols
}

// Around returns up to n frames that end at or before at, and up to n after it.
func (t *Timeline) Around(at time.Duration, n int) (before, after []Frame) {
	for reach := time.Second; ; reach *= 4 {
		before, after = before[:0], after[:0]
		t.within(span.Of(at-reach, at+reach), func(s *Batch) {
			for f := range t.frames(s) {
				if f.At <= at {
					before = append(before, f)
				} else {
					after = append(after, f)
				}
			}
		})
		if (len(before) >= n || reach > at) && (len(after) >= n || reach > t.End-at) {
			break
		}
	}
	slices.SortFunc(before, byTime)
	slices.SortFunc(after, byTime)
	return before[max(0, len(before)-n):], after[:min(len(after), n)]
}

func byTime(a, b Frame) int { return cmp.Compare(a.At, b.At) }

// Direction is a way along the timeline.
type Direction int

// The directions.
const (
	Earlier Direction = -1
	Later   Direction = 1
)

// All yields each of the run's frames once, in the order in which they began: by itself if it has a timestamp,
// and else among those of its poll.
func (t *Timeline) All() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		var spans []*Batch
		for i := range t.Surfaces {
			spans = append(spans, t.Surfaces[i].partition(t.Basis)...)
		}
		slices.SortStableFunc(spans, func(a, b *Batch) int { return cmp.Compare(a.From, b.From) })
		for _, s := range spans {
			for f := range t.frames(s) {
				if !yield(f) {
					return
				}
			}
		}
	}
}
