package dashboard

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/sample"
	"frametop/ui/grid"
)

// This file holds what the keys do. Each action takes the key that was pressed, since some have several.

func (m *model) togglePause(string) {
	m.transport.TogglePause()
	m.refresh()
}

func (m *model) changeSpeed(pressed string) {
	factor := 2.0
	if pressed == "<" || pressed == "," {
		factor = 0.5
	}
	m.transport.ScaleSpeed(factor)
	m.refresh()
}

func (m *model) dropMarker(string) {
	m.controls.Send(sample.Event{Kind: sample.EventMarker})
	m.mode = namingMarker
	m.input = newInput()
	m.droppedMarker = true
	m.shownSegment = segment{} // it was counted without what the line on the change needs
	m.segmentBefore = segment{}
	m.wholeRun = false
}

func (m *model) toggleWholeRun(string) { m.wholeRun = !m.wholeRun }

func (m *model) panByColumn(pressed string) { m.pan(int(towards(pressed, "left"))) }

func (m *model) panByHalfScreen(pressed string) {
	direction := int(towards(pressed, "pgup", "shift+left"))
	m.pan(direction * m.columns() / 2)
}

func (m *model) scrollOrZoom(pressed string) {
	switch {
	case m.mode == helping || m.tab == detailsTab:
		m.scroll = max(0, m.scroll+int(towards(pressed, "up")))
	case m.tab != distributionTab:
		m.zoom(pressed)
	}
}

func (m *model) toggleHold(string) {
	m.held = !m.held
	if !m.held {
		m.refresh()
	}
}

func (m *model) save(string) tea.Cmd {
	return func() tea.Msg {
		path, err := m.Save()
		return savedMsg{path: path, err: err}
	}
}

func (m *model) openHelp(string) {
	m.mode = helping
	m.scroll = 0
}

func (m *model) quit(string) tea.Cmd { return tea.Quit }

// returnToNow lets the screen follow the run again.
func (m *model) returnToNow() {
	m.held = false
	m.window.cursor = nil
}

func (m *model) switchTab(pressed string) {
	switch pressed {
	case "tab":
		m.tab = (m.tab + 1) % numTabs
	case "shift+tab":
		m.tab = (m.tab + numTabs - 1) % numTabs
	default:
		m.tab = tab(pressed[0] - '1')
	}
	if m.tab == causesTab && m.controls != nil {
		m.controls.EnableStages()
	}
	if m.tab == detailsTab {
		m.state.Summary = m.Feed.State(true).Summary
	}
}

func (m *model) back(string) {
	switch {
	case m.window.cursor != nil:
		m.window.cursor = nil
	case m.held:
		m.held = false
		m.refresh()
	default:
		m.tab = overviewTab
	}
}

// seek runs as a command, so that a held key does not hold up the screen.
func (m *model) seek(pressed string) tea.Cmd {
	step := 10 * time.Second
	if pressed == "{" || pressed == "}" {
		step = time.Minute
	}
	m.returnToNow()
	return func() tea.Msg {
		m.transport.Skip(step * time.Duration(towards(pressed, "[", "{")))
		return nil
	}
}

// reset waits for the saving, so that the next key acts on the new run.
func (m *model) reset(string) tea.Cmd {
	said := "The figures start again."
	if whole, _ := m.state.Summary.Best(); whole != nil && m.state.Warmup == 0 {
		path, err := m.Save()
		if err != nil {
			return m.say("Not reset, since it could not be saved: "+err.Error(), grid.Red)
		}
		said = "Reset. Saved " + path
	}
	m.controls.Send(sample.Event{Kind: sample.EventReset})
	m.returnToNow()
	return m.say(said, grid.Good)
}
