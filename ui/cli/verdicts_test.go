package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

const sec = time.Second

// play is a command line against a phone of the test's own, in an empty folder and on synctest's clock.
type play struct {
	phone  sim.Config
	at     map[time.Duration]func(*sim.Phone)
	stopAt time.Duration // when a signal comes
}

type outcome struct {
	t              *testing.T
	code           int
	stdout, stderr string
	took           time.Duration
}

func (p play) run(t *testing.T, line string) (r outcome) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var stdout, stderr strings.Builder
		env := Env{Stdout: &stdout, Stderr: &stderr, Clock: link.WallClock{}}
		if p.phone.Hz != nil {
			phone := sim.New(p.phone, env.Clock)
			env.phone = phone
			for at, do := range p.at {
				defer time.AfterFunc(at, func() { do(phone) }).Stop()
			}
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if p.stopAt > 0 {
			time.AfterFunc(p.stopAt, stop)
		}
		began := time.Now()
		r.code = Run(ctx, strings.Fields(line), env)
		r.took = time.Since(began)
		r.stdout, r.stderr = stdout.String(), stderr.String()
	})
	r.t = t
	return r
}

// offline runs a command that needs no phone.
func offline(t *testing.T, line string) outcome {
	t.Helper()
	return play{}.run(t, line)
}

// wants checks the exit code, and looks for each part in the output, however its lines were wrapped.
func (r outcome) wants(code int, parts ...string) outcome {
	r.t.Helper()
	all := strings.Join(strings.Fields(r.stdout+r.stderr), " ")
	missing := slices.DeleteFunc(parts, func(part string) bool { return strings.Contains(all, part) })
	if r.code != code || len(missing) > 0 {
		r.t.Errorf("exit code %d, want %d; no word of %q in:\n%s%s", r.code, code, missing, r.stdout, r.stderr)
	}
	return r
}

// saved reads run.json.
func saved(t *testing.T) (s summary.Summary) {
	t.Helper()
	data, err := os.ReadFile("run.json")
	if err := errors.Join(err, json.Unmarshal(data, &s)); err != nil {
		t.Fatal(err)
	}
	return s
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// gameThat is a steady 60 FPS game, but for its long frames: their lengths in refresh periods, by frame number.
func gameThat(long map[int]int) sim.Config {
	cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int { return max(1, long[n]) })
	cfg.Layers[0].Start = 0
	return cfg
}

func stopping(cfg sim.Config, at time.Duration, then ...sim.Layer) sim.Config {
	cfg.Layers[0].Stop = at
	cfg.Layers = append(cfg.Layers, then...)
	return cfg
}

func nextSurface(start time.Duration) sim.Layer {
	return sim.Layer{Name: strings.Replace(sim.GameLayer, "#214", "#300", 1), Start: start, Pace: sim.Every(1)}
}

func plug(in bool) func(*sim.Phone) { return func(p *sim.Phone) { p.SetUnplugged(!in) } }

func TestRunWithMuchMissingIsIncomplete(t *testing.T) {
	for name, c := range map[string]struct {
		play
		percent float64
		words   string
	}{
		"stops":   {play{phone: stopping(gameThat(nil), 3*sec+sec/100)}, 85, "for 17.0 s from 00:03, the layer stopped drawing"},
		"hangs":   {play{phone: gameThat(map[int]int{250: 720})}, 60, "for 12.0 s from 00:04, the layer drew nothing"},
		"cable":   {play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){2100 * time.Millisecond: plug(false), 17900 * time.Millisecond: plug(true)}}, 80, "from 00:02, the connection to the phone was lost"},
		"between": {play{phone: stopping(gameThat(nil), 5*sec+sec/100, nextSurface(15*sec))}, 50, "for 10.0 s from 00:05, no frame came between two surfaces"},
		"signal":  {play{phone: gameThat(nil), stopAt: 5 * sec}, 75, "for 15.0 s from 00:05, the run was stopped early"},
	} {
		for _, flags := range []string{"", " --histograms-only"} {
			t.Run(name+flags, func(t *testing.T) {
				t.Chdir(t.TempDir())
				r := c.run(t, "--duration 20s --record run.jsonl -o run.json --require avg_fps>=58"+flags).
					wants(exitMissed, "incomplete", c.words, "FAIL missing_percent<=10", `to allow it, add --require "missing_percent<=`)
				s := saved(t)
				m, _ := s.Best()
				near(t, "missing", *s.MissingPercent, c.percent, 11) // after an outage, the ring of timestamps still holds 2 s
				near(t, "missing and counted", *s.MissingPercent+100*float64(m.Frames)/1200, 100, 0.5)
				want := "[incomplete]"
				if name == "stops" {
					want = "[incomplete freezes]"
				}
				beforeFigures, _, _ := strings.Cut(r.stdout, "Frame times")
				if fmt.Sprint(s.Diagnosis) != want || !strings.Contains(beforeFigures, "Missing or doubtful") {
					t.Errorf("%v, and\n%s", s.Diagnosis, r.stdout)
				}
				for _, file := range []string{"run.json", "run.jsonl"} {
					offline(t, "report "+file+" --require avg_fps>=58").wants(exitMissed, c.words)
					offline(t, "report "+file+" --require avg_fps>=58,missing_percent<=90").wants(exitDone)
				}
				offline(t, "compare run.json run.json --max-regression avg_fps=3%").wants(exitMissed, "run.json: ", c.words)
			})
		}
	}
}

func TestShortPauseIsAHangUnlessNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(map[int]int{250: 360})}.run(t, "--duration 100s -o run.json --require avg_fps>=55").
		wants(exitDone, "No frame for 6.0 s")
	for _, condition := range []string{"frozen_frames==0", "max_ms<=1500", "avg_fps>=58", "max_ms<=1500,missing_percent<=50"} {
		offline(t, "report run.json --require "+condition).wants(exitMissed, "with 1 pause counted as frozen", `add --require "pauses<=1"`)
		offline(t, "report run.json --require pauses<=1,"+condition).wants(exitDone)
	}
	play{phone: gameThat(nil)}.run(t, "--duration 100s -o base.json")
	offline(t, "compare base.json run.json --max-regression frozen_frames=0").wants(exitMissed, "pauses<=1")
	offline(t, "compare base.json run.json --max-regression frozen_frames=0 --require pauses<=1").wants(exitDone)
	offline(t, "compare base.json run.json --require pauses==0").wants(exitMissed, "FAIL pauses==0 (is 1, in run.json)")
	play{phone: stopping(gameThat(nil), 3*sec)}.run(t, "--duration 100s -o dead.json")
	offline(t, "compare dead.json base.json --max-regression avg_fps=3%").wants(exitMissed, "FAIL missing_percent<=10", "in dead.json")
}

func TestWarmupIsNeverAResult(t *testing.T) {
	const line = "--warmup 30s --duration 20s"
	for name, c := range map[string]struct {
		play
		flags string
		code  int
		words string
	}{
		"signal, with a check": {play{phone: gameThat(nil), stopAt: 25 * sec}, " -o run.json --require avg_fps>=58", exitMissed, "FAIL avg_fps>=58"},
		"signal":               {play{phone: gameThat(nil), stopAt: 25 * sec}, "", exitNoMeasure, "warm-up"},
		"the game dies":        {play{phone: stopping(gameThat(nil), 25*sec)}, " -o run.json --require avg_fps>=58", exitNoMeasure, "no frames"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c.run(t, line+c.flags).wants(c.code, c.words)
			if left, _ := filepath.Glob("*"); len(left) > 0 {
				t.Errorf("it left %q", left)
			}
		})
	}
}

func TestAnotherLayerDoesNotPassForTheGame(t *testing.T) {
	const advert, browser = "SurfaceView[" + sim.Package + "/net.gull.Offer](BLAST)#301", "VRI-org.browser/org.browser.Main#302"
	for name, c := range map[string]struct {
		then     string
		at       time.Duration
		flags    string
		mentions string
	}{
		"advert":                  {advert, 8 * sec, "--duration 30s", "changed at 00:11"},
		"browser":                 {browser, 8 * sec, "--duration 30s", "changed at 00:11"},
		"browser for most of it":  {browser, 4 * sec, "--duration 100s", "FAIL app_changes<=0"},
		"browser in the warm-up":  {browser, 4 * sec, "--warmup 20s --duration 20s", "FAIL app_changes<=0"},
		"too short to take over ": {advert, 60 * sec, "--duration 68s", "stopped drawing at 01:00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			then := sim.Layer{Name: c.then, Activity: string(sample.ActivityIn(c.then)), Start: c.at, Pace: sim.Every(1)}
			cfg := stopping(sim.Game(sim.Every(3)), c.at+sec/100, then)
			play{phone: cfg}.run(t, "-o run.json --require avg_fps>=58 "+c.flags).wants(exitMissed, c.mentions)
			if w := saved(t).Warnings[0]; !strings.Contains(w.String(), sim.GameLayer) || !strings.Contains(w.String(), c.then) {
				t.Errorf("the warning should name both layers: %s", w)
			}
		})
	}
}

