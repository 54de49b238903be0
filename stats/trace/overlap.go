package trace

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/internal/span"
)

// windows finds which of many stretches, which may overlap, another one touches.
type windows struct {
	all   []span.Span
	order []int           // into all, by start
	reach []time.Duration // the latest end among order[:i+1]
}

func newWindows(all []span.Span) windows {
	w := windows{all: all}
	for i := range all {
		w.order = append(w.order, i)
	}
	slices.SortStableFunc(w.order, func(a, b int) int { return cmp.Compare(all[a].From, all[b].From) })
	var reach time.Duration
	for _, i := range w.order {
		reach = max(reach, all[i].To)
		w.reach = append(w.reach, reach)
	}
	return w
}

func (w *windows) overlaps(s span.Span, yield func(i int, overlap time.Duration)) {
	for n := sort.Search(len(w.reach), func(n int) bool { return w.reach[n] > s.From }); n < len(w.order) && w.all[w.order[n]].From < s.To; n++ {
		i := w.order[n]
		if overlap := min(s.To, w.all[i].To) - max(s.From, w.all[i].From); overlap > 0 {
			yield(i, overlap)
		}
	}
}

func (w *windows) holds(at time.Duration) bool {
	n := sort.Search(len(w.reach), func(n int) bool { return w.reach[n] > at })
	return n < len(w.order) && w.all[w.order[n]].From <= at
}
