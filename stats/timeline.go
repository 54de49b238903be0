package stats

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// Frame is one bar of a timeline: an exact frame, or the worst frame of a poll. The zero value is no frame.
type Frame struct {
	At     time.Duration // when it was presented, or when its poll ended
	Time   time.Duration
	Period time.Duration
	Band   Band
	// BelowTarget can hold for a frame that is on pace, as in a steady 30 FPS against a target of 60.
	BelowTarget bool
	// PollFrames and PollTime are the number and the summed time of a poll's frames. They are 0 for an exact frame.
	PollFrames int
	PollTime   time.Duration
}

// Timeline is a layer's frames over time. It is immutable, and empty for a source that has no times.
type Timeline struct {
	End      time.Duration
	Marks    []Mark // ordered by From
	Readings series.Store
	Threads  cause.Log
	markers  []Mark // of the user
	surfaces []history
	pacing   pacing
	basis    Basis
	traced   []tracedHitch // nil unless it is a trace's
}

// Empty reports whether the timeline has no frame.
func (t *Timeline) Empty() bool {
	return !slices.ContainsFunc(t.surfaces, func(h history) bool { return len(h.polls)+len(h.newest) > 0 })
}

// Latest is End, or the end of the newest frame: timestamps are read a moment after the poll that dates them.
func (t *Timeline) Latest() time.Duration {
	latest := t.End
	for _, h := range t.surfaces {
		for _, s := range h.newest {
			latest = max(latest, s.to)
		}
	}
	return latest
}

func (t *Timeline) within(s stretch, yield func(*span)) {
	for i := range t.surfaces {
		t.surfaces[i].within(s, yield)
	}
}

// frame describes a frame of s. For a poll it is the worst one.
func (t *Timeline) frame(s *span, at, d time.Duration) Frame {
	f, b := Frame{At: at, Time: d, Period: s.period}, bin{label: d, time: d}
	if s.polled {
		f.PollFrames, f.PollTime, b.label = int(s.frames), s.elapsed, BucketOf(d).labelTime()
	}
	f.Band, f.BelowTarget = t.pacing.band(b, s.period), d > t.pacing.targetLimit(s.period)
	return f
}

func (t *Timeline) frames(s *span) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if s.polled {
			yield(t.frame(s, s.to, s.worst))
			return
		}
		for at, d := range s.unpack() {
			if !yield(t.frame(s, at, d)) {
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
	keep := func(i int, s *span, at, d time.Duration) {
		if !ended[i] || d > cols[i].Time {
			cols[i], ended[i] = t.frame(s, at, d), true
		}
	}
	t.within(stretch{from, to}, func(s *span) {
		first, last := column(s.from+1), column(s.to)
		if s.polled {
			for i := column(s.from + min(step, s.length())/2); i <= last; i++ {
				keep(i, s, s.to, s.worst)
			}
			return
		}
		if first == last && ended[last] && s.worst <= cols[last].Time {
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
					cols[i] = t.frame(s, at, d)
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
		t.within(stretch{at - reach, at + reach}, func(s *span) {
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

// NextHitch finds the nearest janky or frozen frame beyond at.
func (t *Timeline) NextHitch(at time.Duration, dir Direction) (next Frame, found bool) {
	sign := time.Duration(dir)
	t.within(everything, func(s *span) {
		limit := min(t.pacing.jankLimit(s.period), frozenLimit)
		if s.worst <= limit {
			return
		}
		for f := range t.frames(s) {
			if f.Time > limit && sign*f.At > sign*at && (!found || sign*f.At < sign*next.At) {
				next, found = f, true
			}
		}
	})
	return next, found
}

var everything = stretch{-1 << 62, 1 << 62}

// All yields each of the run's frames once, in the order in which they began: by itself if it has a timestamp,
// and else among those of its poll.
func (t *Timeline) All() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		var spans []*span
		for i := range t.surfaces {
			spans = append(spans, t.surfaces[i].partition(t.basis)...)
		}
		slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.from, b.from) })
		for _, s := range spans {
			for f := range t.frames(s) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// ReadingAt returns the heat and the battery as they were last read at or before at.
func (t *Timeline) ReadingAt(at time.Duration) Reading {
	return ReadingOf(func(name series.Name) *float64 { return t.Readings.Track(name).At(at) })
}
