package dashboard

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/sample"
	"frametop/stats/timeline"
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

// do adapts an action that starts no command.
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
	{Binding: bind("space", "pause or resume", " "), scope: replayOnly, short: "pause", run: do((*model).togglePause)},
	{Binding: bind("[ ]", "seek 10 s; { } 1 min", "[", "]", "{", "}"), scope: replayOnly, short: "seek", run: (*model).seek},
	{Binding: bind("< >", "slower, faster", "<", ">", ",", "."), scope: replayOnly, short: "speed", run: do((*model).changeSpeed)},
	{Binding: bind("l", "pick the layer to follow", "l"), short: "layer", run: do((*model).openPicker)},
	{Binding: bind("m", "start a scene and name it", "m"), scope: liveOnly, short: "scene", run: do((*model).dropMarker)},
	{Binding: bind("!", "note this moment", "!"), scope: liveOnly, short: "note", run: do((*model).askForNote)},
	{Binding: bind("t", "set the target FPS", "t"), run: do((*model).askForTarget)},
	{Binding: bind("a", "this scene, or all", "a"), run: do((*model).toggleWholeRun)},
	{Binding: bind("w", "list the worst hitches", "w"), short: "hitches", run: (*model).listHitches},
	{Binding: bind("+/-", "zoom the timeline", "+", "=", "-", "_"), short: "zoom", run: do((*model).zoom)},
	{Binding: bind("← →", "move the cursor, and pan", "left", "right"), run: do((*model).panByColumn)},
	{Binding: bind("PgUp PgDn", "pan by half a screen", "pgup", "pgdown", "shift+left", "shift+right"), run: do((*model).panByHalfScreen)},
	{Binding: bind("n N", "next, previous hitch", "n", "N"), run: (*model).jumpToHitch},
	{Binding: bind("v", "worst frames, or FPS", "v"), run: do((*model).switchMeasure)},
	{Binding: bind("g", "page the game's values", "g"), run: (*model).turnValuePage},
	{Binding: bind("M", "mouse: click, or select", "M"), run: (*model).toggleMouse},
	{
		Binding: bind("Tab", "switch view; also 1 to 6", "tab", "shift+tab", "1", "2", "3", "4", "5", "6"),
		short:   "more", run: do((*model).switchTab),
	},
	{Binding: bind("↑ ↓ wheel", "scroll, or zoom", "up", "down"), run: do((*model).scrollOrZoom)},
	{Binding: bind("f", "hold the screen still", "f"), short: "hold", run: do((*model).toggleHold)},
	{Binding: bind("r", "save, then start again", "r"), scope: liveOnly, run: (*model).reset},
	{Binding: bind("s", "save a summary now", "s"), run: (*model).save},
	{Binding: bind("Esc", "back to now, or overview", "esc", "end"), run: do((*model).back)},
	{Binding: bind("?", "this help", "?"), short: "help", run: do((*model).openHelp)},
	{Binding: bind("q", "quit; also Ctrl-C", "q"), short: "quit", run: (*model).quit},
}

func (m *model) available() (out []action) {
	for _, a := range actions {
		if m.isIn(a.scope) {
			out = append(out, a)
		}
	}
	return out
}

func (m *model) isIn(s scope) bool {
	switch s {
	case liveOnly:
		return m.controls != nil
	case replayOnly:
		return m.transport != nil
	default:
		return true
	}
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
	case m.mode == writingNote:
		m.noteKey(msg)
	case m.mode == settingTarget:
		return m.targetKey(msg)
	case m.mode == listingHitches && pressed != "q":
		m.hitchKey(pressed)
	case !m.state.Started && pressed != "q":
		m.phoneKey(pressed)
	case m.mode == helping && !slices.Contains([]string{"q", "w", "up", "down"}, pressed):
		m.mode = watching
		m.scroll = 0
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
