package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/sample"
	"frametop/ui/dashboard"
	"frametop/ui/live"
)

// bubble runs a test in an empty folder, on synctest's clock.
func bubble(t *testing.T, test func(t *testing.T, env *Env, stdout, stderr *strings.Builder)) {
	t.Helper()
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		var stdout, stderr strings.Builder
		test(t, &Env{Stdout: &stdout, Stderr: &stderr, Clock: link.WallClock{}}, &stdout, &stderr)
	})
}

func savedSeconds(t *testing.T, pattern string) float64 {
	t.Helper()
	files, _ := filepath.Glob(pattern)
	if len(files) != 1 {
		t.Fatalf("files: %q", files)
	}
	data, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	run, err := source.Load(strings.NewReader(string(data)), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return *run.Summary.DurationS
}

func TestSummaryIsRefreshedForAKilledRun(t *testing.T) {
	for _, args := range [][]string{nil, {"-o", "out.json"}} {
		bubble(t, func(t *testing.T, env *Env, _, stderr *strings.Builder) {
			var run sync.WaitGroup
			run.Go(func() { Run(t.Context(), append([]string{"--demo=smooth", "--duration", "30s"}, args...), *env) })
			time.Sleep(25 * time.Second)
			if got := savedSeconds(t, "*"); got < 19 || got > 20 {
				t.Errorf("25 s in, the file holds %v s", got)
			}
			run.Wait()
			if savedSeconds(t, "*") != 30 || !strings.Contains(stderr.String(), "/00:30 simulated · ") {
				t.Errorf("at the end: %v s, with progress %q", savedSeconds(t, "*"), stderr)
			}
		})
	}
}

func TestFolderGone(t *testing.T) {
	for _, flag := range []string{"-o=out/a.json", "--record=out/a.jsonl"} {
		if isKeptOpen := strings.HasPrefix(flag, "--record"); isKeptOpen && runtime.GOOS == "windows" {
			continue // Windows lets nobody remove a file that is open
		}
		bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
			if err := os.Mkdir("out", 0o700); err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(time.Second, func() { _ = os.RemoveAll("out") })
			code := Run(t.Context(), []string{"--demo=smooth", "--duration", "15s", "--require", "frames<1", flag}, *env)
			said := stderr.String()
			if code != exitNoMeasure || !strings.Contains(stdout.String(), "15.0 s") ||
				!strings.Contains(said, "Still measuring, but cannot write out/a.json") {
				t.Errorf("%s: exit code %d, and\n%s%s", flag, code, stdout, said)
			}
		})
	}
}

func TestPanicInOrBesideThePoller(t *testing.T) {
	for _, command := range []string{"-dump", "/proc/stat", "screencap"} {
		bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
			cfg, began := sim.Game(sim.Every(1)), time.Now()
			cfg.Tamper = func(args []string, out []byte) []byte {
				if slices.Contains(args, command) && time.Since(began) > 3*time.Second {
					panic("boom")
				}
				return out
			}
			phone := sim.New(cfg, env.Clock)
			env.phone = phone
			code := Run(t.Context(), strings.Fields("--duration 8s --screenshots 1s --record run.jsonl"), *env)
			if kept := savedSeconds(t, "*.json"); code != exitNoMeasure || !strings.Contains(stderr.String(), "boom") ||
				kept < 3 || kept > 4 || stdout.Len() == 0 || phone.Counting() {
				t.Errorf("%s: exit code %d, %g s kept, timestats on: %v\n%s", command, code, kept, phone.Counting(), stderr)
			}
		})
	}
}

// slowCamera is a phone whose screen takes a while to arrive.
type slowCamera struct {
	*sim.Phone
	takes time.Duration
}

func (p slowCamera) Screencap(ctx context.Context, to io.Writer) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.takes):
		return p.Phone.Screencap(ctx, to)
	}
}

