package dashboard

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/maybe"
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
	filter := sample.Filter{Layer: m.input.Value()}
	if filter.Layer == "" {
		rows = append(rows, summary.LayerInfo{})
	}
	for _, l := range m.state.Layers {
		if filter.Layer == "" || filter.Matches(sample.Identify(l.Name+" "+sample.Title(l.Name))) {
			rows = append(rows, l)
		}
	}
	// The highlight goes by name, since rows change places as layers draw.
	return rows, max(0, slices.IndexFunc(rows, func(l summary.LayerInfo) bool { return l.Name == m.picked }))
}

func (m *model) openPicker(string) {
	m.mode = pickingLayer
	m.input = newInput()
	m.picked = maybe.Value(m.state.Summary.Layer.Name)
}

func (m *model) pickerKey(msg tea.KeyMsg) {
	rows, at := m.choices()
	filterChanged := m.edit(msg)
	switch pressed := msg.String(); {
	case filterChanged:
		m.picked = ""
	case pressed == "esc":
		m.mode = watching
	case len(rows) == 0:
	case pressed == "up" || pressed == "down":
		m.picked = rows[moveHighlight(at, len(rows), pressed)].Name
	case isEnter(pressed):
		m.Feed.Follow(rows[at].Name)
		m.mode = watching
		m.returnToNow()
		m.refresh()
	}
}

func (m *model) drawPicker(a grid.Area) {
	rows, at := m.choices()
	inside := dialog(a, "Follow a layer", min(a.W-4, 130), min(max(len(m.state.Layers)+8, 12), 30))
	m.drawInput(inside.Row(0), "Filter: ")
	if !m.state.Still {
		inside.Right(1, "whole run   last "+plain.Span(m.state.LiveWindow.Round(time.Second))+" ", grid.Dim)
	}
	list := inside.Sub(0, 2, inside.W, inside.H-5)
	detail := inside.Sub(0, inside.H-2, inside.W, 2)
	if len(rows) == 0 {
		message(list, "No layer matches.", grid.Dim)
		return
	}
	first, end := visibleRows(len(rows), at, list.H)
	for y, l := range rows[first:end] {
		highlighted := first+y == at
		if l.Name == "" {
			drawChoice(list.Row(y), "Automatic: follow the game", "", grid.Normal, highlighted)
			continue
		}
		rate, style := m.liveRate(l)
		figures := fmt.Sprintf(" %9s frames %10s ", plain.Count(l.Frames), rate)
		if m.state.Still {
			figures = " " + rate + " "
		}
		drawChoice(list.Row(y), sample.Title(l.Name), figures, style, highlighted)
	}
	paragraph(detail, 0, rows[at].Name, grid.Dim)
}
