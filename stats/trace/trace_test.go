package trace

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

func TestStacksCountOnlyTheOverlap(t *testing.T) {
	s := newSliceTree([]span.Span{span.Of(100*ms, 200*ms), span.Of(300*ms, 400*ms)}, nil)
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
	want := []summary.JankStack{
		{Stack: []string{"frame"}, Frames: 2, TotalMs: 110, SelfMs: 50, WorstMs: 100, Thread: nil},
		{Stack: []string{"frame", "layout"}, Frames: 1, TotalMs: 60, SelfMs: 60, WorstMs: 60, Thread: nil},
		{Stack: []string{"wrapper", "decode"}, Frames: 1, TotalMs: 10, SelfMs: 10, WorstMs: 10, Thread: nil},
	}
	var got []summary.JankStack
	s.jankStacks(func(_ int32, found summary.JankStack) { got = append(got, found) })
	slices.SortFunc(got, func(a, b summary.JankStack) int { return cmp.Compare(b.TotalMs, a.TotalMs) })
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
	for hz, gaps := range map[float64][]time.Duration{
		60:  {hz60, hz120, hz60, hz60},
		120: {hz60, hz120, hz120, 50 * ms, hz120},
		90:  {time.Second / 45},
	} {
		ends := []time.Duration{time.Hour}
		for i, gap := range gaps {
			ends = append(ends, ends[i]+gap)
		}
		if got := mustReport(t, displayOf(ends)).Device.RefreshHz; *got != hz {
			t.Errorf("%v: %v Hz, want %v", gaps, *got, hz)
		}
	}
}

func displayOf(ends []time.Duration) *session.Session {
	var t Trace
	for i, end := range ends {
		t.Display = append(t.Display, Frame{Start: end - ms, End: end, Token: int64(i)})
	}
	return t.follow(nil, ends).play(sample.Options{Source: sample.FromTrace})
}

const hz60, hz120, ms = time.Second / 60, time.Second / 120, time.Millisecond

func mustReport(t *testing.T, s *session.Session) summary.Summary {
	t.Helper()
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	return run.Summary
}
