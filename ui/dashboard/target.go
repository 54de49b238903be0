package dashboard

import (
	"fmt"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/frames"
	"frametop/ui/grid"
)

// This file is the prompt for the frame rate that the game aims for.

func (m *model) askForTarget(string) {
	m.mode = settingTarget
	m.input = newInput()
	m.refusal = ""
}

func (m *model) targetKey(msg tea.KeyMsg) tea.Cmd {
	switch {
	case msg.Type == tea.KeyEsc:
		m.mode = watching
	case isEnter(msg.String()):
		return m.setTarget()
	case m.edit(msg):
		m.refusal = ""
	}
	return nil
}

// setTarget leaves the prompt open if its text is no target.
func (m *model) setTarget() tea.Cmd {
	fps, refusal := parseTarget(m.input.Value())
	if refusal != "" {
		m.refusal = refusal
		return nil
	}
	m.mode = watching
	m.Feed.SetTarget(fps)
	m.held = false
	m.refresh()
	if fps == 0 {
		return m.say("The target is automatic.", grid.Good)
	}
	return m.say(fmt.Sprintf("The target is %g FPS.", fps), grid.Good)
}

// parseTarget returns 0 for an empty text. A refusal is short enough for the narrowest screen.
func parseTarget(text string) (fps float64, refusal string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, ""
	}
	fps, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return 0, "Not a number"
	case fps == 0 || frames.CheckTarget(fps) != nil:
		return 0, "Not from 1 to 1000"
	}
	return fps, ""
}

func (m *model) drawTargetPrompt(a grid.Area) {
	const prompt = "Target FPS: "
	if m.refusal != "" {
		m.drawInput(a.Right(0, " "+m.refusal, grid.Red), prompt)
		return
	}
	const roomToType = 8
	keys := firstThatFits(a.W-len(prompt)-roomToType, "Enter sets it, empty is automatic, Esc skips", "empty: automatic")
	m.drawInput(a.Right(0, " "+keys, grid.Dim), prompt)
}
