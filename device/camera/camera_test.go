package camera_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/live"
)

func withCamera(cfg sim.Config) *live.Monitor {
	clock := &sim.Clock{}
	r, _ := live.NewMonitor(sim.New(cfg, clock), device.Config{Interval: time.Second / 2, Duration: 19 * time.Second, Screenshots: 5 * time.Second, Clock: clock}, sample.Options{Source: sample.FromSimulator}, nil)
	return r
}

func photographed(t *testing.T, cfg sim.Config) result.Summarized {
	t.Helper()
	r := withCamera(cfg)
	if err := r.Measure(t.Context()); err != nil {
		t.Fatal(err)
	}
	run, err := r.Report()
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestPicturesComeOnTimeAndAfterAHitchOfTheGamesOwn(t *testing.T) {
	hitches := []time.Duration{4950 * time.Millisecond, 12300 * time.Millisecond}
	run := photographed(t, sim.Game(func(_ int, at, _ time.Duration, _ *rand.Rand) int {
		if len(hitches) > 0 && at >= hitches[0] {
			hitches = hitches[1:]
			return 12
		}
		return 1
	}))
	var taken []time.Duration
	for _, p := range run.Timeline.Pictures {
		if size, err := jpeg.DecodeConfig(bytes.NewReader(p.JPEG)); err != nil || size.Width != 400 || size.Height != 180 {
			t.Errorf("%+v, %v", size, err)
		}
		taken = append(taken, p.From.Truncate(time.Second)/time.Second)
	}
	if len(taken) != 5 || taken[1] != 5 || taken[2] != 10 || taken[3] < 12 || taken[3] > 13 {
		t.Errorf("taken in the seconds %d", taken)
	}
	if len(run.Summary.Hitches) != 2 {
		t.Fatal(run.Summary.Hitches)
	}
	for _, h := range run.Summary.Hitches {
		if strings.Contains(h.Why(), "during a screenshot") != (h.AtS < 6) {
			t.Errorf("at %.1f s: %s", h.AtS, h.Why())
		}
	}
	for _, e := range run.Summary.Verdict.Episodes {
		if e.Count != 1 || strings.Contains(e.Text, "during a screenshot") != (*e.StartS < 6) {
			t.Errorf("the verdict says: %s", e.Text)
		}
	}
}

// slowLink sends half of a screenshot at once, and the rest a second later.
type slowLink struct{ *sim.Phone }

func (l slowLink) Screencap(ctx context.Context, to io.Writer) error {
	var screen bytes.Buffer
	if err := l.Phone.Screencap(ctx, &screen); err != nil {
		return err
	}
	if _, err := to.Write(screen.Next(screen.Len() / 2)); err != nil {
		return err
	}
	time.Sleep(time.Second)
	_, err := screen.WriteTo(to)
	return err
}

func TestAHitchDuringTheTransferIsDuringTheScreenshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hitches := []time.Duration{5700 * time.Millisecond, 8 * time.Second}
		cfg := sim.Game(func(_ int, at, _ time.Duration, _ *rand.Rand) int {
			if len(hitches) > 0 && at >= hitches[0] {
				hitches = hitches[1:]
				return 12
			}
			return 1
		})
		clock := link.WallClock{}
		poll := device.Config{Interval: time.Second / 2, Duration: 9500 * time.Millisecond, Screenshots: 5 * time.Second, Clock: clock}
		r, _ := live.NewMonitor(slowLink{sim.New(cfg, clock)}, poll, sample.Options{Source: sample.FromSimulator}, nil)
		if err := r.Measure(t.Context()); err != nil {
			t.Fatal(err)
		}
		run, err := r.Report()
		if err != nil || len(run.Summary.Hitches) != 2 {
			t.Fatal(err, run.Summary.Hitches)
		}
		for _, h := range run.Summary.Hitches {
			if h.Screenshot != (h.AtS < 6) {
				t.Errorf("at %.1f s: %s", h.AtS, h.Why())
			}
		}
	})
}

func TestGameThatHitchesAllTheTimeIsPhotographedNowAndThen(t *testing.T) {
	for _, rows := range []int{127, 0} { // with timestamps, and without
		cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
			if n%20 == 19 {
				return 6
			}
			return 1
		})
		cfg.LatencyRows = rows
		if n := len(photographed(t, cfg).Timeline.Pictures); n < 7 || n > 13 {
			t.Errorf("with %d rows: %d pictures in 19 s, where the timer gives 4", rows, n)
		}
	}
}

func TestPanicBesideThePollerEndsTheRunWithItsFrames(t *testing.T) {
	cfg, taken := sim.Game(sim.Every(1)), 0
	cfg.Tamper = func(args []string, out []byte) []byte {
		if args[0] == "screencap" {
			if taken++; taken == 2 {
				panic("boom")
			}
		}
		return out
	}
	r := withCamera(cfg)
	failed := r.Measure(t.Context())
	if run, err := r.Report(); failed == nil || !strings.Contains(failed.Error(), "boom") || err != nil || run.Summary.Exact.Frames < 290 {
		t.Error(failed, err)
	}
}

func TestPictureThatFailsIsOneWarning(t *testing.T) {
	format := byte(50)
	for want, spoil := range map[string]func([]byte) []byte{
		"refused":   func([]byte) []byte { return nil },
		"number 43": func(out []byte) []byte { out[8] = 43; return out },
		"number 51": func(out []byte) []byte { format++; out[8] = format; return out }, // another fault each time
		"cut short": func(out []byte) []byte { return out[:1000] },
	} {
		cfg := sim.Game(sim.Every(1))
		cfg.Tamper = func(args []string, out []byte) []byte {
			if args[0] == "screencap" {
				return spoil(out)
			}
			return out
		}
		if s := photographed(t, cfg).Summary; len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].String(), want) || s.Exact.AvgFPS < 59.9 {
			t.Errorf("%s: %v", want, s.Warnings)
		}
	}
}
