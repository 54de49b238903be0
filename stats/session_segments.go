package stats

import (
	"cmp"
	"slices"
	"time"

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
	if len(s.markers) == 0 {
		return each, pooled
	}
	starts, numbers := append([]Mark{{Text: firstSegment}}, s.markers...), map[string][]int{}
	for i, start := range starts {
		within := stretch{start.From, s.now}
		if i+1 < len(starts) {
			within.to = starts[i+1].From
		}
		each = append(each, Segment{start.Text, within.period(), s.figuresOf(i), new(s.readings.Figures(within.from, within.to)), t.worstHitch(within)})
		numbers[start.Text] = append(numbers[start.Text], i)
	}
	for i, first := range each {
		if all := numbers[first.Name]; len(all) > 1 && all[0] == i {
			for _, n := range all[1:] {
				first.pool(&each[n])
			}
			first.Figures = s.figuresOf(all...)
			pooled = append(pooled, first)
		}
	}
	return each, pooled
}

func (s *Session) figuresOf(segments ...int) Figures {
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

// worstHitch is nil if no frame that ends within the stretch is janky.
func (t *Timeline) worstHitch(within stretch) *cause.Hitch {
	if within.length() < time.Millisecond {
		return nil
	}
	if h, janky := t.Explain(t.Columns(within.from, within.length(), 1)[0]); janky {
		return &h
	}
	return nil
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
