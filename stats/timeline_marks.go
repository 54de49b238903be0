package stats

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

func byStart(a, b Mark) int { return cmp.Compare(a.From, b.From) }

// markList keeps the run's marks in order, so that a snapshot need not sort hours of them.
// Timelines share its slices, so it only ever appends to them.
type markList struct {
	own []Mark
	// The last result of with, and its argument.
	merged, others []Mark
}

func (l *markList) add(m Mark) {
	if n := len(l.own); n == 0 || l.own[n-1].From <= m.From {
		l.own = append(l.own, m)
	} else {
		at := sort.Search(n, func(i int) bool { return l.own[i].From > m.From })
		l.own = slices.Insert(slices.Clip(l.own), at, m)
	}
	l.merged = nil
}

// with returns the run's marks and a layer's, which it sorts.
func (l *markList) with(others []Mark) []Mark {
	if len(others) == 0 {
		return slices.Clip(l.own)
	}
	slices.SortStableFunc(others, byStart)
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

// layerMarks are a layer's pauses, and its gaps that no outage explains.
func (s *Session) layerMarks(l *layer, absences []absence) (marks []Mark) {
	var explained []stretch
	for _, g := range s.gaps {
		explained = append(explained, stretch{g.From, g.To})
	}
	for _, a := range absences {
		switch a.kind {
		case MissingPause:
			marks = append(marks, Mark{MarkPause, a.from, a.to, "pause"})
		case MissingUncounted:
			marks, explained = append(marks, Mark{MarkGap, a.from, a.to, a.cause}), append(explained, a.stretch)
		default:
		}
	}
	marked := union(explained)
	for _, sf := range l.surfaces {
		for _, gap := range sf.byTimestamps.holes {
			if len(marked.touching(gap)) == 0 {
				marks = append(marks, Mark{MarkGap, gap.from, gap.to, "timestamps were missed"})
			}
		}
	}
	return marks
}
