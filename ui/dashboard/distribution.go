package dashboard

import (
	"fmt"
	"math"
	"time"

	"frametop/stats/frames"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// drawDistribution sets the whole run and the last 5 s on one axis.
func (m *model) drawDistribution(a grid.Area) {
	end := m.state.Timeline.Latest()
	start := end - 5*time.Second
	recent, recentBasis := m.state.Timeline.FiguresBetween(start, end).Best()
	whole, basis := m.state.Summary.Best()
	axis := plot.AxisFor(float64(a.W-4), whole, recent)
	top, bottom := a.SplitY((a.H + 1) / 2)
	sum := &m.state.Summary
	m.drawShape(top, plain.Join("Whole run", string(plot.ExtraIn(sum))), whole, basis, axis)
	m.drawShape(bottom, plain.Join("Last 5 s", string(plot.ExtraBetween(sum, start, end))), recent, recentBasis, axis)
	top.Caption(top.H-1, "frame time in ms; both scales are logarithmic", grid.Dim)
	bottom.Caption(bottom.H-1, plot.BoxLegend, grid.Dim)
}

func (m *model) drawShape(a grid.Area, title string, figures *frames.Metrics, basis frames.Basis, axis plot.Axis) {
	inside := a.Box(title)
	if figures == nil {
		message(inside, "no frames", grid.Dim)
		return
	}
	unit := "ms"
	if basis == frames.Timestats {
		unit = "in buckets"
	}
	a.Caption(0, plain.Join(plain.Frames(figures.Frames), string(basis), unit), grid.Dim)
	drawPercentiles(inside, figures, basis)

	styleAt := func(x int) grid.Style {
		return shadeStyle(plot.TimeShade(&m.state.Summary, figures, axis.Value(float64(x)+0.5)))
	}
	violin := inside.Sub(0, 2, inside.W, (inside.H-5)|1) // An odd height has a middle row.
	for x, thickness := range plot.Violin(figures, axis, inside.W) {
		drawViolinColumn(violin, x, thickness, styleAt(x))
	}
	for x, r := range plot.BoxRow(figures, axis) {
		style := grid.Accent
		if r == '•' {
			style = styleAt(x)
		}
		inside.Set(x, inside.H-2, r, style)
	}
	inside.Text(0, inside.H-1, string(plot.TickRow(axis)), grid.Dim)
}

// drawPercentiles fills the first two rows.
func drawPercentiles(a grid.Area, figures *frames.Metrics, basis frames.Basis) {
	format := "%.2f"
	if basis == frames.Timestats {
		format = "%.0f"
	}
	var x, y int
	write := func(name, value string) {
		x = a.Text(x, y, name, grid.Dim) + 1
		x = a.Text(x, y, value, grid.Bold) + 3
	}
	write("P1", plain.Or(format, figures.P1Ms))
	write("P25", plain.Or(format, figures.P25Ms))
	write("median", plain.Or(format, figures.P50Ms))
	write("P75", plain.Or(format, figures.P75Ms))
	write("P99", plain.Or(format, figures.P99Ms))
	x, y = 0, 1
	write("P99.9", plain.Or(format, figures.P999Ms))
	write("longest", fmt.Sprintf(format, figures.MaxMs))
	write("1% low (mean of the slowest 1%)", plain.Or("%.1f FPS", figures.Low1AvgFPS))
}

// drawViolinColumn grows out from the middle row in half cells.
func drawViolinColumn(a grid.Area, x int, thickness float64, style grid.Style) {
	middle := a.H / 2
	halves := int(math.Round(thickness*float64(a.H))) - 1
	switch {
	case thickness == 0:
		a.Set(x, middle, '┈', grid.Border)
	case halves < 0:
		a.Set(x, middle, '━', style)
	default:
		a.Sub(x, middle-halves/2, 1, halves/2*2+1).Fill('█', style)
		if halves%2 == 1 {
			a.Set(x, middle-halves/2-1, '▄', style)
			a.Set(x, middle+halves/2+1, '▀', style)
		}
	}
}
