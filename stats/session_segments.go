package stats

import (
	"cmp"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// Segment is the part of a run from one marker to the next. A pooled one starts with the first of its name, and is as long as all.
type Segment struct {
	Name string `json:"name"`
	Period
	Figures
	Series     *series.Set  `json:"series"`
	WorstHitch *cause.Hitch `json:"worst_hitch"`
}

// firstSegment names the part of a run before its first marker.
const firstSegment = "start"

// Segments returns the followed layer's figures from marker to marker. There are none without a marker.
func (s *Session) Segments() []Segment {
	each, _ := s.segments(new(s.summarize(false).Timeline))
	return each
}

func (s *Session) segments(t *Timeline) (each, pooled []Segment) {
	each, pooled = []Segment{}, []Segment{}
	if len(s.markers.list) == 0 {
		return each, pooled
	}
	starts, numbers := s.markers.list, map[string][]int{}
	if !s.markers.logged() || starts[0].From > 0 {
		starts = append([]Mark{{Text: firstSegment}}, starts...)
	}
	// A marker can be logged a moment after the last poll.
	for starts[len(starts)-1].From > s.now {
		starts = starts[:len(starts)-1]
	}
	times := make([]stretch, len(starts))
	for i, start := range starts {
		times[i] = stretch{start.From, s.now}
		if i+1 < len(starts) {
			times[i].to = starts[i+1].From
		}
	}
	figuresOf := func(numbers ...int) Figures {
		if !s.markers.logged() {
			return s.counted(numbers)
		}
		var set []stretch
		for _, n := range numbers {
			set = append(set, times[n])
		}
		return t.figuresWithin(union(set))
	}
	for i, within := range times {
		name := starts[i].Text
		each = append(each, Segment{name, within.period(), figuresOf(i), new(s.readings.Figures(within.from, within.to)), t.worstHitch(within)})
		numbers[name] = append(numbers[name], i)
	}
	for i, first := range each {
		if all := numbers[first.Name]; len(all) > 1 && all[0] == i {
			for _, n := range all[1:] {
				first.pool(&each[n])
			}
			first.Figures = figuresOf(all...)
			pooled = append(pooled, first)
		}
	}
	return each, pooled
}

// counted gives the figures that were tallied as the frames came. A key marks right after a poll, so both resolutions split there.
func (s *Session) counted(segments []int) Figures {
	var t tally
	for _, sf := range cmp.Or(s.follow.layer(), &layer{}).surfaces {
		for _, i := range segments {
			if part := sf.segments[i]; part != nil {
				t.merge(part)
			}
		}
	}
	figures, _ := t.figures(s.target())
	return figures
}

// pool takes in all of a later segment but its frames.
func (s *Segment) pool(later *Segment) {
	s.Series = new(s.Series.Joined(s.DurationS, *later.Series, later.DurationS))
	s.DurationS = round(s.DurationS+later.DurationS, 3)
	if orZero(later.WorstHitch).Ms > orZero(s.WorstHitch).Ms {
		s.WorstHitch = later.WorstHitch
	}
}

// worstHitch is nil if no frame of the stretch is janky.
func (t *Timeline) worstHitch(within stretch) *cause.Hitch {
	var worst longFrame
	t.within(within, func(s *span) {
		if s.worst <= worst.time {
			return
		}
		for f := range t.frames(s) {
			if long := f.long(); f.Time > worst.time && (stretches{within}).holds(long.stretch) {
				worst = long
			}
		}
	})
	if worst.time <= t.pacing.jankLimit(worst.period) {
		return nil
	}
	return new(t.explain(worst))
}

// Scenes returns a segment for each name, in the order of their first appearance. A summary from before there was pooling has each segment.
func (s *Summary) Scenes() (out []Segment) {
	seen := map[string]bool{}
	for _, seg := range s.Segments {
		switch i := slices.IndexFunc(s.PooledSegments, func(p Segment) bool { return p.Name == seg.Name }); {
		case i < 0:
			out = append(out, seg)
		case !seen[seg.Name]:
			out, seen[seg.Name] = append(out, s.PooledSegments[i]), true
		}
	}
	return out
}
