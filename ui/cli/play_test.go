package cli

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/summary"
)

// needing is a cost of so many ms on the main thread and on the GPU.
func needing(main, gpu time.Duration) sim.Cost {
	const ms = time.Millisecond
	work := sim.Work{Main: main * ms, Render: 3 * ms, GPU: gpu * ms, Fence: gpu * ms}
	return func(_, _ time.Duration) sim.Work { return work }
}

// repeating is a scene whose frames take these numbers of refreshes, in turn.
func repeating(refreshes ...int) sim.Scene {
	pace := func(n int, _, _ time.Duration, _ *rand.Rand) int { return refreshes[n%len(refreshes)] }
	return sim.Scene{Pace: pace, Cost: needing(4, 3)}
}

func atHz(hz float64, machine sim.Machine, all ...sim.Scene) sim.Config {
	cfg := scenes(machine, all...)
	cfg.Hz = sim.Steady(hz)
	return cfg
}

// judged is a verdict's grade, target and diagnoses.
func judged(s summary.Summary) string {
	return fmt.Sprint(s.Verdict.Grade, " ", *s.Verdict.TargetFPS, " ", *s.Verdict.TargetFrom, " ", s.Diagnosis)
}

func TestTheVerdictsTarget(t *testing.T) {
	var plain sim.Machine
	easy := scene("", 0, 1, needing(4, 3))
	capped := atHz(120, plain, scene("", 0, 4, needing(14, 17)))
	voting := atHz(60, plain, scene("", 0, 2, sim.MainBusy))
	voting.Layers[0].Vote = 30
	slowing := func(before, after float64) sim.Config {
		cfg := scenes(plain, easy)
		cfg.Hz = from(5*sec, before, after)
		return cfg
	}
	for name, c := range map[string]struct {
		phone             sim.Config
		flags, want, says string
	}{
		"a cap":                          {capped, "", "good 30 assumed [locked]", "Good: a steady 30 FPS, which looks like a cap. If the game aims higher, press t"},
		"a cap, and a flag":              {capped, "--target-fps 60", "needs-work 60 flag [locked]", "30 FPS against 60"},
		"a cap, unmeasured":              {capped, "--frames-only", "mostly-good 30 assumed [locked]", "which may be a cap"},
		"a vote":                         {voting, "", "good 30 vote [smooth]", "30 FPS against 30"},
		"a full thread":                  {atHz(60, plain, scene("", 0, 2, sim.MainBusy)), "", "needs-work 60 assumed [load-bound]", "CPU-bound"},
		"a full GPU":                     {atHz(60, plain, scene("", 0, 2, sim.GPUBusy)), "", "needs-work 60 assumed [load-bound]", "GPU-bound"},
		"a full thread of no known name": {atHz(60, plain, scene("", 0, 2, sim.LoaderBusy)), "", "needs-work 60 assumed", ""},
		"a lowered clock limit": {
			atHz(60, sim.Machine{Limit: from(0, 0.5, 0.5)}, scene("", 0, 2, needing(22, 5))), "", "needs-work 60 assumed", "power mode",
		},
		"under 30":                 {atHz(60, plain, scene("", 0, 3, sim.Light)), "", "needs-work 60 assumed [locked]", "20 FPS against 60"},
		"a cap arrives":            {atHz(60, plain, easy, scene("", 5, 2, needing(4, 3))), "", "mostly-good 60 assumed [locked]", "15 s at a steady 30 FPS"},
		"a heavy cap after a menu": {atHz(60, plain, easy, scene("", 5, 2, needing(21, 9))), "", "mostly-good 60 assumed [locked]", "no room for 60"},
		"paced down for a while": {
			atHz(60, plain, easy, scene("", 5, 2, needing(21, 9)), scene("", 11, 1, needing(4, 3))), "", "needs-work 60 assumed [load-bound]", "CPU-bound",
		},
		"full at times": {
			atHz(60, plain, scene("", 0, 2, sim.Light), scene("", 14, 2, sim.MainBusy)), "", "mostly-good 30 assumed [locked]", "may be a cap",
		},
		"a heavy cap from 120": {atHz(120, plain, easy, scene("", 5, 2, needing(12, 3))), "", "mostly-good 120 assumed [locked]", "no room for 120"},
		"a rate that follows the work": {
			atHz(120, plain, easy, scene("", 3, 2, needing(11, 3)), scene("", 9, 1, needing(4, 3)), scene("", 12, 2, needing(11, 3))),
			"", "needs-work 120 assumed [load-bound]", "CPU-bound",
		},
		"a film": {atHz(120, plain, scene("", 0, 2, sim.Light), scene("", 14, 5, sim.Light)), "", "mostly-good 60 assumed [locked]", "steady 24 FPS"},
		"dips from a cap": {
			atHz(60, plain, scene("", 0, 2, sim.Light), scene("", 6, 3, sim.MainBusy), scene("", 7, 2, sim.Light), scene("", 14, 3, sim.MainBusy),
				scene("", 15, 2, sim.Light)),
			"", "needs-work 30 assumed [locked load-bound]", "2 dips to 20 FPS",
		},
		"halved from 120":  {atHz(120, plain, easy, scene("", 5, 2, sim.MainBusy)), "", "needs-work 120 assumed [load-bound]", "against an assumed 120"},
		"capped from 120":  {atHz(120, plain, easy, scene("", 5, 2, needing(4, 3))), "", "good 120 assumed [smooth]", "steady 60 FPS"},
		"a display at 60":  {slowing(120, 60), "", "good 120 assumed [smooth]", "the display at 60 Hz"},
		"a display at 50":  {slowing(60, 50), "", "mostly-good 60 assumed [locked]", "The display runs at 50 Hz"},
		"a slow display":   {slowing(60, 60), "--target-fps 120", "needs-work 120 flag [locked]", "The display runs at 60 Hz"},
		"unpaced":          {atHz(120, plain, repeating(4, 4, 3, 5, 4, 5, 3)), "", "needs-work 30 assumed [uneven locked]", "Swappy"},
		"off the grid":     {atHz(120, plain, repeating(1, 1, 2)), "", "needs-work 90 assumed [uneven]", "90 FPS does not divide the display's 120 Hz"},
		"off the grid too": {atHz(60, plain, repeating(1, 1, 1, 1, 2)), "--target-fps 50", "needs-work 50 flag [uneven]", "50 FPS does not divide"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			play{phone: c.phone}.run(t, "--duration 20s -o run.json --record all.jsonl "+c.flags).wants(exitDone, c.says)
			if got := judged(saved(t)); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s: %s", got, saved(t).Verdict.Headline)
			}
			if offline(t, "report all.jsonl --format json").stdout != textOf(t, "run.json") {
				t.Error("the recording gives another summary")
			}
		})
	}
}

