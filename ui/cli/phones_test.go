package cli

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

const ms = time.Millisecond

func late(every, usually, then int) sim.Pace {
	return func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%every == 0 {
			return then
		}
		return usually
	}
}

func TestSamsungsRecreatedSurfaceIsOneLayer(t *testing.T) {
	const activity = sim.Package + "/" + sim.Package + ".Main"
	for _, names := range [][2]string{
		{"SurfaceView[" + activity + "]@0(BLAST)#221", "SurfaceView[" + activity + "]@1(BLAST)#260"},
		{"SurfaceView - " + activity + "@8b22d42@0#0", "SurfaceView - " + activity + "@1f0c9ae@1#0"},
	} {
		t.Chdir(t.TempDir())
		cfg := stopping(sim.Game(late(10, 1, 4)), 4*sec, sim.Layer{Name: names[1], Start: 4200 * ms, Pace: sim.Every(1)})
		cfg.Layers[0].Name = names[0]
		play{phone: cfg}.run(t, "--duration 20s -o run.json").wants(exitDone, "stutter")
		if s := saved(t); len(s.Layer.Surfaces) != 2 {
			t.Errorf("surfaces %q", s.Layer.Surfaces)
		}
	}
}

func TestSurfaceWithoutAPackageBelongsToItsUID(t *testing.T) {
	for _, name := range []string{"SurfaceView[](BLAST)#31", "bbq-wrapper#31"} {
		for _, window := range []bool{true, false} { // without one, only the phone can name the uid
			t.Chdir(t.TempDir())
			cfg := sim.Game(sim.Every(1))
			cfg.Layers[0].Name, cfg.Layers[0].UID = name, sim.AppUID
			if !window {
				cfg.Layers = cfg.Layers[:2]
			}
			play{phone: cfg}.run(t, "--package "+sim.Package+" --duration 10s --record run.jsonl -o run.json --require frames>=595").
				wants(exitDone, name)
			offline(t, "report run.jsonl --require frames>=595").wants(exitDone)
			if s := saved(t); *s.Layer.Package != sim.Package || slices.ContainsFunc(s.Layers, func(l summary.LayerInfo) bool {
				return strings.Contains(l.Name, "StatusBar") && l.Kind != sample.System
			}) {
				t.Errorf("%s: %+v", name, s.Layers)
			}
		}
	}

	cfg := sim.Game(sim.Every(1))
	cfg.Android, cfg.Layers[0].Name = 11, "SurfaceView - @780362@9"
	play{phone: cfg}.run(t, "--package "+sim.Package+" --duration 3s --no-snapshot").wants(exitDone, "@780362@9 drew more frames")
}

func TestStallAfterADroppedBuffer(t *testing.T) {
	for _, hz := range []float64{60, 120} {
		for rows, missing := range map[int]float64{0: 100 * 2 * 65 / hz / 10, 127: 0} {
			t.Chdir(t.TempDir())
			cfg := gameThat(nil)
			cfg.Android, cfg.Hz, cfg.LatencyRows, cfg.Layers[0].DropAt = 14, sim.Steady(hz), rows, []int{100, 310}
			r := play{phone: cfg}.run(t, "--duration 10s -o run.json")
			s := saved(t)
			near(t, "missing", *s.MissingPercent, missing, 0.5)
			if rows == 0 {
				r.wants(exitDone, "incomplete", "unaccounted for", "after a dropped buffer")
			}
			if s.Causes.DroppedFrames != nil || s.Causes.BadDesiredPresent != nil || strings.Contains(r.stdout, "0 dropped") {
				t.Errorf("%+v", s.Causes)
			}
		}
	}
}

func TestRenderRateStatedAsTheRefreshRate(t *testing.T) {
	for _, c := range []struct {
		hz, render float64
		periods    int
	}{{60, 30, 2}, {120, 40, 3}, {120, 30, 4}} {
		for _, android := range []int{14, 16} {
			for _, flags := range []string{"", " --histograms-only"} {
				cfg := sim.Game(late(50, c.periods, c.periods+1))
				cfg.Android, cfg.Hz, cfg.RenderHz, cfg.Layers[0].Start = android, sim.Steady(c.hz), c.render, 0
				line := fmt.Sprintf("--duration %ds --no-snapshot --require janky_frames==11,missing_percent==0%s",
					int(600/c.render), flags)
				play{phone: cfg}.run(t, line).
					wants(exitDone, fmt.Sprintf("a steady %.0f FPS", c.render))
			}
		}
	}
}

func TestGameInAChildProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := sim.Game(late(40, 1, 4))
	cfg.Process = sim.Package + ":unity"
	play{phone: cfg}.run(t, "trace --duration 5s --package "+sim.Package).wants(exitDone, "PlayerLoop ›")
	cfg.Layers[0].Toolkit = true
	play{phone: cfg}.run(t, "--stages --duration 10s --require stages.frames>400").wants(exitDone)
}

func TestThermalStatusWithoutASensor(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	cfg.NoSkinSensor = true
	play{phone: cfg}.run(t, "--duration 6s -o run.json")
	if c := saved(t).Conditions; c.ThermalStatus != nil || c.BatteryC == nil {
		t.Errorf("%+v", c)
	}
}

