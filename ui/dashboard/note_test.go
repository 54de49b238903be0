package dashboard

import (
	"context"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/ui/live"
)

// noted runs a steady game for 20 s on synctest's clock. The user presses ! at 5 s, and does the rest at 8 s.
// It returns the run's summary and its recording.
func noted(t *testing.T, user func(m *model) tea.Cmd) (sum summary.Summary, recording string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var file strings.Builder
		clock := link.WallClock{}
		polling := device.Config{Interval: sec / 2, Duration: 20 * sec, Clock: clock}
		r, err := live.NewMonitor(sim.New(sim.Game(sim.Every(1)), clock), polling, sample.Options{Source: sample.FromSimulator}, &file)
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		ended := make(chan error)
		go func() { ended <- r.Measure(ctx) }()

		time.Sleep(5 * sec)
		m := open(r, 80, 24, termenv.Ascii)
		press(m, "!")
		time.Sleep(3 * sec)
		if cmd := user(m); cmd != nil && cmd() == tea.Quit() {
			stop()
		}
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		report, err := r.Report()
		if err != nil {
			t.Fatal(err)
		}
		sum = report.Summary
		recording = file.String()
	})
	return sum, recording
}

func typing(keys string) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return press(m, keys) }
}

func TestNoteIsOfTheMomentOfItsKeyAndStartsNoSegment(t *testing.T) {
	for ending, keys := range map[string]string{"Enter": "enter", "Ctrl-C": "ctrl+c", "the duration": ""} {
		sum, _ := noted(t, typing("door space sticks "+keys))
		if len(sum.Notes) != 1 || sum.Notes[0].Text != "door sticks" || math.Abs(sum.Notes[0].AtS-5) > 0.1 {
			t.Errorf("ended by %s: the notes are %+v", ending, sum.Notes)
		}
		if len(sum.Segments) > 0 {
			t.Errorf("ended by %s: %d segments", ending, len(sum.Segments))
		}
	}
}

func TestDroppedOrEmptyNoteIsNotKept(t *testing.T) {
	for _, keys := range []string{"door esc", "space enter", "ctrl+c"} {
		if sum, _ := noted(t, typing(keys)); len(sum.Notes) > 0 {
			t.Errorf("after %q the notes are %+v", keys, sum.Notes)
		}
	}
}

func TestReplayShowsANote(t *testing.T) {
	_, recording := noted(t, typing("door space sticks enter"))
	replay, err := live.NewReplay(strings.NewReader(recording), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := open(replay, 80, 24, termenv.Ascii)
	lacks(t, m, "door")
	press(m, "}")()
	m.Update(changedMsg{})
	wants(t, m, "!door sticks")
	if flags := strings.Count(m.View(), "!"); flags != 1 {
		t.Errorf("%d flags:\n%s", flags, m.View())
	}
}

// marked shows a steady game of 20 s with some marks.
func marked(t *testing.T, marks ...timeline.Mark) *model {
	t.Helper()
	f := play(t, scenario(t, "smooth"), 20*sec, nil)
	f.alter = func(s *live.State) { s.Timeline.Marks = marks }
	return open(f, 80, 24, termenv.Ascii)
}

func noteAt(at time.Duration, text string) timeline.Mark {
	return timeline.Mark{Kind: timeline.MarkNote, From: at, To: at, Text: text}
}

func TestShadingStaysOutOfANotesLabel(t *testing.T) {
	pause := timeline.Mark{Kind: timeline.MarkPause, From: 11 * sec, To: 19 * sec}
	wants(t, marked(t, noteAt(10*sec, "it is all black"), pause), "!it is all black░")
}

func TestNoteAfterTheLastPollIsShown(t *testing.T) {
	wants(t, marked(t, noteAt(21*sec, "late")), "┊", "╌! 20 FPS")
}

func TestCursorReadsOutAWholeNote(t *testing.T) {
	m := marked(t, noteAt(10*sec, strings.Repeat("and so on ", longestNote/10-1)+"the end"))
	m.window.cursor = new(10 * sec)
	press(m, "1")
	wants(t, m, `Note at 00:10.0: "and so on`)
	press(m, "2")
	wants(t, m, `the end" On pace`)
	press(m, "left")
	lacks(t, m, "Note at")
}

func TestEscapesInANoteStayText(t *testing.T) {
	const hostile = "a\x1b[2Jb\x1b]0;c\a\u202e"
	m := marked(t, noteAt(10*sec, hostile))
	m.window.cursor = new(10 * sec)
	press(m, "2 !")
	m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(hostile), Paste: true})
	lacks(t, m, "\x1b", "\a", "\u202e")
	if shown := strings.Count(m.View(), "[2Jb"); shown != 3 {
		t.Errorf("the label, the readout and the prompt should each show it, and %d do:\n%s", shown, m.View())
	}
}
