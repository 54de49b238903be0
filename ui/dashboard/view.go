package dashboard

import (
	"fmt"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// The sizes from which each part of the screen appears.
const (
	minWidth  = 40
	minHeight = 8

	// These are numbers of rows.
	boxesFrom  = 11
	tabsFrom   = 18
	panelsFrom = 20

	// A tab with several panels needs this much.
	tabWidth  = 76
	tabHeight = 22
)

// View runs after every message, so it keeps its string until something changes.
func (m *model) View() string {
	if m.view == "" && m.width > 0 && m.height > 0 {
		m.draw(m.grid.Reset(m.width, m.height))
		m.view = m.grid.Render(m.palette)
	}
	return m.view
}

func (m *model) draw(screen grid.Area) {
	m.chart = chartPlace{}
	if screen.W < minWidth || screen.H < minHeight {
		message(screen, fmt.Sprintf("The terminal is too small: frametop needs %dx%d, and this is %dx%d.\nMeasuring goes on; q quits.",
			minWidth, minHeight, screen.W, screen.H), grid.Normal)
		return
	}
	headerHeight := 1
	if screen.H >= tabsFrom {
		headerHeight = 2
	}
	header, rest := screen.SplitY(headerHeight)
	body, footer := rest.SplitY(rest.H - 1)
	m.drawHeader(header)
	m.drawFooter(footer)
	if !m.state.Started {
		m.drawWaiting(body)
		return
	}
	if m.mode == helping {
		m.drawHelp(body)
		return
	}
	switch tab := m.tab; {
	case tab == overviewTab:
		m.drawOverview(body, new(m.cut()))
	case tab == timelineTab:
		b := new(m.cut())
		chart := body
		if screen.H >= boxesFrom {
			chart = m.explainView(b).draw(body)
		}
		m.drawTimeline(chart, b)
	case tab == detailsTab:
		m.drawDetails(body)
	case screen.W < tabWidth || screen.H < tabHeight:
		message(body, fmt.Sprintf("%s needs a terminal of %dx%d. Esc goes back.", tab, tabWidth, tabHeight), grid.Normal)
	case tab == distributionTab:
		m.drawDistribution(body)
	case tab == causesTab:
		m.drawCauses(body, new(m.cut()))
	default:
		m.drawSystem(body, new(m.cut()))
	}
	switch m.mode {
	case pickingLayer:
		m.drawPicker(body)
	case listingHitches:
		m.drawHitches(body)
	default:
	}
}

func (m *model) drawDetails(a grid.Area) {
	inside := a.Box("Details")
	lines := m.Details(&m.state.Summary, inside.W)
	m.scroll = min(m.scroll, max(0, len(lines)-inside.H))
	for y, line := range lines[m.scroll:] {
		style := grid.Normal
		if !strings.HasPrefix(line, " ") {
			style = grid.Title
		}
		inside.Text(0, y, line, style)
	}
	if len(lines) > inside.H {
		a.Caption(a.H-1, "↑ ↓ scroll", grid.Dim)
	}
}

func wrapped(text string, width int) []string {
	return strings.Split(plain.Wrap(plain.SafeLines(text), width), "\n")
}

// paragraph writes wrapped text from row y, and returns the row after it.
func paragraph(a grid.Area, y int, text string, style grid.Style) int {
	for _, line := range wrapped(text, a.W) {
		a.Text(0, y, line, style)
		y++
	}
	return y
}

// message centres text in an area.
func message(a grid.Area, text string, style grid.Style) {
	lines := wrapped(text, a.W)
	for i, line := range lines {
		a.Centre(max(0, (a.H-len(lines))/2)+i, line, style)
	}
}

// dialog clears a box in the middle of the area, and returns its inside.
func dialog(a grid.Area, title string, w, h int) grid.Area {
	w, h = min(w, a.W), min(h, a.H)
	return a.Sub((a.W-w)/2, (a.H-h)/2, w, h).Box(title)
}

func (m *model) frameShade(f timeline.Frame) plot.Shade {
	return plot.FrameShade(&m.state.Summarized, f)
}

func shadeStyle(s plot.Shade) grid.Style {
	switch s {
	case plot.Behind:
		return grid.Violet
	case plot.LeftOut:
		return grid.Dim
	case plot.Unjudged:
		return grid.Bold
	default:
		return grid.Band(frames.Band(s))
	}
}
