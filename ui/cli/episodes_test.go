package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

func scenes(machine sim.Machine, all ...sim.Scene) sim.Config {
	cfg := gameThat(nil)
	cfg.Machine = machine
	cfg.Layers[0].Play(time.Hour, all...)
	return cfg
}

func scene(name string, fromS time.Duration, vsyncs int, cost sim.Cost) sim.Scene {
	return sim.Scene{Name: name, From: fromS * sec, Pace: sim.Every(vsyncs), Cost: cost}
}

func hitch(atS time.Duration, vsyncs, then int, cost sim.Cost) sim.Scene {
	return sim.Scene{From: atS * sec, Pace: sim.Every(then), Cost: cost, Spike: vsyncs}
}

func told(s summary.Summary) string {
	var all []string
	for _, e := range s.Verdict.Episodes {
		line := fmt.Sprintf("%s %s %s %s %.1f",
			e.Kind, maybe.Value(e.Segment), maybe.Value(e.Cause), maybe.Value(e.Thread), maybe.Value(e.LostS))
		all = append(all, strings.Join(strings.Fields(line), " "))
	}
	return fmt.Sprintf("%s %v: %s", s.Verdict.Grade, s.Diagnosis, strings.Join(all, "; "))
}

func from(at time.Duration, before, after float64) func(time.Duration) float64 {
	return func(now time.Duration) float64 {
		if now >= at {
			return after
		}
		return before
	}
}

func TestEpisodes(t *testing.T) {
	easy, heavier := scene("", 0, 1, sim.Light), scene("", 4, 2, sim.MainBusy)
	work := func(w sim.Work) sim.Cost { return func(_, _ time.Duration) sim.Work { return w } }
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		phone      sim.Config
		want, says string
	}{
		"what costs most comes first": {scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), scene("film", 2, 3, sim.Light), scene("crowd", 8, 2, sim.MainBusy), scene("fog", 12, 2, sim.GPUBusy), hitch(17, 24, 1, sim.LoaderBusy)),
			"needs-work [stutter locked load-bound]: slow film waiting 4.0; slow fog gpu 2.5; slow crowd cpu UnityMain 2.0; hitches fog busy Loading.Preload 0.4", ""},
		"one cause in two scenes": {scenes(sim.Machine{}, scene("crowd", 0, 2, sim.MainBusy), scene("boss", 8, 3, sim.MainBusy)),
			"needs-work [load-bound]: slow boss cpu UnityMain 8.0; slow crowd cpu UnityMain 4.0", "20 FPS for 12 s"},
		"60 and then 30":                 {scenes(sim.Machine{}, easy, scene("", 10, 2, sim.Light)), "mostly-good [locked]: slow waiting 0.0", "A steady 30 FPS"},
		"a hitch in a stretch":           {scenes(sim.Machine{}, scene("", 0, 3, sim.Light), hitch(10, 6, 3, sim.MainBusy)), "needs-work [locked]: slow waiting 13.4; hitches", ""},
		"a dip too short for a stretch":  {scenes(sim.Machine{}, easy, scene("", 10, 2, sim.Light), scene("", 11, 1, sim.Light)), "needs-work [load-bound]: slow", "A dip to 30 FPS for 1.0 s"},
		"warming beside a heavier scene": {scenes(sim.Machine{SkinC: from(4*sec, 30, 41)}, easy, heavier), "needs-work [load-bound]: slow cpu UnityMain 8.0", ""},
		"a limit on a hot phone":         {scenes(sim.Machine{SkinC: from(0, 40, 40), Limit: from(4*sec, 1, 0.5)}, easy, heavier), "needs-work [throttling load-bound]", "CPU's clock to 50%"},
		"a limit from the start":         {scenes(sim.Machine{SkinC: from(0, 40, 40), Limit: from(0, 0.5, 0.5)}, scene("", 0, 2, sim.MainBusy)), "needs-work [throttling load-bound]", ""},
		"a power mode, and later heat":   {scenes(sim.Machine{SkinC: from(14*sec, 28, 40), Limit: from(2*sec, 1, 0.5)}, easy, heavier), "needs-work [load-bound]", "power mode"},
		"a limit on the other part":      {scenes(sim.Machine{SkinC: from(0, 40, 40), Limit: from(4*sec, 1, 0.5)}, easy, scene("", 4, 2, sim.GPUBusy)), "needs-work [load-bound]: slow gpu", ""},
		"a limit on the GPU":             {scenes(sim.Machine{SkinC: from(0, 40, 40), GPULimit: from(4*sec, 1, 0.5)}, easy, scene("", 4, 2, sim.GPUBusy)), "needs-work [throttling load-bound]", "GPU's clock to 50%"},
		"a hidden limit":                 {scenes(sim.Machine{SkinC: from(0, 40, 40), Denied: []string{"cpufreq"}}, easy, heavier), "needs-work [load-bound]", "heat may be slowing it"},
		"both near the budget":           {scenes(sim.Machine{}, scene("", 0, 2, work(sim.Work{Main: 26 * ms, GPU: 29 * ms, Fence: 52 * ms}))), "needs-work [load-bound]: slow gpu", "UnityMain is busy for 26 ms a frame too"},
		"two threads in turn": {scenes(sim.Machine{}, scene("", 0, 1, sim.Light), sim.Scene{From: sec, Pace: func(n int, _, _ time.Duration, _ *rand.Rand) int { return 1 + n%2 }, Cost: func(_, d time.Duration) sim.Work {
			return sim.Work{Main: d * 54 / 100, Render: d * 44 / 100, GPU: 5 * ms, Fence: 5 * ms}
		}}),
			"needs-work [load-bound]: slow cpu UnityMain", "fill the frame in turn"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			r := play{phone: c.phone}.run(t, "--duration 20s -o run.json").wants(exitDone, c.says)
			if got := told(saved(t)); !strings.HasPrefix(got, c.want) || strings.Contains(r.stdout, "Play's limit") {
				t.Errorf("%s\n%s", got, r.stdout)
			}
		})
	}
}

func TestPartHasItsOwnVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), scene("crowd", 5, 2, sim.MainBusy),
		scene("town", 10, 1, sim.Light), hitch(14, 24, 1, sim.LoaderBusy))
	cfg.Layers[0].Stop, cfg.Layers[0].Exit = 19*sec, sim.NativeCrash
	play{phone: cfg}.run(t, "--duration 20s --record run.jsonl -o whole.json -o run.json").wants(exitDone)
	worst := saved(t).Hitches[0]
	for _, file := range []string{"run.jsonl", "whole.json"} {
		for segment, want := range map[string]string{
			"menu":  "good [smooth]: ",
			"crowd": "needs-work [load-bound]: slow crowd cpu UnityMain 2.5",
		} {
			offline(t, "report "+file+" -o run.json --segment "+segment).
				wants(exitDone, "Outside this part, the game had a native crash at 00:1")
			if got := told(saved(t)); got != want {
				t.Errorf("%s, %s: %s", file, segment, got)
			}
		}
	}
	offline(t, "report run.jsonl --from 13.8s --to 14.6s -o run.json").wants(exitDone)
	if got := saved(t).Hitches; len(got) != 1 || got[0].Evidence != worst.Evidence {
		t.Errorf("%+v, in the whole run %+v", got, worst)
	}
}

func TestLeakIsNoLevelLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "--duration 6m -o run.json --require soak.throttled_after_s>=360"
	play{phone: scenes(sim.Machine{GrowMB: 100, Unplugged: true}, scene("", 0, 1, sim.Light))}.run(t, line).
		wants(exitDone, "Needs work", "Heap memory keeps rising")
	near(t, "the leak", *saved(t).Soak.MemoryGrowth, 100, 3)
	near(t, "hours on a full charge", *saved(t).Soak.BatteryHours, 4.5/0.96, 0.2)
	offline(t, "report run.json --require soak.throttled_after_s>=400").wants(exitMissed)
	play{phone: scenes(sim.Machine{StepMB: from(200*sec, 0, 200)}, scene("", 0, 1, sim.Light))}.run(t, line).wants(exitDone, "Good")
	near(t, "a level load", *saved(t).Soak.MemoryGrowth, 0, 2)
}

func TestOnlyTheFramesOfTheTimeMeasuredCount(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, warmup := range []string{"", " --warmup 1s"} {
		cfg, reads := gameThat(nil), 0
		cfg.Delay = func(args []string) time.Duration {
			if slices.Contains(args, "--latency") {
				reads++
			}
			if slices.Contains(args, "--latency") && reads != 3 && reads != 6 {
				return 240 * time.Millisecond
			}
			return 0
		}
		play{phone: cfg}.run(t, "--duration 9s -o run.json"+warmup).wants(exitDone)
		if s := saved(t); len(s.Warnings) > 0 || s.Exact.Frames > 541 {
			t.Errorf("%q: %d frames, %v", warmup, s.Exact.Frames, s.Warnings)
		}
	}
}

func TestPaceIsNoShorterThanTheRenderRate(t *testing.T) {
	t.Chdir(t.TempDir())
	block := "displayRefreshRate = 120 fps\nrenderRate = %d fps\nlayerName = SurfaceView[a.b/c]#1\n" +
		"present2present histogram is as below:\n%s\n"
	if err := os.WriteFile("dump.txt", fmt.Appendf(nil, block+block, 60, "16ms=400 106ms=1", 120, "8ms=900"), 0o600); err != nil {
		t.Fatal(err)
	}
	offline(t, "report dump.txt --require janky_frames==1,device.refresh_hz==120").wants(exitDone)
}
