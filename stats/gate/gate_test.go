package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/session"
	"frametop/stats/summary"
)

func TestCheck(t *testing.T) {
	figures := frames.Figures{Timestats: &frames.TimestatsMetrics{Metrics: frames.Metrics{Frames: 50, AvgFPS: 58}}}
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
		if got := r[0].check(&summary.Summary{Figures: figures}, figure.Allowances{Pauses: true}).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if r[0].check(&summary.Summary{Figures: frames.Figures{}}, figure.Allowances{Pauses: true}).Passed {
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
	data, err := json.Marshal(frames.Metrics{})
	if err != nil || json.Unmarshal(data, &fields) != nil {
		t.Fatal(err)
	}
	for name, value := range fields {
		numeric := (string(value) == "0" || string(value) == "null") && name != "rates"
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
			condition := r.check(&summary.Summary{Figures: frames.Figures{}}, figure.Allowances{Pauses: true}).Condition
			if again, err := Parse(condition); err != nil || again[0].limit != r.limit {
				t.Errorf("%q does not read back: %v", list, err)
			}
		}
	})
}

func TestOtherFiguresOfASummary(t *testing.T) {
	s := &summary.Summary{
		DurationS: new(20.0), MissingPercent: new(2.5), Gaps: make([]summary.Gap, 2), Causes: summary.Causes{DroppedFrames: new(7)},
		Figures: frames.Figures{Exact: &frames.ExactMetrics{Coverage: new(0.995)}},
		Stages:  &render.Stages{Total: &frames.Percentiles{MaxMs: 9}},
	}
	rs, err := Parse("duration_s==20,missing_percent==2.5,gaps==2,pauses==0,coverage==0.995," +
		"causes.dropped_frames==7,stages.total.max_ms==9," +
		"display.average_fps>0")
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range checked(rs, s) {
		if v.Passed == strings.HasPrefix(v.Condition, "display") {
			t.Error(v)
		}
	}
}

func summaries(t *testing.T, intervals []time.Duration) (out []summary.Summary) {
	t.Helper()
	const period = time.Second / 60
	var counts frames.Histogram
	var end time.Duration
	for _, d := range intervals {
		counts[frames.BucketOf(d)]++
		end += d
	}
	for source, given := range map[sample.Source]sample.Sample{
		sample.FromLatency:   {At: end, Presents: []sample.Presents{{Period: period, Intervals: intervals}}},
		sample.FromTimestats: {At: end, Poll: &sample.Poll{Layers: []sample.Counts{{Period: period, Intervals: counts}}}},
	} {
		s := session.New(sample.Options{Source: source})
		s.Add(given)
		run, err := s.Report()
		if err != nil {
			t.Fatal(err)
		}
		out = append(out, run.Summary)
	}
	slices.SortFunc(out, func(a, b summary.Summary) int { return cmp.Compare(a.Source, b.Source) })
	return out
}

// Each limit lies just beyond the run's own figure, so the least improvement would pass it.
func TestSlowingFramesNeverTurnsAFailureIntoAPass(t *testing.T) {
	const period = time.Second / 60
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 9))
		slow := func(intervals []time.Duration) {
			most := []int{2, 6, 60, 290, 500}[r.IntN(5)]
			for range 1 + r.IntN(len(intervals)/most/4+1) {
				i := r.IntN(len(intervals))
				if r.IntN(3) == 0 {
					i = slices.Index(intervals, slices.Max(intervals))
				}
				intervals[i] += time.Duration(1+r.IntN(most)) * period
			}
		}
		intervals := slices.Repeat([]time.Duration{period}, 200+r.IntN(9000))
		slow(intervals)
		before := summaries(t, intervals)
		slow(intervals)
		for i, after := range summaries(t, intervals) {
			m, _ := before[i].Best()
			rs, err := Parse(fmt.Sprintf("avg_fps>%v,p99_ms<%v,max_ms<%v,below_target_percent<%v",
				m.AvgFPS, *m.P99Ms, m.MaxMs, m.BelowTargetPercent))
			if err != nil {
				t.Fatal(err)
			}
			for j, v := range checked(rs, &after) {
				if was := checked(rs, &before[i])[j]; v.Passed && !was.Passed {
					t.Errorf("seed %d, %s: %v became %v", seed, after.Source, was, v)
				}
			}
		}
	}
}

func TestOperatorsAtAndAroundTheLimit(t *testing.T) {
	for op, want := range map[string]string{">=": "-++", ">": "--+", "<=": "++-", "<": "+--", "==": "-+-", "=": "-+-", "!=": "+-+"} {
		rs, err := Parse("duration_s" + op + "2")
		got := ""
		for _, v := range []float64{1, 2, 3} {
			if err == nil && checked(rs, &summary.Summary{DurationS: &v})[0].Passed {
				got += "+"
			} else {
				got += "-"
			}
		}
		if got != want {
			t.Errorf("%s: %s, want %s", op, got, want)
		}
	}
}

func TestATenthMayBeMissing(t *testing.T) {
	for percent, failures := range map[float64]int{10: 0, 10.001: 1} {
		if got := Requirements(nil).Evidence(&summary.Summary{MissingPercent: &percent}); len(got) != failures {
			t.Errorf("%v%%: %v", percent, got)
		}
	}
}

// checked leaves out the evidence.
func checked(rs Requirements, s *summary.Summary) []Verdict {
	return Rule{Require: rs}.Judge(s)[len(rs.Evidence(s)):]
}

func TestAFreezePassesNothingByGrowingIntoAPause(t *testing.T) {
	const period = time.Second / 60
	run := func(frames int, freeze time.Duration) figure.Subject {
		times := slices.Insert(slices.Repeat([]time.Duration{period}, frames), frames/2, freeze)
		s := session.New(sample.Options{Source: sample.FromLatency})
		s.Add(sample.Sample{At: time.Duration(frames)*period + freeze, Presents: []sample.Presents{{Period: period, Intervals: times}}})
		got, err := s.Report()
		if err != nil {
			t.Fatal(err)
		}
		return figure.Best(&got.Summary)
	}
	for _, n := range []int{130, 1250} {
		frame, pause := run(n, 4990*time.Millisecond), run(n, 5010*time.Millisecond)
		for _, f := range append(figure.Listed(figure.Report), figure.MustLookup("avg_ms"),
			figure.MustLookup("p99_fps"), figure.MustLookup("janky_percent")) {
			want, measured := f.Check(frame, figure.Allowances{})
			if got, _ := f.Check(pause, figure.Allowances{}); measured && f.Worse != series.NeitherWorse &&
				math.Abs(got.Worst-want.Worst) > 0.03*want.Worst {
				t.Errorf("%s of %d frames is %v with the pause, and %v with the frame", f.Name, n, got.Worst, want.Worst)
			}
		}
	}
}
