package summary

import (
	"cmp"

	"frametop/stats/cause"
	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Segment is the part of a run from one marker to the next. A pooled one starts with the first of its name, and is as long as all.
type Segment struct {
	Name string `json:"name"`
	Interval
	frames.Figures
	Series        series.Set     `json:"series"`
	WorstHitch    *cause.Hitch   `json:"worst_hitch"`
	Threads       []cause.Thread `json:"threads"`
	FrameCost     *cost.Frame    `json:"frame_cost"`
	HitchesPerMin *float64       `json:"hitches_per_min"`
}

// Pool takes in all of a later segment but its frames.
func (s *Segment) Pool(later *Segment) {
	s.Series = s.Series.Joined(s.DurationS, later.Series, later.DurationS)
	s.Threads = cause.JoinThreads(s.Threads, s.DurationS, later.Threads, later.DurationS)
	s.FrameCost = cost.Pool(s.FrameCost, later.FrameCost)
	s.HitchesPerMin = s.pooledHitchesPerMin(later)
	s.DurationS = units.Round(s.DurationS+later.DurationS, 3)
	if maybe.Value(later.WorstHitch).Ms > maybe.Value(s.WorstHitch).Ms {
		s.WorstHitch = later.WorstHitch
	}
}

func (s *Segment) pooledHitchesPerMin(later *Segment) *float64 {
	seconds := s.DurationS + later.DurationS
	if s.HitchesPerMin == nil || later.HitchesPerMin == nil || seconds == 0 {
		return cmp.Or(s.HitchesPerMin, later.HitchesPerMin)
	}
	weighted := *s.HitchesPerMin*s.DurationS + *later.HitchesPerMin*later.DurationS
	return new(units.Round(weighted/seconds, 2))
}

// Scenes returns a segment for each name, in the order of their first appearance.
func (s *Summary) Scenes() (out []Segment) {
	pooled := map[string]*Segment{}
	for i := range s.PooledSegments {
		pooled[s.PooledSegments[i].Name] = &s.PooledSegments[i]
	}
	seen := map[string]bool{}
	for _, segment := range s.Segments {
		if !seen[segment.Name] {
			out = append(out, *cmp.Or(pooled[segment.Name], &segment))
		}
		seen[segment.Name] = true
	}
	return out
}

// PoolByName has a segment for each name that several have. figuresOf gives the frames of some, by their indexes.
func PoolByName(each []Segment, figuresOf func(indexes ...int) frames.Figures) []Segment {
	byName := map[string][]int{}
	for i := range each {
		byName[each[i].Name] = append(byName[each[i].Name], i)
	}
	pooled := []Segment{}
	for i, first := range each {
		indexes := byName[first.Name]
		if len(indexes) == 1 || indexes[0] != i {
			continue
		}
		for _, later := range indexes[1:] {
			first.Pool(&each[later])
		}
		first.Figures = figuresOf(indexes...)
		pooled = append(pooled, first)
	}
	return pooled
}

// Markers are the starts of the summary's segments.
func (s *Summary) Markers() timeline.Markers {
	markers := make(timeline.Markers, len(s.Segments))
	for i := range s.Segments {
		markers[i] = timeline.Mark{Kind: timeline.MarkUser, Text: s.Segments[i].Name}
		if i > 0 { // a frame can be placed a moment before the first segment
			markers[i].From = s.Segments[i].Span().From
		}
	}
	return markers
}
