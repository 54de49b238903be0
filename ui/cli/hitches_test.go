package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

func starving(at, length time.Duration) sim.Work {
	w := sim.Light(at, length)
	w.Starved = length - 15*time.Millisecond
	return w
}

func rendering(at, length time.Duration) sim.Work {
	w := sim.Light(at, length)
	w.Render = length * 94 / 100
	return w
}

func shader(at, length time.Duration) sim.Work {
	w := sim.MainBusy(at, length)
	w.Shader = "Kites/Water"
	return w
}

// hitching has a hitch of each cost, three seconds apart.
func hitching(machine sim.Machine, vsyncs int, costs ...sim.Cost) sim.Config {
	all := []sim.Scene{scene("menu", 0, 1, sim.Light)}
	for i, cost := range costs {
		all = append(all, hitch(time.Duration(4+3*i), vsyncs, 1, cost))
	}
	return scenes(machine, all...)
}

func causesOf(s summary.Summary) string {
	slices.SortFunc(s.Hitches, func(a, b cause.Hitch) int { return cmp.Compare(a.AtS, b.AtS) })
	var all []string
	for _, h := range s.Hitches {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(h.Cause, " ", maybe.Value(h.Thread), " ", maybe.Value(h.Work))), " "))
	}
	return strings.Join(all, ", ")
}

func TestShortHitchesGetTheirCauses(t *testing.T) {
	for _, engine := range [][4]string{
		{"UnityMain", "UnityGfxDeviceW", "Loading.Preload"},
		{"GameThread", "RHIThread", "FAsyncLoading"},
		{"Thread-3", "Thread-4", "Thread-5"},
	} {
		for _, vsyncs := range []int{2, 3, 6} {
			t.Chdir(t.TempDir())
			cfg := hitching(sim.Machine{Engine: engine, Background: 0.2}, vsyncs, sim.MainBusy, rendering,
				starving, sim.GPUBusy, sim.LoaderBusy, sim.Light, shader)
			play{phone: cfg}.run(t, "--duration 26s --record run.jsonl -o run.json").
				wants(exitDone, "a shader compile, Kites/Water,", "Warm shaders up")
			want := fmt.Sprintf("busy %[1]s, busy %[2]s, starved %[1]s, gpu, busy %[3]s, waiting, busy %[1]s shader-compile",
				engine[0], engine[1], engine[2])
			s := saved(t)
			if got := causesOf(s); got != want {
				t.Errorf("%d refreshes: %s\n%+v", vsyncs, got, s.Hitches)
			}
			near(t, "the main thread's wait", s.Hitches[2].Threads[0].ReadyMs, s.Hitches[2].Ms-15, 5)
			if live, _ := os.ReadFile("run.json"); offline(t, "report run.jsonl --format json").stdout != string(live) {
				t.Error("the recording gives another summary")
			}
		}
	}
}

func TestAllHitchesOfACauseAddUp(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: hitching(sim.Machine{}, 3, slices.Repeat([]sim.Cost{sim.MainBusy}, 30)...)}.run(t, "--duration 96s -o run.json").
		wants(exitDone, "30 hitches, one every 3.0 s")
	if got := told(saved(t)); got != "needs-work [stutter]: hitches menu busy UnityMain 1.0" {
		t.Error(got)
	}
}

func TestHitchesOfARestartedGame(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg, again := ending(4*sec, sim.Layer{Exit: sim.OwnExit}), nextSurface(6*sec)
	again.Play(time.Hour, scene("", 0, 1, sim.Light), hitch(12, 3, 1, rendering))
	cfg.Layers = append(cfg.Layers, again)
	play{phone: cfg}.run(t, "--duration 16s -o run.json").wants(exitDone, "UnityGfxDeviceW ran")
}

func TestPhonesThatCannotBeSampled(t *testing.T) {
	for says, machine := range map[string]sim.Machine{
		"the kernel does not count": {NoSchedstat: true},
		"does not count threads":    {NoSchedstatFiles: true},
		"shell cannot sample":       {PlainShell: true},
	} {
		t.Chdir(t.TempDir())
		cfg := scenes(machine, scene("", 0, 1, sim.Light), hitch(4, 3, 1, sim.MainBusy), hitch(9, 20, 1, sim.MainBusy))
		play{phone: cfg}.run(t, "--duration 14s -o run.json").wants(exitDone)
		if got := causesOf(saved(t)); got != "unknown, busy UnityMain" {
			t.Errorf("%s: %s", says, got)
		}
		play{phone: hitching(machine, 1)}.run(t, "doctor").wants(exitDone, "Short hitches no", says)
	}
	play{phone: gameThat(nil)}.run(t, "doctor").wants(exitDone, "Short hitches yes")
}