func TestAGuessEasesNoCheckAndNoComparison(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 8s -o fast.json").wants(exitDone)
	capped := play{phone: scenes(sim.Machine{}, scene("", 0, 2, sim.Light))}
	capped.run(t, "--duration 8s -o run.json --require below_target_percent<=50").wants(exitMissed, "Good: a steady 30 FPS", "is 100")
	if s := saved(t); *s.TargetFPS != 60 || len(s.SlowStretches) != 1 || s.SlowStretches[0].Bound != cause.Waiting {
		t.Errorf("the target is %v, and the stretches %+v", *s.TargetFPS, s.SlowStretches)
	}
	offline(t, "report run.json --target-fps 60").wants(exitDone, "Needs work: 30 FPS against 60")
	offline(t, "compare fast.json run.json --format json").wants(exitDone, "Needs work: 30 FPS against 60")
	offline(t, "compare run.json run.json --format json").wants(exitDone, "Good: a steady 30 FPS")
}

func TestHitchesAsAPlayerFeelsThem(t *testing.T) {
	every := func(seconds float64, refreshes int) map[int]int {
		long := map[int]int{}
		for at := seconds / 2; at < 60; at += seconds {
			long[int(60*at)-len(long)*(refreshes-1)] = refreshes
		}
		return long
	}
	for name, c := range map[string]struct {
		long   map[int]int
		want   string
		perMin float64
		says   string
	}{
		"83 ms once":             {map[int]int{900: 5}, "good", 1, ""},
		"a repeat every 17 s":    {every(17, 2), "good", 0, ""},
		"100 ms every 15 s":      {every(15, 6), "mostly-good", 4, "one every 15.0 s"},
		"50 ms every 2 s":        {every(2, 3), "needs-work 60 assumed [stutter]", 30, "30 hitches, one every 2.0 s"},
		"100 ms every 5 s":       {every(5, 6), "needs-work 60 assumed [stutter]", 12, "one every 5.0 s"},
		"100 ms, but on no beat": {map[int]int{100: 6, 400: 6, 500: 6, 1500: 6, 2100: 6}, "mostly-good", 5, "5 hitches, the longest"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			play{phone: gameThat(c.long)}.run(t, "--duration 60s --frames-only -o run.json").wants(exitDone, c.says)
			s := saved(t)
			if !strings.HasPrefix(judged(s), c.want) || len(s.Verdict.Episodes) != 1 {
				t.Errorf("%s: %s", judged(s), told(s))
			}
			near(t, "hitches_per_min", *s.HitchesPerMin, c.perMin, 0.1)
		})
	}
}

