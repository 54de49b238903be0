package dashboard

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/live"
)

const sec = time.Second

// stalling is a load's pace: frames of 200 ms, and one stall of 2 s.
func stalling(_ int, at, period time.Duration, _ *rand.Rand) int {
	if at >= 6*sec && at < 6*sec+200*time.Millisecond {
		return int(2 * sec / period)
	}
	return 12
}

// interrupted is a flawless game with a load from 5 to 12 s, and an advert from 16 to 22 s.
func interrupted(more ...sim.Scene) sim.Config {
	return withLoad(more...).WithAdvert(sim.Advert{At: 16 * sec, Length: 6 * sec})
}

func withLoad(more ...sim.Scene) sim.Config {
	return game(append([]sim.Scene{
		{Name: "town", Pace: sim.Every(1), Cost: sim.Light},
		{Name: "loading", From: 5 * sec, Pace: stalling, Cost: sim.LoaderBusy},
		{Name: "cave", From: 12 * sec, Pace: sim.Every(1), Cost: sim.Light},
	}, more...)...)
}

func game(scenes ...sim.Scene) sim.Config {
	cfg := sim.Game(nil)
	cfg.Layers[0].Start = 0
	cfg.Layers[0].Play(time.Hour, scenes...)
	return cfg
}

func lacks(t *testing.T, m *model, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(m.View(), part) {
			t.Errorf("%q is on the screen:\n%s", part, m.View())
		}
	}
}

// The colours of a terminal with 256.
const (
	green  = "35"
	violet = "98"
	yellow = "136"
)

// coloursOf lists the colours in which some text is drawn, in no order and each once.
func coloursOf(m *model, text string) (colours []string) {
	wanted := regexp.MustCompile(text)
	for _, run := range regexp.MustCompile("\x1b\\[38;5;(\\d+)m([^\x1b]*)").FindAllStringSubmatch(m.View(), -1) {
		if wanted.MatchString(run[2]) && !slices.Contains(colours, run[1]) {
			colours = append(colours, run[1])
		}
	}
	slices.Sort(colours)
	return colours
}

// judgedColours are those of the bars, the curve and the figures, without the gauges and lanes, which judge nothing.
func judgedColours(m *model) []string {
	return slices.DeleteFunc(coloursOf(m, `█|─{9}|\d\.\d FPS|% janky`), func(colour string) bool {
		return !slices.Contains([]string{green, violet, yellow, "160", "164"}, colour)
	})
}

