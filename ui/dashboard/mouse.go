package dashboard

import (
	tea "github.com/charmbracelet/bubbletea"

	"frametop/ui/grid"
)

// chartPlace is where on the screen the columns of time are.
type chartPlace struct {
	area grid.Area
	bars *bars // nil if no chart is shown
}

// toggleMouse exists because a terminal that reports clicks no longer selects text.
// The wheel needs none of it: most terminals send it as the up and down keys.
func (m *model) toggleMouse(string) tea.Cmd {
	m.Mouse = !m.Mouse
	if m.Mouse {
		return tea.Batch(tea.EnableMouseCellMotion, m.say("A click sets the cursor. M gives the mouse back, to select text.", grid.Good))
	}
	return tea.Batch(tea.DisableMouse, m.say("The mouse selects text again.", grid.Good))
}

func (m *model) mouse(msg tea.MouseMsg) {
	x, inChart := m.chart.area.Column(msg.X, msg.Y)
	isClick := msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		m.key(tea.KeyMsg{Type: tea.KeyUp})
	case msg.Button == tea.MouseButtonWheelDown:
		m.key(tea.KeyMsg{Type: tea.KeyDown})
	case isClick && inChart && m.mode == watching:
		b := m.chart.bars
		m.window.point(b.frames[x], min(max(b.ends[x], 1), m.state.Timeline.Latest()))
		m.window.held = new(b.ends[len(b.ends)-1])
	}
}
