package dashboard

import (
	"strings"

	"frametop/ui/grid"
	"frametop/ui/plot"
)

// glossary explains each figure on the screen in a line.
var glossary = []hint{
	{"Average", "frames over their summed time; 5s is the last 5 seconds"},
	{"P90 P99", "90 or 99 frames in 100 are at least this fast"},
	{"Jank", "frames over half a refresh later than the game's pace"},
	{"ms/s lost", "the time that janky frames add to each second"},
	{"frozen", "frames over 700 ms"},
	{"Slow session", "frames over 50 ms (20 FPS), 34 ms (30); Play allows 25%"},
	{"exact", "from each frame's timestamp; timestats has only buckets"},
	{"Layers", "what draws on the phone, and its FPS just now"},
	{"heat", "Android's thermal status, 0 (none) to 6; °C is the battery"},
}

// drawHelp scrolls where the terminal is too short for all of it.
func (m *model) drawHelp(a grid.Area) {
	actions := m.available()
	keyRows := (len(actions) + 1) / 2
	rows := len(glossary) + 1 + keyRows
	space := min(max(a.H-2-rows, 0), 1)
	inside := dialog(a, "Help", 80, rows+space+2)
	m.scroll = min(m.scroll, rows+space-inside.H)
	y := -m.scroll
	for _, g := range glossary {
		inside.Text(0, y, g.key, grid.Bold)
		inside.Text(13, y, g.does, grid.Normal)
		y++
	}
	x := 0
	for _, shade := range plot.Shades {
		x = inside.Text(x, y, "█ "+strings.TrimSuffix(shade.String(), " FPS"), shadeStyle(shade)) + 2
	}
	y += 1 + space
	for i, action := range actions {
		column := inside.Sub(i/keyRows*(inside.W/2+1), 0, inside.W/2, inside.H)
		column.Text(0, y+i%keyRows, action.Help().Key, grid.Title)
		column.Text(10, y+i%keyRows, action.Help().Desc, grid.Normal)
	}
}