func TestTraceHasAllOfALiveRun(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), hitch(3, 18, 1, sim.MainBusy), hitch(5, 4, 1, starving),
		hitch(7, 9, 1, sim.LoaderBusy), hitch(9, 9, 1, sim.Paging),
		hitch(11, 3, 1, shader), hitch(13, 9, 1, sim.GPUBusy), scene("crowd", 15, 2, sim.MainBusy))
	cfg.Layers[1].Pace = sim.Every(7) // it draws during the hitches
	r := play{phone: cfg}.run(t, "trace --stacks --duration 20s --record run.jsonl --trace-file t.pftrace -o run.json").
		wants(exitDone, "1.4.0 (140)", "crowd 30 FPS for 7 s. CPU-bound", "behind backup",
			"while UnityMain waited for it, mostly in Texture::Decompress", "on storage")
	s := saved(t)
	near(t, "the longest frame", s.Exact.MaxMs, 300, 0.1)
	const causes = "busy UnityMain, starved UnityMain, busy Loading.Preload, waiting UnityMain, busy UnityMain shader-compile, gpu"
	if got := causesOf(s); got != causes || len(s.Warnings) > 0 {
		t.Errorf("%s\n%s", got, r.stdout)
	}
	near(t, "the wait for a core", s.Hitches[1].Threads[0].ReadyMs, 51.7, 1)
	offline(t, "report run.jsonl").wants(exitDone, "crowd")
}

func TestTraceOfAReleaseBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := hitching(sim.Machine{}, 3, sim.MainBusy, starving, sim.LoaderBusy)
	cfg.NotProfileable = true
	play{phone: cfg}.run(t, "trace --duration 12s --trace-file t.pftrace").wants(exitDone)
	offline(t, "report t.pftrace -o run.json --package "+sim.Package).wants(exitDone)
	if got := causesOf(saved(t)); got != "busy UnityMain, starved UnityMain, busy Loading.Preload" {
		t.Error(got)
	}
}

func TestTextureViewGameHasNoRests(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := hitching(sim.Machine{}, 24, sim.MainBusy)
	cfg.Layers[0].Name, cfg.Layers[0].Toolkit, cfg.Layers[0].InTextureView = sim.Package+"/"+sim.Package+".Game#5", true, true
	play{phone: cfg}.run(t, "trace --duration 8s --trace-file t.pftrace -o run.json --require max_ms>=399").
		wants(exitDone, "UnityMain ran for")
	offline(t, "report t.pftrace --require max_ms>=399").wants(exitDone, "UnityMain ran for")
}

func TestFlameGraphOfOneHitch(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: hitching(sim.Machine{}, 18, sim.MainBusy, sim.LoaderBusy)}.run(t, "trace --stacks --duration 8s --trace-file t.pftrace").
		wants(exitDone)
	offline(t, "report t.pftrace --from 4.9s --to 5.4s -o one.pprof").wants(exitDone)
	data, _ := os.ReadFile("one.pprof")
	if p, err := profile.ParseData(data); err != nil || !strings.Contains(p.String(), "Texture::Decompress") ||
		strings.Contains(p.String(), "BuildGrid") {
		t.Error(err, p)
	}
}

func TestAReportTellsEachHitchOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	text := play{phone: hitching(sim.Machine{}, 6, sim.MainBusy, sim.GPUBusy, sim.GPUBusy)}.run(t, "--duration 16s -o run.json").
		wants(exitDone, "other hitches").stdout
	if strings.Count(text, "UnityMain ran") != 1 || strings.Count(text, "The GPU") != 3 {
		t.Error(text)
	}
}

func TestASavedHitchThatWasSampledKeepsItsEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	both := func(at, length time.Duration) sim.Work {
		w := sim.MainBusy(at, length)
		w.Render = w.Main
		return w
	}
	play{phone: hitching(sim.Machine{}, 4, both)}.run(t, "--duration 9s -o run.json").wants(exitDone, "Cause not known: Unity")
	offline(t, "report run.json").wants(exitDone, "Cause not known: Unity")
}

func TestATraceOfAnAppThatRestsHasTheScenesToo(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg, _ := sim.Scenario("causes", 1)
	play{phone: cfg, at: map[time.Duration]func(*sim.Phone){4 * sec: logs("frametop: shop")}}.run(t, "trace --duration 6s -o run.json").
		wants(exitDone)
	wantsSegments(t, saved(t), "start,shop")
}
