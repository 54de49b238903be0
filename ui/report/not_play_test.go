package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/live"
)

// interrupted is a flawless run with a load of long frames from 5 to 10 s, and an advert from 15 to 21 s.
func interrupted(t *testing.T) *result.Summarized {
	t.Helper()
	stalling := func(n int, _, _ time.Duration, _ *rand.Rand) int { return 1 + 50*(n%2) }
	cfg := sim.Game(nil)
	cfg.Layers[0].Play(time.Hour,
		sim.Scene{Name: "town", Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{Name: "loading", From: 5 * time.Second, Pace: stalling, Cost: sim.LoaderBusy},
		sim.Scene{Name: "cave", From: 10 * time.Second, Pace: sim.Every(1), Cost: sim.Light})
	cfg = cfg.WithAdvert(sim.Advert{At: 15 * time.Second, Length: 6 * time.Second})
	clock := &sim.Clock{}
	poll := device.Config{Interval: time.Second / 2, Duration: 26 * time.Second, LogMarkers: true, Clock: clock}
	r, _ := live.NewMonitor(sim.New(cfg, clock), poll, sample.Options{Source: sample.FromSimulator}, nil)
	err := r.Measure(t.Context())
	run, noResult := r.Report()
	if err != nil || noResult != nil {
		t.Fatal(err, noResult)
	}
	return &run
}

func TestPageShadesWhatIsNotPlay(t *testing.T) {
	b := startBrowser(t)
	run := interrupted(t)
	saved := result.Saved(run.Summary).Whole(result.Everything)
	for _, shown := range []*result.Summarized{run, &saved} {
		b.open(OfRun(shown))
		b.wants("chart.textContent", "loading", "away: AdActivity", "not play")
		b.wants("JSON.stringify([frames.worst, data.hitches, data.stretches, data.breaks])", "[60,null,null,null]")
		b.wants("[...document.querySelectorAll('.tile b')].every(e => /band[07]/.test(e.className))", "true")
		b.wants("document.querySelector('.tiles + .note').textContent", "with loads")
		b.hover(7.5)
		b.wants(readout, "not play", `"loading" is a load`)
		b.hover(18)
		b.wants(readout, "AdActivity was in front")
	}
	if picture := timelineSVG(run); !strings.Contains(picture, "away: AdActivity") || strings.Contains(picture, "500 ms") {
		t.Error(picture)
	}
}

func TestCutListsOfEpisodesAddUp(t *testing.T) {
	run := simulate(t, "tour", 60, 80*time.Second)
	episodes := run.Summary.Verdict.Episodes
	lostS := func(from int) float64 { return summary.LostBy(episodes[from:]).Seconds() }
	if want := fmt.Sprintf("%.1f s  %d more", lostS(3), len(episodes)-3); !strings.Contains(brief(&run.Summary, 120), want) {
		t.Errorf("no %q in:\n%s", want, brief(&run.Summary, 120))
	}
	want := fmt.Sprintf("has %d more, with %.1f s lost.", len(episodes)-8, lostS(8))
	if text := written(t, OfRun(run), Text); !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}
