package rack_test

import (
	"strings"
	"testing"

	"frametop/stats/compare"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// warningsOf returns the first sentence of each warning. The rest is advice.
func warningsOf(t *testing.T, runs []run) (out []string) {
	t.Helper()
	for _, warning := range ofVariants(t, compare.Options{}, runs...).Warnings {
		first, _, _ := strings.Cut(warning, ". ")
		out = append(out, first)
	}
	return out
}

func TestOutliers(t *testing.T) {
	for name, c := range map[string]struct {
		fps  []float64
		want []string
	}{
		"a slow run":         {fps: []float64{50, 40, 50}, want: []string{"A/2 is an outlier: 25.0 ms a frame, where 20.0 is usual"}},
		"a fast first run":   {fps: []float64{50, 40, 40}, want: []string{"A/1 is an outlier: 20.0 ms a frame, where 25.0 is usual"}},
		"within 3%":          {fps: []float64{50, 49, 50}},
		"within the scatter": {fps: []float64{50, 45, 40, 55, 35}},
		"only two runs":      {fps: []float64{50, 20}},
		"a slow first run": {
			fps:  []float64{40, 50, 50},
			want: []string{"The first run, A/1, was slower than the rest: 25.0 ms a frame against 20.0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var runs []run
			for _, fps := range c.fps {
				runs = append(runs, run{phone: "A", fps: fps})
			}
			wantLines(t, warningsOf(t, runs), c.want...)
		})
	}
}

func TestRunsThatBeganHot(t *testing.T) {
	beginsAt := func(sensor series.Name, celsius float64) run {
		return run{phone: "A", fps: 60, change: func(s *summary.Summary) { s.Series = series.Set{sensor: {Start: celsius}} }}
	}
	throttled := run{phone: "A", fps: 60, change: func(s *summary.Summary) { s.Conditions.ThermalStatus = &summary.Trend{Start: 1} }}
	hotAndSpoiled := run{phone: "A", fps: 60, change: func(s *summary.Summary) {
		s.Series = series.Set{series.SkinC: {Start: 45}}
		spoil(s)
	}}
	for name, c := range map[string]struct {
		runs []run
		hot  string
	}{
		"hot":                   {runs: []run{beginsAt(series.SkinC, 39), beginsAt(series.SkinC, 40)}, hot: "A/2 (40 °C)"},
		"warmer than another":   {runs: []run{beginsAt(series.SkinC, 35), beginsAt(series.SkinC, 30)}, hot: "A/1 (35 °C)"},
		"by the battery":        {runs: []run{beginsAt(series.BatteryC, 41)}, hot: "A/1 (41 °C)"},
		"by the thermal status": {runs: []run{throttled}, hot: "A/1 (thermal status light)"},
		"only a little warmer":  {runs: []run{beginsAt(series.SkinC, 30), beginsAt(series.SkinC, 34)}},
		"beside an unknown one": {runs: []run{beginsAt(series.SkinC, 30), {phone: "A", fps: 60}}},
		"left out as spoiled":   {runs: []run{hotAndSpoiled}},
	} {
		t.Run(name, func(t *testing.T) {
			var want []string
			if c.hot != "" {
				want = []string{"A began hot in " + c.hot + ", and may have been throttled"}
			}
			wantLines(t, warningsOf(t, c.runs), want...)
		})
	}
}
