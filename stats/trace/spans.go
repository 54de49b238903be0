package trace

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/internal/span"
)

// spanIndex finds which of many spans, which may overlap each other, overlap a time.
type spanIndex struct {
	all   []span.Span
	order []int           // indexes into all, by start
	reach []time.Duration // reach[n] is the latest end among order[:n+1]
}

func newSpanIndex(all []span.Span) spanIndex {
	x := spanIndex{all: all}
	for i := range all {
		x.order = append(x.order, i)
	}
	slices.SortStableFunc(x.order, func(a, b int) int { return cmp.Compare(all[a].From, all[b].From) })
	var reach time.Duration
	for _, i := range x.order {
		reach = max(reach, all[i].To)
		x.reach = append(x.reach, reach)
	}
	return x
}

// firstReaching is the first place in order from which a span may end after a time.
func (x *spanIndex) firstReaching(at time.Duration) int {
	return sort.Search(len(x.reach), func(n int) bool { return x.reach[n] > at })
}

// overlaps visits each span that overlaps s, with its index and the length of the overlap.
func (x *spanIndex) overlaps(s span.Span, visit func(i int, overlap time.Duration)) {
	for _, i := range x.order[x.firstReaching(s.From):] {
		if x.all[i].From >= s.To {
			return
		}
		if overlap := s.Clip(x.all[i]).Length(); overlap > 0 {
			visit(i, overlap)
		}
	}
}

// touches reports whether any span overlaps s.
func (x *spanIndex) touches(s span.Span) bool {
	found := false
	x.overlaps(s, func(int, time.Duration) { found = true })
	return found
}

// holds reports whether any span holds a moment.
func (x *spanIndex) holds(at time.Duration) bool {
	n := x.firstReaching(at)
	return n < len(x.order) && x.all[x.order[n]].From <= at
}
