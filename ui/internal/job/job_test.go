package job

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/sample"
)

func measureInto(t *testing.T, disk io.Writer, beside func(*Job)) Result {
	t.Helper()
	clock := link.WallClock{}
	j, err := newJob(Plan{
		Phone: sim.New(sim.Game(sim.Every(1)), clock), Options: sample.Options{Source: sample.FromSimulator},
		Poll: device.Config{Interval: time.Second / 2, Duration: 8 * time.Second, Clock: clock},
	}, disk)
	if err != nil {
		t.Fatal(err)
	}
	return j.Finish(t.Context(), func(ctx context.Context) error {
		<-ctx.Done()
		beside(j)
		return nil
	})
}

type fullDisk struct{ room int }

var errFull = errors.New("no space left on device")

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestDiskFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		said := ""
		r := measureInto(t, &fullDisk{3000}, func(j *Job) { said = new(j.State(false)).DiskLine() })
		if !errors.Is(r.Failed, errFull) || *r.Summary.DurationS != 8 || !strings.Contains(said, "Still measuring, but no space") {
			t.Errorf("%v; the screen said %q", r.Err(), said)
		}
	})
}

// stuckDisk takes no write, but for the header, until it is let go.
type stuckDisk struct {
	bytes.Buffer
	free chan struct{}
}

func (d *stuckDisk) Write(p []byte) (int, error) {
	if d.Len() > 0 {
		<-d.free
	}
	return d.Buffer.Write(p)
}

func TestSlowDiskCostsNoFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &stuckDisk{free: make(chan struct{})}
		time.AfterFunc(20*time.Second, func() { close(disk.free) })
		r := measureInto(t, disk, func(j *Job) {
			if !j.State(false).Recording {
				t.Error("the screen does not show the recording")
			}
		})
		run, err := source.Load(bytes.NewReader(disk.Bytes()), sample.Options{})
		if err := errors.Join(err, r.Err()); err != nil || run.Summary.Exact.Frames < 479 ||
			len(run.Summary.Warnings)+len(run.Summary.Gaps) > 0 {
			t.Errorf("%v: %+v", err, run.Summary)
		}
	})
}

func TestFileIsWithdrawnIfAResetLeavesNoResult(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		cfg, clock := sim.Game(sim.Every(1)), link.WallClock{}
		cfg.Layers[0].Stop = 11 * time.Second
		j, err := New(Plan{
			Phone: sim.New(cfg, clock), Poll: device.Config{Interval: time.Second, Duration: 15 * time.Second, Clock: clock},
			Options: sample.Options{Source: sample.FromSimulator}, DefaultFile: true,
		})
		if err != nil {
			t.Fatal(err)
		}
		var during []string
		time.AfterFunc(12*time.Second, func() {
			during, _ = filepath.Glob("*")
			j.Send(sample.Event{Kind: sample.EventReset})
		})
		r := j.Finish(t.Context(), nil)
		if left, _ := filepath.Glob("*"); r.NoResult == nil || len(during) != 1 || len(left) > 0 {
			t.Errorf("%v; files %q, then %q", r.NoResult, during, left)
		}
	})
}
