package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/series"
)

func busyIn(long map[int]int) sim.Config {
	cfg := gameThat(long)
	cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
		if length > 20*time.Millisecond {
			return sim.MainBusy(at, length)
		}
		return sim.Light(at, length)
	}
	return cfg
}

func TestWatchdogEndsOnTheStackOfTheHitch(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := busyIn(map[int]int{470: 30})
	cfg.Android, cfg.Process = 12, sim.Package+":unity"
	play{phone: cfg}.run(t, "trace --stacks --until-over 100ms -o run.json -o run.pprof --trace-file t.pftrace").
		wants(exitDone, "500 ms", "UnityMain ran for", "Pathfinder::BuildGrid ‹ Spawner::SpawnWave")
	near(t, "the longest frame", saved(t).Exact.MaxMs, 500, 0.1)
	offline(t, "report t.pftrace -o again.pprof").wants(exitDone, "Pathfinder::BuildGrid")
	offline(t, "report run.json -o saved.pprof").wants(exitDone, "Pathfinder::BuildGrid")
	for _, path := range []string{"run.pprof", "again.pprof", "saved.pprof"} {
		data, _ := os.ReadFile(path)
		p, err := profile.ParseData(data)
		if err != nil {
			t.Fatal(path, err)
		}
		if top := p.Sample[0]; top.Location[0].Line[0].Function.Name != "Pathfinder::BuildGrid" ||
			top.Value[1] < 400e6 || top.Value[1] > 510e6 {
			t.Errorf("%s: %v", path, p)
		}
	}
	offline(t, "trace --demo -o x.pprof").wants(exitUsage, "--stacks")
	offline(t, "report t.pftrace --symbols absent").wants(exitNoMeasure, "no folder")
}

func TestAnAppThatIsNotProfileable(t *testing.T) {
	for _, answers := range []bool{false, true} {
		t.Chdir(t.TempDir())
		cfg := busyIn(map[int]int{100: 30})
		cfg.NotProfileable = true
		if !answers {
			cfg = replacing(cfg, "simpleperf_app_runner", ".+", "")
		}
		const line = `<profileable android:shell="true"/>`
		r := play{phone: cfg}.run(t, "trace --stacks --duration 5s --package "+sim.Package+" -o run.json -o x.pprof").
			wants(exitNoMeasure, line)
		before, _, _ := strings.Cut(r.stderr, "Tracing for")
		if s := saved(t); !strings.Contains(s.Causes.NotMeasured.CallStacks, line) || strings.Contains(before, line) != answers {
			t.Errorf("the phone answers: %v: %+v\n%s", answers, s.Causes.NotMeasured, r.stderr)
		}
		wantsFiles(t, "*.pprof", 0)
	}
}

func TestALongTraceKeepsItsStart(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(map[int]int{630: 12})
	cfg.Hz = sim.Steady(120)
	play{phone: cfg}.run(t, "trace --duration 300s -o run.json").wants(exitDone)
	near(t, "seconds", *saved(t).DurationS, 300, 0.5)
	near(t, "the hitch", saved(t).Exact.MaxMs, 100, 0.1)
}

func TestTracesThatMustNotPass(t *testing.T) {
	const line = "trace --require avg_fps>=58"
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, line).wants(exitDone)
	play{phone: gameThat(nil), stopAt: 2 * sec}.run(t, line+" --duration 3s").wants(exitMissed, "stopped early")
	play{phone: stopping(gameThat(nil), 3*sec)}.run(t, line).wants(exitMissed, "stopped drawing")
}

func TestTheTriggerFrameIsReported(t *testing.T) {
	for _, line := range []string{"--demo", "--demo=stutter", "--demo=causes", "--demo=no-timestamps"} {
		t.Chdir(t.TempDir())
		offline(t, "trace --until-over 60ms -o run.json "+line).wants(exitDone)
		near(t, line, saved(t).Exact.MaxMs, 66.7, 0.1)
	}
	// A frame from before Perfetto has begun must not stop it.
	play{phone: gameThat(map[int]int{5: 12, 200: 6})}.run(t, "trace --until-over 60ms -o run.json --require failures==0").
		wants(exitDone, "a hitch: 100.0 ms")
}

func TestOnlyAFrameOfThePlayStopsATrace(t *testing.T) {
	t.Chdir(t.TempDir())
	loading := map[time.Duration]func(*sim.Phone){3 * sec: logs("frametop: loading"), 6 * sec: logs("frametop: boss")}
	play{phone: gameThat(map[int]int{186: 12, 600: 6}), at: loading}.run(t, "trace --until-over 60ms --require failures==0").
		wants(exitDone, "a hitch: 100.0 ms")

	t.Chdir(t.TempDir())
	away := gameThat(map[int]int{900: 6}).WithAdvert(sim.Advert{At: 4 * sec, Length: 3 * sec})
	play{phone: away}.run(t, "trace --until-over 60ms --require failures==0").wants(exitDone, "a hitch: 100.0 ms")
}

func TestPerfettoThatDiesAtTheStart(t *testing.T) {
	for _, line := range []string{"trace --duration 5m", "trace --until-over 100ms"} {
		t.Chdir(t.TempDir())
		cfg := gameThat(nil)
		cfg.TracingOff = true
		if r := (play{phone: cfg}).run(t, line).wants(exitNoMeasure, "persist.traced.enable"); r.took > 2*sec {
			t.Errorf("%s took %v", line, r.took)
		}
		wantsFiles(t, "*", 0)
	}
}

func TestASliceInWhichAThreadSleptIsNotBusy(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(map[int]int{160: 3, 190: 4, 260: 18})
	cfg.NoSchedEvents = true
	play{phone: cfg}.run(t, "trace --stacks --duration 5s -o run.json").wants(exitDone)
	hitches := saved(t).Hitches
	if len(hitches) != 3 || hitches[0].Cause != cause.Waiting || hitches[1].Cause == cause.Busy || hitches[2].Cause == cause.Busy {
		t.Errorf("%+v", hitches)
	}
}

func TestSamplerThatIsOffIsNamedBeforehand(t *testing.T) {
	t.Chdir(t.TempDir())
	off := func() play { return play{phone: replacing(busyIn(nil), "getprop", "perf_lsm_hooks", "other")} }
	off().run(t, "trace --stacks --duration 2s -o run.json --package "+sim.Package).wants(exitDone, "the phone's sampler is off")
	off().run(t, "doctor").wants(exitDone, "Call stacks no")
}

func TestATraceOfAToolkitAppHasTheReadingsOfTheRunBesideIt(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	cfg.Layers[0].Name = "VRI-" + sim.Package + "/" + sim.Package + ".MainActivity#209"
	cfg.Layers[0].Toolkit = true
	play{phone: cfg}.run(t, "trace --duration 6s -o run.json --trace-file t.pftrace").wants(exitDone, "inferred from the display's frames")
	s := saved(t)
	if len(s.Threads) == 0 || s.Series[series.SkinC] == nil || s.Exits == nil {
		t.Errorf("threads %v, series %v, exits %v", s.Threads, s.Series, s.Exits)
	}
	near(t, "the duration", *s.DurationS, 6, 0.5)
}
