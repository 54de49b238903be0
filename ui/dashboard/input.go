package dashboard

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"frametop/ui/grid"
)

// newInput returns an empty line to type in. It is drawn into the grid, so it needs no style and no blinking.
func newInput() textinput.Model {
	in := textinput.New()
	in.CharLimit = 200
	in.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal's own paste works
	in.Cursor.SetMode(cursor.CursorStatic)
	in.Focus()
	return in
}

// edit gives a key to the input line, and reports whether its text changed.
func (m *model) edit(msg tea.KeyMsg) bool {
	before := m.input.Value()
	m.input, _ = m.input.Update(msg)
	return m.input.Value() != before
}

// drawInput keeps the cursor in view.
func (m *model) drawInput(a grid.Area, prompt string) {
	text := []rune(m.input.Value())
	before, after := text[:m.input.Position()], text[m.input.Position():]
	x := a.Text(0, 0, prompt, grid.Title)
	for len(before) > 0 && x+grid.Width(string(before)) >= a.W-1 {
		before = before[1:]
	}
	x = a.Text(x, 0, string(before), grid.Normal)
	a.Set(x, 0, '▏', grid.Accent)
	a.Text(x+1, 0, string(after), grid.Normal)
}
