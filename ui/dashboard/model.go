// Package dashboard is the live screen. It draws snapshots and holds no measurement of its own.
//
//	header      layer, state, segment, skin; tabs, phone, target
//	now         average, P90, P99
//	timeline
//	histogram   what cost most; slow session
//	footer      keys, or a passing message
package dashboard

import (
	"time"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"frametop/stats/cause"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/grid"
	"frametop/ui/live"
	_ "frametop/ui/noquery" // must be initialised before bubbletea
)

// Feed is a live run or a replay.
type Feed interface {
	State(withSegments bool) live.State
	Changed() <-chan struct{}
	Follow(name string)
	SetTarget(fps float64)
}

// controls are what only a live run has.
type controls interface {
	Send(sample.Event)
	EnableStages()
	BeginNote()
	EditNote(text string)
	EndNote()
}

// transport is what only a replay has.
type transport interface {
	Skip(time.Duration)
	GoTo(time.Duration)
	Hitches() []cause.Hitch
	TogglePause()
	ScaleSpeed(float64)
}

// Config connects the screen to the rest of the program.
type Config struct {
	Feed        Feed
	Save        func() (path string, err error)              // writes a summary now
	Details     func(s *summary.Summary, width int) []string // the lines of that tab
	ChoosePhone func(serial string)
	Renderer    *lipgloss.Renderer
	Notice      string        // shown for a moment at the start
	At          time.Duration // where the cursor starts in a file that is shown whole
	Mouse       bool          // take the mouse from the start, and with it the terminal's own selection of text
}

// mode says what has the keyboard.
type mode int

const (
	watching mode = iota
	helping
	pickingLayer
	namingMarker
	writingNote
	settingTarget
	listingHitches
)

type tab int

const (
	overviewTab tab = iota
	timelineTab
	distributionTab
	causesTab
	detailsTab
	systemTab
	numTabs
)

func (t tab) String() string {
	return [...]string{"Overview", "Timeline", "Distribution", "Causes", "Details", "System"}[t]
}

// hasCursor reports whether the tab has a chart over time.
func (t tab) hasCursor() bool { return t != distributionTab && t != detailsTab }

type model struct {
	Config
	controls  controls  // nil in a replay
	transport transport // nil in a live run

	state         live.State
	stretches     []cause.SlowStretch // those of the state that the verdict tells of
	width, height int
	mode          mode
	tab           tab
	held          bool // the screen stands still while measuring goes on
	wholeRun      bool // the figures are not those of a segment
	droppedMarker bool
	shownSegment  segment // as last counted
	segmentBefore segment // likewise
	window        window
	valuePage     int             // of the System tab
	scroll        int             // of the Details tab, or the help
	input         textinput.Model // the picker's filter, a marker's name or the target
	refusal       string          // why the target that was typed cannot be taken
	picked        string          // the highlighted layer; empty for the automatic choice
	phone         int             // the highlighted phone
	toast         toast
	noticesTold   int           // how many of the run's notices have been shown
	hitches       []cause.Hitch // those that there were when their list was opened
	hitch         int           // the highlighted one
	chart         chartPlace    // of the last redraw
	columnCache   columnCache

	palette *grid.Palette
	grid    grid.Grid
	bars    grid.Bars
	lines   grid.Lines
	view    string // empty when it must be drawn again
}

// toast is a passing message in the footer.
type toast struct {
	text  string
	style grid.Style
	id    int
}

type (
	changedMsg  struct{}
	toastEndMsg struct{ id int }
	savedMsg    struct {
		path string
		err  error
	}
)

// New returns the screen.
func New(cfg Config) tea.Model {
	m := &model{Config: cfg, palette: grid.NewPalette(cfg.Renderer), window: window{zoom: defaultZoom}}
	m.controls, _ = cfg.Feed.(controls)
	m.transport, _ = cfg.Feed.(transport)
	m.refresh()
	if m.state.Still {
		m.window.zoom = wholeRun
		if cfg.At > 0 {
			m.window.zoom = defaultZoom
			m.window.cursor = new(min(cfg.At, m.state.Timeline.Latest()))
		}
	}
	return m
}

func (m *model) Init() tea.Cmd {
	cmds := []tea.Cmd{m.awaitChange}
	if m.Notice != "" {
		cmds = append(cmds, m.say(m.Notice, grid.Yellow))
	}
	if m.Mouse {
		cmds = append(cmds, tea.EnableMouseCellMotion)
	}
	return tea.Batch(cmds...)
}

// awaitChange also wakes by itself, so that a phone which has stopped answering shows as such.
func (m *model) awaitChange() tea.Msg {
	select {
	case <-m.Feed.Changed():
	case <-time.After(time.Second):
	}
	return changedMsg{}
}

func (m *model) refresh() {
	m.state = m.Feed.State(m.tab == detailsTab)
	m.stretches = m.state.Summary.SlowAndCapped()
	if m.mode == listingHitches && m.transport == nil { // a replay lists what its whole file knows
		m.refreshHitches()
	}
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case changedMsg:
		if m.held {
			return m, m.awaitChange
		}
		m.refresh()
		// A key refreshes the state too, so comparing with the previous state could miss a notice.
		if m.state.Notices != m.noticesTold {
			m.noticesTold = m.state.Notices
			cmd = m.say(m.state.Notice, grid.Yellow)
		}
		cmd = tea.Batch(cmd, m.awaitChange)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		cmd = m.keys(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case savedMsg:
		cmd = m.say("Saved "+msg.path, grid.Good)
		if msg.err != nil {
			cmd = m.say("Not saved: "+msg.err.Error(), grid.Red)
		}
	case toastEndMsg:
		if msg.id == m.toast.id {
			m.toast.text = ""
		}
	default:
		return m, nil
	}
	m.view = ""
	return m, cmd
}

func (m *model) say(text string, style grid.Style) tea.Cmd {
	m.toast = toast{text: text, style: style, id: m.toast.id + 1}
	end := toastEndMsg{id: m.toast.id}
	return tea.Tick(4*time.Second, func(time.Time) tea.Msg { return end })
}
