package dashboard

import (
	"slices"

	"frametop/ui/grid"
)

type hint struct{ key, does string }

func (m *model) hints() []hint {
	var (
		move    = hint{key: "↑ ↓", does: "move"}
		back    = hint{key: "Esc", does: "back"}
		zoom    = hint{key: "+/-", does: "zoom"}
		hitches = hint{key: "w", does: "hitches"}
		help    = hint{key: "?", does: "help"}
		quit    = hint{key: "q", does: "quit"}
	)
	switch {
	case m.mode == pickingLayer:
		return []hint{{key: "type", does: "filter"}, move, {key: "Enter", does: "follow"}, back}
	case m.mode == listingHitches:
		return []hint{move, {key: "Enter", does: "go there"}, back}
	case m.mode == helping:
		return []hint{back, quit}
	case m.state.Phones != nil:
		return []hint{move, {key: "Enter", does: "choose"}, quit}
	case !m.state.Started:
		return []hint{quit}
	case m.window.cursor != nil && m.tab.hasCursor():
		return []hint{
			{key: "← →", does: "move"}, zoom, hitches,
			{key: "Esc", does: "back to now"}, {key: "n N", does: "next hitch"}, help, quit,
		}
	case m.tab == timelineTab && m.transport == nil:
		return []hint{
			{key: "←", does: "cursor"}, zoom, {key: "v", does: "frames or FPS"}, hitches,
			{key: "M", does: "mouse"}, {key: "f", does: "hold"}, help, quit,
		}
	}
	var out []hint
	if m.tab == systemTab && m.logsValues() {
		out = append(out, hint{key: "g", does: "values"})
	}
	for _, a := range m.available() {
		if a.short != "" {
			out = append(out, hint{key: a.Help().Key, does: a.short})
		}
	}
	return out
}

func (m *model) drawFooter(a grid.Area) {
	a = a.Sub(1, 0, a.W-2, 1)
	switch {
	case m.mode == namingMarker:
		m.drawInput(a.Right(0, "  Enter names it, Esc skips", grid.Dim), "New scene. Name: ")
		return
	case m.mode == writingNote:
		m.drawNotePrompt(a)
		return
	case m.mode == settingTarget:
		m.drawTargetPrompt(a)
		return
	case m.toast.text != "" && m.mode == watching:
		a.Text(0, 0, m.toast.text, m.toast.style)
		return
	case m.state.DiskError != nil && m.mode == watching:
		a.Text(0, 0, m.state.DiskLine(), grid.Red)
		return
	}
	hints := m.hints()
	width := func() (n int) {
		for _, h := range hints {
			n += grid.Width(h.key) + len(h.does) + 3
		}
		return n - 2
	}
	for width() > a.W && len(hints) > 2 { // help and quit always stay
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
	x := 0
	for _, h := range hints {
		x = a.Text(x, 0, h.key, grid.Title) + 1
		x = a.Text(x, 0, h.does, grid.Dim) + 2
	}
}