func TestDipsAreToldAsDips(t *testing.T) {
	t.Chdir(t.TempDir())
	all := []sim.Scene{scene("", 0, 1, sim.Light)}
	for at := 3 * sec; at < 30*sec; at += 3500 * time.Millisecond {
		all = append(all, sim.Scene{From: at, Pace: sim.Every(2), Cost: sim.MainBusy},
			sim.Scene{From: at + 1500*time.Millisecond, Pace: sim.Every(1), Cost: sim.Light})
	}
	play{phone: scenes(sim.Machine{}, all...)}.run(t, "--duration 32s --frames-only -o run.json").
		wants(exitDone, "8 dips to 30 FPS, of about 1.5 s each")
	if got := told(saved(t)); got != "needs-work [load-bound]: slow unknown 6.0" {
		t.Error(got)
	}
}

func TestALoadIsNotPlay(t *testing.T) {
	loading := func(name string) sim.Config {
		return scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light),
			sim.Scene{Name: name, From: 5 * sec, Pace: sim.Every(3), Cost: sim.LoaderBusy, Spike: 360}, scene("boss", 14, 1, sim.Light))
	}
	for name, isLoad := range map[string]bool{"loading": true, "Loading level 2": true, "LOADING_2": true, "loadout": false, "loadings": false} {
		for _, rows := range []int{127, 0} {
			t.Chdir(t.TempDir())
			phone := loading(name)
			phone.LatencyRows = rows
			play{phone: phone}.run(t, "--duration 30s -o run.json --require avg_fps>=55").wants(exitMissed, "FAIL missing_percent")
			v := saved(t).Verdict
			if leftOut := v.Grade == summary.Good && len(v.Episodes) == 0 && len(v.LeftOut) == 1; leftOut != isLoad {
				t.Errorf("%q, %d rows: %+v", name, rows, v)
			}
		}
	}

	play{phone: loading("loading")}.run(t, "--duration 30s -o run.json --record all.jsonl").
		wants(exitDone, `Left out of the verdict: "loading" for 9 s`)
	offline(t, "report all.jsonl --segment loading").wants(exitDone, "No verdict: too much")
	offline(t, "report run.json --target-fps 60").wants(exitDone, "Good: 60 FPS against 60")
	play{phone: loading("loading")}.run(t, "--duration 13s --no-snapshot").wants(exitDone, "No verdict: most of the run was not play")

	phone := launching(func(_ int, game *sim.Layer) { *game = loading("loading").Layers[0] })
	if said := (play{phone: phone}).run(t, benchLine+"--runs 1 --duration 30s").wants(exitDone); strings.Contains(said.stdout, "spoiled") {
		t.Error(said.stdout)
	}
}

func TestIgnoreFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	game := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), scene("film", 6, 2, sim.MainBusy), scene("boss", 12, 1, sim.Light))
	play{phone: game}.run(t, "--duration 20s -o whole.json --record all.jsonl").wants(exitDone, "Needs work")
	for _, what := range []string{"film", "5.5s..12.5s"} {
		play{phone: game}.run(t, "--duration 20s -o run.json --require avg_fps>=59.5 --ignore "+what).wants(exitDone, "Good")
		s := saved(t)
		if l := s.LeftOut(); len(l) != 1 || l[0].Kind != summary.Ignored || l[0].Name != what || s.Exact.AvgFPS < 59.5 {
			t.Errorf("%+v, at %v FPS", l, s.Exact.AvgFPS)
		}
		offline(t, "report all.jsonl --require avg_fps>=59.5 --ignore "+what).wants(exitDone, "Good")
		offline(t, "compare all.jsonl all.jsonl --require avg_fps>=59.5 --ignore "+what).wants(exitDone)
	}
	offline(t, "report all.jsonl --segment film --ignore 6s..9s --require duration_s<=3.1").wants(exitDone)
	offline(t, "report whole.json --ignore 6s..12s").wants(exitNoMeasure, "needs the run's recording")
	for _, bad := range []string{"12..18", "18s..12s", "12s.."} {
		offline(t, "report all.jsonl --ignore "+bad).wants(exitUsage, "write a time like 12s..18s")
	}

	writeFile(t, "b.toml", "ignore = ['film']\nrequire = 'avg_fps>=59.5'")
	play{phone: game}.run(t, "--duration 20s -o run.json --budget b.toml").wants(exitDone)
	if s := saved(t); s.Verdict.Grade != summary.Good || s.Part != nil || s.Exact.AvgFPS > 55 {
		t.Errorf("the saved run is %s, at %v FPS", s.Verdict.Grade, s.Exact.AvgFPS)
	}
}

func TestAHangAtTheEndFailsTheAverage(t *testing.T) {
	t.Chdir(t.TempDir())
	hangs := play{phone: gameThat(map[int]int{360: 6000})}
	hangs.run(t, "--duration 10s --no-snapshot --require avg_fps>=55").wants(exitMissed, "open_frames<=1")
	hangs.run(t, "--duration 10s --no-snapshot --require avg_fps>=55,open_frames<=1").wants(exitDone)
}

func TestAnAdvertIsNotPlay(t *testing.T) {
	for name, c := range map[string]struct {
		advert sim.Advert
		want   summary.Grade
		code   int // of a check that ignores the time away
	}{
		"a long one":           {sim.Advert{At: 8 * sec, Length: 7 * sec}, summary.Good, exitDone},
		"a short one":          {sim.Advert{At: 8 * sec, Length: 3 * sec, NewSurface: true}, summary.Good, exitDone},
		"to the end":           {sim.Advert{At: 22 * sec, Length: 20 * sec}, summary.Good, exitDone},
		"most of the run":      {sim.Advert{At: 5 * sec, Length: 20 * sec}, summary.NoGrade, exitMissed},
		"after a hang":         {sim.Advert{At: 8 * sec, Length: 9 * sec, Hang: 2500 * time.Millisecond}, summary.NeedsWork, exitMissed},
		"and a hang on return": {sim.Advert{At: 8 * sec, Length: 12 * sec, Resume: 2 * sec}, summary.NeedsWork, exitMissed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			play{phone: gameThat(nil).WithAdvert(c.advert)}.run(t, "--duration 30s -o run.json --record all.jsonl").wants(exitDone, "AdActivity")
			s := saved(t)
			if l := s.LeftOut(); s.Verdict.Grade != c.want || len(l) != 1 || l[0].Kind != summary.Away {
				t.Errorf("%+v", s.Verdict)
			}
			const check = " --require avg_fps>=59,max_ms<=700"
			for _, file := range []string{"all.jsonl", "run.json"} {
				offline(t, "report "+file+" --ignore away"+check).wants(c.code)
			}
		})
	}
}

