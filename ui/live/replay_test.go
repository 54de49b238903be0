package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/sample"
)

func record(tb testing.TB, scenario string, hz float64, length time.Duration, during func(*Monitor)) []byte {
	tb.Helper()
	cfg, err := sim.Scenario(scenario, 1)
	if err != nil {
		tb.Fatal(err)
	}
	var file bytes.Buffer
	var r *Monitor
	cfg.Hz = sim.Steady(hz)
	cfg.Tamper = func(args []string, out []byte) []byte {
		if during != nil && slices.Contains(args, "battery") {
			during(r)
		}
		return out
	}
	clock := &sim.Clock{}
	r, err = NewMonitor(sim.New(cfg, clock), device.Config{Interval: time.Second / 2, Duration: length, Clock: clock},
		sample.Options{Source: sample.FromSimulator}, &file)
	if err := errors.Join(err, r.Measure(tb.Context())); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestSeekingGivesWhatPlayingFromTheStartDoes(t *testing.T) {
	for _, scenario := range []string{"tour", "causes"} {
		readings := 0
		file := record(t, scenario, 120, 13*time.Minute, func(r *Monitor) {
			r.EnableStages()
			readings++
			if readings%20 == 0 {
				r.Send(sample.Event{Kind: sample.EventMarker})
			}
		})
		replay, err := NewReplay(bytes.NewReader(file), sample.Options{})
		if err != nil || len(file) < 1<<20 {
			t.Fatalf("%v; the test needs several checkpoints, and has %d bytes", err, len(file))
		}
		for _, by := range []time.Duration{700, -10, -300, 200, -500, 3, 610} {
			replay.Skip(by * time.Second)
			straight, err := source.Play(bytes.NewReader(file), sample.Options{})
			if err := errors.Join(err, straight.AdvanceTo(replay.State(false).Replay.At)); err != nil {
				t.Fatal(err)
			}
			got, _ := replay.Report()
			want, _ := straight.Report()
			a, _ := json.Marshal(got.Summary)
			b, _ := json.Marshal(want.Summary)
			if !bytes.Equal(a, b) || !slices.Equal(slices.Collect(got.Timeline.All()), slices.Collect(want.Timeline.All())) {
				t.Fatalf("%s, after %+d s:\ngot  %s\nwant %s", scenario, by, a, b)
			}
		}
	}
}

func BenchmarkSeekInEightHours(b *testing.B) {
	replay, err := NewReplay(bytes.NewReader(record(b, "stutter", 120, 8*time.Hour, nil)), sample.Options{})
	if err != nil {
		b.Fatal(err)
	}
	replay.Skip(8 * time.Hour)
	r := rand.New(rand.NewPCG(1, 1))
	for b.Loop() {
		replay.Skip(-time.Duration(10+r.IntN(50)) * time.Second)
		replay.State(false)
	}
}

func TestReplayAdvancesAtItsSpeedUnlessPaused(t *testing.T) {
	file := record(t, "smooth", 60, time.Minute, nil)
	synctest.Test(t, func(t *testing.T) {
		replay, err := NewReplay(bytes.NewReader(file), sample.Options{})
		if err != nil {
			t.Fatal(err)
		}
		go replay.Play(t.Context(), link.WallClock{})
		time.Sleep(time.Millisecond)
		for _, step := range []struct {
			do   func()
			want time.Duration
		}{
			{func() {}, 3}, {replay.TogglePause, 3}, {replay.TogglePause, 5}, {func() { replay.ScaleSpeed(4) }, 13},
			{func() { replay.Follow("VRI-StatusBar#88"); replay.Skip(-10 * sec) }, 11}, {func() { replay.ScaleSpeed(1000) }, 60},
		} {
			step.do()
			time.Sleep(2 * sec)
			if s := replay.State(false); s.Replay.At != step.want*sec || s.Timeline.End != step.want*sec || s.Replay.Speed > 64 {
				t.Fatalf("at %v, want %d s", s.Replay, step.want)
			}
		}
		if !replay.State(false).Pinned {
			t.Error("the viewer's choice of layer did not outlast a seek")
		}
	})
}
