// Package grid is a screen of styled cells. Drawing into it is clipped, and any text is made safe,
// so no layer name can break the layout. Styling whole runs of cells, rather than each cell or box
// with lipgloss, is what keeps a redraw cheap.
package grid

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"frametop/ui/plain"
)

type cell struct {
	r     rune   // 0 for the second half of a wide character
	rest  string // what follows r in its grapheme cluster
	style Style
}

// Grid is reused from one redraw to the next.
type Grid struct {
	w     int
	cells []cell
}

// Reset blanks the grid at a size, and returns the whole of it.
func (g *Grid) Reset(w, h int) Area {
	g.w = w
	if len(g.cells) != w*h {
		g.cells = make([]cell, w*h)
	}
	for i := range g.cells {
		g.cells[i] = cell{r: ' '}
	}
	return Area{grid: g, W: w, H: h}
}

// Render returns the lines of the screen.
func (g *Grid) Render(p *Palette) string {
	var b strings.Builder
	b.Grow(4 * len(g.cells))
	for row := 0; row < len(g.cells); row += g.w {
		if row > 0 {
			b.WriteByte('\n')
		}
		style := Normal
		for _, c := range g.cells[row : row+g.w] {
			if c.r == 0 {
				continue
			}
			// A space looks the same in every style but Selected, so it needs no escape sequence.
			if c.style != style && (c.r != ' ' || c.style == Selected || style == Selected) {
				b.WriteString(p[style].off)
				b.WriteString(p[c.style].on)
				style = c.style
			}
			b.WriteRune(c.r)
			b.WriteString(c.rest)
		}
		b.WriteString(p[style].off)
	}
	return b.String()
}

// Area is a rectangle of a Grid, with coordinates of its own.
type Area struct {
	grid *Grid
	x, y int
	W, H int
}

// Sub returns a part of the area, clipped to it.
func (a Area) Sub(x, y, w, h int) Area {
	x = min(max(x, 0), a.W)
	y = min(max(y, 0), a.H)
	return Area{grid: a.grid, x: a.x + x, y: a.y + y, W: max(0, min(w, a.W-x)), H: max(0, min(h, a.H-y))}
}

// Row returns one line of the area.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.W, 1) }

// SplitY cuts the area below its first h rows.
func (a Area) SplitY(h int) (top, rest Area) { return a.Sub(0, 0, a.W, h), a.Sub(0, h, a.W, a.H) }

// SplitX cuts the area after its first w columns.
func (a Area) SplitX(w int) (left, rest Area) { return a.Sub(0, 0, w, a.H), a.Sub(w, 0, a.W, a.H) }

func (a Area) holds(x, y int) bool { return x >= 0 && y >= 0 && x < a.W && y < a.H }

// Column takes a cell of the whole grid, and returns its column in the area.
func (a Area) Column(x, y int) (column int, inside bool) { return x - a.x, a.holds(x-a.x, y-a.y) }

// put keeps the line's width by blanking the other half of a wide character that it overwrites.
func (a Area) put(x, y int, c cell) {
	cells := a.grid.cells
	i := (a.y+y)*a.grid.w + a.x + x
	if cells[i].r == 0 && c.r != 0 {
		cells[i-1] = cell{r: ' '}
	}
	if i+1 < len(cells) && cells[i+1].r == 0 {
		cells[i+1] = cell{r: ' '}
	}
	cells[i] = c
}

// Set draws a character of the program's own, one cell wide.
func (a Area) Set(x, y int, r rune, s Style) {
	if a.holds(x, y) {
		a.put(x, y, cell{r: r, style: s})
	}
}

// At returns the character in a cell.
func (a Area) At(x, y int) rune {
	if !a.holds(x, y) {
		return 0
	}
	return a.grid.cells[(a.y+y)*a.grid.w+a.x+x].r
}

// Fill draws r in every cell.
func (a Area) Fill(r rune, s Style) {
	for y := range a.H {
		for x := range a.W {
			a.put(x, y, cell{r: r, style: s})
		}
	}
}

// Width is the number of cells that Text needs.
func Width(text string) int { return uniseg.StringWidth(plain.Safe(text)) }

// Text draws text, ending it with an ellipsis if it does not fit. It returns the column after it.
func (a Area) Text(x, y int, text string, s Style) int {
	if !a.holds(x, y) {
		return x
	}
	for text = plain.Safe(text); text != ""; {
		cluster, width := text[:1], 1
		if text[0] >= utf8.RuneSelf || len(text) > 1 && text[1] >= utf8.RuneSelf {
			cluster, _, width, _ = uniseg.FirstGraphemeClusterInString(text, -1)
		}
		text = text[len(cluster):]
		if width == 0 {
			continue
		}
		if width > 2 { // terminals disagree about these
			cluster, width = "\ufffd", 1
		}
		if x+width > a.W {
			a.Set(a.W-1, y, '…', s)
			return a.W
		}
		r, size := utf8.DecodeRuneInString(cluster)
		a.put(x, y, cell{r: r, rest: cluster[size:], style: s})
		if width == 2 {
			a.put(x+1, y, cell{style: s})
		}
		x += width
	}
	return x
}

// Right draws text against the right edge, and returns the area to its left.
func (a Area) Right(y int, text string, s Style) Area {
	x := max(0, a.W-Width(text))
	a.Text(x, y, text, s)
	return a.Sub(0, 0, x, a.H)
}

// Centre draws text in the middle of a line.
func (a Area) Centre(y int, text string, s Style) { a.Text(max(0, (a.W-Width(text))/2), y, text, s) }

// Box draws a border with a title, and returns the inside, less a margin on each side.
func (a Area) Box(title string) Area {
	a.Fill(' ', Normal)
	for _, y := range []int{0, a.H - 1} {
		a.Row(y).Fill('─', Border)
	}
	for _, x := range []int{0, a.W - 1} {
		a.Sub(x, 0, 1, a.H).Fill('│', Border)
	}
	a.Set(0, 0, '╭', Border)
	a.Set(a.W-1, 0, '╮', Border)
	a.Set(0, a.H-1, '╰', Border)
	a.Set(a.W-1, a.H-1, '╯', Border)
	a.Sub(1, 0, a.W-2, 1).Text(0, 0, " "+title+" ", Bold)
	return a.Sub(2, 1, a.W-4, a.H-2)
}

// Caption writes at the right end of a Box's border: y is 0 for the top, or the last row.
func (a Area) Caption(y int, text string, s Style) { a.Sub(1, y, a.W-2, 1).Right(0, " "+text+" ", s) }