func TestAPartIsJudgedLikeTheWholeUnlessItsWorkIsLight(t *testing.T) {
	t.Chdir(t.TempDir())
	game := atHz(120, sim.Machine{}, scene("fast", 0, 1, needing(4, 3)), scene("heavy", 5, 2, sim.MainBusy), scene("capped", 10, 2, needing(4, 3)))
	play{phone: game}.run(t, "--duration 20s -o alone.json --record all.jsonl").wants(exitDone)
	offline(t, "report all.jsonl --segment heavy").wants(exitDone, "Needs work: 60 FPS against an assumed 120")
	offline(t, "report all.jsonl --segment capped").wants(exitDone, "Good: 60 FPS against 60")
	offline(t, "report alone.json --ignore heavy").wants(exitDone, "Good:")
}

func TestLittlePlayIsNotCalledGood(t *testing.T) {
	t.Chdir(t.TempDir())
	menu := scene("menu", 0, 1, sim.Light)
	play{phone: scenes(sim.Machine{}, menu, scene("loading", 2, 3, sim.Light), scene("boss", 56, 1, sim.Light))}.
		run(t, "--duration 60s --no-snapshot").wants(exitDone, "Mostly good", "The play took only 6 s")
	play{phone: scenes(sim.Machine{}, menu, scene("loading", 35, 3, sim.Light))}.
		run(t, "--duration 60s --no-snapshot").wants(exitDone, "Mostly good", "The run ended 25 s into a load")
}

func TestHitchesInARowAreNoBetter(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, inARow := range []int{5, 7} {
		long := map[int]int{}
		for i := range inARow {
			long[600+i] = 6
			long[2000+i] = 6
		}
		play{phone: gameThat(long)}.run(t, "--duration 60s --no-snapshot").wants(exitDone, "Needs work")
	}
}

func TestAnAdvertHidesNoSlowerPlay(t *testing.T) {
	t.Chdir(t.TempDir())
	withAdvert := play{phone: gameThat(nil).WithAdvert(sim.Advert{At: 8 * sec, Length: 3 * sec})}
	withAdvert.run(t, "--duration 30s -o base.json -o alone.json --record base.jsonl").wants(exitDone)
	play{phone: scenes(sim.Machine{}, repeating(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2))}.run(t, "--duration 30s -o slower.json").wants(exitDone)
	play{phone: gameThat(nil)}.run(t, "--duration 30s -o same.json").wants(exitDone)

	offline(t, "compare base.json slower.json --max-regression avg_fps=5%").wants(exitMissed, "in the play alone", "Slower")
	if said := offline(t, "compare base.json same.json").wants(exitDone, `include "away"`); strings.Contains(said.stdout, "Faster") {
		t.Error(said.stdout)
	}
	if said := offline(t, "report alone.json --target-fps 60").wants(exitDone); strings.Contains(said.stdout, "freeze") {
		t.Error(said.stdout)
	}
}

func TestAnEstimateKeepsAnUnevenRate(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: atHz(90, sim.Machine{}, repeating(1, 2))}.run(t, "--duration 10s -o run.json").wants(exitDone, "Needs work")
	offline(t, "report run.json --target-fps 60").wants(exitDone, "Needs work", "60 FPS does not divide")
}
