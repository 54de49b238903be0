package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/verdict"
)

func TestDiagnosis(t *testing.T) {
	for name, c := range map[string]struct {
		period time.Duration
		frames buckets
		want   []summary.Diagnosis
		advice string
	}{
		"guide: optimised":    {0, buckets{16: 880, 17: 100, 19: 20}, []summary.Diagnosis{verdict.Smooth}, "Smooth"},
		"guide: bound":        {0, buckets{21: 700, 22: 150, 25: 100, 26: 50}, []summary.Diagnosis{verdict.LoadBound}, "45 FPS for 22 s"},
		"guide: unstable":     {0, buckets{14: 500, 16: 380, 22: 105, 66: 15}, []summary.Diagnosis{verdict.Stutter}, "15 hitches"},
		"bound under vsync":   {hz60, buckets{16: 667, 33: 333}, []summary.Diagnosis{verdict.Uneven, verdict.LoadBound}, "Cause not known"},
		"steady 30":           {hz120, buckets{33: 1000}, []summary.Diagnosis{verdict.Locked}, "steady 30 FPS"},
		"one freeze":          {hz60, buckets{16: 2000, 750: 1}, []summary.Diagnosis{verdict.Freezes}, "A freeze"},
		"700 is not frozen":   {hz60, buckets{16: 2000, 700: 1}, []summary.Diagnosis{verdict.Stutter}, "A hitch"},
		"long ones pull down": {hz60, buckets{16: 920, 66: 80}, []summary.Diagnosis{verdict.Stutter, verdict.LoadBound}, "80 hitches"},
		"all spikes are none": {hz60, buckets{16: 60, 134: 140}, []summary.Diagnosis{verdict.Stutter, verdict.LoadBound}, "Cause not known"},
		"too few for smooth":  {hz60, buckets{16: 50}, []summary.Diagnosis{}, "Too few"},
		"too few for a rate":  {hz60, buckets{33: 2}, []summary.Diagnosis{}, "Too few"},
	} {
		s := ofBuckets(t, c.period, c.frames)
		if !slices.Equal(s.Diagnosis, c.want) || !strings.Contains(strings.Join(s.Advice, " "), c.advice) {
			t.Errorf("%s: %v %q, want %v with %q", name, s.Diagnosis, s.Advice, c.want, c.advice)
		}
	}
}

func TestTooFewFramesGiveAWarning(t *testing.T) {
	s := ofBuckets(t, hz60, buckets{16: 99})
	if !strings.Contains(s.Warnings[0].String(), "Too few frames") {
		t.Errorf("warnings: %q", s.Warnings)
	}
}

func TestBasisAndDisagreement(t *testing.T) {
	for name, c := range map[string]struct {
		exact   sample.Presents
		basis   frames.Basis
		warning string
	}{
		"whole":       {steady(hz60, 1000), frames.Exact, ""},
		"99%":         {steady(hz60, 990), frames.Exact, ""},
		"under 99%":   {steady(hz60, 989), frames.Timestats, "cover 98.9%"},
		"more frames": {steady(hz60, 1100), frames.Exact, "1100 frames from timestamps"},
		"other times": {steady(20*ms, 1000), frames.Exact, "50.0 FPS from timestamps"},
	} {
		s := New(sample.Options{})
		c.exact.Surface = game
		s.Add(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{{Surface: game, Period: hz60, Intervals: buckets{16: 1000}.histogram()}}}, Presents: []sample.Presents{c.exact}})
		sum := mustReport(t, s)
		if said := strings.Trim(fmt.Sprint(sum.Warnings), "[]"); *sum.Basis != c.basis || !strings.Contains(said, c.warning) || (said == "") != (c.warning == "") {
			t.Errorf("%s: basis %s, warnings %q", name, *sum.Basis, said)
		}
	}
}
