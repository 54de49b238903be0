package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats"
)

func record(tb testing.TB, scenario string, hz float64, length time.Duration, during func(*Run)) []byte {
	tb.Helper()
	cfg, err := sim.Scenario(scenario, 1)
	if err != nil {
		tb.Fatal(err)
	}
	var file bytes.Buffer
	var r *Run
	cfg.Hz = sim.Steady(hz)
	cfg.Tamper = func(args []string, out []byte) []byte {
		if during != nil && slices.Contains(args, "battery") {
			during(r)
		}
		return out
	}
	clock := &sim.Clock{}
	r, err = NewRun(sim.New(cfg, clock), device.Config{Interval: time.Second / 2, Duration: length, Clock: clock}, stats.Options{Source: stats.FromSimulator}, &file)
	if err := errors.Join(err, r.Measure(tb.Context())); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestSeekingGivesWhatPlayingFromTheStartDoes(t *testing.T) {
	for _, scenario := range []string{"tour", "causes"} {
		readings := 0
		file := record(t, scenario, 120, 13*time.Minute, func(r *Run) {
			r.EnableStages()
			if readings++; readings%20 == 0 {
				r.Send(stats.Event{Kind: stats.EventMarker})
			}
		})
		replay, err := NewReplay(bytes.NewReader(file), stats.Options{})
		if err != nil || len(file) < 1<<20 {
			t.Fatalf("%v; the test needs several checkpoints, and has %d bytes", err, len(file))
		}
		for _, by := range []time.Duration{700, -10, -300, 200, -500, 3, 610} {
			replay.Skip(by * time.Second)
			straight, err := source.Play(bytes.NewReader(file), stats.Options{})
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
	replay, err := NewReplay(bytes.NewReader(record(b, "stutter", 120, 8*time.Hour, nil)), stats.Options{})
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
