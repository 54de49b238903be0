package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// MarkKind says what a Mark is.
type MarkKind int

// The kinds of Mark.
const (
	MarkRate  MarkKind = iota // the display changed its refresh rate
	MarkPause                 // the layer drew nothing
	MarkGap                   // nothing could be read
	MarkUser                  // a segment begins
	MarkNote                  // the user wrote a note
)

// Mark is something on the timeline other than a frame.
type Mark struct {
	Kind     MarkKind
	From, To time.Duration
	Text     string
}

// ByStart orders marks.
func ByStart(a, b Mark) int { return cmp.Compare(a.From, b.From) }

// RenameMark returns a copy of marks in which the last one that equals m has another text.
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

// firstAfter is the index of the first mark that begins after a time. The marks must be in order.
func firstAfter(marks []Mark, at time.Duration) int {
	return sort.Search(len(marks), func(i int) bool { return marks[i].From > at })
}

// MarkList keeps a run's marks in order, so that a snapshot need not sort hours of them.
// Timelines share its slices, so it appends to them or replaces them, and never changes them.
type MarkList struct {
	own []Mark
	// The last result of With, and its argument.
	merged, others []Mark
}

// Add takes a mark of any time.
func (l *MarkList) Add(m Mark) {
	if at := firstAfter(l.own, m.From); at == len(l.own) {
		l.own = append(l.own, m)
	} else {
		l.own = slices.Insert(slices.Clip(l.own), at, m)
	}
	l.merged = nil
}

// Rename changes the text of the last mark that equals m.
func (l *MarkList) Rename(m Mark, name string) { *l = MarkList{own: RenameMark(l.own, m, name)} }

// Clone returns a list that can grow by itself.
func (l MarkList) Clone() MarkList { return MarkList{own: slices.Clip(l.own)} }

// With returns the run's marks and some others together, in order. It sorts others, and keeps it.
func (l *MarkList) With(others []Mark) []Mark {
	if len(others) == 0 {
		return slices.Clip(l.own)
	}
	slices.SortStableFunc(others, ByStart)
	if l.merged != nil && slices.Equal(others, l.others) {
		return l.merged
	}
	merged := make([]Mark, 0, len(l.own)+len(others))
	rest := l.own
	for _, m := range others {
		earlier := firstAfter(rest, m.From)
		merged = append(merged, rest[:earlier]...)
		merged = append(merged, m)
		rest = rest[earlier:]
	}
	merged = append(merged, rest...)
	l.merged = merged
	l.others = others
	return merged
}
