package cli

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/summary"
)

func logs(text string) func(*sim.Phone) {
	return func(p *sim.Phone) { p.Exec(link.Command{Args: []string{"log", text}}) }
}

func wantsSegments(t *testing.T, s summary.Summary, names string, starts ...float64) {
	t.Helper()
	var got []string
	for _, seg := range s.Segments {
		got = append(got, seg.Name)
	}
	if strings.Join(got, ",") != names {
		t.Fatalf("segments %q, want %s", got, names)
	}
	for i, at := range starts {
		near(t, "the start of "+got[i], s.Segments[i].StartS, at, 0.02)
	}
}

func TestLogMarkersLieWhereTheyWereLogged(t *testing.T) {
	t.Chdir(t.TempDir())
	const ms = time.Millisecond
	play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){
		500 * ms:   logs("frametop: intro"),
		1000 * ms:  logs("frametop: menu"), // the last of the warm-up names the first segment
		4130 * ms:  logs("[2026.03.14-09.30.04:130][ 12]LogTemp: Display: frametop: boss fight"),
		5000 * ms:  logs("no frametop: marker"),
		6000 * ms:  func(p *sim.Phone) { p.SetUnplugged(true) },
		7270 * ms:  logs("frametop: unseen"),
		9000 * ms:  func(p *sim.Phone) { p.SetUnplugged(false) },
		11500 * ms: logs("frametop: $(end)"),
	}}.run(t, "--log-markers --warmup 2s --duration 12s --record run.jsonl -o run.json").wants(exitDone)
	wantsSegments(t, saved(t), "menu,boss fight,unseen,$(end)", 0, 2.13, 5.27, 9.5)

	live, err := os.ReadFile("run.json")
	if again := offline(t, "report run.jsonl --format json").wants(exitDone).stdout; err != nil || again != string(live) {
		t.Errorf("the recording gives other figures (%v):\n%s", err, again)
	}
}

func TestOldLogMarkersAreIgnored(t *testing.T) {
	bubble(t, func(t *testing.T, env *Env, _, _ *strings.Builder) {
		phone := sim.New(gameThat(nil), env.Clock)
		logs("frametop: yesterday")(phone)
		time.Sleep(time.Minute)
		env.phone = phone
		Run(t.Context(), strings.Fields("--log-markers --duration 3s -o run.json"), *env)
		wantsSegments(t, saved(t), "")
	})
}

// scenic is 60 FPS in a menu, 30 or less at a boss from 5 to 10 s, and 60 in the menu again.
func scenic(t *testing.T, bossVsyncs int, flags string) {
	t.Helper()
	cfg := gameThat(nil)
	cfg.Layers[0].Pace = func(_ int, at, _ time.Duration, _ *rand.Rand) int {
		if at >= 5*sec && at < 10*sec {
			return bossVsyncs
		}
		return 1
	}
	play{phone: cfg, at: map[time.Duration]func(*sim.Phone){
		1: logs("frametop: menu"), 5 * sec: logs("frametop: boss"), 10 * sec: logs("frametop: menu"),
	}}.run(t, "--log-markers --duration 60s "+flags).wants(exitDone)
}

func TestAPartOfARun(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "--record all.jsonl -o all.json")
	for part, want := range map[string]struct{ seconds, fps float64 }{
		"all.jsonl --segment boss":     {5, 30},
		"all.json --segment boss":      {5, 30},
		"all.jsonl --segment menu":     {55, 60},
		"all.jsonl --from 4s --to 6s":  {2, 45},
		"all.jsonl --from 10s --to 1h": {50, 60},
	} {
		offline(t, "report -o run.json "+part).wants(exitDone)
		s := saved(t)
		near(t, part+": seconds", *s.DurationS, want.seconds, 0.05)
		near(t, part+": FPS", s.Exact.AvgFPS, want.fps, 0.5)
	}
	offline(t, "report all.jsonl --require avg_fps>=55").wants(exitDone)
	offline(t, "report all.jsonl --require avg_fps>=55 --segment boss").wants(exitMissed)
	offline(t, "report all.jsonl --segment bos").wants(exitNoMeasure, "menu", "boss")
	offline(t, "report all.json --from 4s -o alone.json --to 9s").wants(exitDone) // its recording lies beside it
	offline(t, "report all.jsonl -o alone.json").wants(exitDone)
	offline(t, "report alone.json --from 4s").wants(exitNoMeasure, "recording")
	offline(t, "report all.jsonl --from 2m").wants(exitNoMeasure)
	offline(t, "report all.jsonl --from 6s --to 4s").wants(exitUsage)
}

func TestOneSlowSceneFailsEachSegment(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "-o a.json --tag commit=a1")
	scenic(t, 3, "-o b.json --tag commit=b2")
	const line = "compare a.json b.json --max-regression avg_fps=10%"
	offline(t, line).wants(exitDone, "boss", "commit", "a1", "b2")
	r := offline(t, line+" --each-segment").wants(exitMissed)
	failed := slices.DeleteFunc(strings.Split(r.stderr, "\n"), func(line string) bool { return !strings.HasPrefix(line, "FAIL") })
	if len(failed) != 1 || !strings.Contains(failed[0], "boss") {
		t.Errorf("failed: %q", failed)
	}
	offline(t, line+" --segment boss").wants(exitMissed)
	offline(t, line+" --segment menu").wants(exitDone)
}

func TestIdentity(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	play{phone: cfg}.run(t, "--duration 3s -o a.json").wants(exitDone)
	cfg.Serial = "OTHER"
	play{phone: cfg}.run(t, "--duration 3s -o run.json --tag quality=a=b").wants(exitDone)
	s := saved(t)
	if *s.Device.Serial != "OTHER" || *s.Device.SoC != "Demo 1" || *s.App.Version() != "1.4.0 (140)" || s.Tags["quality"] != "a=b" {
		t.Errorf("%+v %+v %v", s.Device, s.App, s.Tags)
	}
	offline(t, "compare a.json run.json").wants(exitDone, "DEMO1", "OTHER", "quality")
	offline(t, "--demo --tag alone").wants(exitUsage, "KEY=VALUE")
}

func TestASceneWithARuleKeepsTheKeysThatItLeavesOut(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "-o a.json")
	scenic(t, 3, "-o b.json")
	for keys, c := range map[string]struct {
		flag string
		exit int
	}{
		"require = 'avg_fps>=15'":                      {"--max-regression avg_fps=10%", exitMissed},
		"max_regression = 'avg_fps=50%'":               {"--require avg_fps>=25", exitMissed},
		"require = 'avg_fps>=15'\nmax_regression = ''": {"--require max_ms<=100", exitDone},
		"require = 'avg_fps>=16'":                      {"--require avg_fps>=25", exitMissed},
	} {
		if err := os.WriteFile("budget.toml", []byte("[[rule]]\nscene = 'boss'\n"+keys), 0o600); err != nil {
			t.Fatal(err)
		}
		offline(t, "compare a.json b.json --budget budget.toml "+c.flag).wants(exitDone)
		offline(t, "compare a.json b.json --budget budget.toml --each-segment "+c.flag).wants(c.exit)
	}
}
