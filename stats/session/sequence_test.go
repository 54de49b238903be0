package session

import (
	"fmt"
	"math"
	"slices"
	"strings"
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

func TestFiguresOfTheSequence(t *testing.T) {
	for want, parts := range map[string][]sample.Presents{
		"1 0 25 25": {{Intervals: lasting(20, 20)}, {Intervals: lasting(20, 100, 40, 60, 60, 60, 20)}}, // changes of 0 0 80 60 20 0 0 40
		"0 0 0":     {{Intervals: lasting(16, 16, 16, 83.35, 60, 60, 60, 119)}},                        // on the limit, and under twice the mean
		"2 1 ":      {{Intervals: lasting(16, 16, 16, 125.02, 16, 16, 16, 126)}},
		"0 0 0 0":   {{Intervals: lasting(16, 16, 16)}, {Intervals: lasting(200, 200), AfterGap: true}},
	} {
		run, _ := sessionInOrder(parts...).Report()
		m := run.Summary.Exact
		if got := fmt.Sprint(*m.PerfDogJank, *m.PerfDogBigJank, *m.PerfDogStutterPercent, *m.FrameDeltaMs); !strings.HasPrefix(got, want) {
			t.Errorf("%v: got %s, want %s", parts, got, want)
		}
	}
	run, _ := sessionInOrder(sample.Presents{Intervals: append(slices.Repeat(lasting(10), 1998), lasting(100, 300)...)}).Report()
	if low := *run.Summary.Exact.Low01AvgFPS; low != 5 {
		t.Errorf("the 0.1%% low is %v", low)
	}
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
