package session

import (
	"testing"
	"time"

	"frametop/stats/render"
	"frametop/stats/sample"
)

func TestStages(t *testing.T) {
	frame := func(slow render.Stage, took time.Duration, touch bool) render.Frame {
		f := render.Frame{Total: took + 2*ms, Deadline: 10 * ms, Period: 10 * ms, Touch: touch}
		f.Stages[render.Sync], f.Stages[render.GPU], f.Stages[slow] = 2*ms, render.Unmeasured, took
		return f
	}
	s := New(sample.Options{Source: sample.FromGfxinfo})
	s.Add(sample.Sample{Render: &render.Reading{Frames: []render.Frame{
		frame(render.Draw, 3*ms, true), frame(render.Layout, 23*ms, true), frame(render.Layout, 12*ms, false), frame(render.Draw, 798*ms, false),
	}}})
	sum := mustReport(t, s)
	got := sum.Stages
	if got.Frames != 4 || *got.MaxTotalMs != 800 || *got.OverDeadline != 3 || *got.FrozenPercent != 25 || *got.Worst[1].Blame != "layout and measure" {
		t.Errorf("%+v", got)
	}
	if first := got.Stages[0]; first.Name != "layout and measure" || first.BlamedFrames != 2 || len(got.Stages) != int(render.NumStages)-1 {
		t.Errorf("the most blamed comes first, and the unmeasured GPU not at all: %+v", got.Stages)
	}
	// One refresh for the first touch frame, three for the second.
	if want := (render.TouchFigures{Frames: 2, FPS: 50, HitchMsPerS: 500}); *got.Touch != want {
		t.Errorf("touch %+v, want %+v", *got.Touch, want)
	}
	if sum.Exact != nil || sum.Timestats != nil {
		t.Error("render durations must not pass for presentation intervals")
	}
}
