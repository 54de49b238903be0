package dashboard

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"frametop/device"
	"frametop/device/adb"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/ui/live"
	"frametop/ui/plain"
	"frametop/ui/report"
)

// feed is a run that has ended, with its controls noted.
type feed struct {
	*live.Monitor
	sent   []sample.Event
	stages bool
	alter  func(*live.State)
}

func (f *feed) Send(e sample.Event) { f.sent = append(f.sent, e) }
func (f *feed) EnableStages()       { f.stages = true }

func (f *feed) State(withSegments bool) live.State {
	s := f.Monitor.State(withSegments)
	if f.alter != nil {
		f.alter(&s)
	}
	return s
}

func scenario(tb testing.TB, name string) sim.Config {
	tb.Helper()
	cfg, err := sim.Scenario(name, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return cfg
}

func play(tb testing.TB, cfg sim.Config, length time.Duration, record io.Writer) *feed {
	tb.Helper()
	return playWith(tb, cfg, device.Config{Duration: length}, 0, record)
}

// playScenes also takes the scenes that the game logs.
func playScenes(tb testing.TB, cfg sim.Config, length time.Duration) *feed {
	tb.Helper()
	return playWith(tb, cfg, device.Config{Duration: length, LogMarkers: true}, 0, nil)
}

func playWith(tb testing.TB, cfg sim.Config, polling device.Config, targetFPS float64, record io.Writer) *feed {
	tb.Helper()
	clock := &sim.Clock{}
	polling.Interval = 500 * time.Millisecond
	polling.Clock = clock
	r, err := live.NewMonitor(sim.New(cfg, clock), polling, sample.Options{Source: sample.FromSimulator, TargetFPS: targetFPS}, record)
	if err != nil {
		tb.Fatal(err)
	}
	if cfg.Layers[0].Toolkit {
		r.EnableStages()
	}
	if err := r.Measure(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	return &feed{Monitor: r}
}

func open(f Feed, w, h int, profile termenv.Profile) *model {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	m := New(Config{Feed: f, Renderer: renderer, Details: report.Details}).(*model)
	m.Update(tea.WindowSizeMsg{Width: w, Height: h})
	return m
}

var namedKeys = map[string]tea.KeyType{
	"esc": tea.KeyEsc, "enter": tea.KeyEnter, "up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
	"pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "tab": tea.KeyTab, "space": tea.KeySpace,
	"backspace": tea.KeyBackspace, "ctrl+c": tea.KeyCtrlC,
}

// press takes keys and words between spaces, and returns the last command.
func press(m *model, keys string) (cmd tea.Cmd) {
	for k := range strings.FieldsSeq(keys) {
		msg := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(k)}
		if named, ok := namedKeys[k]; ok {
			msg = tea.KeyMsg{Type: named, Runes: map[string][]rune{"space": {' '}}[k]}
		}
		_, cmd = m.Update(msg)
	}
	return cmd
}

func wants(t *testing.T, m *model, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(m.View(), part) {
			t.Errorf("no %q on the screen:\n%s", part, m.View())
		}
	}
}

func TestAnyKeysAtAnySizeFillTheScreenExactly(t *testing.T) {
	cfg := scenario(t, "causes")
	cfg.Layers[1].Name = "漢字 🎮 e\u0301 👩‍👩‍👧 \x1b[2J\x1b]0;x\a \u202e\t$(reboot) " + strings.Repeat("広", 90) + "#1"
	feeds := []*feed{
		play(t, cfg, 12*time.Second, nil),
		play(t, scenario(t, "tour"), 50*time.Second, nil),
		play(t, scenario(t, "no-timestamps"), 3*time.Second, nil),
		play(t, cfg, time.Nanosecond, nil),
	}
	keys := strings.Fields("l enter up down esc left right pgup pgdown + - n N tab f m t ? 1 2 3 4 5 6 w v a backspace 字")
	r := rand.New(rand.NewPCG(3, 3))
	for i := range 160 {
		w, h := 38+r.IntN(130), 7+r.IntN(40)
		if i < 10 {
			w, h = 1+r.IntN(20), 1+r.IntN(4)
		}
		m, pressed := open(feeds[i%len(feeds)], w, h, termenv.Ascii), ""
		for range 15 {
			k := keys[r.IntN(len(keys))]
			press(m, k)
			pressed += " " + k
			lines := strings.Split(m.View(), "\n")
			for _, line := range lines {
				if len(lines) != h || ansi.StringWidth(line) != w || strings.ContainsFunc(line, plain.Unsafe) {
					t.Fatalf("at %dx%d after%s:\n%s", w, h, pressed, m.View())
				}
			}
		}
	}
}

