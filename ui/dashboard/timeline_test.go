package dashboard

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/device/sim"
)

// lateEvery gives every nth frame some refreshes, and the others one.
func lateEvery(nth, refreshes int) func(int, time.Duration, time.Duration, *rand.Rand) int {
	return func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%nth == nth-1 {
			return refreshes
		}
		return 1
	}
}

// chartRows are those between the first screen's scale and its limits' names, at 80x24.
func chartRows(m *model) (rows []string) {
	for _, line := range strings.Split(m.View(), "\n")[8:14] {
		rows = append(rows, string([]rune(line)[1+leftGutter:1+leftGutter+m.columns()]))
	}
	return rows
}

func TestTheMoreFramesAreLateTheMoreOfABarIsSolid(t *testing.T) {
	for _, timestampRows := range []int{127, 0} {
		previous := 0
		for _, nth := range []int{20, 4, 2, 1} { // 57, 48, 40 and 30 FPS
			cfg := sim.Game(lateEvery(nth, 2))
			cfg.LatencyRows = timestampRows
			m := open(play(t, cfg, 20*sec, nil), 80, 24, termenv.Ascii)
			chart := strings.Join(chartRows(m), "")
			eighths := 0
			for i, block := range []rune("▁▂▃▄▅▆▇█") {
				eighths += (i + 1) * strings.Count(chart, string(block))
			}
			if eighths <= previous || strings.Contains(chart, "┃") != (nth > 1) {
				t.Errorf("with one frame in %d late, %d eighths are solid, after %d:\n%s", nth, eighths, previous, m.View())
			}
			previous = eighths
		}
	}
}

func TestBarHasNoHole(t *testing.T) {
	f := play(t, scenario(t, "tour"), 26*sec, nil)
	for height := 24; height < 50; height++ {
		m := open(f, 160, height, termenv.Ascii)
		press(m, "2")
		lines := strings.Split(m.View(), "\n")
		for y, line := range lines[:height-1] {
			below := []rune(lines[y+1])
			for x, r := range []rune(line) {
				if r == '┃' && (below[x] == ' ' || below[x] == '╌') {
					t.Fatalf("a hole in column %d:\n%s", x, m.View())
				}
			}
		}
	}
}

func TestLongestBarHasALabelInACrowd(t *testing.T) {
	crowd := func(n int, at, period time.Duration, r *rand.Rand) int {
		if n == 400 {
			return 18
		}
		return lateEvery(15, 7)(n, at, period, r)
	}
	wants(t, open(play(t, sim.Game(crowd), 20*sec, nil), 80, 24, termenv.Ascii), "▲300")
}

func TestHitchesDoNotRenameTheirStretch(t *testing.T) {
	scenes := []sim.Scene{{Pace: sim.Every(1), Cost: sim.Light}}
	for at := 4 * sec; at < 20*sec; at += 3 * sec {
		scenes = append(scenes,
			sim.Scene{From: at, Pace: sim.Every(2), Cost: sim.GPUBusy},
			sim.Scene{From: at + 2800*time.Millisecond, Pace: sim.Every(2), Cost: sim.MainBusy, Spike: 5})
	}
	m := open(play(t, game(scenes...), 18*sec, nil), 80, 24, termenv.Ascii)
	if why := strings.Split(m.View(), "\n")[14]; !strings.Contains(why, "GPU━") || strings.Contains(why, "CPU") {
		t.Error(m.View())
	}
}

func TestCursorHidesNoDigitOfATime(t *testing.T) {
	m := open(play(t, scenario(t, "smooth"), 26*sec, nil), 80, 24, termenv.Ascii)
	wholeTime := regexp.MustCompile(`\d\d:\d\d`)
	for range m.columns() {
		press(m, "left")
		axis := strings.Split(m.View(), "\n")[15]
		if !strings.Contains(axis, "▲") || strings.ContainsAny(wholeTime.ReplaceAllString(axis, ""), "0123456789") {
			t.Fatal(axis)
		}
	}
}

func TestJankSaysThatItIsOfTheWholeRun(t *testing.T) {
	m := open(play(t, scenario(t, "smooth"), 5*sec, nil), 80, 24, termenv.Ascii)
	wants(t, m, "last 30 s", "whole run: 0.0% janky", "20 FPS: ok; 30 FPS: ok")
}
