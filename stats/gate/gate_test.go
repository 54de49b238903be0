package gate

import (
	"encoding/json"
	"strings"
	"testing"

	"frametop/stats"
)

func TestCheck(t *testing.T) {
	figures := stats.Figures{Timestats: &stats.TimestatsMetrics{Metrics: stats.Metrics{Frames: 50, AvgFPS: 58}}}
	for condition, want := range map[string]string{
		"avg_fps>=58":  "PASS  avg_fps>=58  (is 58, timestats)",
		"avg_fps > 58": "FAIL  avg_fps>58  (is 58, timestats)",
		"frames==50":   "PASS  frames==50  (is 50, timestats)",
		"p99_ms<=34":   "FAIL  p99_ms<=34  (not measured)",
		"p99_ms!=34":   "FAIL  p99_ms!=34  (not measured)",
	} {
		r, err := Parse(condition)
		if err != nil {
			t.Fatal(err)
		}
		if got := r[0].Check(figures).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if r[0].Check(stats.Figures{}).Passed {
			t.Errorf("%s passes without figures", condition)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for list, want := range map[string]string{
		"fps>=58": "unknown figure", "avg_fps": "quote it", "": "not a condition", "avg_fps>=NaN": "not a number", "avg_fps>=58,": "not a condition",
	} {
		if _, err := Parse(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", list, err, want)
		}
	}
}

func TestEveryNumericMetricCanBeRequired(t *testing.T) {
	var fields map[string]json.RawMessage
	data, err := json.Marshal(stats.Metrics{})
	if err != nil || json.Unmarshal(data, &fields) != nil {
		t.Fatal(err)
	}
	for name, value := range fields {
		numeric := string(value) == "0" || string(value) == "null"
		if _, err := Parse(name + ">0"); (err == nil) != numeric {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("avg_fps>=58,p99_ms<=34")
	f.Fuzz(func(t *testing.T, list string) {
		requirements, _ := Parse(list)
		for _, r := range requirements {
			if again, err := Parse(r.Check(stats.Figures{}).Condition); err != nil || again[0].limit != r.limit {
				t.Errorf("%q does not read back: %v", list, err)
			}
		}
	})
}
