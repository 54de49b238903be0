package session

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

func sessionInOrder(parts ...sample.Presents) *Session {
	s := New(sample.Options{Source: sample.FromLatency})
	var at time.Duration
	for _, p := range parts {
		p.Surface, p.Period, p.Start = "a", frames.DefaultPeriod, at
		for _, d := range p.Intervals {
			at += d
		}
		s.Add(sample.Sample{At: at, Presents: []sample.Presents{p}})
	}
	return s
}

func lasting(ms ...float64) (out []time.Duration) {
	for _, each := range ms {
		out = append(out, units.FromMillis(each))
	}
	return out
}

func TestOverview(t *testing.T) {
	second := slices.Repeat(lasting(20), 50)
	run, _ := sessionInOrder(sample.Presents{Intervals: slices.Concat(second, lasting(1000, 6000), second)}).Report()
	o := run.Summary.Overview
	var fps []float64
	for _, v := range o.FPS {
		fps = append(fps, *v)
	}
	if got := fmt.Sprint(o.StepS, fps, *o.WorstMs[2], o.WorstMs[5]); got != "0.5 [50 50 1 1 0 0 0 0 0 0 0 0 0 0 0 0 50 50] 1000 <nil>" {
		t.Error(got)
	}
	for _, seconds := range []int{299, 300, 301, 7777} {
		run, _ := sessionInOrder(sample.Presents{Intervals: slices.Repeat(lasting(250), 4*seconds)}).Report()
		if o := run.Summary.Overview; len(o.FPS) > summary.MaxOverviewPoints || math.Abs(o.StepS*float64(len(o.FPS))-float64(seconds)) >= o.StepS {
			t.Errorf("%d s in %d steps of %v s", seconds, len(o.FPS), o.StepS)
		}
	}
}