func TestEarlierRunLeavesNoLongFrameOnAndroid9(t *testing.T) {
	for _, between := range []time.Duration{300 * ms, 8 * sec} {
		bubble(t, func(t *testing.T, env *Env, _, stderr *strings.Builder) {
			cfg := gameThat(nil)
			cfg.Android = 9
			env.phone = sim.New(cfg, env.Clock)
			for range 2 {
				if Run(t.Context(), strings.Fields("--histograms-only --duration 3s --require max_ms<=17,frames>=178"), *env) != exitDone {
					t.Errorf("%v after another run:\n%s", between, stderr)
				}
				time.Sleep(between)
			}
		})
	}
}

func TestOutageAcrossTheEndOfTheWarmup(t *testing.T) {
	hang := func(hung bool) func(*sim.Phone) { return func(p *sim.Phone) { p.SetHung(hung) } }
	for name, at := range map[string]map[time.Duration]func(*sim.Phone){
		"cable": {sec: (*sim.Phone).StatsdPull, 3100 * ms: plug(false), 5400 * ms: plug(true)},
		"hang":  {sec: (*sim.Phone).StatsdPull, 3100 * ms: hang(true), 5400 * ms: hang(false)},
	} {
		for _, flags := range []string{"", " --keep-stats"} {
			t.Chdir(t.TempDir())
			cfg := sim.Game(func(_ int, at, _ time.Duration, _ *rand.Rand) int {
				if at < 4900*ms {
					return 4
				}
				return 1
			})
			play{phone: cfg, at: at}.run(t, "--warmup 5s --duration 30s -o run.json"+flags)
			if s := saved(t); s.Exact.MaxMs > 17 || s.Timestats.MaxMs > 17 || *s.DurationS != 30 ||
				len(s.Gaps) != 1 || strings.Contains(fmt.Sprint(s.Warnings), "cleared") {
				t.Errorf("%s%s: longest %v and %v ms in %v s; %v %q", name, flags, s.Exact.MaxMs,
					s.Timestats.MaxMs, *s.DurationS, s.Gaps, s.Warnings)
			}
		}
	}
}

func csvFrames(t *testing.T) (frames int) {
	t.Helper()
	data, err := os.ReadFile("run.csv")
	rows, csvErr := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err := errors.Join(err, csvErr); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if n, _ := strconv.Atoi(row[3]); row[0] == "frame" || row[0] == "poll" {
			frames += n
		}
	}
	return frames
}

func TestSlowReplies(t *testing.T) {
	for seed := range uint64(12) {
		t.Chdir(t.TempDir())
		r, cfg := rand.New(rand.NewPCG(seed, 0)), gameThat(nil)
		var mu sync.Mutex
		cfg.LatencyRows = []int{127, 63, 0}[seed%3]
		cfg.Delay = func([]string) time.Duration {
			mu.Lock()
			defer mu.Unlock()
			return 100*ms + time.Duration(r.IntN(700))*ms
		}
		p, line := play{phone: cfg}, "--duration 20s -o run.json -o run.csv"
		if seed >= 6 {
			p.stopAt, line = 20*sec, "-o run.json -o run.csv"
		}
		out, s := p.run(t, line), saved(t)
		m, _ := s.Best()
		if strings.Contains(out.stdout+out.stderr, "did not answer") || *s.DurationS < 20 || len(s.Missing) > 0 ||
			csvFrames(t) != m.Frames || out.took > 22*sec && p.stopAt > 0 {
			t.Errorf("seed %d: %d frames in rows for %d, after %v:\n%s%s", seed, csvFrames(t), m.Frames, out.took, out.stdout, out.stderr)
		}
	}
}

// sleepyClock jumps ahead once, as when the computer sleeps.
type sleepyClock struct {
	sim.Clock
	began time.Time
}

func (c *sleepyClock) After(d time.Duration) <-chan time.Time {
	if c.Now().Sub(c.began) == 4*sec {
		d = time.Minute
	}
	return c.Clock.After(d)
}

func TestComputerSleepsAcrossTheEnd(t *testing.T) {
	t.Chdir(t.TempDir())
	clock := &sleepyClock{}
	clock.began = clock.Now()
	Run(t.Context(), strings.Fields("--demo=smooth --histograms-only --duration 10s -o run.json"),
		Env{Stdout: io.Discard, Stderr: io.Discard, Clock: clock})
	if s := saved(t); len(s.Gaps) > 0 || s.Timestats.Frames < 63*60 {
		t.Errorf("%d frames, gaps %v", s.Timestats.Frames, s.Gaps)
	}
}

func TestGetpropIsAskedAgain(t *testing.T) {
	cfg, asked := gameThat(nil), 0
	cfg.Tamper = func(args []string, out []byte) []byte {
		if args[0] != "getprop" {
			return out
		}
		asked++
		if asked == 1 {
			return nil
		}
		return out
	}
	play{phone: cfg}.run(t, "--duration 20s --no-snapshot").wants(exitDone, "Demo phone")
	if asked != 2 {
		t.Errorf("asked %d times", asked)
	}
}

func TestAnotherAppsLayerNameSpoilsNoDump(t *testing.T) {
	for _, inject := range []string{
		"totalFrames = 5", "totalFrames = x", "totalFrames = 5\nlayerName = y", "SurfaceFlinger TimeStats:", "Permission Denial",
		"present2present histogram is as below:\n7ms=x",
	} {
		cfg := gameThat(nil)
		cfg.Layers = append(cfg.Layers, sim.Layer{Name: "a.b/c\n" + inject + "\nd#9", Start: sec, Pace: sim.Every(100)})
		play{phone: cfg}.run(t, "--duration 10s --no-snapshot --require frames>=599,gaps==0").wants(exitDone)
	}
}