func TestColoursFollowTheVerdictsTarget(t *testing.T) {
	fastLoad := game(
		sim.Scene{Name: "loading", Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{Name: "town", From: 6 * sec, Pace: sim.Every(2), Cost: sim.Light})
	lowerCap := game(sim.Scene{Pace: sim.Every(1), Cost: sim.Light}, sim.Scene{From: 6 * sec, Pace: sim.Every(2), Cost: sim.Light})
	for name, c := range map[string]struct {
		cfg    sim.Config
		target float64
		header string
		want   []string
	}{
		"an assumed cap":        {cfg: scenario(t, "capped"), header: "assumed target 30", want: []string{green}},
		"after a faster load":   {cfg: fastLoad, header: "assumed target 30", want: []string{green}},
		"a display that halves": {cfg: scenario(t, "refresh-switch"), header: "assumed target 120", want: []string{green}},
		"a lower cap":           {cfg: lowerCap, header: "assumed target 60", want: []string{green, violet}},
		"under a given target":  {cfg: scenario(t, "capped"), target: 60, header: "target 60 FPS", want: []string{yellow}},
		"CPU-bound": {
			cfg: game(sim.Scene{Pace: sim.Every(2), Cost: sim.MainBusy}), header: "assumed target 60", want: []string{violet},
		},
	} {
		f := playWith(t, c.cfg, device.Config{Duration: 20 * sec, LogMarkers: true}, c.target, nil)
		for _, keys := range []string{"", "a", "2", "v", "3", "4"} {
			m := open(f, 80, 24, termenv.ANSI256)
			press(m, keys)
			wants(t, m, c.header)
			got := judgedColours(m)
			if c.target > 0 { // a rate is then below the target, and a frame janky
				got = slices.DeleteFunc(got, func(colour string) bool { return colour == violet })
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s, after %q: colours %v, want %v:\n%s", name, keys, got, c.want, m.View())
			}
			if c.target == 0 {
				lacks(t, m, "waiting", "Waiting")
			}
		}
	}
}

func TestRateChartHasTheAssumedTarget(t *testing.T) {
	m := open(play(t, scenario(t, "capped"), 10*sec, nil), 80, 24, termenv.Ascii)
	press(m, "v")
	if !regexp.MustCompile(`30┤.* target`).MatchString(m.View()) {
		t.Error(m.View())
	}
}

func TestLowerRatesBlameNothing(t *testing.T) {
	cfg := scenario(t, "smooth")
	cfg.Hz = func(at time.Duration) float64 {
		if at < 5*sec {
			return 60
		}
		return 50
	}
	wants(t, open(play(t, cfg, 15*sec, nil), 80, 24, termenv.Ascii), "Now · display at 50 Hz", "Mostly good: ", "with a slow display")
}

// eachScreen draws the first screen after each round of a run.
func eachScreen(t *testing.T, cfg sim.Config, length time.Duration, look func(m *model, at time.Duration)) {
	t.Helper()
	clock := &sim.Clock{}
	polling := device.Config{Interval: sec / 2, Duration: length, LogMarkers: true, Clock: clock}
	r, _ := live.NewMonitor(sim.New(cfg, clock), polling, sample.Options{Source: sample.FromSimulator}, nil)
	r.AfterEachRound(func() {
		m := open(r, 80, 24, termenv.Ascii)
		look(m, m.state.Timeline.End)
	})
	if err := r.Measure(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestNothingIsBlamedDuringALoadOrAnAdvert(t *testing.T) {
	for _, rows := range []int{127, 0} {
		for _, length := range []time.Duration{4 * sec, 6 * sec} { // one long frame, and a pause
			cfg := withLoad().WithAdvert(sim.Advert{At: 16 * sec, Length: length})
			cfg.LatencyRows = rows
			eachScreen(t, cfg, 26*sec, func(m *model, at time.Duration) {
				switch {
				case at < 3*sec:
					return
				case at > 6*sec && at <= 12*sec:
					wants(t, m, "Now · loading")
				case at > 17*sec && at < 16*sec+length:
					wants(t, m, "Now · away", "○ away")
				}
				if mostlyLoad := at > 10*sec && at < 12500*time.Millisecond; !mostlyLoad {
					wants(t, m, "Good: 60 FPS against 60.")
				}
				lacks(t, m, "no frames", "hitching", "bound", "Slow ─", "pause", "▲", "Preload")
			})
		}
	}
}

func TestALoadThatHangsIsNoLongerExcused(t *testing.T) {
	cfg := withLoad()
	cfg.Layers[0].Stop = 9 * sec
	eachScreen(t, cfg, 14*sec, func(m *model, at time.Duration) {
		switch {
		case at > 10500*time.Millisecond && at <= 11500*time.Millisecond:
			wants(t, m, "○ loading")
		case at > 13*sec:
			wants(t, m, "○ no frames for")
		}
	})
}

func TestOnlyHitchesOfThePlayAreListedAndJumpedTo(t *testing.T) {
	// This load has more hitches than a summary lists, and all are longer than the play's one.
	jerky := func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%20 == 0 {
			return 15
		}
		return 1
	}
	f := playScenes(t, game(
		sim.Scene{Name: "town", Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{Name: "loading", From: 3 * sec, Pace: jerky, Cost: sim.LoaderBusy},
		sim.Scene{Name: "cave", From: 23 * sec, Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{From: 24 * sec, Pace: sim.Every(1), Cost: sim.MainBusy, Spike: 8},
	), 28*sec)
	for _, keys := range []string{"w", "w enter", "n", "n n", "N N", "4"} {
		m := open(f, 80, 24, termenv.Ascii)
		press(m, keys)
		wants(t, m, "133 ms", "00:24.0")
		lacks(t, m, "250 ms  ", "Preload ran")
	}

	m := open(f, 80, 24, termenv.Ascii)
	press(m, "2 left pgup")
	wants(t, m, `Loading for 20 s at 00:03. "loading" is a load`, "not play")

	// A column that holds both shows the hitch.
	state := f.State(false)
	if worst := state.Timeline.PlayColumns(0, 28*sec, 1)[0]; worst.Time.Round(time.Millisecond) != 133*time.Millisecond {
		t.Errorf("the column shows %v", worst.Time)
	}
	if fps := state.Timeline.PlayFPS(0, 28*sec, 1)[0]; fps < 58 {
		t.Errorf("the column has %.1f FPS", fps)
	}
}

func TestALoadLeavesTheScalesToThePlay(t *testing.T) {
	m := open(playScenes(t, interrupted(), 26*sec), 120, 40, termenv.Ascii)
	wants(t, m, " 56┤", "░loading░", "away: AdActivity", "cave against town")
	press(m, "v")
	wants(t, m, " 40┤", "░loading░")
	lacks(t, m, "  0┤")
}

func TestFiguresSayThatTheyIncludeLoads(t *testing.T) {
	m := open(playScenes(t, interrupted(), 26*sec), 80, 24, termenv.ANSI256)
	press(m, "a")
	wants(t, m, "whole run · with loads", "frozen · with loads")
	if got := coloursOf(m, `\d\.\d FPS|% janky`); !slices.Equal(got, []string{green}) {
		t.Errorf("the figures of a good run have the colours %v:\n%s", got, m.View())
	}
}

func TestCostMostAddsUp(t *testing.T) {
	m := open(play(t, scenario(t, "tour"), 80*sec, nil), 80, 24, termenv.Ascii)
	var costs []float64
	var sum float64
	for _, row := range regexp.MustCompile(`(?:││ +|more, with )([\d.]+) s `).FindAllStringSubmatch(m.View(), -1) {
		cost, _ := strconv.ParseFloat(row[1], 64)
		costs = append(costs, cost)
		sum += cost
	}
	const rows, roundingS = 4, 0.15
	missingS := summary.LostBy(m.state.Summary.Verdict.Episodes).Seconds() - sum
	if len(costs) != rows+1 || missingS > roundingS || missingS < -roundingS || costs[0] < costs[rows-1] {
		t.Errorf("%v leave out %.2f s:\n%s", costs, missingS, m.View())
	}
}

func TestCausesTabKeepsWhatCostMost(t *testing.T) {
	m := open(play(t, scenario(t, "tour"), 80*sec, nil), 80, 24, termenv.Ascii)
	press(m, "4")
	wants(t, m, "00:08.1   7.9 s", "00:20.0   6.0 s", "833 ms", "those that cost most")
	lacks(t, m, "00:03.2", "01:02.6")
	press(m, "n n n n")
	wants(t, m, "▸ 00:03.2   33 ms", "00:20.0   6.0 s")
}
