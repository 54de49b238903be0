package dashboard

import (
	"slices"
	"strings"

	"frametop/ui/grid"
	"frametop/ui/plot"
)

// glossary explains each figure on the screen in a line.
var glossary = []hint{
	{"Now", "the last second; bars are time for a frame, ┃ is its budget"},
	{"Frame time", "█ average, ┃ worst frame: a solid wall is a low rate"},
	{"P90 P99", "90 or 99 frames in 100 are at least this fast"},
	{"▲ ▼", "frame time against the scene before: ▲ is slower"},
	{"janky", "longer than the game's pace by over half a refresh"},
	{"hitch", "that much longer than the frames around it; frozen: over 700 ms"},
	{"not play", "a load, or time away, as in an advert; grey, and not judged"},
	{"Cost most", "the seconds that each trouble took from the player"},
	{"Slow session", "frames over 50 ms (20 FPS), 34 ms (30); Google allows 25%"},
	{"exact", "from each frame's timestamp; timestats has only buckets"},
	{"skin, heat", "the case's temperature; Android's thermal status"},
}

// drawHelp scrolls where the terminal is too short for all of it.
func (m *model) drawHelp(a grid.Area) {
	// The help leaves out its own key, which its reader has already found.
	actions := slices.DeleteFunc(m.available(), func(a action) bool { return a.Help().Key == "?" })
	columns := min(max(a.W/38, 1), 2)
	keyRows := (len(actions) + columns - 1) / columns
	rows := len(glossary) + 1 + keyRows
	space := min(max(a.H-2-rows, 0), 1)
	inside := dialog(a, "Help · ↑ ↓ scroll", 80, rows+space+2)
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
		column := inside.Sub(i/keyRows*(inside.W/2+1), 0, inside.W/columns, inside.H)
		column.Text(0, y+i%keyRows, action.Help().Key, grid.Title)
		column.Text(10, y+i%keyRows, action.Help().Desc, grid.Normal)
	}
}
