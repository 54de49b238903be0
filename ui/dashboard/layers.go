package dashboard

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

func (m *model) liveRate(l summary.LayerInfo) (string, grid.Style) {
	switch {
	case m.state.Trouble != nil:
		return plain.Unknown, grid.Dim
	case m.state.Still:
		return plain.Frames(l.Frames), grid.Normal
	case l.LiveFPS == 0:
		return "idle", grid.Dim
	}
	return fmt.Sprintf("%.1f FPS", l.LiveFPS), grid.Normal
}

// choices are the picker's rows. Without a filter, the first is the automatic choice, which has no name.
func (m *model) choices() (rows []summary.LayerInfo, picked int) {
	if m.input.Value() == "" {
		rows = append(rows, summary.LayerInfo{})
	}
	for _, l := range m.state.Summary.Layers {
		if m.input.Value() == "" || (sample.Filter{Layer: m.input.Value()}).Matches(sample.Identify(l.Name+" "+sample.Title(l.Name))) {
			rows = append(rows, l)
		}
	}
	// The highlight goes by name, since rows change places as layers draw.
	return rows, max(0, slices.IndexFunc(rows, func(l summary.LayerInfo) bool { return l.Name == m.picked }))
}

func (m *model) openPicker(string) {
	m.mode, m.input, m.picked = pickingLayer, newInput(), ""
	if name := m.state.Summary.Layer.Name; name != nil {
		m.picked = *name
	}
}

func (m *model) pickerKey(msg tea.KeyMsg) {
	rows, at := m.choices()
	switch pressed := msg.String(); {
	case m.edit(msg):
		m.picked = ""
	case pressed == "esc":
		m.mode = watching
	case len(rows) == 0:
	case pressed == "up" || pressed == "down":
		m.picked = rows[min(max(at+int(towards(pressed, "up")), 0), len(rows)-1)].Name
	case isEnter(pressed):
		m.Feed.Follow(rows[at].Name)
		m.mode, m.held, m.window.cursor = watching, false, nil
		m.refresh()
	}
}

func (m *model) drawPicker(a grid.Area) {
	rows, at := m.choices()
	inside := dialog(a, "Follow a layer", min(a.W-4, 130), min(max(len(m.state.Summary.Layers)+8, 12), 30))
	m.drawInput(inside.Row(0), "Filter: ")
	if !m.state.Still {
		inside.Right(1, "whole run   last "+plain.Span(m.state.LiveWindow.Round(time.Second))+" ", grid.Dim)
	}
	list, detail := inside.Sub(0, 2, inside.W, inside.H-5), inside.Sub(0, inside.H-2, inside.W, 2)
	if len(rows) == 0 {
		message(list, "No layer matches.", grid.Dim)
		return
	}
	first := max(0, min(at-list.H/2, len(rows)-list.H))
	for y, l := range rows[first:min(len(rows), first+list.H)] {
		rate, style := m.liveRate(l)
		name, figures := sample.Title(l.Name), fmt.Sprintf(" %9s frames %10s ", plain.Count(l.Frames), rate)
		if m.state.Still {
			figures = " " + rate + " "
		}
		if l.Name == "" {
			name, figures, style = "Automatic: follow the game", "", grid.Normal
		}
		drawChoice(list.Row(y), name, figures, style, first+y == at)
	}
	paragraph(detail, 0, rows[at].Name, grid.Dim)
}
