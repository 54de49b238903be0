package summary

import (
	"fmt"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/units"
)

// Segment is the part of a run from one marker to the next. A pooled one starts with the first of its name, and is as long as all.
type Segment struct {
	Name string `json:"name"`
	Period
	frames.Figures
	Series     series.Set     `json:"series"`
	WorstHitch *cause.Hitch   `json:"worst_hitch"`
	Threads    []cause.Thread `json:"threads"`
}

// Pool takes in all of a later segment but its frames.
func (s *Segment) Pool(later *Segment) {
	s.Series = s.Series.Joined(s.DurationS, later.Series, later.DurationS)
	s.Threads = cause.JoinThreads(s.Threads, s.DurationS, later.Threads, later.DurationS)
	s.DurationS = units.Round(s.DurationS+later.DurationS, 3)
	if maybe.Value(later.WorstHitch).Ms > maybe.Value(s.WorstHitch).Ms {
		s.WorstHitch = later.WorstHitch
	}
}

// Scenes returns a segment for each name, in the order of their first appearance.
func (s *Summary) Scenes() (out []Segment) {
	seen, pooled := map[string]bool{}, map[string]int{}
	for i := range s.PooledSegments {
		pooled[s.PooledSegments[i].Name] = i
	}
	for _, seg := range s.Segments {
		switch i, several := pooled[seg.Name]; {
		case !several:
			out = append(out, seg)
		case !seen[seg.Name]:
			out, seen[seg.Name] = append(out, s.PooledSegments[i]), true
		}
	}
	return out
}

// Excerpt says which part of its run a summary is of. Its times still count from the run's start.
type Excerpt struct {
	Segment *string  `json:"segment"`
	FromS   *float64 `json:"from_s"`
	ToS     *float64 `json:"to_s"`
}

func (e Excerpt) String() string {
	var words []string
	if e.Segment != nil {
		words = append(words, `"`+*e.Segment+`"`)
	}
	if e.FromS != nil {
		words = append(words, fmt.Sprintf("from %g s", *e.FromS))
	}
	if e.ToS != nil {
		words = append(words, fmt.Sprintf("to %g s", *e.ToS))
	}
	return strings.Join(words, " ")
}

// PoolByName has a segment for each name that several have. figuresOf gives the frames of some, by their numbers.
func PoolByName(each []Segment, figuresOf func(numbers ...int) frames.Figures) []Segment {
	pooled, numbers := []Segment{}, map[string][]int{}
	for i, seg := range each {
		numbers[seg.Name] = append(numbers[seg.Name], i)
	}
	for i, first := range each {
		if all := numbers[first.Name]; len(all) > 1 && all[0] == i {
			for _, n := range all[1:] {
				first.Pool(&each[n])
			}
			first.Figures = figuresOf(all...)
			pooled = append(pooled, first)
		}
	}
	return pooled
}

// SegmentOf names the one segment that holds the middle of a time and nearly all of it, if there is one.
func (s *Summary) SegmentOf(fromS, toS float64) *string {
	for _, seg := range s.Segments {
		if slack := (toS - fromS) / 10; seg.StartS <= fromS+slack && seg.StartS+seg.DurationS >= toS-slack {
			return &seg.Name
		}
	}
	return nil
}
