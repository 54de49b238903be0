package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats"
	"frametop/ui/dashboard"
	"frametop/ui/live"
)

// bubble runs a test in an empty folder, on synctest's clock.
func bubble(t *testing.T, test func(t *testing.T, env *Env, stdout, stderr *strings.Builder)) {
	t.Helper()
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		var stdout, stderr strings.Builder
		test(t, &Env{Stdout: &stdout, Stderr: &stderr, Clock: device.WallClock{}}, &stdout, &stderr)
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
	run, err := source.Load(strings.NewReader(string(data)), stats.Options{})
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
			if got := savedSeconds(t, "*"); got < 19.5 || got > 20 {
				t.Errorf("25 s in, the file holds %v s", got)
			}
			if run.Wait(); savedSeconds(t, "*") != 30 || !strings.Contains(stderr.String(), "/00:30 simulated · ") {
				t.Errorf("at the end: %v s, with progress %q", savedSeconds(t, "*"), stderr)
			}
		})
	}
}

func TestFolderGone(t *testing.T) {
	for _, flag := range []string{"-o=out/a.json", "--record=out/a.jsonl"} {
		bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
			if err := os.Mkdir("out", 0o700); err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(time.Second, func() { _ = os.RemoveAll("out") })
			code := Run(t.Context(), []string{"--demo=smooth", "--duration", "15s", "--require", "frames<1", flag}, *env)
			said := stderr.String()
			if code != exitNoMeasure || !strings.Contains(stdout.String(), "15.0 s") || !strings.Contains(said, "Still measuring, but cannot write out/a.json") {
				t.Errorf("%s: exit code %d, and\n%s%s", flag, code, stdout, said)
			}
		})
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("no space left on device")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

// watch is watchFlags.run for a phone and a recording that the command line cannot name.
func watch(t *testing.T, env *Env, phone device.Phone, record io.Writer) error {
	t.Helper()
	var w watchFlags
	w.output.add(&cobra.Command{})
	w.poll = device.Config{Interval: defaultInterval, Duration: 8 * time.Second, Clock: env.Clock}
	r, err := live.NewRun(phone, w.poll, stats.Options{Source: stats.FromSimulator}, record)
	if err := errors.Join(err, w.check(env)); err != nil {
		t.Fatal(err)
	}
	fallback := &defaultFile{}
	return w.finish(env, r, fallback, w.measure(t.Context(), env, r, connection{}, fallback))
}

func TestDiskFull(t *testing.T) {
	bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
		err := watch(t, env, sim.New(sim.Game(sim.Every(1)), env.Clock), &fullDisk{3000})
		if !errors.Is(err, errFull) || !strings.Contains(stdout.String(), "8.0 s") || !strings.Contains(stderr.String(), "Still measuring, but no space") {
			t.Errorf("%v, and\n%s%s", err, stdout, stderr)
		}
	})
}

func TestPanicInThePoller(t *testing.T) {
	bubble(t, func(t *testing.T, env *Env, stdout, _ *strings.Builder) {
		cfg, began := sim.Game(sim.Every(1)), time.Now()
		cfg.Tamper = func(args []string, out []byte) []byte {
			if slices.Contains(args, "-dump") && time.Since(began) > 3*time.Second {
				panic("boom")
			}
			return out
		}
		phone := sim.New(cfg, env.Clock)
		err := watch(t, env, phone, nil)
		if err == nil || !strings.Contains(err.Error(), "boom") || savedSeconds(t, "*.json") != 3 || stdout.Len() == 0 || phone.Counting() {
			t.Errorf("%v; timestats on: %v", err, phone.Counting())
		}
	})
}

// brokenFeed panics inside the screen's Update.
type brokenFeed struct {
	*live.Run
	calls int
}

func (f *brokenFeed) State(withSegments bool) live.State {
	if f.calls++; f.calls > 1 {
		panic("boom, on purpose")
	}
	return f.Run.State(withSegments)
}

func TestPanicInTheScreen(t *testing.T) {
	clock := &sim.Clock{}
	r, err := live.NewRun(sim.New(sim.Game(sim.Every(1)), clock), device.Config{Interval: defaultInterval, Duration: time.Second, Clock: clock},
		stats.Options{Source: stats.FromSimulator}, nil)
	if err := errors.Join(err, r.Measure(t.Context())); err != nil {
		t.Fatal(err)
	}
	var screen strings.Builder
	err = showDashboard(context.Background(), &Env{Stdin: strings.NewReader(""), Stdout: &screen}, dashboard.Config{Feed: &brokenFeed{Run: r}})
	if _, lost := r.Report(); err == nil || lost != nil || !strings.Contains(screen.String(), "\x1b[?1049l") {
		t.Errorf("the screen's error: %v; the figures': %v; it printed %q", err, lost, screen.String())
	}
}

func TestWatchdogStopsJustAfterTheLongFrame(t *testing.T) {
	for limit, want := range map[string]string{"500ms": "stopped 01:07 in, just after a long frame: 833.3 ms", "2s": "No frame took 2s"} {
		bubble(t, func(t *testing.T, env *Env, stdout, stderr *strings.Builder) {
			code := Run(t.Context(), []string{"trace", "--demo", "--until-over", limit, "--duration", "100s", "--format", "json"}, *env)
			if out := stdout.String(); code != exitDone || !strings.Contains(out, want) || !strings.Contains(out, `"frozen_frames": 1,`) {
				t.Errorf("exit code %d, and\n%s%s", code, stderr, out)
			}
		})
	}
}
