package summary_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

func segment(name string, startS, durationS, skinC float64) summary.Segment {
	return summary.Segment{
		Name:     name,
		Interval: summary.Interval{StartS: startS, DurationS: durationS},
		Series:   series.Set{series.SkinC: {Mean: skinC, Min: skinC, Max: skinC, Start: skinC, End: skinC}},
	}
}

func threeSegments() *summary.Summary {
	s := &summary.Summary{Segments: []summary.Segment{segment("menu", 0, 10, 30), segment("boss", 10, 5, 35), segment("menu", 15, 30, 34)}}
	s.Segments[2].WorstHitch = &cause.Hitch{Ms: 80}
	s.PooledSegments = summary.PoolByName(s.Segments, func(indexes ...int) frames.Figures {
		return frames.Figures{Exact: &frames.ExactMetrics{Metrics: frames.Metrics{Frames: indexes[1]}}}
	})
	return s
}

func TestScenesPoolTheSegmentsOfOneName(t *testing.T) {
	scenes := threeSegments().Scenes()
	menu := scenes[0]
	got := fmt.Sprint(len(scenes), " ", scenes[1].Name, " ", menu.Interval, *menu.Series[series.SkinC], menu.WorstHitch.Ms, menu.Exact.Frames)
	if got != "2 boss {0 40} { 33 30 34 30 34} 80 2" {
		t.Error(got)
	}
}

func TestMarkersSayWhichSegmentHoldsATime(t *testing.T) {
	markers := threeSegments().Markers()
	for during, want := range map[summary.Interval]string{
		{StartS: 11, DurationS: 2}:    "boss",
		{StartS: 9.7, DurationS: 5.5}: "boss",
		{StartS: 8, DurationS: 5}:     "",
		{StartS: 40, DurationS: 0}:    "menu",
	} {
		if got := maybe.Value(markers.SegmentOf(during.Span())); got != want {
			t.Errorf("%v lies in %q, want %q", during, got, want)
		}
	}
}

func TestCrashesAreCountedOnlyWhereTheyWereWatchedFor(t *testing.T) {
	s := summary.Summary{Source: sample.FromPhone}
	s.SetExits(nil)
	if s.Crashes != nil || !s.CrashesUnknown() {
		t.Error("a run without exits counts as watched")
	}
	s.SetExits([]summary.Exit{{AtS: 1, Reason: sample.Stopped}, {AtS: 62, Reason: sample.ANR, Segment: new("boss")}})
	if got := fmt.Sprint(*s.Crashes, " ", s.FirstCrash()); got != `1 the game stopped responding (ANR) at 01:02 in "boss"` || s.CrashesUnknown() {
		t.Error(got)
	}
}

func TestTwoSourcesThatDisagreeGetAWarning(t *testing.T) {
	for want, exact := range map[string]frames.ExactMetrics{
		"[]":             {Metrics: frames.Metrics{Frames: 1000, AvgFPS: 60}, Coverage: new(1.0)},
		"cover 90.0%":    {Metrics: frames.Metrics{Frames: 900, AvgFPS: 60}, Coverage: new(0.9)},
		"1100 frames":    {Metrics: frames.Metrics{Frames: 1100, AvgFPS: 60}, Coverage: new(1.0)},
		"50.0 FPS from ": {Metrics: frames.Metrics{Frames: 1000, AvgFPS: 50}, Coverage: new(1.0)},
	} {
		timestats := frames.TimestatsMetrics{Metrics: frames.Metrics{Frames: 1000, AvgFPS: 60}, AvgFPSRange: &[2]float64{58.8, 62.5}}
		s := summary.Summary{Figures: frames.Figures{Timestats: &timestats, Exact: &exact}}
		if got := fmt.Sprint(s.Disagreement()); !strings.Contains(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestNeverThrottledTakesEvidence(t *testing.T) {
	read := series.Set{series.SkinC: {}}
	for i, c := range []struct {
		summary.Summary
		want bool
	}{
		{summary.Summary{Series: read, SlowStretches: []cause.SlowStretch{{}}}, true},
		{summary.Summary{Series: read, SlowStretches: []cause.SlowStretch{{MayBeHeat: true}}}, false},
		{summary.Summary{Series: read}, false},
		{summary.Summary{SlowStretches: []cause.SlowStretch{}}, false},
	} {
		if c.NeverThrottled() != c.want {
			t.Errorf("case %d: want %v", i, c.want)
		}
	}
}

func TestOverviewOfAPartLeavesTheWholeAlone(t *testing.T) {
	whole := summary.Overview{StepS: 1, FPS: []*float64{new(60.0), new(30.0), new(45.0)}}
	part := whole.Only(span.Set{span.Of(time.Second, 2*time.Second)})
	if got := fmt.Sprint(part.Spans(part.FPS), len(whole.Spans(whole.FPS))); got != "[{1s 2s 30}] 3" {
		t.Error(got)
	}
}
