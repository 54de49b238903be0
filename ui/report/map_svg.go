package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// This file draws one scene's map.

// A map is as wide as a phone's page, so that its text stays legible there.
const (
	mapWidth  = 340.0
	mapMargin = 8.0 // room for a mark at the edge
	mapTop    = 22.0
)

type mapDrawing struct {
	svg
	grid
	walk                  *walk
	acrossName, alongName string
}

func (m *mapDrawing) squareWidth() float64 { return (mapWidth - 2*mapMargin) / float64(m.columns) }
func (m *mapDrawing) bottom() float64      { return mapTop + float64(m.rows)*m.squareWidth() }

func (m *mapDrawing) pixel(p point) (x, y float64) {
	scale := m.squareWidth() / m.side
	return mapMargin + (p.across-m.corner.across)*scale, m.bottom() - (p.along-m.corner.along)*scale
}

func (m *mapDrawing) draw(run *summary.Summary) string {
	m.rect("rule", mapMargin, mapTop, mapWidth-2*mapMargin, m.bottom()-mapTop)
	for _, p := range m.played(m.walk.stays) {
		m.drawSquare(p)
	}
	m.drawPath()
	for _, h := range slices.Backward(m.walk.hitches) { // the longest on top
		if m.holds(h.point) {
			x, y := m.pixel(h.point)
			during := timeRange{FromS: h.AtS, ToS: h.Span().To.Seconds()}
			hint := plain.Join(words.Clock(h.Span().From), fmt.Sprintf("%.0f ms", h.Ms), h.Why())
			m.mark("hitch "+shadeClass(worstShade(run, h.Ms)), fmt.Sprintf("M%.0f %.0fl7 13h-14z", x, y-8), during, hint)
		}
	}
	m.drawScale()
	const scaleHeight = 40
	return m.finishAt("Map of frame times", mapWidth, m.bottom()+scaleHeight)
}

// mark is a shape that leads to a moment of the timeline.
func (m *mapDrawing) mark(class, d string, at timeRange, hint string) {
	fmt.Fprintf(&m.Builder, `<path class="%s" d="%s" data-from="%.2f" data-to="%.2f"><title>%s</title></path>`,
		class, d, at.FromS, at.ToS, html.EscapeString(plain.Safe(hint)))
}

// drawSquare adds a dot where a visit was slower than the square's colour says.
func (m *mapDrawing) drawSquare(p *playedSquare) {
	corner := m.cornerOf(p.square)
	x, y := m.pixel(corner)
	width := m.squareWidth()
	shade, _ := p.times.slowest()
	worst, at := p.worst()
	hint := fmt.Sprintf("%s %s, %s %s: %s, %.1f s here",
		m.acrossName, m.format(corner.across), m.alongName, m.format(corner.along), shade, p.times.total().Seconds())
	if worst != shade {
		hint += fmt.Sprintf("; %s on its worst visit", worst)
	}
	m.mark("square "+shadeClass(shade), fmt.Sprintf("M%.1f %.1fh%.1fv-%.1[3]fh-%.1[3]fz", x, y, width), at, hint)
	if worst != shade {
		fmt.Fprintf(&m.Builder, `<circle class="visit %s" cx="%.1f" cy="%.1f" r="%.1f"/>`, shadeClass(worst), x+width/2, y-width/2, width/3)
	}
}

func distance(a, b point) float64 { return math.Hypot(a.across-b.across, a.along-b.along) }

// longestStep is the furthest that the player can have walked between two readings. More is a teleport.
func (m *mapDrawing) longestStep() float64 {
	const (
		usualSteps   = 8 // times the median step
		leastSquares = 2
	)
	steps := []float64{0}
	for i := 1; i < len(m.walk.stays); i++ {
		steps = append(steps, distance(m.walk.stays[i-1].point, m.walk.stays[i].point))
	}
	slices.Sort(steps)
	halfTheMap := m.side * float64(m.columns) / 2
	return min(max(usualSteps*steps[len(steps)/2], leastSquares*m.side), halfTheMap)
}

// legs are the parts of the path that were walked without a break.
func (m *mapDrawing) legs() (legs [][]point) {
	longest := m.longestStep()
	var last *stay
	for i := range m.walk.stays {
		s := &m.walk.stays[i]
		if !m.holds(s.point) {
			last = nil
			continue
		}
		walked := last != nil && isUnbroken(last.to, s.from) && distance(last.point, s.point) <= longest
		if !walked {
			legs = append(legs, nil)
		}
		legs[len(legs)-1] = append(legs[len(legs)-1], s.point)
		last = s
	}
	return legs
}

// trace is the SVG path of the legs. It leaves out each point that is too near to the one before to be seen.
func (m *mapDrawing) trace(legs [][]point) string {
	gap := m.side / 5
	var d strings.Builder
	for _, leg := range legs {
		last := leg[0]
		x, y := m.pixel(last)
		begin := fmt.Sprintf("M%.0f %.0f", x, y)
		for _, p := range leg[1:] {
			if distance(last, p) >= gap {
				x, y = m.pixel(p)
				fmt.Fprintf(&d, "%sL%.0f %.0f", begin, x, y)
				begin = ""
				last = p
			}
		}
	}
	return d.String()
}

// links is an SVG path that has each move from one square to another once, however often it was made.
func (m *mapDrawing) links(legs [][]point) string {
	const most = 4 * mostColumns * mostColumns // enough to join each square with all its neighbours
	centre := func(s square) string {
		x, y := m.pixel(m.cornerOf(s))
		return fmt.Sprintf("%.0f %.0f", x+m.squareWidth()/2, y-m.squareWidth()/2)
	}
	var d strings.Builder
	drawn := map[[2]square]bool{}
	for _, leg := range legs {
		for i := 1; i < len(leg) && len(drawn) < most; i++ {
			from, to := m.squareOf(leg[i-1]), m.squareOf(leg[i])
			if from != to && !drawn[[2]square{from, to}] && !drawn[[2]square{to, from}] {
				drawn[[2]square{from, to}] = true
				d.WriteString("M" + centre(from) + "L" + centre(to))
			}
		}
	}
	return d.String()
}

// drawPath draws a long path from square to square, and faintly, or it would hide the colours.
func (m *mapDrawing) drawPath() {
	const mostBytes = 16_000
	legs := m.legs()
	if exact := m.trace(legs); len(exact) <= mostBytes {
		m.path("walked", exact)
	} else {
		m.path("walked long", m.links(legs))
	}
	if len(legs) > 0 {
		x, y := m.pixel(legs[0][0])
		fmt.Fprintf(&m.Builder, `<circle class="start" cx="%.0f" cy="%.0f" r="3.5"/>`, x, y)
	}
}

func (m *mapDrawing) drawScale() {
	const barSquares = 5
	far := m.cornerOf(square{m.columns, m.rows})
	m.text(mapMargin, mapTop-8, start, fmt.Sprintf("↑ %s %s to %s", m.alongName, m.format(m.corner.along), m.format(far.along)))
	m.text(mapWidth-mapMargin, m.bottom()+16, end, fmt.Sprintf("%s %s to %s →", m.acrossName, m.format(m.corner.across), m.format(far.across)))
	bar := barSquares * m.squareWidth()
	m.path("ink", fmt.Sprintf("M%.0f %.0fv5h%.1fv-5", mapMargin, m.bottom()+26, bar))
	m.text(mapMargin+bar+6, m.bottom()+33, start, m.format(barSquares*m.side)+" units")
}
