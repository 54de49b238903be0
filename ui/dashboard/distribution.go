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
	recent, recentBasis := m.state.Timeline.FiguresBetween(end-5*time.Second, end).Best()
	whole, basis := m.state.Summary.Best()
	axis := plot.AxisFor(float64(a.W-4), whole, recent)
	top, bottom := a.SplitY((a.H + 1) / 2)
	m.drawShape(top, "Whole run", whole, basis, axis)
	m.drawShape(bottom, "Last 5 s", recent, recentBasis, axis)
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
	format := map[frames.Basis]string{frames.Exact: "%.2f", frames.Timestats: "%.0f"}[basis]
	type item struct{ name, value string }
	for y, items := range [][]item{
		{
			{"P1", plain.Or(format, figures.P1Ms)}, {"P25", plain.Or(format, figures.P25Ms)}, {"median", plain.Or(format, figures.P50Ms)},
			{"P75", plain.Or(format, figures.P75Ms)}, {"P99", plain.Or(format, figures.P99Ms)},
		},
		{
			{"P99.9", plain.Or(format, figures.P999Ms)}, {"longest", fmt.Sprintf(format, figures.MaxMs)},
			{"1% low (mean of the slowest 1%)", plain.Or("%.1f FPS", figures.Low1AvgFPS)},
		},
	} {
		x := 0
		for _, it := range items {
			x = inside.Text(inside.Text(x, y, it.name, grid.Dim)+1, y, it.value, grid.Bold) + 3
		}
	}

	styleAt := func(x int) grid.Style {
		return shadeStyle(plot.TimeShade(&m.state.Summary, figures, axis.Value(float64(x)+0.5)))
	}
	violin := inside.Sub(0, 2, inside.W, (inside.H-5)|1)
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
