package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/ui/grid"
)

// placedHitch is a hitch in a column of the chart.
type placedHitch struct {
	cause.Hitch
	x int
}

// longestColumns returns the columns in which a slow frame of the play ends, longest first.
func (m *model) longestColumns(b *bars) (columns []int) {
	for x, f := range b.frames {
		if f.Band >= frames.Slow30 && b.column(f.At) == x && !m.state.Timeline.IsLeftOut(f) {
			columns = append(columns, x)
		}
	}
	slices.SortStableFunc(columns, func(x, y int) int { return cmp.Compare(b.frames[y].Time, b.frames[x].Time) })
	return columns
}

// mostLabels keeps a chart full of hitches readable.
const mostLabels = 8

// hitchesIn returns the longest few hitches in view, longest first.
func (m *model) hitchesIn(b *bars) (out []placedHitch) {
	t := &m.state.Timeline
	paceOf := t.PaceOfHitch()
	settled := map[timeline.Frame]cause.Hitch{}
	columns := m.longestColumns(b)
	for _, x := range columns[:min(len(columns), 2*mostLabels)] {
		f := b.frames[x]
		h, isHitch := m.columnCache.hitches[f]
		if !isHitch && len(out) < mostLabels && (f.PollFrames > 0 || paceOf(f.At, f.Time, f.Period) > 0) {
			h, isHitch = t.Explain(f)
		}
		if isHitch && len(out) < mostLabels {
			out = append(out, placedHitch{Hitch: h, x: x})
		}
		if isHitch && f.At < t.Latest()-2*explain.LookAhead {
			settled[f] = h
		}
	}
	m.columnCache.hitches = settled
	return out
}

// writeIfFree writes text only where it hides nothing but the runes of the background, and touches no other text.
func writeIfFree(a grid.Area, x, y int, text, background string, style grid.Style) bool {
	end := x + grid.Width(text)
	if x < 0 || y < 0 || end > a.W {
		return false
	}
	for i := max(x-1, 0); i < min(end+1, a.W); i++ {
		r := a.At(i, y)
		if strings.ContainsRune(background, r) {
			continue
		}
		wouldHide := i >= x && i < end
		isText := unicode.IsLetter(r) || unicode.IsDigit(r)
		if wouldHide || isText {
			return false
		}
	}
	a.Text(x, y, text, style)
	return true
}

// jitter is how much two frames of the same number of refreshes may differ.
const jitter = time.Millisecond

// labelLengths writes their milliseconds on the longest bars. A row of like bars has one label, at its end.
func (m *model) labelLengths(chart grid.Area, b *bars, topMs float64) {
	columns := slices.DeleteFunc(m.longestColumns(b), func(x int) bool {
		return x+1 < len(b.frames) && (b.frames[x+1].Time-b.frames[x].Time).Abs() < jitter
	})
	for _, x := range columns[:min(len(columns), mostLabels)] {
		share := units.Millis(b.frames[x].Time) / topMs
		topRow := max(chart.H-int(math.Ceil(share*float64(chart.H))), 0)
		m.labelBar(chart, b, x, topRow)
	}
}

// labelBar writes above a bar whose top is in row y, or else on that top. A ▲ or a note's ! stays, with the label beside it.
// Where no place is free, the label may cover the tops of bars, but not of one that is taller than its own.
func (m *model) labelBar(chart grid.Area, b *bars, x, y int) {
	const (
		empty     = " ╌░"
		coverable = empty + "│┊┃╻▁▂▃▄▅▆▇█▲"
	)
	f := b.frames[x]
	text := fmt.Sprintf("%.0f", units.Millis(f.Time))
	style := shadeStyle(m.frameShade(f))
	y = max(y-1, 0)
	starts := []int{x, x + 1 - len(text)}
	if r := chart.At(x, y); r == '▲' || r == noteFlag {
		starts = []int{x + 1, x - len(text)}
	}
	for _, start := range starts {
		if writeIfFree(chart, start, y, text, empty, style) {
			return
		}
	}
	isLonger := func(other timeline.Frame) bool { return other.Time > f.Time+jitter }
	for _, start := range starts {
		under := b.frames[max(start, 0):min(start+len(text), len(b.frames))]
		if !slices.ContainsFunc(under, isLonger) && writeIfFree(chart, start, y, text, coverable, style) {
			return
		}
	}
}

// labelCauses writes into the strip under the chart. It keeps off a slow stretch, whose own cause cost more.
func labelCauses(strip grid.Area, hitches []placedHitch) {
	for _, h := range hitches {
		if h.Cause == cause.Unknown && h.Work == nil {
			continue
		}
		first, _, _ := strings.Cut(h.Brief(), " ")
		x := h.x
		if strip.At(x, 0) == '▲' {
			x++
		}
		for _, text := range []string{first, h.Cause.Account(nil).Short} {
			if writeIfFree(strip, x, 0, text, " ", causeStyle(h.Cause.Account(nil).Part)) {
				break
			}
		}
	}
}
