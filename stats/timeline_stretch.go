package stats

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// stretch is a part of the run.
type stretch struct{ from, to time.Duration }

func (s stretch) length() time.Duration { return s.to - s.from }

func (s stretch) clip(to stretch) stretch { return stretch{max(s.from, to.from), min(s.to, to.to)} }

// stretches is a set of times: ascending stretches that do not overlap.
type stretches []stretch

// union sorts and joins its argument, in place.
func union(parts []stretch) (out stretches) {
	slices.SortFunc(parts, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	for _, p := range parts {
		switch last := len(out) - 1; {
		case p.length() <= 0:
		case last >= 0 && p.from <= out[last].to:
			out[last].to = max(out[last].to, p.to)
		default:
			out = append(out, p)
		}
	}
	return out
}

// touching returns the stretches that overlap s.
func (set stretches) touching(s stretch) stretches {
	set = set[sort.Search(len(set), func(i int) bool { return set[i].to > s.from }):]
	return set[:sort.Search(len(set), func(i int) bool { return set[i].from >= s.to })]
}

func (set stretches) minus(other stretches) (out stretches) {
	for _, s := range set {
		for _, cut := range other.touching(s) {
			if cut.from > s.from {
				out = append(out, stretch{s.from, cut.from})
			}
			s.from = cut.to
		}
		if s.length() > 0 {
			out = append(out, s)
		}
	}
	return out
}

func (set stretches) length() (sum time.Duration) {
	for _, s := range set {
		sum += s.length()
	}
	return sum
}

// holds goes by the middle of a frame or a poll, so that each belongs to one side of any cut.
func (set stretches) holds(s stretch) bool {
	middle := (s.from + s.to) / 2
	return len(set.touching(stretch{middle, middle + 1})) > 0
}
