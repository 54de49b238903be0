package cli

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/series"
)

func TestOddPhonesAreReadRight(t *testing.T) {
	with := func(m sim.Machine) sim.Config {
		cfg := gameThat(nil)
		cfg.Machine = m
		return cfg
	}
	beside := func(p sim.Process) sim.Config { return with(sim.Machine{Others: []sim.Process{p}}) }
	clone := sim.Process{Name: sim.Package, Thread: "UnityMain", UID: 1_000_000 + sim.AppUID, MB: 300, Share: 0.3, Background: true}
	oldClone, nameless := beside(clone), gameThat(nil)
	oldClone.Android = 11
	// The phone lists packages only for a user.
	nameless.Layers = []sim.Layer{{Name: "SurfaceView[](BLAST)#3", UID: sim.AppUID, Pace: sim.Every(1)}}
	renderer := sim.Process{
		Name:   "com.google.android.webview:sandboxed_process0:x",
		Thread: "CrRendererMain",
		UID:    99_001,
		MB:     200,
		Share:  0.4,
	}
	others := renderer
	others.Background = true
	hot := func(time.Duration) int { return 4 }
	cold := replacing(gameThat(nil), "thermalservice", `mValue=\d+\.\d, mType=3`, "mValue=25.0, mType=3")
	cold.Thermal = hot
	const none = -1
	type means = map[series.Name]float64
	alone := means{series.GameCPU: 8.5, series.RSS: 801}
	for name, c := range map[string]struct {
		phone sim.Config
		want  means
	}{
		"a helper":               {beside(sim.Process{Name: sim.Package + ":assets", Thread: "Unpacker", UID: sim.AppUID, MB: 600, Share: 0.8}), means{series.GameCPU: 18.5, series.RSS: 1401, series.BusiestThread: 80}},
		"a clone":                {beside(clone), alone},
		"a clone on Android 11":  {oldClone, alone},
		"its WebView":            {beside(renderer), means{series.GameCPU: 13.5, series.RSS: 1001}},
		"another app's WebView":  {beside(others), alone},
		"a surface with no name": {nameless, alone},
		"cores offline":          {with(sim.Machine{Offline: func(at time.Duration) bool { return at/(3*sec/2)%2 == 1 }}), means{series.GameCPU: 8.5, series.SystemCPU: 12.6}},
		"the example sensor":     {replacing(gameThat(nil), "thermalservice", "mName=SKIN", "mName=test temperature sensor"), means{series.SkinC: none, series.ThermalStatus: none, series.BatteryC: 31.4}},
		"a stuck sensor":         {cold, means{series.SkinC: none, series.ThermalStatus: none, series.BatteryC: 46.6}},
		"whole volts": {replacing(replacing(with(sim.Machine{Unplugged: true}), "battery", "voltage: 4000", "voltage: 3"), "voltage_now", "(?s).+", "3985000\n"),
			means{series.Power: 3.8}},
		"a board's battery": {replacing(gameThat(nil), "battery", `(?s)level: .*temperature: \d+`, "level: 42\n  scale: 100\n  voltage: 3\n  temperature: 424"),
			means{series.BatteryC: none, series.BatteryPercent: none}},
		"no time_in_state":    {replacing(with(sim.Machine{Limit: func(time.Duration) float64 { return 0.5 }}), "time_in_state", `(?m)^\d{6,7} \d+\n`, ""), means{series.CPULimit: 50, series.CPUClock: 1400}},
		"a limit in hardware": {with(sim.Machine{HardwareLimit: true, Limit: func(time.Duration) float64 { return 0.5 }}), means{series.CPULimit: 50}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			play{phone: c.phone}.run(t, "--warmup 6s --duration 10s -o run.json").wants(exitDone)
			s := saved(t)
			for name, want := range c.want {
				got := s.Series[name]
				if (got == nil) != (want == none) || got == nil && !strings.Contains(s.SeriesNotMeasured[name], "placeholder") {
					t.Fatalf("%s is %+v, since %s", name, got, s.SeriesNotMeasured[name])
				}
				if got != nil {
					near(t, string(name), got.Min, want, want/12)
					near(t, string(name), got.Max, want, want/12)
				}
			}
		})
	}
}

