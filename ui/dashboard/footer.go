package dashboard

import (
	"slices"

	"frametop/ui/grid"
)

type hint struct{ key, does string }

func (m *model) hints() []hint {
	switch {
	case m.mode == pickingLayer:
		return []hint{{"type", "filter"}, {"↑ ↓", "move"}, {"Enter", "follow"}, {"Esc", "back"}}
	case m.mode == listingHitches:
		return []hint{{"↑ ↓", "move"}, {"Enter", "go there"}, {"Esc", "back"}}
	case m.mode == helping:
		return []hint{{"Esc", "back"}, {"q", "quit"}}
	case m.state.Phones != nil:
		return []hint{{"↑ ↓", "move"}, {"Enter", "choose"}, {"q", "quit"}}
	case !m.state.Started:
		return []hint{{"q", "quit"}}
	case m.window.cursor != nil && m.tab != distributionTab && m.tab != detailsTab:
		return []hint{{"← →", "move"}, {"+/-", "zoom"}, {"w", "hitches"}, {"Esc", "back to now"}, {"n N", "next hitch"}, {"?", "help"}, {"q", "quit"}}
	case m.tab == timelineTab && m.transport == nil:
		return []hint{{"←", "cursor"}, {"+/-", "zoom"}, {"v", "frames or FPS"}, {"w", "hitches"}, {"M", "mouse"}, {"f", "hold"}, {"?", "help"}, {"q", "quit"}}
	}
	var out []hint
	for _, a := range m.available() {
		if a.short != "" {
			out = append(out, hint{a.Help().Key, a.short})
		}
	}
	return out
}

func (m *model) drawFooter(a grid.Area) {
	a = a.Sub(1, 0, a.W-2, 1)
	switch {
	case m.mode == namingMarker:
		m.drawInput(a.Right(0, "  Enter names it, Esc skips", grid.Dim), "Marker dropped. Name: ")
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
		x = a.Text(a.Text(x, 0, h.key, grid.Title)+1, 0, h.does, grid.Dim) + 2
	}
}
