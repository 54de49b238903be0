package dashboard

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/maybe"
	"frametop/stats/units"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

func (m *model) listHitches(string) tea.Cmd {
	m.hitch = 0
	m.hitches = slices.Clone(m.state.Summary.HitchesInPlay()) // refreshHitches writes to it
	if m.transport != nil {
		m.hitches = m.transport.Hitches()
	}
	if len(m.hitches) == 0 {
		return m.say("No hitch so far.", grid.Good)
	}
	m.mode = listingHitches
	return nil
}

// refreshHitches gives the open list what has been found since, such as a trace's cause. No row moves under the highlight.
func (m *model) refreshHitches() {
	for i, listed := range m.hitches {
		isSame := func(h cause.Hitch) bool { return h.AtS == listed.AtS && h.Ms == listed.Ms }
		if at := slices.IndexFunc(m.state.Summary.Hitches, isSame); at >= 0 {
			m.hitches[i] = m.state.Summary.Hitches[at]
		}
	}
}

func (m *model) hitchKey(pressed string) {
	switch {
	case pressed == "up" || pressed == "down":
		m.hitch = moveHighlight(m.hitch, len(m.hitches), pressed)
	case pressed == "esc" || pressed == "w":
		m.mode = watching
	case isEnter(pressed):
		m.mode = watching
		m.goToHitch(m.hitches[m.hitch])
	}
}

// goToHitch puts the cursor on a hitch. A replay first plays on as far as it takes to know the hitch's cause.
func (m *model) goToHitch(h cause.Hitch) {
	m.window.zoom = min(m.window.zoom, defaultZoom)
	m.window.shows = byZoom
	explainedAt := units.FromMillis(1000*h.AtS+h.Ms) + explain.LookAhead
	if m.transport != nil && m.state.Timeline.Latest() < explainedAt {
		warmup := m.state.Replay.At - m.state.Timeline.End // The recording's clock includes it, and the run's does not.
		m.transport.GoTo(warmup + explainedAt)
		m.held = false
		m.refresh()
	}
	m.showFrame(m.state.Timeline.FrameOf(h))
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

// causeAndPlace adds the function or slice that a trace found the hitch in.
func (m *model) causeAndPlace(h cause.Hitch) string {
	if place := h.Innermost(); place != "" {
		return m.briefCause(h) + " in " + place
	}
	return m.briefCause(h)
}

func (m *model) drawHitches(a grid.Area) {
	causeRows, fileRows := 3, 0
	if slices.ContainsFunc(m.hitches, func(h cause.Hitch) bool { return h.Trace != nil }) {
		causeRows, fileRows = 4, 1 // a cause from a trace also names the callers
	}
	detailRows := 1 + causeRows + fileRows
	inside := dialog(a, "Worst hitches", 100, len(m.hitches)+detailRows+3)
	list := inside.Sub(0, 1, inside.W, inside.H-1-detailRows)
	detail := inside.Sub(0, inside.H-detailRows+1, inside.W, detailRows)
	segmentWidth := 0
	for _, h := range m.hitches {
		if h.Segment != nil {
			segmentWidth = min(max(segmentWidth, grid.Width(*h.Segment)+2, len("Scene  ")), 22)
		}
	}
	row := func(a grid.Area, at, length, segment, why string, style grid.Style) {
		x := a.Text(2, 0, fmt.Sprintf("%-10s%8s  ", at, length), style)
		a.Sub(x, 0, segmentWidth-1, 1).Text(0, 0, segment, style)
		a.Text(x+segmentWidth, 0, why, style)
	}
	row(inside, "At", "Length", "Scene", "Cause", grid.Dim)
	first, end := visibleRows(len(m.hitches), m.hitch, list.H)
	for y, h := range m.hitches[first:end] {
		style := grid.Normal
		if h.TooShort {
			style = grid.Dim
		}
		if first+y == m.hitch {
			style = grid.Selected
			drawChoice(list.Row(y), "", "", style, true)
		}
		row(list.Row(y), plain.Tenths(h.AtS), fmt.Sprintf("%.0f ms", h.Ms), maybe.Value(h.Segment), m.causeAndPlace(h), style)
	}
	chosen := m.hitches[m.hitch]
	e := m.explainHitch(chosen)
	e.style = grid.Normal
	e.write(detail.Sub(0, 0, detail.W, causeRows))
	if chosen.Trace != nil {
		drawTraceFile(detail.Row(causeRows), *chosen.Trace)
	}
}

// drawTraceFile cuts a long path at its start, since its end tells one file from another.
func drawTraceFile(row grid.Area, path string) {
	x := row.Text(0, 0, "Trace: ", grid.Dim)
	path = plain.Safe(path)
	if excess := grid.Width(path) - (row.W - x); excess > 0 {
		path = ansi.TruncateLeft(path, excess+1, "…")
	}
	row.Text(x, 0, path, grid.Accent)
}