func TestOneSlowFrameInTenThousandShowsInBothCharts(t *testing.T) {
	cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n == 5000 {
			return 4
		}
		return 1
	})
	m := open(play(t, cfg, 167*time.Second, nil), 80, 24, termenv.Ascii)
	press(m, "- - - -")
	wants(t, m, "whole run", "66 ms ▋", "<0.1%")
	if rows := chartRows(m); strings.TrimSpace(rows[0]) != "67" || strings.Count(rows[1], "┃") != 1 {
		t.Errorf("the top rows should hold the one spike:\n%s", m.View())
	}
}

func TestStoppedOrLostLayerShowsNoRate(t *testing.T) {
	cfg := scenario(t, "smooth")
	cfg.Layers[0].Stop = 5 * time.Second
	wants(t, open(play(t, cfg, 8*time.Second, nil), 80, 24, termenv.Ascii), "○ no frames for 3 s", "Now · no frames")

	f := play(t, scenario(t, "smooth"), 8*time.Second, nil)
	f.alter = func(s *live.State) {
		s.Trouble = errors.New("cable")
		s.ForgetRates()
	}
	wants(t, open(f, 80, 24, termenv.Ascii), "reconnecting", "no data", "with all figures kept: cable")
}

func TestKeys(t *testing.T) {
	f := play(t, scenario(t, "stutter"), 8*time.Second, nil)
	m := open(f, 100, 30, termenv.Ascii)

	press(m, "l stat enter")
	wants(t, m, "frametop  StatusBar", "your choice")
	press(m, "l up up up enter")
	if strings.Contains(m.View(), "your choice") {
		t.Error("the first row should return to the automatic choice")
	}

	m.Save = func() (string, error) { return "", errors.New("disk full") }
	press(m, "m boss fightq backspace left left left left left space enter m esc r")
	wants(t, m, "Not reset", "disk full")
	m.Save = func() (string, error) { return "before.json", nil }
	press(m, "r")
	wants(t, m, "Saved before.json")
	if got := fmt.Sprint(f.sent); got != "[{marker  0s 0s 0} {name boss fight 0s 0s 0} {marker  0s 0s 0} {reset  0s 0s 0}]" {
		t.Errorf("sent %s", got)
	}

	if f.stages {
		t.Error("gfxinfo must wait for the Causes tab")
	}
	press(m, "4 esc")
	if !f.stages || m.tab != overviewTab {
		t.Errorf("stages %v, tab %v", f.stages, m.tab)
	}

	press(m, "f")
	f.alter = func(s *live.State) { s.Timeline.End = time.Minute }
	m.Update(changedMsg{})
	wants(t, m, "held 00:08")
	press(m, "f")
	wants(t, m, "live 01:00")

	m.Save = func() (string, error) { return "a.json", nil }
	m.Update(press(m, "s")())
	wants(t, m, "Saved a.json")

	for _, keys := range []string{"q", "l ctrl+c", "? q"} {
		if _, quit := press(m, keys)().(tea.QuitMsg); !quit {
			t.Errorf("%s does not quit", keys)
		}
	}
}

func TestChoosingAPhone(t *testing.T) {
	f := play(t, scenario(t, "smooth"), time.Second, nil)
	f.alter = func(s *live.State) {
		*s = live.State{Phones: []adb.Device{{Serial: "A"}, {Serial: "B"}}}
	}
	m, chosen := open(f, 80, 24, termenv.Ascii), ""
	m.ChoosePhone = func(serial string) { chosen = serial }
	press(m, "down down enter")
	if chosen != "B" {
		t.Errorf("chose %q", chosen)
	}
}

