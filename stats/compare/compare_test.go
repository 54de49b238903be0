package compare

import (
	"strings"
	"testing"

	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/summary"
)

func exactRuns(avgMs ...float64) (out []Entry) {
	for _, ms := range avgMs {
		m := frames.Metrics{Frames: 100, AvgMs: ms, AvgFPS: 1000 / ms}
		m.Histogram[int(ms)] = 100
		m.Rates = []frames.AtRate{{Hz: 60, PaceMs: ms, Histogram: m.Histogram}}
		out = append(out, Entry{Summary: summary.Summary{Figures: frames.Figures{Exact: &frames.ExactMetrics{Metrics: m}}}})
	}
	return out
}

func mustCompare(t *testing.T, base, next []Entry, limit string) *Comparison {
	t.Helper()
	limits, err := gate.ParseLimits(limit)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Options{Budget: gate.Budget{Flags: gate.Rule{Limits: limits}}}.Compare(base, next)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOutcomesAndLimits(t *testing.T) {
	base := []float64{16, 16.1, 16.2, 16.3}
	for name, c := range map[string]struct {
		base, next []float64
		limit      string
		outcome    Outcome
		passes     bool
	}{
		"one against one":      {base[:1], []float64{20}, "avg_ms=10%", TooFewRuns, false},
		"two are too few":      {base[:2], []float64{20, 21}, "avg_ms=50%", TooFewRuns, true},
		"worse":                {base, []float64{20, 21, 22, 23}, "avg_fps=3%", Worse, false},
		"better":               {base, []float64{10, 11, 12, 13}, "avg_fps=3%", Better, true},
		"noise":                {base, []float64{15, 15.5, 22, 23}, "avg_ms=10%", NoChange, false},
		"one of many figures":  {append(base, 16.5), []float64{16.4, 17, 18, 19, 20}, "avg_ms=5%", NoChange, false},
		"a disturbed base run": {[]float64{16.7, 16.7, 16.7, 16.7, 34.5}, []float64{33.3, 33.3, 33.3, 33.3, 33.3}, "avg_fps=3%", Worse, false},
		"one on each side":     {[]float64{16.7, 16.8, 16.7, 16.6, 34.5}, []float64{33.3, 33.4, 16.5, 33.3, 33.2}, "avg_fps=3%", Worse, false},
		"a disturbed new run":  {[]float64{16.7, 16.7, 16.7, 16.7, 16.7}, []float64{16.7, 16.7, 34.5, 16.7, 16.7}, "avg_fps=3%", NoChange, true},
		"identical":            {[]float64{16, 16, 16, 16}, []float64{16, 16, 16, 16}, "avg_ms=0", NoChange, true},
		"consistent but tiny":  {[]float64{16, 16, 16, 16}, []float64{16.01, 16.01, 16.01, 16.01}, "avg_ms=1%", NoChange, true},
		"absolute limit":       {base[:1], []float64{18}, "avg_ms=1.5", TooFewRuns, false},
		"on the limit":         {base[:1], []float64{17.6}, "avg_ms=10%", TooFewRuns, true},
		"unmeasured never can": {base[:1], base[:1], "p99_ms=10%", TooFewRuns, false},
	} {
		got := mustCompare(t, exactRuns(c.base...), exactRuns(c.next...), c.limit)
		if first := got.Changes[0]; first.Figure != "avg_ms" || first.Outcome != c.outcome || got.Limits[0].Passed != c.passes {
			t.Errorf("%s: %s is %s, %v", name, first.Figure, first.Outcome, got.Limits[0])
		}
	}
}

func TestComparesLikeWithLike(t *testing.T) {
	polled := exactRuns(16.667)
	figures := &polled[0].Summary.Figures
	figures.Timestats = &frames.TimestatsMetrics{Metrics: figures.Exact.Metrics}
	figures.Exact = nil
	c := mustCompare(t, polled, exactRuns(16.9), "avg_ms=0")
	if c.Basis != frames.Timestats || *c.Changes[0].Delta != 0 || !strings.Contains(c.Warnings[0].String(), "sorted into buckets") {
		t.Errorf("basis %s, change %v, warnings %q", c.Basis, *c.Changes[0].Delta, c.Warnings)
	}
}

func TestWarnsOfDifferentConditions(t *testing.T) {
	runs := exactRuns(16, 16)
	for i, model := range []string{"A", "B"} {
		s, n := &runs[i].Summary, float64(i+1)
		s.Device = summary.Device{Model: &model, Resolution: &model, RefreshHz: new(60 * n)}
		s.Conditions.ThermalStatus = &summary.Trend{Max: n}
		s.Conditions.BatteryC = &summary.Trend{Max: 20 * n}
		s.DurationS = new(60 * n)
	}
	said := strings.Join(differences(runs[:1], runs[1:]), "\n")
	wants := []string{"phone: A against B", "resolution", "60 Hz against 120 Hz", "light against moderate", "40.0 °C", "length"}
	for _, want := range wants {
		if !strings.Contains(said, want) {
			t.Errorf("no word of %q in:\n%s", want, said)
		}
	}
	if same := differences(runs[:1], runs[:1]); len(same) > 0 {
		t.Errorf("a run differs from itself: %q", same)
	}
}

func TestParseLimitsRefuses(t *testing.T) {
	for _, list := range []string{"p99_ms", "p99=10%", "frames=1%", "p99_ms=-1%", "p99_ms=NaN", "p99_ms=fast"} {
		if _, err := gate.ParseLimits(list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}

func TestASpoiledRunSetsNeitherTargetNorPace(t *testing.T) {
	runs := exactRuns(33.3, 33.3, 16.7)
	for i, target := range []float64{30, 30, 60} {
		runs[i].Summary.TargetFPS = &target
	}
	runs[2].Summary.Failures = []string{"the command failed"}
	c, err := Options{Unattended: true}.Compare(runs[:1], runs[1:])
	if err != nil {
		t.Fatal(err)
	}
	if janky := Find(c.Changes, "janky_percent").Base.Median; c.TargetFPS != 30 || janky != 0 {
		t.Errorf("the base has %v%% jank against %v FPS", janky, c.TargetFPS)
	}
}
