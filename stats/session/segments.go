package session

import (
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

const threadsOfASegment = 6

func (s *Session) segments(t *timeline.Timeline) (each, pooled []summary.Segment) {
	each, pooled = []summary.Segment{}, []summary.Segment{}
	if len(s.markers.list) == 0 {
		return each, pooled
	}
	starts := s.markers.list
	if !s.markers.logged() || starts[0].From > 0 {
		starts = append([]timeline.Mark{{Text: timeline.FirstSegment}}, starts...)
	}
	// A marker can be logged a moment after the last poll.
	for starts[len(starts)-1].From > s.now {
		starts = starts[:len(starts)-1]
	}
	times := make([]span.Span, len(starts))
	for i, start := range starts {
		times[i] = span.Of(start.From, s.now)
		if i+1 < len(starts) {
			times[i].To = starts[i+1].From
		}
	}
	figuresOf := func(numbers ...int) frames.Figures {
		if !s.markers.logged() {
			// A key marks right after a poll, so both resolutions were split there as the frames came.
			counted := s.layers.InSegments(numbers)
			figures, _ := counted.Figures(t.Pacing.Target)
			return figures
		}
		var set []span.Span
		for _, n := range numbers {
			set = append(set, times[n])
		}
		return t.FiguresWithin(span.Union(set))
	}
	for i, within := range times {
		each = append(each, summary.Segment{
			Name: starts[i].Text, Period: summary.PeriodOf(within), Figures: figuresOf(i), Series: s.readings.Figures(within.From, within.To), WorstHitch: t.WorstHitch(within),
			Threads: t.Threads.BusiestInScene(within.From, within.To, threadsOfASegment),
		})
	}
	return each, summary.PoolByName(each, figuresOf)
}