func TestReplay(t *testing.T) {
	var file strings.Builder
	whole := open(play(t, scenario(t, "tour"), 25*time.Second, &file), 100, 30, termenv.Ascii)
	replay, err := live.NewReplay(strings.NewReader(file.String()), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := open(replay, 100, 30, termenv.Ascii)
	seek := func(key string) {
		press(m, key)()
		m.Update(changedMsg{})
	}
	press(m, "> >")
	wants(t, m, "replay 4× 00:01/00:25")
	seek("}")
	seek("[")
	press(m, "space m")
	wants(t, m, "replay paused 00:15/00:25", "[ ] seek")
	seek("]")
	body := func(m *model) string { return strings.Join(strings.Split(m.View(), "\n")[1:29], "\n") }
	if body(m) != body(whole) {
		t.Errorf("the end of the replay:\n%s\nthe end of the run:\n%s", m.View(), whole.View())
	}
}

// A redraw includes taking the snapshot.
func BenchmarkRedraw(b *testing.B) {
	for _, length := range []time.Duration{time.Minute, 8 * time.Hour} {
		cfg := scenario(b, "tour")
		cfg.Hz = sim.Steady(120)
		f := playScenes(b, cfg, length)
		for name, keys := range map[string]string{
			"overview": "", "causes": "4", "system": "6", "system, whole run": "6" + strings.Repeat(" -", 12),
		} {
			m := open(f, 120, 40, termenv.TrueColor)
			press(m, keys)
			m.View()
			b.Run(fmt.Sprint(length, "/", name), func(b *testing.B) {
				for b.Loop() {
					m.Update(changedMsg{})
					m.View()
				}
			})
		}
	}
}

func TestPausesAndGapsAreMarkedOnTheTimeline(t *testing.T) {
	paused := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n == 300 {
			return 60 * 10
		}
		return 1
	})
	wants(t, open(play(t, paused, 20*time.Second, nil), 80, 24, termenv.Ascii), "░pause░")

	f := play(t, scenario(t, "smooth"), 20*time.Second, nil)
	f.alter = func(s *live.State) {
		s.Timeline.Marks = []timeline.Mark{{Kind: timeline.MarkGap, From: 5 * time.Second, To: 15 * time.Second, Text: "unplugged"}}
	}
	wants(t, open(f, 80, 24, termenv.Ascii), "░gap░")
}

func TestOnlyWhatMeetsTheTargetIsGreen(t *testing.T) {
	stopped := scenario(t, "smooth")
	stopped.Layers[0].Stop = 3 * time.Second
	const green = "\x1b[38;2;44;163;78m"
	for name, c := range map[string]struct {
		cfg   sim.Config
		tabs  string
		green *regexp.Regexp
		want  bool
	}{
		"smooth":     {scenario(t, "smooth"), "1", regexp.MustCompile(`^\d+\.\d FPS`), true},
		"locked":     {scenario(t, "locked"), "1 2", regexp.MustCompile(`FPS|ms|█`), true},
		"load-bound": {scenario(t, "load-bound"), "1", regexp.MustCompile(`FPS`), false},
		"incomplete": {stopped, "1", regexp.MustCompile(`FPS|%`), false},
	} {
		m := open(play(t, c.cfg, 20*time.Second, nil), 120, 40, termenv.TrueColor)
		for tab := range strings.FieldsSeq(c.tabs) {
			press(m, tab)
			got := slices.ContainsFunc(strings.Split(m.View(), green)[1:], func(rest string) bool {
				text, _, _ := strings.Cut(rest, "\x1b")
				return c.green.MatchString(text)
			})
			if got != c.want {
				t.Errorf("%s, tab %s: green is %v:\n%s", name, tab, got, m.View())
			}
		}
	}
}
