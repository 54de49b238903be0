package dashboard

import (
	"fmt"

	"frametop/ui/grid"
	"frametop/ui/plain"
)

func (m *model) drawWaiting(a grid.Area) {
	phones := m.state.Phones
	if phones == nil {
		text := "Looking for a phone…"
		if m.state.Trouble != nil {
			text = m.state.Trouble.Error() + "\n\nMeasuring starts as soon as it is ready.\nTo look around without one: frametop --demo"
		}
		message(dialog(a, "Waiting for a phone", 72, 11), text, grid.Normal)
		return
	}
	inside := dialog(a, "Which phone?", 72, len(phones)+6)
	at := min(m.phone, len(phones)-1)
	for i, d := range phones {
		drawChoice(inside.Row(i+1), plain.Join(d.Model, d.Serial), fmt.Sprintf(" %s ", d.State), grid.Normal, i == at)
	}
	inside.Text(0, inside.H-1, phones[at].Remedy(), grid.Yellow)
}

// drawChoice draws a row of a picker.
func drawChoice(row grid.Area, name, detail string, style grid.Style, highlighted bool) {
	if highlighted {
		style = grid.Selected
		row.Fill(' ', style)
		row.Set(0, 0, '▸', style)
	}
	row.Right(0, detail, style).Text(2, 0, name, style)
}

// moveHighlight returns the row of a list that the up or the down key leads to.
func moveHighlight(row, rows int, pressed string) int {
	row += int(towards(pressed, "up"))
	return min(max(row, 0), rows-1)
}

// visibleRows picks the part of a list that fits into a height, with one row as near to the middle as it can be.
func visibleRows(rows, middle, height int) (first, end int) {
	first = max(0, min(middle-height/2, rows-height))
	return first, min(rows, first+height)
}

func (m *model) phoneKey(pressed string) {
	phones := m.state.Phones
	switch {
	case phones == nil:
	case pressed == "up" || pressed == "down":
		m.phone = moveHighlight(m.phone, len(phones), pressed)
	case isEnter(pressed):
		m.ChoosePhone(phones[min(m.phone, len(phones)-1)].Serial)
	}
}
