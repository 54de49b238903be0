package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

func Renamed(marks []Mark, m Mark, name string) []Mark {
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

func ByStart(a, b Mark) int { return cmp.Compare(a.From, b.From) }

// MarkList keeps the run's marks in order, so that a snapshot need not sort hours of them.
// Timelines share its slices, so it only ever appends to them.
type MarkList struct {
	Own []Mark
	// The last result of with, and its argument.
	merged, others []Mark
}

func (l *MarkList) Add(m Mark) {
	if n := len(l.Own); n == 0 || l.Own[n-1].From <= m.From {
		l.Own = append(l.Own, m)
	} else {
		at := sort.Search(n, func(i int) bool { return l.Own[i].From > m.From })
		l.Own = slices.Insert(slices.Clip(l.Own), at, m)
	}
	l.merged = nil
}

// Rename changes the text of the latest mark that equals m.
func (l *MarkList) Rename(m Mark, name string) { *l = MarkList{Own: Renamed(l.Own, m, name)} }

// Clone returns a list that can grow by itself.
func (l MarkList) Clone() MarkList { return MarkList{Own: slices.Clip(l.Own)} }

// With returns the run's marks and a layer's, which it sorts.
func (l *MarkList) With(others []Mark) []Mark {
	if len(others) == 0 {
		return slices.Clip(l.Own)
	}
	slices.SortStableFunc(others, ByStart)
	if l.merged != nil && slices.Equal(others, l.others) {
		return l.merged
	}
	l.merged, l.others = make([]Mark, 0, len(l.Own)+len(others)), others
	rest := l.Own
	for _, m := range others {
		n := sort.Search(len(rest), func(i int) bool { return rest[i].From > m.From })
		l.merged, rest = append(append(l.merged, rest[:n]...), m), rest[n:]
	}
	l.merged = append(l.merged, rest...)
	return l.merged
}