func TestOverlappingSurfaceContinuesTheFigures(t *testing.T) {
	for _, start := range []time.Duration{9 * sec, 9100 * time.Millisecond, 9450 * time.Millisecond} {
		t.Chdir(t.TempDir())
		cfg := stopping(gameThat(map[int]int{100: 50}), start+sec, nextSurface(start))
		cfg.Hz, cfg.LatencyRows = sim.Steady(60), 63
		play{phone: cfg}.run(t, "--duration 40s -o run.json").wants(exitDone, "freezes")
		if s := saved(t); len(s.Layer.Surfaces) != 2 || *s.MissingPercent != 0 || len(s.Warnings) > 0 {
			t.Errorf("from %v: surfaces %q, missing %v, warnings %q", start, s.Layer.Surfaces, s.Missing, s.Warnings)
		}
	}
}

func TestFreezeInAGapOfTheTimestampsCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg, now := gameThat(map[int]int{600: 54}), time.Duration(0)
	cfg.Presented = func(_ string, at time.Duration) { now = max(now, at) }
	cfg.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "--latency") && now > 9*sec && now < 14*sec {
			return nil
		}
		return out
	}
	play{phone: cfg}.run(t, "--duration 6m -o run.json --require frozen_frames==0").wants(exitMissed, "freezes", "missed a hitch")
	if s := saved(t); *s.Exact.Coverage < 0.99 || s.Exact.FrozenFrames > 0 {
		t.Errorf("the test needs a freeze that only timestats saw: %+v", s.Exact)
	}
}

func TestFreezeInTheLastBucket(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(map[int]int{310: 240})
	cfg.LatencyRows = 0
	play{phone: cfg}.run(t, "--duration 20s -o run.json --require max_ms<=1500").wants(exitMissed, "about 4.0 s")
	near(t, "average", saved(t).Timestats.AvgFPS, 48, 0.2)
	offline(t, "report run.json --require max_ms<=4600").wants(exitDone)

	const dump = "layerName = a.b/c\npresent2present histogram is as below:\n16ms=960 1000ms=1\n"
	for header, passes := range map[string]int{"": exitMissed, "statsStart = 100\nstatsEnd = 120\n": exitDone} {
		if err := os.WriteFile("dump.txt", []byte(header+dump), 0o600); err != nil {
			t.Fatal(err)
		}
		offline(t, "report dump.txt --require max_ms<=1500").wants(exitMissed, "no upper end")
		offline(t, "report dump.txt --require avg_fps>=55").wants(exitMissed, "no upper end")
		offline(t, "compare dump.txt dump.txt --max-regression max_ms=50%").wants(exitMissed, "no upper end")
		offline(t, "report dump.txt --require p99_ms<=17").wants(exitDone)
		offline(t, "report dump.txt --require max_ms<=5100,avg_fps>=45").wants(passes)
	}
}

func TestThrottlingHoldsToTheEnd(t *testing.T) {
	for _, length := range []string{"20s", "2m", "10m"} {
		offline(t, "--demo=throttling --no-snapshot --duration "+length).wants(exitDone, "Heat holds the CPU's clock")
	}
}

func TestCompareJudgesBothSidesAlike(t *testing.T) {
	t.Chdir(t.TempDir())
	capped := sim.Game(sim.Every(2))
	capped.Layers[0].Vote = 30
	play{phone: capped, at: map[time.Duration]func(*sim.Phone){5 * sec: (*sim.Phone).StatsdPull}}.run(t, "--duration 20s -o new.json").
		wants(exitDone, "smooth")
	play{phone: gameThat(map[int]int{100: 3, 200: 3})}.run(t, "--duration 20s -o base.json")

	r := offline(t, "compare base.json new.json --max-regression janky_percent=1,below_target_percent=1").
		wants(exitMissed, "FAIL janky_percent=1", "FAIL below_target_percent=1", "All are judged against 60",
			"new.json: Something else cleared", "locked")
	if strings.Index(r.stdout, "new.json: Something") > strings.Index(r.stdout, "Average frame") {
		t.Errorf("doubts come first:\n%s", r.stdout)
	}
	offline(t, "compare base.json new.json --target-fps 30 --max-regression janky_percent=1,below_target_percent=1").wants(exitDone)
}

func TestSummaryOfTheFirstReleaseNeedsEvidenceToo(t *testing.T) {
	data, err := os.ReadFile("../../testdata/v1/summary.json")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		from, to string
		code     int
	}{
		{"", "", exitDone},
		{`"duration_s": 3.324`, `"duration_s": 20`, exitMissed},
		{`"warnings": []`, `"warnings": ["The warm-up is not over, so these figures are of the warm-up itself."]`, exitMissed},
		{`"janky_percent"`, `"other"`, exitNoMeasure},
	} {
		if err := os.WriteFile("old.json", []byte(strings.Replace(string(data), c.from, c.to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		offline(t, "report old.json --require janky_percent<5").wants(c.code)
	}
}

func TestTwoSerialsSayWhichIsWatched(t *testing.T) {
	play{phone: gameThat(nil)}.run(t, "-s A -s B --duration 1s --no-snapshot").wants(exitDone, "only B is watched")
}
