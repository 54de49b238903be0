package live

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// retargeted measures a game for 20 s, and presses the key with each of the targets in turn.
func retargeted(t *testing.T, flag, budget float64, keys ...float64) (summary.Summary, []byte) {
	t.Helper()
	var file bytes.Buffer
	clock := &sim.Clock{}
	r, err := NewMonitor(sim.New(sim.Game(sim.Every(2)), clock), device.Config{Interval: sec / 2, Duration: 20 * sec, Clock: clock},
		sample.Options{Source: sample.FromSimulator, TargetFPS: flag}, &file)
	if err != nil {
		t.Fatal(err)
	}
	r.TargetByPhone(func(summary.Device) float64 { return budget })
	r.AfterEachRound(func() {
		if len(keys) > 0 && r.State(false).Timeline.End > 15*sec {
			r.SetTarget(keys[0])
			keys = keys[1:]
		}
	})
	if err := r.Measure(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.SetTarget(7) // too late for the recording
	whole, err := r.Report()
	if err != nil {
		t.Fatal(err)
	}
	return whole.Summary, file.Bytes()
}

func asJSON(t *testing.T, s summary.Summary) string {
	t.Helper()
	text, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestKeyAndBudgetActAsTheFlag(t *testing.T) {
	for _, c := range []struct {
		flag, budget float64
		keys         []float64
		like         float64
	}{
		{keys: []float64{30}, like: 30},
		{flag: 90, budget: 45, keys: []float64{120, 30}, like: 30},
		{flag: 30, keys: []float64{0}, like: 0},
		{budget: 45, like: 45},
		{flag: 30, budget: 45, like: 30},
		{flag: 30, budget: 45, keys: []float64{0}, like: 45},
	} {
		got, file := retargeted(t, c.flag, c.budget, c.keys...)
		want, _ := retargeted(t, c.like, 0)
		again, err := source.Load(bytes.NewReader(file), sample.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if asJSON(t, got) != asJSON(t, want) || asJSON(t, again.Summary) != asJSON(t, want) {
			t.Errorf("%+v: the run has a target of %g and its recording %g, or they differ otherwise", c, got.Aim(), again.Summary.Aim())
		}
	}
}

func TestTargetOfAReplay(t *testing.T) {
	_, file := retargeted(t, 0, 0, 30)
	open := func(flag float64) *Replay {
		r, err := NewReplay(bytes.NewReader(file), sample.Options{TargetFPS: flag})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	wants := func(r *Replay, early, late float64) {
		t.Helper()
		for range 2 {
			for at, want := range map[time.Duration]float64{5 * sec: early, 19 * sec: late} {
				r.GoTo(at)
				if got := *r.State(false).Summary.TargetFPS; got != want {
					t.Errorf("at %v the target is %g, want %g", at, got, want)
				}
			}
		}
	}
	wants(open(0), 60, 30)
	r := open(45)
	wants(r, 45, 45)
	r.SetTarget(90)
	wants(r, 90, 90)
	r.SetTarget(0)
	wants(r, 60, 60)

	damaged := strings.Replace(string(file), `"fps":30`, `"fps":-30`, 1)
	if _, err := NewReplay(strings.NewReader(damaged), sample.Options{}); err == nil {
		t.Error("an impossible target was taken")
	}
}

func TestStillKeepsBothChoices(t *testing.T) {
	_, file := retargeted(t, 0, 0)
	run, err := source.Load(bytes.NewReader(file), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var last Choices
		still, _ := NewStill(run, func(c Choices) (result.Summarized, error) {
			last = c
			return run, nil
		})
		still.SetTarget(30)
		synctest.Wait()
		still.Follow("Bar")
		synctest.Wait()
		if last.Layer != "Bar" || *last.TargetFPS != 30 {
			t.Errorf("it was read again with %+v", last)
		}
	})
}
