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
			out = out.with(p, len(parts))
		}
	}
	return out
}

// with appends a span. For the first, it makes room for as many as are expected, so a set without any stays nil.
func (set Set) with(s Span, expected int) Set {
	if set == nil {
		set = make(Set, 0, expected)
	}
	return append(set, s)
}

// Touching returns the spans that overlap s.
func (set Set) Touching(s Span) Set {
	set = set[sort.Search(len(set), func(i int) bool { return set[i].To > s.From }):]
	if len(set) > 1 && set[1].From >= s.To { // most spans are short, and touch one at most
		set = set[:1]
	}
	return set[:sort.Search(len(set), func(i int) bool { return set[i].From >= s.To })]
}

// Minus is the time that the other set lacks.
func (set Set) Minus(other Set) (out Set) {
	for _, s := range set {
		cuts := other.Touching(s)
		for _, cut := range cuts {
			if cut.From > s.From {
				out = out.with(Span{s.From, cut.From}, len(set)+len(cuts))
			}
			s.From = cut.To
		}
		if s.Length() > 0 {
			out = out.with(s, len(set))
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
		touched := other.Touching(s)
		for _, touching := range touched {
			out = out.with(s.Clip(touching), len(set)+len(touched))
		}
	}
	return out
}

// Overlap is how much of a span lies in the set.
func (set Set) Overlap(s Span) (sum time.Duration) {
	for _, touching := range set.Touching(s) {
		sum += touching.Clip(s).Length()
	}
	return sum
}
