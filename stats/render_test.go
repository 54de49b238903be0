package stats

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestStages(t *testing.T) {
	frame := func(slow Stage, took time.Duration, touch bool) RenderFrame {
		f := RenderFrame{Total: took + 2*ms, Deadline: 10 * ms, Period: 10 * ms, Touch: touch}
		f.Stages[StageSync], f.Stages[StageGPU], f.Stages[slow] = 2*ms, Unmeasured, took
		return f
	}
	s := NewSession(Options{Source: FromGfxinfo})
	s.Add(Sample{Render: &Render{Frames: []RenderFrame{
		frame(StageDraw, 3*ms, true), frame(StageLayout, 23*ms, true), frame(StageLayout, 12*ms, false), frame(StageDraw, 798*ms, false),
	}}})
	sum := mustReport(t, s)
	got := sum.Stages
	if got.Frames != 4 || *got.MaxTotalMs != 800 || *got.OverDeadline != 3 || *got.FrozenPercent != 25 || *got.Worst[1].Blame != "layout and measure" {
		t.Errorf("%+v", got)
	}
	if first := got.Stages[0]; first.Name != "layout and measure" || first.BlamedFrames != 2 || len(got.Stages) != int(NumStages)-1 {
		t.Errorf("the most blamed comes first, and the unmeasured GPU not at all: %+v", got.Stages)
	}
	// One refresh for the first touch frame, three for the second.
	if want := (TouchFigures{Frames: 2, FPS: 50, HitchMsPerS: 500}); *got.Touch != want {
		t.Errorf("touch %+v, want %+v", *got.Touch, want)
	}
	if sum.Exact != nil || sum.Timestats != nil {
		t.Error("render durations must not pass for presentation intervals")
	}
}

func TestStacksCountOnlyTheOverlap(t *testing.T) {
	s := newStacks([]stretch{{100 * ms, 200 * ms}, {300 * ms, 400 * ms}}, nil)
	s.End(1, 0) // its beginning is before the trace
	s.Begin(1, 50*ms, "frame")
	s.Begin(1, 120*ms, "layout")
	s.Begin(2, 130*ms, "wrapper")
	s.Begin(2, 130*ms, "decode")
	s.End(2, 140*ms)
	s.End(2, 140*ms)
	s.End(1, 180*ms)
	s.End(1, 250*ms)
	s.Begin(1, 260*ms, "idle")
	s.End(1, 290*ms)
	s.Begin(1, 390*ms, "frame")
	s.End(1, 500*ms)
	want := []JankStack{
		{[]string{"frame"}, 2, 110, 50, 100, nil},
		{[]string{"frame", "layout"}, 1, 60, 60, 60, nil},
		{[]string{"wrapper", "decode"}, 1, 10, 10, 10, nil},
	}
	var got []JankStack
	s.rank(func(_ int32, found JankStack) { got = append(got, found) })
	slices.SortFunc(got, func(a, b JankStack) int { return cmp.Compare(b.TotalMs, a.TotalMs) })
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInferredRateFollowsASwitchButNotAHitch(t *testing.T) {
	ends := []time.Duration{time.Hour}
	for i := range 700 {
		gap := hz120
		if i == 200 || i >= 400 {
			gap = hz60
		}
		ends = append(ends, ends[i]+gap)
	}
	if sum := mustReport(t, displayOf(ends)); sum.Exact.JankyFrames != 1 {
		t.Errorf("%d janky frames, want the one hitch", sum.Exact.JankyFrames)
	}
}

func TestRateOfAFewFramesFollowsTheCommonestInterval(t *testing.T) {
	for hz, gaps := range map[float64][]time.Duration{60: {hz60, hz120, hz60, hz60}, 120: {hz60, hz120, hz120, 50 * ms, hz120}, 90: {time.Second / 45}} {
		ends := []time.Duration{time.Hour}
		for i, gap := range gaps {
			ends = append(ends, ends[i]+gap)
		}
		if got := mustReport(t, displayOf(ends)).Device.RefreshHz; *got != hz {
			t.Errorf("%v: %v Hz, want %v", gaps, *got, hz)
		}
	}
}

func displayOf(ends []time.Duration) *Session {
	var t Trace
	for i, end := range ends {
		t.Display = append(t.Display, TraceFrame{Start: end - ms, End: end, Token: int64(i)})
	}
	return t.shown(nil, ends).session(Options{Source: FromTrace})
}
