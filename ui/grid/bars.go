package grid

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/charmbracelet/lipgloss"
)

// sliver is the least that a bar is drawn: one eighth of a cell. Without it a rare frame would vanish.
const sliver = 1.0 / 8

// Bars draws with ntcharts, one bar at a time on a canvas of one line, because each cell of its canvas
// holds a whole lipgloss style and a full-size one takes too long to clear. The zero value is ready.
type Bars struct{ column, row canvas.Model }

// Column draws a bar up from the bottom of column x. share is of the area's height.
func (b *Bars) Column(a Area, x int, share float64, s Style) {
	if a.H == 0 || !(share > 0) {
		return
	}
	if b.column.Height() != a.H {
		b.column = canvas.New(1, a.H)
	}
	graph.DrawColumnBottomToTop(&b.column, canvas.Point{Y: a.H - 1}, max(min(share, 1)*float64(a.H), sliver), lipgloss.Style{})
	for y := a.H - 1; y >= 0; y-- {
		if !move(&b.column, canvas.Point{Y: y}, a, x, y, s) {
			break
		}
	}
}

// Whisker draws a bar that is solid up to one share of the area's height, and a thin line from there up to another.
// The line takes at least one cell, so that it shows in a chart of any height.
func (b *Bars) Whisker(a Area, x int, solid, top float64, s Style) {
	// Rounded here as Column rounds it, or the line might start a cell above the solid part.
	solidHeight := max(math.Round(solid*float64(a.H)/sliver), 1) * sliver
	b.Column(a, x, solidHeight/float64(a.H), s)
	height := min(top, 1) * float64(a.H)
	cells := int(math.Ceil(height))
	solidCells := int(math.Ceil(solidHeight))
	for i := max(min(solidCells, cells-1), 0); i < cells; i++ {
		r := '┃'
		if height-float64(i) <= 0.5 {
			r = '╻'
		}
		a.Set(x, a.H-1-i, r, s)
	}
}

// Row draws a bar from the left of row y. share is of the area's width.
func (b *Bars) Row(a Area, y int, share float64, s Style) {
	if a.W == 0 || !(share > 0) {
		return
	}
	if b.row.Width() < a.W {
		b.row = canvas.New(a.W, 1)
	}
	graph.DrawRowLeftToRight(&b.row, canvas.Point{}, max(min(share, 1)*float64(a.W), sliver), lipgloss.Style{})
	for x := range a.W {
		if !move(&b.row, canvas.Point{X: x}, a, x, y, s) {
			break
		}
	}
}

// move takes a drawn cell off the canvas and onto the grid. It is false at the end of the bar.
func move(c *canvas.Model, p canvas.Point, a Area, x, y int, s Style) bool {
	r := c.Cell(p).Rune
	if r != 0 {
		a.Set(x, y, r, s)
		c.SetCell(p, canvas.Cell{})
	}
	return r != 0
}

// Lines draws curves with ntcharts, a column at a time for the same reason. The zero value is ready.
type Lines struct{ column canvas.Model }

// Step draws column x of a curve that goes from one row to another.
func (l *Lines) Step(a Area, x, from, to int, s Style) {
	if from == to { // by far the commonest, and the canvas is slow
		a.Set(x, to, runes.LineHorizontal, s)
		return
	}
	if l.column.Height() < a.H {
		l.column = canvas.New(1, a.H)
	}
	graph.DrawLineSequenceLeftToRight(&l.column, canvas.Point{X: -1, Y: from}, canvas.Point{Y: to}, runes.ArcLineStyle, lipgloss.Style{})
	for y := min(from, to); y <= max(from, to); y++ {
		move(&l.column, canvas.Point{Y: y}, a, x, y, s)
	}
}
