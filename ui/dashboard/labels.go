package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/ui/grid"
)

// placedHitch is a hitch in a column of the chart.
type placedHitch struct {
	cause.Hitch
	x int
}

// hitchesIn returns the longest few hitches in view, longest first.
func (m *model) hitchesIn(b *bars) (out []placedHitch) {
	const most = 8
	t := &m.state.Timeline
	paceOf := t.PaceOfHitch()
	settled := map[timeline.Frame]cause.Hitch{}
	var columns []int
	for x, f := range b.frames {
		if f.Band >= frames.Slow30 && b.column(f.At) == x && !t.IsLeftOut(f) {
			columns = append(columns, x)
		}
	}
	slices.SortStableFunc(columns, func(x, y int) int { return cmp.Compare(b.frames[y].Time, b.frames[x].Time) })
	for _, x := range columns[:min(len(columns), 2*most)] {
		f := b.frames[x]
		h, isHitch := m.columnCache.hitches[f]
		if !isHitch && len(out) < most && (f.PollFrames > 0 || paceOf(f.At, f.Time, f.Period) > 0) {
			h, isHitch = t.Explain(f)
		}
		if isHitch && len(out) < most {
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

// labelLengths writes each hitch's milliseconds at the top of its bar.
func (m *model) labelLengths(chart grid.Area, b *bars, hitches []placedHitch, topMs float64) {
	for _, h := range hitches {
		y := max(chart.H-1-int(h.Ms/topMs*float64(chart.H)), 0)
		labelBar(chart, h.x, y, fmt.Sprintf("%.0f", h.Ms), shadeStyle(m.frameShade(b.frames[h.x])))
	}
}

// labelBar writes text to the right of a bar's top, or else above it, or else to its left.
func labelBar(chart grid.Area, x, y int, text string, style grid.Style) {
	const background = " ╌"
	// A number between two bars could be of either, so the column beyond the text must be empty.
	isEmpty := func(x int) bool { return x < 0 || x >= chart.W || strings.ContainsRune(background, chart.At(x, y)) }

	if isEmpty(x+1+len(text)) && writeIfFree(chart, x+1, y, text, background, style) {
		return
	}
	if writeIfFree(chart, x, y-1, text, background, style) {
		return
	}
	if isEmpty(x - 1 - len(text)) {
		writeIfFree(chart, x-len(text), y, text, background, style)
	}
}

// labelCauses writes into the strip under the chart.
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
			if writeIfFree(strip, x, 0, text, " ━", causeStyle(h.Cause.Account(nil).Part)) {
				break
			}
		}
	}
}