func TestWebViewThatHoldsTheGameBackIsNoWaiting(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := replacing(sim.Game(sim.Every(2)), "task", `\(Unity\w+\)`, "(Thread-2)")
	cfg.Machine.Others = []sim.Process{{Name: "com.android.chrome:sandboxed_process0", Thread: "CrRendererMain", UID: 99_001, Share: 0.95}}
	play{phone: cfg}.run(t, "--duration 8s -o run.json").wants(exitDone, "CrRendererMain needs 3")
}

func TestOddLaunches(t *testing.T) {
	const resolver, leaks = "android/com.android.internal.app.ResolverActivity\n", sim.Package + "/leakcanary.LeakLauncherActivity\n"
	several := func(other string) sim.Config {
		return replacing(replacing(gameThat(nil), "resolve-activity", "(?s).+", resolver),
			"query-activities", "^", other+sim.Package+"/.MainActivity\n")
	}
	var started []string
	loop := replacing(gameThat(nil), "TEST_LOOP -t application/javascript "+sim.Package, "MainActivity", "Loop")
	resolve := loop.Tamper
	loop.Tamper = func(args []string, out []byte) []byte {
		if args[0] == "am" && args[1] == "start" {
			started = args
		}
		return resolve(args, out)
	}
	for name, c := range map[string]struct {
		phone sim.Config
		flags string
		code  int
		says  string
	}{
		"a library's launcher": {several(leaks), rate, exitDone, ""},
		"two of its own":       {several(sim.Package + "/.Tv\n"), "", exitNoMeasure, "choose with --activity"},
		"one that is named":    {several(sim.Package + "/.Tv\n"), " --activity .MainActivity", exitDone, ""},
		"cold":                 {gameThat(nil), " --require launch_ms<=900", exitDone, ""},
		"not cold":             {replacing(gameThat(nil), "am start", `COLD`, "UNKNOWN (0)"), " --require launch_ms<=900", exitMissed, "not measured"},
		"a dialog":             {replacing(gameThat(nil), "am start", `Activity: \S+`, "Activity: com.android.permissioncontroller/.Grant"), " --require launch_ms<=900", exitMissed, "not measured"},
		"no game loop":         {replacing(gameThat(nil), "TEST_LOOP", "(?s).+", "No activity found\n"), " --game-loop 1", exitNoMeasure, "intent filter of a game loop"},
		"a loop's own":         {loop, " --game-loop 1", exitNoMeasure, "could not be launched"},
		"a crash in each run":  {launching(func(_ int, game *sim.Layer) { game.Stop, game.Exit = sec/5, sim.NativeCrash }), rate, exitMissed, "crashes<=0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			play{phone: c.phone}.run(t, "bench --dir out --runs 1 --duration 3s"+" --package "+sim.Package+c.flags).wants(c.code, c.says)
		})
	}
	if line := strings.Join(started, " "); !strings.Contains(line, " -d file:///data/data/"+sim.Package+"/cache/") ||
		!strings.HasSuffix(line, "/.Loop") {
		t.Errorf("the loop was started by %s", line)
	}
}

func TestFirstVariantIsCheckedUnlessItIsTheBaseOfALimit(t *testing.T) {
	for flags, want := range map[string]int{"": exitMissed, "--max-regression avg_fps=3%": exitDone} {
		t.Chdir(t.TempDir())
		cfg := launching(func(n int, game *sim.Layer) { game.Pace = sim.Every(2 - n) })
		line := "bench --dir out --runs 1 --duration 3s --variant slow= --variant main= --package " + sim.Package + rate + " " + flags
		play{phone: cfg}.run(t, line).wants(want)
	}
}

func TestPollThatSpansAMarkerSpoilsNeitherScene(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(n int, game *sim.Layer) {
		const each = 2100 * time.Millisecond
		game.Play(2*each, sim.Scene{Name: "menu", Pace: sim.Every(1), Cost: sim.Light},
			sim.Scene{Name: "boss", From: each, Pace: sim.Every(1 + n), Cost: sim.Light})
	})
	cfg.LatencyRows = 0
	got := play{phone: cfg}.run(t, "bench --dir out --runs 1 --duration 25s --variant main= --variant slow= --package "+sim.Package+
		" --max-regression p99_ms=10%,avg_fps=3% --each-segment")
	if failed := strings.Join(regexp.MustCompile(`FAIL.*`).FindAllString(got.stderr, -1), "\n"); strings.Count(failed, `"boss"`) != 2 ||
		strings.Contains(failed, `"menu"`) {
		t.Error(failed)
	}
}
