package span

import (
	"slices"
	"sort"
)

// mostKept bounds a Longest.
const mostKept = 20

// Longest holds the longest of some spans, longest first. Of two alike, the one that was added first comes first.
type Longest []Span

// With returns the list with more spans. It leaves the receiver as it is, so copies may share that.
func (l Longest) With(more ...Span) Longest {
	for _, s := range more {
		at := sort.Search(len(l), func(i int) bool { return l[i].Length() < s.Length() })
		if at < mostKept {
			l = slices.Insert(slices.Clip(l), at, s)
			l = l[:min(len(l), mostKept)]
		}
	}
	return l
}
