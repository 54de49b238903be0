package dashboard

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/ui/live"
)

func TestNowIsThePresentLimitAtEverySize(t *testing.T) {
	for seconds, want := range map[time.Duration]string{7: "on target", 13: "CPU-bound", 19: "on target", 25: "GPU-bound", 33: "looks capped"} {
		f := play(t, scenario(t, "tour"), seconds*time.Second, nil)
		for _, size := range [][2]int{{40, 8}, {60, 15}, {100, 12}, {80, 24}, {160, 48}} {
			wants(t, open(f, size[0], size[1], termenv.Ascii), " · "+want, "P99")
		}
	}
}

func TestFiguresAreOfTheSegmentAgainstTheOneBefore(t *testing.T) {
	for end, want := range map[time.Duration][]string{
		15: {"30.0 FPS ││ 30.0", "▲ 1", "b against a"},
		19: {"60.0 FPS", "▼ 16.", "c against b"},
	} {
		f := play(t, scenario(t, "tour"), end*time.Second, nil)
		f.alter = func(s *live.State) {
			markers := []timeline.Mark{{Text: "a"}, {From: 9 * time.Second, Text: "b"}, {From: 16500 * time.Millisecond, Text: "c"}}
			s.Timeline.Markers = slices.DeleteFunc(markers, func(m timeline.Mark) bool { return m.From > end*time.Second })
		}
		m := open(f, 80, 24, termenv.Ascii)
		wants(t, m, want...)
		if press(m, "a"); strings.Contains(m.View(), "against") {
			t.Errorf("a should show the whole run:\n%s", m.View())
		}
	}
}

func TestHitchesAreLabelled(t *testing.T) {
	wants(t, open(play(t, scenario(t, "tour"), 45*time.Second, nil), 80, 24, termenv.Ascii), "▲300", "▲UnityMain")
}

func TestEachPressGoesToAnotherHitch(t *testing.T) {
	m := open(play(t, scenario(t, "tour"), 26*time.Second, nil), 60, 15, termenv.Ascii)
	press(m, "left")
	for range 6 {
		before := m.cut().cursor
		if press(m, "N"); m.cut().cursor >= before {
			t.Fatalf("the cursor stays at column %d:\n%s", before, m.View())
		}
	}
}

func TestPanelsStayWhereTheyAre(t *testing.T) {
	var first []int
	for _, seconds := range []time.Duration{1, 13, 39} {
		for _, keys := range []string{"", "left"} {
			m := open(play(t, scenario(t, "tour"), seconds*time.Second, nil), 80, 24, termenv.Ascii)
			press(m, keys)
			var tops []int
			for y, line := range strings.Split(m.View(), "\n") {
				if strings.HasPrefix(line, "╭") {
					tops = append(tops, y)
				}
			}
			if first == nil {
				first = tops
			}
			if !slices.Equal(tops, first) {
				t.Errorf("panels begin at rows %v, and before at %v", tops, first)
			}
		}
	}
}

func TestGameIsStillReadWhileAnotherLayerIsFollowed(t *testing.T) {
	clock := &sim.Clock{}
	polling := device.Config{Interval: time.Second / 2, Duration: 20 * time.Second, Clock: clock}
	r, _ := live.NewMonitor(sim.New(scenario(t, "smooth"), clock), polling, sample.Options{Source: sample.FromSimulator}, nil)
	visits := 0
	r.AfterEachRound(func() {
		s := r.State(false)
		if at := s.Timeline.End; visits == 0 && at > 5*time.Second || visits == 1 && at > 12*time.Second {
			r.Follow(s.Layers[slices.IndexFunc(s.Layers, func(l summary.LayerInfo) bool {
				return strings.Contains(l.Name, []string{"StatusBar", "SurfaceView"}[visits])
			})].Name)
			visits++
		}
	})
	if err := r.Measure(t.Context()); err != nil {
		t.Fatal(err)
	}
	run, _ := r.Report()
	if _, basis := run.Summary.Best(); visits != 2 || basis != frames.Exact || len(run.Summary.Gaps) > 0 {
		t.Errorf("after %d choices: %s, gaps %v", visits, basis, run.Summary.Gaps)
	}
}

func TestReplayListsHitchesThatAreStillToCome(t *testing.T) {
	var file strings.Builder
	play(t, scenario(t, "tour"), 75*time.Second, &file)
	replay, err := live.NewReplay(strings.NewReader(file.String()), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := open(replay, 100, 30, termenv.Ascii)
	press(m, "w")
	wants(t, m, "01:06.0")
	press(m, "enter")
	wants(t, m, "833 ms at 01:06.0", "Loading.Preload ran")
}

func TestWalkThroughShowsWhatItsPageQuotes(t *testing.T) {
	page, err := os.ReadFile("../../docs/first-stutter.md")
	quoted := regexp.MustCompile(`(?m)^(67 ms at \S+) in "menu". (Busy: UnityMain ran )`).FindStringSubmatch(string(page))
	if err != nil || quoted == nil {
		t.Fatal("the page quotes no hitch: ", err)
	}
	m := open(play(t, scenario(t, "tour"), 7*time.Second, nil), 160, 48, termenv.Ascii)
	press(m, "w down enter")
	wants(t, m, quoted[1:]...)
}

func TestHeaderSaysThatTheGameCrashed(t *testing.T) {
	cfg := sim.Game(sim.Every(1))
	cfg.Layers[0].Stop, cfg.Layers[0].Exit = 4*time.Second, sim.NativeCrash
	wants(t, open(play(t, cfg, 8*time.Second, nil), 80, 24, termenv.Ascii), "✕ native-crash at 00:04", "00:04  SIGSEGV in Spawner::SpawnWave.")
}
