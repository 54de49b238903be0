package dashboard

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/maybe"
	"frametop/stats/units"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

func (m *model) listHitches(string) tea.Cmd {
	m.hitches, m.hitch = m.state.Summary.Hitches, 0
	if m.transport != nil {
		m.hitches = m.transport.Hitches()
	}
	if len(m.hitches) == 0 {
		return m.say("No hitch so far.", grid.Good)
	}
	m.mode = listingHitches
	return nil
}

func (m *model) hitchKey(pressed string) {
	switch {
	case pressed == "up" || pressed == "down":
		m.hitch = min(max(m.hitch+int(towards(pressed, "up")), 0), len(m.hitches)-1)
	case pressed == "esc" || pressed == "w":
		m.mode = watching
	case isEnter(pressed):
		m.mode, m.window.zoom, m.window.shows = watching, min(m.window.zoom, defaultZoom), byZoom
		h := m.hitches[m.hitch]
		if seen := units.FromMillis(1000*h.AtS+h.Ms) + explain.LookAhead; m.transport != nil && m.state.Timeline.Latest() < seen {
			m.transport.GoTo(seen + m.state.Replay.At - m.state.Timeline.End) // the run's clock leaves out a warm-up
			m.held = false
			m.refresh()
		}
		m.showFrame(m.state.Timeline.FrameOf(h))
	}
}

// briefCause names the slow stretch that a short hitch belongs to.
func (m *model) briefCause(h cause.Hitch) string {
	if !h.TooShort {
		return h.Brief()
	}
	if later := m.stretchesAfter(units.FromSeconds(h.AtS)); len(later) > 0 && later[0].StartS <= h.AtS {
		return "in a slow stretch: " + later[0].Labels()[0]
	}
	return "not sampled"
}

func (m *model) drawHitches(a grid.Area) {
	const detailRows = 4
	inside := dialog(a, "Worst hitches", 100, len(m.hitches)+detailRows+3)
	list, detail := inside.Sub(0, 1, inside.W, inside.H-1-detailRows), inside.Sub(0, inside.H-detailRows+1, inside.W, detailRows)
	segments := 0
	for _, h := range m.hitches {
		if h.Segment != nil {
			segments = min(max(segments, grid.Width(*h.Segment)+2, len("Segment  ")), 22)
		}
	}
	row := func(a grid.Area, at, length, segment, why string, style grid.Style) {
		x := a.Text(2, 0, fmt.Sprintf("%-10s%8s  ", at, length), style)
		a.Sub(x, 0, segments-1, 1).Text(0, 0, segment, style)
		a.Text(x+segments, 0, why, style)
	}
	row(inside, "At", "Length", "Segment", "Cause", grid.Dim)
	first := max(0, min(m.hitch-list.H/2, len(m.hitches)-list.H))
	for y, h := range m.hitches[first:min(len(m.hitches), first+list.H)] {
		style := maybe.If(h.TooShort, grid.Dim)
		if first+y == m.hitch {
			style = grid.Selected
			drawChoice(list.Row(y), "", "", style, true)
		}
		row(list.Row(y), plain.Tenths(h.AtS), fmt.Sprintf("%.0f ms", h.Ms), maybe.Value(h.Segment), m.briefCause(h), style)
	}
	e := explainHitch(m.hitches[m.hitch])
	paragraph(detail, 0, e.heading+e.rest, grid.Normal)
}
