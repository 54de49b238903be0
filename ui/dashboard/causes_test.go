package dashboard

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"frametop/device/sim"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/live"
)

func TestFirstScreenNamesTheThreadDuringTheScene(t *testing.T) {
	wants(t, open(play(t, scenario(t, "tour"), 12*time.Second, nil), 80, 24, termenv.Ascii), "FPS: UnityMain")
}

func TestTwoKeysLeadToTheWorstHitch(t *testing.T) {
	for _, rows := range []int{127, 0} {
		cfg := scenario(t, "tour")
		cfg.LatencyRows = rows
		f := play(t, cfg, 110*time.Second, nil)
		for _, from := range []string{"", "2", "3", "4", "5", "6", "?", "f", "- - - - v", "+ + + left"} {
			m := open(f, 80, 24, termenv.Ascii)
			press(m, from+" w enter")
			wants(t, m, " ms at 01:06.", "Loading.Preload ran")
		}
	}
}

func TestLongViewShowsTheRate(t *testing.T) {
	m := open(play(t, scenario(t, "throttling"), 4*time.Minute, nil), 80, 24, termenv.Ascii)
	for _, step := range [][2]string{
		{"2", "Frame time · last 30 s"}, {"- - -", "FPS · whole run"}, {"v", "Frame time · whole run"}, {"v up up", "FPS · last 1 min"},
	} {
		press(m, step[0])
		wants(t, m, step[1])
	}
}

func TestLanesThatThePhoneLacks(t *testing.T) {
	cfg := scenario(t, "smooth")
	cfg.Machine.GPU = sim.NoCounter
	m := open(play(t, cfg, 8*time.Second, nil), 80, 24, termenv.Ascii)
	press(m, "6")
	wants(t, m, "No GPU: this phone has no GPU counter", "No power: the phone is plugged in", "│ memory")
	if strings.Contains(m.View(), "│ GPU") || strings.Contains(m.View(), "│ power") {
		t.Error(m.View())
	}
}

func TestMouse(t *testing.T) {
	m := open(play(t, scenario(t, "tour"), 50*time.Second, nil), 80, 24, termenv.Ascii)
	if press(m, "6"); m.Mouse {
		t.Error("the terminal must keep the mouse until it is asked for")
	}
	press(m, "M")
	lines := strings.Split(m.View(), "\n")
	row := slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, "why") })
	x := slices.Index([]rune(lines[row]), '▲')
	m.Update(tea.MouseMsg{X: x, Y: 5, Button: tea.MouseButtonLeft})
	wants(t, m, "300 ms at 00:38.0", "Threads · 00:38")
	if after := strings.Split(m.View(), "\n")[row]; strings.Split(after, "││")[0] != strings.Split(lines[row], "││")[0] {
		t.Errorf("the view slipped:\n%s", m.View())
	}
	m.Update(tea.MouseMsg{Button: tea.MouseButtonWheelUp})
	wants(t, m, "FPS · 10 s", "300 ms at 00:38.0")
}

func TestCachedColumnsAreTheFreshOnes(t *testing.T) {
	var file strings.Builder
	play(t, scenario(t, "tour"), 7*time.Minute, &file)
	replay, err := live.NewReplay(strings.NewReader(file.String()), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := open(replay, 100, 30, termenv.Ascii)
	m.tab, m.window.zoom = systemTab, zoom(slices.Index(spans[:], 5*time.Minute))
	for _, by := range []time.Duration{200, 3, 150, 1, 30, -60, -3} {
		replay.Skip(by * time.Second)
		m.Update(changedMsg{})
		fresh := open(replay, 100, 30, termenv.Ascii)
		fresh.tab, fresh.window = m.tab, m.window
		if m.View() != fresh.View() {
			t.Fatalf("after %+d s:\n%s\n%s", by, m.View(), fresh.View())
		}
	}
}

func TestFileThatIsShownWhole(t *testing.T) {
	run, _ := play(t, scenario(t, "stutter"), 40*time.Second, nil).Report()
	still, err := live.NewStill(run, func(live.Choices) (result.Summarized, error) {
		return result.Summarized{}, errors.New("it is gone")
	})
	if err != nil {
		t.Fatal(err)
	}
	m := open(still, 80, 24, termenv.Ascii)
	wants(t, m, "■ file 00:40", "Frame time · whole run")
	press(m, "l down enter")
	<-still.Changed()
	m.Update(changedMsg{})
	wants(t, m, "it is gone", "Needs work")
}

func TestNoticeThatAKeyFetchedIsStillTold(t *testing.T) {
	f := play(t, scenario(t, "smooth"), 3*time.Second, nil)
	m := open(f, 80, 24, termenv.Ascii)
	f.AddEvent(sample.Warning("it is gone"))
	press(m, "5")
	press(m, "1")
	m.Update(changedMsg{})
	wants(t, m, "it is gone")
}
