package sample

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
)

// Traced is what the search of a trace found. It may have no hitch.
type Traced struct {
	Hitches []TracedHitch // in order of time
}

// TracedHitch is the cause that a trace gives for the frame that ends at a time.
type TracedHitch struct {
	End time.Duration
	cause.Finding
}

// With returns a new list of t's hitches and some more, whose times count from origin. t may be nil.
func (t *Traced) With(more *Traced, origin time.Duration) *Traced {
	var all []TracedHitch
	if t != nil {
		all = slices.Clone(t.Hitches)
	}
	for _, h := range more.Hitches {
		h.End -= origin
		all = append(all, h)
	}
	slices.SortStableFunc(all, func(a, b TracedHitch) int { return cmp.Compare(a.End, b.End) })
	return &Traced{Hitches: all}
}