func TestPictureUnderWayAtTheEnd(t *testing.T) {
	for takes, kept := range map[time.Duration]int{800 * time.Millisecond: 2, 4 * time.Second: 1} {
		bubble(t, func(t *testing.T, env *Env, _, _ *strings.Builder) {
			env.phone = slowCamera{sim.New(gameThat(nil), env.Clock), takes}
			Run(t.Context(), strings.Fields("--duration 5.5s --screenshots 5s --record run.jsonl -o run.json"), *env)
			if text := textOf(t, "run.jsonl"); strings.Count(text, `"picture"`) != 2 ||
				strings.Count(text, `"jpeg"`) != kept || len(saved(t).Warnings) > 0 {
				t.Errorf("at %v each, %d were kept: %v", takes, strings.Count(text, `"jpeg"`), saved(t).Warnings)
			}
		})
	}
}

// brokenFeed panics inside the screen's Update.
type brokenFeed struct {
	*live.Monitor
	calls int
}

func (f *brokenFeed) State(withSegments bool) live.State {
	f.calls++
	if f.calls > 1 {
		panic("boom, on purpose")
	}
	return f.Monitor.State(withSegments)
}

func TestPanicInTheScreen(t *testing.T) {
	clock := &sim.Clock{}
	r, err := live.NewMonitor(sim.New(sim.Game(sim.Every(1)), clock),
		device.Config{Interval: defaultInterval, Duration: time.Second, Clock: clock},
		sample.Options{Source: sample.FromSimulator}, nil)
	if err := errors.Join(err, r.Measure(t.Context())); err != nil {
		t.Fatal(err)
	}
	var screen strings.Builder
	err = showDashboard(context.Background(), &Env{Stdin: strings.NewReader(""), Stdout: &screen},
		dashboard.Config{Feed: &brokenFeed{Monitor: r}})
	if _, lost := r.Report(); err == nil || lost != nil || !strings.Contains(screen.String(), "\x1b[?1049l") {
		t.Errorf("the screen's error: %v; the figures': %v; it printed %q", err, lost, screen.String())
	}
}

func TestWatchdogStopsJustAfterTheLongFrame(t *testing.T) {
	for limit, want := range map[string]string{"500ms": "stopped at 01:06, just after a hitch: 833.3 ms", "2s": "No frame of the play took 2s"} {
		bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
			code := Run(t.Context(), []string{"trace", "--demo", "--until-over", limit, "--duration", "100s", "--format", "json"}, *env)
			if out := stdout.String(); code != exitDone || !strings.Contains(out, want) || !strings.Contains(out, `"frozen_frames": 1,`) {
				t.Errorf("exit code %d, and\n%s%s", code, stderr, out)
			}
		})
	}
}

func TestWatchdogDescribesThePhoneAndFindsTheApp(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := sim.Game(late(100, 1, 6))
	cfg.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "-clear") || slices.Contains(args, "-disable") {
			t.Errorf("%q despite --keep-stats", args)
		}
		return out
	}
	play{phone: cfg}.run(t, "trace --until-over 90ms --keep-stats").
		wants(exitDone, "Demo phone", "Android 15", "PlayerLoop ›", "2000-01-01")
}

func TestHeadlessRunTellsOfTroubleAsItHappens(t *testing.T) {
	at := map[time.Duration]func(*sim.Phone){2200 * ms: (*sim.Phone).StatsdPull, 4200 * ms: plug(false), 7 * sec: plug(true)}
	r := play{phone: gameThat(nil), at: at}.run(t, "--duration 10s --no-snapshot")
	if strings.Count(r.stderr, "cleared timestats") != 1 || strings.Count(r.stderr, "Reconnecting") != 1 {
		t.Error(r.stderr)
	}
}

func TestDefaultFileFollowsTheApp(t *testing.T) {
	t.Chdir(t.TempDir())
	other := sim.Layer{Name: "SurfaceView[org.other/a]#1", Activity: "org.other/a", Start: 11 * sec, Pace: sim.Every(1)}
	play{phone: stopping(gameThat(nil), 11*sec, other)}.run(t, "--duration 40s")
	if files, _ := filepath.Glob("*"); len(files) != 1 || !strings.Contains(files[0], "org.other") {
		t.Errorf("files: %q", files)
	}
}
