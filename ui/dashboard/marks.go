package dashboard

import (
	"slices"
	"time"
	"unicode"

	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/ui/grid"
	"frametop/ui/plot"
)

// This file draws what a chart has besides the play's frames: markers, notes, pauses, gaps, and the time that is not play.

// leftOutAt is nil unless a column's frame is not play. If the column has no frame, it goes by a time.
func (m *model) leftOutAt(f timeline.Frame, at time.Duration) *summary.LeftOut {
	s := &m.state
	if f.Time == 0 {
		return s.Summary.LeftOutBetween(at-1, at)
	}
	if !s.Timeline.IsLeftOut(f) {
		return nil
	}
	middle := f.At - f.Span().Length()/2
	return s.Summary.LeftOutBetween(middle-summary.LoadTail(s.Timeline.Basis)-1, middle+1)
}

// drawLeftOutFrame keeps the top row free for the name of the load. The time away is one long frame at most, and gets no bar.
func (m *model) drawLeftOutFrame(chart grid.Area, x int, f timeline.Frame, topMs float64, style grid.Style) {
	if l := m.leftOutAt(f, f.At); l != nil && l.Kind == summary.Away {
		return
	}
	underName := float64(chart.H-1) / float64(chart.H)
	m.bars.Column(chart, x, min(units.Millis(f.Time)/topMs, underName), style)
}

// namedColumns are the columns that some time fills.
type namedColumns struct {
	first, last int
	labels      []string
}

// leftOutIn skips a time that fills less than half a column.
func (m *model) leftOutIn(b *bars) (out []namedColumns) {
	for _, l := range m.state.Summary.LeftOut() {
		during := l.Span()
		first := max(b.column(during.From+b.step/2), 0)
		last := min(b.column(during.To-b.step/2), len(b.ends)-1)
		if first <= last && during.Length() >= b.step/2 {
			out = append(out, namedColumns{first: first, last: last, labels: l.Labels()})
		}
	}
	return out
}

// noteFlag is at the top of a note's line.
const noteFlag = '!'

// placedMark is a mark with its first and last column.
type placedMark struct {
	*timeline.Mark
	first, last int
}

// chartMarks are those in view. All fills are drawn before any label, so that none gets into a label's spaces.
type chartMarks struct {
	marks   []placedMark
	leftOut []namedColumns
}

func (m *model) marksIn(b *bars) chartMarks {
	t := &m.state.Timeline
	c := chartMarks{leftOut: m.leftOutIn(b)}
	latest := t.Latest()
	lastColumn := len(b.ends) - 1
	for i := range t.Marks {
		mark := &t.Marks[i]
		from := mark.From
		if mark.Kind == timeline.MarkNote { // it may have been taken after the last poll
			from = min(from, latest)
		}
		inView := mark.To > b.from && from <= b.ends[lastColumn]
		if inView && (len(c.leftOut) == 0 || !m.isToldAsLeftOut(*mark)) {
			first := max(b.column(from), 0)
			last := min(b.column(mark.To), lastColumn)
			c.marks = append(c.marks, placedMark{Mark: mark, first: first, last: last})
		}
	}
	return c
}

// fill draws around the bars, never over one.
func (c chartMarks) fill(chart grid.Area) {
	for _, own := range c.leftOut {
		fillAbove(chart, own.first, own.last, '░', grid.Dim)
	}
	for _, mark := range c.marks {
		fill, style := mark.look()
		fillAbove(chart, mark.first, mark.last, fill, style)
	}
}

// flagNotes draws even over a bar's top, since notes are often taken at a hitch.
func (c chartMarks) flagNotes(chart grid.Area) {
	for _, mark := range c.marks {
		if mark.Kind == timeline.MarkNote {
			chart.Set(mark.first, 0, noteFlag, grid.Title)
		}
	}
}

// label goes from right to left, so that each label ends before the next begins.
func (c chartMarks) label(chart grid.Area) {
	for _, mark := range slices.Backward(c.marks) {
		mark.label(chart)
	}
	for _, own := range c.leftOut {
		nameLeftOut(chart, own)
	}
}

// isToldAsLeftOut holds for the marker that starts a load, and for a pause that is not play.
func (m *model) isToldAsLeftOut(mark timeline.Mark) bool {
	const rounding = 2 * time.Millisecond // of a summary's times
	sum := &m.state.Summary
	switch mark.Kind {
	case timeline.MarkUser:
		l := sum.LeftOutBetween(mark.From+rounding, mark.From+2*rounding)
		return l != nil && l.Name == mark.Text
	case timeline.MarkPause:
		middle := (mark.From + mark.To) / 2
		return sum.LeftOutBetween(middle, middle+1) != nil
	default:
		return false
	}
}

// nameLeftOut takes the longest label that fits. The shortest may reach beyond the columns.
func nameLeftOut(chart grid.Area, own namedColumns) {
	const background = " ╌░"
	width := own.last - own.first + 1
	label := firstThatFits(width, own.labels...)
	x := own.first + max(width-grid.Width(label), 0)/2
	for y := range min(chart.H, 2) {
		if writeIfFree(chart, min(x, chart.W-grid.Width(label)), y, label, background, grid.Normal) {
			return
		}
	}
}

func isVacant(chart grid.Area, x, y int) bool {
	r := chart.At(x, y)
	return r == ' ' || r == '╌' || r == '░'
}

// fillAbove fills some columns from the top down to their bars.
func fillAbove(chart grid.Area, first, last int, fill rune, style grid.Style) {
	for x := first; x <= last; x++ {
		for y := 0; y < chart.H && isVacant(chart, x, y); y++ {
			chart.Set(x, y, fill, style)
		}
	}
}

func (p placedMark) look() (fill rune, style grid.Style) {
	switch p.Kind {
	case timeline.MarkGap, timeline.MarkPause:
		return '░', grid.Dim
	case timeline.MarkNote:
		return '┊', grid.Title
	default:
		return '┊', grid.Accent
	}
}

func (p placedMark) label(chart grid.Area) {
	const longestLabel = 24
	label := plot.MarkLabel(*p.Mark)
	start := p.first + 1
	for unicode.IsDigit(chart.At(start-1, 0)) { // a bar's length, which the label must not run into
		start++
	}
	room := 0
	for isVacant(chart, start+room, 0) && room < longestLabel {
		room++
	}
	// Measuring a label is slow, and a view of hours has thousands without any room.
	if room >= 3 || room > 0 && room >= grid.Width(label) {
		_, style := p.look()
		chart.Sub(start, 0, room, 1).Text(0, 0, label, style)
	}
}
