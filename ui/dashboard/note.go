package dashboard

import (
	tea "github.com/charmbracelet/bubbletea"

	"frametop/ui/grid"
)

// This file is the prompt for a note. Unlike a marker, a note starts no segment.

func (m *model) askForNote(string) {
	m.controls.BeginNote()
	m.mode = writingNote
	m.input = newInput()
	m.input.CharLimit = longestNote
}

const longestNote = 500 // characters

func (m *model) noteKey(msg tea.KeyMsg) {
	switch {
	case msg.Type == tea.KeyEsc:
		m.controls.EditNote("")
	case !isEnter(msg.String()):
		m.edit(msg)
		m.controls.EditNote(m.input.Value())
		return
	}
	m.controls.EndNote()
	m.mode = watching
	m.refresh()
}

func (m *model) drawNotePrompt(a grid.Area) {
	const roomToType = 30
	keys := firstThatFits(a.W-roomToType, "Enter keeps it, Esc drops it", "")
	m.drawInput(a.Right(0, " "+keys, grid.Dim), "Note: ")
}
