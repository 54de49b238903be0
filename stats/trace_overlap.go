package stats

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// windows finds which of many stretches, which may overlap, another one touches.
type windows struct {
	all   []stretch
	order []int           // into all, by start
	reach []time.Duration // the latest end among order[:i+1]
}

func newWindows(all []stretch) windows {
	w := windows{all: all}
	for i := range all {
		w.order = append(w.order, i)
	}
	slices.SortStableFunc(w.order, func(a, b int) int { return cmp.Compare(all[a].from, all[b].from) })
	var reach time.Duration
	for _, i := range w.order {
		reach = max(reach, all[i].to)
		w.reach = append(w.reach, reach)
	}
	return w
}

func (w *windows) overlaps(s stretch, yield func(i int, overlap time.Duration)) {
	for n := sort.Search(len(w.reach), func(n int) bool { return w.reach[n] > s.from }); n < len(w.order) && w.all[w.order[n]].from < s.to; n++ {
		i := w.order[n]
		if overlap := min(s.to, w.all[i].to) - max(s.from, w.all[i].from); overlap > 0 {
			yield(i, overlap)
		}
	}
}

func (w *windows) holds(at time.Duration) bool {
	n := sort.Search(len(w.reach), func(n int) bool { return w.reach[n] > at })
	return n < len(w.order) && w.all[w.order[n]].from <= at
}
