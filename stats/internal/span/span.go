// Package span does sums with parts of a run's time.
package span

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// All holds any time.
var All = Span{-1 << 62, 1 << 62}

// Span is a part of the run.
type Span struct{ From, To time.Duration }

// Of is the span between two times.
func Of(from, to time.Duration) Span { return Span{from, to} }

// Length is below 0 for a span that Clip left nothing of.
func (s Span) Length() time.Duration { return s.To - s.From }

// Clip is the time that both spans have.
func (s Span) Clip(to Span) Span { return Span{max(s.From, to.From), min(s.To, to.To)} }

// Set is a set of times: ascending spans that do not overlap.
type Set []Span

// Union sorts and joins its argument, in place.
func Union(parts []Span) (out Set) {
	slices.SortFunc(parts, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	for _, p := range parts {
		switch last := len(out) - 1; {
		case p.Length() <= 0:
		case last >= 0 && p.From <= out[last].To:
			out[last].To = max(out[last].To, p.To)
		default:
			out = append(out, p)
		}
	}
	return out
}

// Touching returns the spans that overlap s.
func (set Set) Touching(s Span) Set {
	set = set[sort.Search(len(set), func(i int) bool { return set[i].To > s.From }):]
	return set[:sort.Search(len(set), func(i int) bool { return set[i].From >= s.To })]
}

// Minus is the time that the other set lacks.
func (set Set) Minus(other Set) (out Set) {
	for _, s := range set {
		for _, cut := range other.Touching(s) {
			if cut.From > s.From {
				out = append(out, Span{s.From, cut.From})
			}
			s.From = cut.To
		}
		if s.Length() > 0 {
			out = append(out, s)
		}
	}
	return out
}

// Length adds up the spans.
func (set Set) Length() (sum time.Duration) {
	for _, s := range set {
		sum += s.Length()
	}
	return sum
}

// Holds goes by the middle of a frame or a poll, so that each belongs to one side of any cut.
func (set Set) Holds(s Span) bool {
	middle := (s.From + s.To) / 2
	return len(set.Touching(Span{middle, middle + 1})) > 0
}

// Middle is the time halfway through the span.
func (s Span) Middle() time.Duration { return (s.From + s.To) / 2 }

// Cover is the shortest span that holds both.
func (s Span) Cover(other Span) Span { return Span{min(s.From, other.From), max(s.To, other.To)} }

// Intersect is the time that both sets have.
func (set Set) Intersect(other Set) (out Set) {
	for _, s := range set {
		for _, touching := range other.Touching(s) {
			out = append(out, s.Clip(touching))
		}
	}
	return out
}
