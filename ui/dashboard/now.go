package dashboard

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/maybe"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plot"
)

// now is of the cursor's time, if there is one. It is nil while nothing is drawn.
func (m *model) now(b *bars) *explain.Now {
	t, at := &m.state.Timeline, m.state.Timeline.Latest()
	if b.cursor >= 0 {
		at = min(m.moment(b)+time.Second/2, at)
	} else if m.state.Silence > 0 {
		return nil
	}
	const lag = 2 * time.Second // of a stretch's end behind the newest frame
	var within *cause.SlowStretch
	for _, s := range m.stretchesAfter(at - lag) {
		if units.FromSeconds(s.StartS) >= at {
			break
		}
		within = &s
	}
	if t.Empty() {
		return nil
	}
	return t.CauseInputs().Now(at, within)
}

func (m *model) describeNow(n *explain.Now) (string, grid.Style) {
	switch {
	case n == nil && m.state.Silence > 0:
		return "no frames", grid.Red
	case n == nil:
		return "no frames", grid.Dim
	case n.Hitching:
		return "hitching", grid.Yellow
	case n.Slow:
		return n.Bound.Account(nil).Heading, shadeStyle(plot.RateShade(n.FPS, 1000/n.BudgetMs))
	}
	return "on target", shadeStyle(plot.RateShade(n.FPS, 1000/n.BudgetMs))
}

// drawNow has the rate, and what the threads and the GPU need against the frame's budget.
func (m *model) drawNow(a grid.Area, b *bars) {
	n, when := m.now(b), "Now"
	if b.cursor >= 0 {
		when = words.Clock(m.moment(b))
	} else if m.state.Still {
		when = "At the end"
	}
	state, style := m.describeNow(n)
	rest := m.drawRate(a.Box(when+" · "+state), n, style)
	a.Text(1, a.H-1, " FPS ", grid.Dim)
	if n == nil {
		return
	}
	if len(n.Threads) == 0 && n.GPU == nil {
		message(rest, "load is not read", grid.Dim)
		return
	}
	const valueWidth = 6
	labels, rest := rest.SplitX(min(max(rest.W/3, 9), 16) + 1)
	gauges, values := rest.SplitX(rest.W - valueWidth)
	budget, pitch := gauges.W/2, (rest.H+1)/3
	row := func(i int, need explain.Need, value string, bound bool, style grid.Style) {
		y, text := i*pitch, maybe.Either(bound, grid.Bold, grid.Dim)
		labels.Sub(0, y, labels.W-1, 1).Text(0, 0, need.Name, text)
		values.Right(y, value, maybe.If(bound, grid.Bold))
		m.drawAroundLimit(gauges.Row(y), need.Ms/n.BudgetMs, need.Ms/n.BudgetMs-1, style).Set(0, 0, '┃', grid.Dim)
	}
	for i, need := range n.Threads {
		row(i, need, fmt.Sprintf("%.0f ms", need.Ms), need.Name == n.Thread, grid.Orange)
	}
	if n.GPU != nil {
		value := fmt.Sprintf("≤%.0f ms", n.GPU.Ms) // a fence also counts the time in the queue
		if n.GPUPercent != nil {
			value = fmt.Sprintf("%.0f%%", *n.GPUPercent)
		}
		row(2, *n.GPU, value, n.Bound == cause.GPU, grid.Teal)
	}
	a.Text(a.W-2-valueWidth-gauges.W+budget-4, a.H-1, fmt.Sprintf(" %.1f ms ", n.BudgetMs), grid.Dim)
}

// glyphs are three dots wide and five high, row by row.
var glyphs = map[rune]string{
	'0': "####.##.##.####", '1': "##..#..#..#.###", '2': "###..#####..###", '3': "###..#.##..####", '4': "#.##.####..#..#",
	'5': "####..###..####", '6': "####..####.####", '7': "###..#..#..#..#", '8': "####.#####.####", '9': "####.####..####",
	'-': "......###......",
}

// drawRate writes the FPS as large as the area's height allows, and returns what is left beside it.
func (m *model) drawRate(a grid.Area, n *explain.Now, style grid.Style) grid.Area {
	text, places := "--", 2
	if n != nil {
		text = fmt.Sprintf("%.0f", min(n.FPS, 999))
	}
	if m.state.Period > 0 && m.state.Period <= 10*time.Millisecond {
		places = 3
	}
	places = max(places, len(text))
	scale := maybe.Either(a.H >= 5, 2, 1)
	for i, r := range text {
		dot := func(x, y int) int { return maybe.If(y < 5 && glyphs[r][3*y+x/scale] == '#', 1) }
		for x := range 3 * scale {
			for y := range a.H {
				// A cell is two dots high, unless each is twice as large.
				a.Set((places-len(text)+i)*4*scale+x, y, []rune(" ▀▄█")[dot(x, 2*y/scale)+2*dot(x, (2*y+1)/scale)], style)
			}
		}
	}
	_, rest := a.SplitX(places*4*scale + 1)
	return rest
}
