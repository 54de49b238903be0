package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// RenameMark returns a copy in which m's latest equal has another text.
func RenameMark(marks []Mark, m Mark, name string) []Mark {
	marks = slices.Clone(marks)
	for i := range slices.Backward(marks) {
		if marks[i] == m {
			marks[i].Text = name
			break
		}
	}
	return marks
}

// MarkKind says what a Mark is.
type MarkKind int

// The kinds of Mark.
const (
	MarkRate MarkKind = iota
	MarkPause
	MarkGap
	MarkUser
)

// Mark is something on the timeline other than a frame.
type Mark struct {
	Kind     MarkKind
	From, To time.Duration
	Text     string
}

// ByStart orders marks.
func ByStart(a, b Mark) int { return cmp.Compare(a.From, b.From) }

// MarkList keeps the run's marks in order, so that a snapshot need not sort hours of them.
// Timelines share its slices, so it only ever appends to them.
type MarkList struct {
	own []Mark
	// The last result of With, and its argument.
	merged, others []Mark
}

// Add takes a mark of any time.
func (l *MarkList) Add(m Mark) {
	if n := len(l.own); n == 0 || l.own[n-1].From <= m.From {
		l.own = append(l.own, m)
	} else {
		at := sort.Search(n, func(i int) bool { return l.own[i].From > m.From })
		l.own = slices.Insert(slices.Clip(l.own), at, m)
	}
	l.merged = nil
}

// Rename changes the text of the latest mark that equals m.
func (l *MarkList) Rename(m Mark, name string) { *l = MarkList{own: RenameMark(l.own, m, name)} }

// Clone returns a list that can grow by itself.
func (l MarkList) Clone() MarkList { return MarkList{own: slices.Clip(l.own)} }

// With returns the run's marks and a layer's, which it sorts.
func (l *MarkList) With(others []Mark) []Mark {
	if len(others) == 0 {
		return slices.Clip(l.own)
	}
	slices.SortStableFunc(others, ByStart)
	if l.merged != nil && slices.Equal(others, l.others) {
		return l.merged
	}
	l.merged, l.others = make([]Mark, 0, len(l.own)+len(others)), others
	rest := l.own
	for _, m := range others {
		n := sort.Search(len(rest), func(i int) bool { return rest[i].From > m.From })
		l.merged, rest = append(append(l.merged, rest[:n]...), m), rest[n:]
	}
	l.merged = append(l.merged, rest...)
	return l.merged
}
