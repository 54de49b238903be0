package dashboard

import (
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/ui/grid"
)

// scope says in which kind of run a key works.
type scope int

const (
	always scope = iota
	liveOnly
	replayOnly
)

// action is a key with its help. One table drives the keys, the footer and the help screen.
type action struct {
	key.Binding
	scope scope
	short string // for the footer, or empty
	run   func(m *model, pressed string) tea.Cmd
}

func bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

// do is for an action that starts no command.
func do(f func(m *model, pressed string)) func(*model, string) tea.Cmd {
	return func(m *model, pressed string) tea.Cmd {
		f(m, pressed)
		return nil
	}
}

// towards turns a pair of keys into a direction.
func towards(pressed string, earlier ...string) timeline.Direction {
	if slices.Contains(earlier, pressed) {
		return timeline.Earlier
	}
	return timeline.Later
}

var actions = []action{
	{bind("space", "pause or resume", " "), replayOnly, "pause", do(func(m *model, _ string) {
		m.transport.TogglePause()
		m.refresh()
	})},
	{bind("[ ]", "seek 10 s; { } 1 min", "[", "]", "{", "}"), replayOnly, "seek", (*model).seek},
	{bind("< >", "slower, faster", "<", ">", ",", "."), replayOnly, "speed", do(func(m *model, pressed string) {
		m.transport.ScaleSpeed(map[timeline.Direction]float64{timeline.Earlier: 0.5, timeline.Later: 2}[towards(pressed, "<", ",")])
		m.refresh()
	})},
	{bind("l", "pick the layer to follow", "l"), always, "layer", do((*model).openPicker)},
	{bind("m", "drop a marker and name it", "m"), liveOnly, "mark", do(func(m *model, _ string) {
		m.controls.Send(sample.Event{Kind: sample.EventMarker})
		m.mode, m.input, m.wholeRun = namingMarker, newInput(), false
	})},
	{bind("a", "this segment, or all", "a"), always, "", do(func(m *model, _ string) { m.wholeRun = !m.wholeRun })},
	{bind("w", "list the worst hitches", "w"), always, "hitches", (*model).listHitches},
	{bind("+/-", "zoom the timeline", "+", "=", "-", "_"), always, "zoom", do((*model).zoom)},
	{bind("← →", "move the cursor, and pan", "left", "right"), always, "", do(func(m *model, pressed string) {
		m.pan(int(towards(pressed, "left")))
	})},
	{bind("PgUp PgDn", "pan by half a screen", "pgup", "pgdown", "shift+left", "shift+right"), always, "",
		do(func(m *model, pressed string) { m.pan(int(towards(pressed, "pgup", "shift+left")) * m.columns() / 2) })},
	{bind("n N", "next, previous hitch", "n", "N"), always, "", (*model).jumpToHitch},
	{bind("v", "worst frames, or FPS", "v"), always, "", do((*model).switchMeasure)},
	{bind("M", "mouse: click, or select", "M"), always, "", (*model).toggleMouse},
	{bind("Tab", "switch view; also 1 to 6", "tab", "shift+tab", "1", "2", "3", "4", "5", "6"), always, "more", do((*model).switchTab)},
	{bind("↑ ↓ wheel", "scroll, or zoom", "up", "down"), always, "", do(func(m *model, pressed string) {
		if m.mode == helping || m.tab == detailsTab {
			m.scroll = max(0, m.scroll+int(towards(pressed, "up")))
		} else if m.tab != distributionTab {
			m.zoom(pressed)
		}
	})},
	{bind("f", "hold the screen still", "f"), always, "hold", do(func(m *model, _ string) {
		m.held = !m.held
		if !m.held {
			m.refresh()
		}
	})},
	{bind("r", "save, then start again", "r"), liveOnly, "", (*model).reset},
	{bind("s", "save a summary now", "s"), always, "", func(m *model, _ string) tea.Cmd {
		return func() tea.Msg {
			path, err := m.Save()
			return savedMsg{path, err}
		}
	}},
	{bind("Esc", "back to now, or overview", "esc", "end"), always, "", do((*model).back)},
	{bind("?", "this help", "?"), always, "help", do(func(m *model, _ string) { m.mode, m.scroll = helping, 0 })},
	{bind("q", "quit; also Ctrl-C", "q"), always, "quit", func(*model, string) tea.Cmd { return tea.Quit }},
}

func (m *model) available() (out []action) {
	for _, a := range actions {
		if a.scope == always || a.scope == liveOnly && m.controls != nil || a.scope == replayOnly && m.transport != nil {
			out = append(out, a)
		}
	}
	return out
}

// keys takes apart what bubbletea joins when keys come faster than it reads them.
func (m *model) keys(msg tea.KeyMsg) tea.Cmd {
	if msg.Alt { // a terminal sends Esc and a key right after it just as it sends Alt with that key
		msg.Alt = false
		return tea.Batch(m.key(tea.KeyMsg{Type: tea.KeyEsc}), m.keys(msg))
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return m.key(msg)
	}
	var cmds []tea.Cmd
	for _, r := range msg.Runes {
		cmds = append(cmds, m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
	}
	return tea.Batch(cmds...)
}

func (m *model) key(msg tea.KeyMsg) tea.Cmd {
	switch pressed := msg.String(); {
	case pressed == "ctrl+c":
		m.finishMarker()
		return tea.Quit
	case m.mode == pickingLayer:
		m.pickerKey(msg)
	case m.mode == namingMarker:
		m.markerKey(msg)
	case m.mode == listingHitches && pressed != "q":
		m.hitchKey(pressed)
	case !m.state.Started && pressed != "q":
		m.phoneKey(pressed)
	case m.mode == helping && !slices.Contains([]string{"q", "w", "up", "down"}, pressed):
		m.mode, m.scroll = watching, 0
	default:
		for _, a := range m.available() {
			if key.Matches(msg, a.Binding) {
				m.toast.text = ""
				return a.run(m, pressed)
			}
		}
	}
	return nil
}

func (m *model) markerKey(msg tea.KeyMsg) {
	switch {
	case msg.Type == tea.KeyEsc:
		m.mode = watching
	case isEnter(msg.String()):
		m.finishMarker()
	default:
		m.edit(msg)
	}
}

func isEnter(pressed string) bool { return pressed == "enter" || pressed == "ctrl+j" }

func (m *model) finishMarker() {
	if m.mode == namingMarker && m.input.Value() != "" {
		m.controls.Send(sample.Event{Kind: sample.EventName, Text: m.input.Value()})
	}
	m.mode = watching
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
	m.held, m.window.cursor = false, nil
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
	m.held, m.window.cursor = false, nil
	return m.say(said, grid.Good)
}
