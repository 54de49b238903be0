package dashboard

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plot"
)

// now is how the game does in one second.
type now struct {
	*explain.Now                   // nil while the game draws nothing, or is not played
	leftOut      *summary.LeftOut  // set if some of that second is not play
	lowerCap     *summary.LowerCap // set if the game is slow only because of that
	state        string
	style        grid.Style
}

// now describes the second around the cursor, or else the last second.
func (m *model) now(b *bars) (n now) {
	t := &m.state.Timeline
	at := t.Latest()
	if b.cursor >= 0 {
		at = min(m.moment(b)+time.Second/2, at)
	}
	isSilent := b.cursor < 0 && m.state.Silence > 0
	if !isSilent && !t.Empty() {
		n.Now = t.CauseInputs().Now(at, m.stretchReaching(at))
	}
	from := at - time.Second
	if n.Now != nil {
		from = n.From - summary.LoadTail(t.Basis) // the last frame of a load or an advert may end just inside the second
	}
	if !isSilent || m.exitBehindSilence() == nil {
		n.leftOut = m.state.Summary.LeftOutBetween(from, at)
	}
	if n.leftOut != nil {
		n.Now = nil // its second may be partly of the play, and its rate of neither
	}
	if n.Now != nil && n.Slow {
		n.lowerCap = m.capKept(at, n.FPS)
	}
	n.state, n.style = m.describeNow(n, at)
	return n
}

// stretchReaching is nil unless a slow stretch lasts until about some time.
func (m *model) stretchReaching(at time.Duration) (within *cause.SlowStretch) {
	for _, s := range m.stretchesAfter(at - plot.StretchLag) {
		if units.FromSeconds(s.StartS) >= at {
			break
		}
		within = &s
	}
	return within
}

// capKept is nil unless there is a lower cap at a time, and a rate keeps up with it.
func (m *model) capKept(at time.Duration, fps float64) *summary.LowerCap {
	if lower := plot.CapAt(&m.state.Summarized, at); lower != nil && !frames.FallsShort(fps, lower.FPS) {
		return lower
	}
	return nil
}

func (m *model) describeNow(n now, at time.Duration) (string, grid.Style) {
	switch {
	case n.leftOut != nil:
		return n.leftOut.Kind.Doing(), grid.Dim
	case n.Now == nil && m.state.Silence > 0:
		return "no frames", grid.Red
	case n.Now == nil:
		return "no frames", grid.Dim
	case n.Hitching:
		return "hitching", grid.Yellow
	}
	style := shadeStyle(plot.RateShade(&m.state.Summarized, at, n.FPS))
	switch {
	case !n.Slow:
		return "on target", style
	case n.lowerCap == nil:
		return n.Bound.Account(nil).Heading, style
	case n.lowerCap.DisplayHz != nil:
		return fmt.Sprintf("display at %.0f Hz", *n.lowerCap.DisplayHz), style
	}
	return "looks capped", style
}

// drawNow has the rate, and what the threads and the GPU need against the frame's budget.
func (m *model) drawNow(a grid.Area, b *bars) {
	n := m.now(b)
	when := "Now"
	if b.cursor >= 0 {
		when = words.Clock(m.moment(b))
	} else if m.state.Still {
		when = "At the end"
	}
	rest := m.drawRate(a.Box(when+" · "+n.state), n.Now, n.style)
	a.Text(1, a.H-1, " FPS ", grid.Dim)
	if n.leftOut != nil {
		message(rest, "not play, so not judged", grid.Dim)
		return
	}
	if n.Now == nil {
		return
	}
	if len(n.Threads) == 0 && n.GPU == nil {
		message(rest, "load is not read", grid.Dim)
		return
	}
	const valueWidth = 6
	labels, rest := rest.SplitX(min(max(rest.W/3, 9), 16) + 1)
	gauges, values := rest.SplitX(rest.W - valueWidth)
	budget := gauges.W / 2
	pitch := (rest.H + 1) / 3
	row := func(i int, need explain.Need, value string, bound bool, style grid.Style) {
		y := i * pitch
		nameStyle, valueStyle := grid.Dim, grid.Normal
		if bound {
			nameStyle, valueStyle = grid.Bold, grid.Bold
		}
		labels.Sub(0, y, labels.W-1, 1).Text(0, 0, need.Name, nameStyle)
		values.Right(y, value, valueStyle)
		ofBudget := need.Ms / n.BudgetMs
		m.drawAroundLimit(gauges.Row(y), ofBudget, ofBudget-1, style).Set(0, 0, '┃', grid.Dim)
	}
	blames := n.lowerCap == nil
	for i, need := range n.Threads {
		row(i, need, fmt.Sprintf("%.0f ms", need.Ms), blames && need.Name == n.Thread, grid.Orange)
	}
	if n.GPU != nil {
		value := fmt.Sprintf("%.0f ms", n.GPU.Ms)
		if n.GPUMayNeedLess {
			value = "≤" + value
		}
		row(2, *n.GPU, value, blames && n.Bound == cause.GPU, grid.Teal)
	}
	a.Text(a.W-2-valueWidth-gauges.W+budget-4, a.H-1, fmt.Sprintf(" %.1f ms ", n.BudgetMs), grid.Dim)
}

// The size of a large character, in dots.
const (
	glyphWidth  = 3
	glyphHeight = 5
)

// glyphs gives the dots of each large character, row by row.
var glyphs = map[rune]string{
	'0': "####.##.##.####", '1': "##..#..#..#.###", '2': "###..#####..###", '3': "###..#.##..####", '4': "#.##.####..#..#",
	'5': "####..###..####", '6': "####..####.####", '7': "###..#..#..#..#", '8': "####.#####.####", '9': "####.####..####",
	'-': "......###......",
}

// drawRate writes the FPS as large as the area's height allows, and returns what is left beside it.
func (m *model) drawRate(a grid.Area, n *explain.Now, style grid.Style) grid.Area {
	text := "--"
	if n != nil {
		text = fmt.Sprintf("%.0f", min(n.FPS, 999))
	}
	// A fast display gets a third digit from the start, so that the layout does not jump.
	places := 2
	if m.state.Period > 0 && m.state.Period <= 10*time.Millisecond {
		places = 3
	}
	places = max(places, len(text))
	scale := 1
	if a.H >= glyphHeight {
		scale = 2
	}
	pitch := (glyphWidth + 1) * scale
	for i, r := range text {
		place := places - len(text) + i
		drawGlyph(a, place*pitch, glyphs[r], scale, style)
	}
	_, rest := a.SplitX(places*pitch + 1)
	return rest
}

// drawGlyph draws a large character from column left. At a scale of 1, a dot is one cell wide and half a cell high.
func drawGlyph(a grid.Area, left int, glyph string, scale int, style grid.Style) {
	isSet := func(x, halfRow int) bool {
		y := halfRow / scale
		return y < glyphHeight && glyph[y*glyphWidth+x/scale] == '#'
	}
	for x := range glyphWidth * scale {
		for y := range a.H {
			a.Set(left+x, y, halfBlocks(isSet(x, 2*y), isSet(x, 2*y+1)), style)
		}
	}
}

func halfBlocks(upper, lower bool) rune {
	switch {
	case upper && lower:
		return '█'
	case upper:
		return '▀'
	case lower:
		return '▄'
	default:
		return ' '
	}
}
