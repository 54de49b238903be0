package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/stack"
	"frametop/stats/summary"
)

func limitOf(t *testing.T, text string) gate.Limit {
	t.Helper()
	limits, err := gate.ParseLimits(text)
	if err != nil {
		t.Fatal(err)
	}
	return limits[0]
}

func subjectOf(m frames.Metrics) figure.Subject {
	return figure.Subject{Summary: &summary.Summary{}, Basis: frames.Exact, Metrics: &m}
}

// The expected rates are those of docs/performance.md, with room for the scatter of 2,000 trials.
func TestGateErrorRates(t *testing.T) {
	const trials = 2000
	r, limit := rand.New(rand.NewPCG(5, 6)), limitOf(t, "avg_fps=3%")
	for _, c := range []struct {
		runs, most         int
		noise, slower, pct float64
	}{
		{3, 3, 0.01, 0, 97}, {3, 3, 0.03, 0, 39}, {3, 3, 0.05, 0.045, 5},
		{5, 5, 0.01, 0, 99}, {5, 5, 0.03, 0, 50}, {5, 5, 0.03, 0.045, 3}, {5, 5, 0.05, 0.09, 0},
		{3, 10, 0.01, 0, 100}, {3, 10, 0.03, 0, 88}, {3, 10, 0.05, 0, 64}, {3, 10, 0.03, 0.045, 6}, {3, 10, 0.05, 0.045, 11},
	} {
		var passed, failed float64
		for range trials {
			var base, next []figure.Subject
			v := gate.Verdict{Unsure: true}
			for v.Unsure && len(base) < c.most {
				base = append(base, subjectOf(frames.Metrics{Frames: 1, AvgFPS: 58 * (1 + c.noise*r.NormFloat64())}))
				next = append(next, subjectOf(frames.Metrics{Frames: 1, AvgFPS: 58 * (1 - c.slower) * (1 + c.noise*r.NormFloat64())}))
				if len(base) >= c.runs {
					v = checkLimit(limit, base, next, figure.Allowances{})
				}
			}
			if v.Passed {
				passed += 100.0 / trials
			}
			if v.Outcome() == gate.Fail {
				failed += 100.0 / trials
			}
		}
		t.Logf("%+v: %.1f%% pass, %.1f%% fail", c, passed, failed)
		failsTheSameBuild := c.slower == 0 && c.runs == c.most && failed > 3
		if math.Abs(passed-c.pct) > 3 || failsTheSameBuild {
			t.Fail()
		}
	}
}

func TestRunsThatFallNeverPass(t *testing.T) {
	for _, next := range [][]float64{{17, 17, 17, 33, 33}, {17, 17, 33, 33, 33}} {
		c := mustCompare(t, exactRuns(17, 17.1, 17, 16.9, 17), exactRuns(next...), "avg_fps=3%")
		if c.Limits[0].Passed || !strings.HasPrefix(c.Headline, "Cannot tell") {
			t.Errorf("%v: %s %s", next, c.Headline, c.Limits[0])
		}
	}
}

func TestPercentileThatOnlyTippedPasses(t *testing.T) {
	r, limit := rand.New(rand.NewPCG(7, 8)), limitOf(t, "p99_ms=10%")
	side := func(runs int, late float64) (out []figure.Subject) {
		for range runs {
			m := frames.Metrics{Frames: 1800, P99Ms: new(16.7)}
			for range m.Frames {
				if r.Float64() < late {
					m.Histogram[33]++
				} else {
					m.Histogram[16]++
				}
			}
			if m.Histogram[33] > 18 {
				m.P99Ms = new(33.3)
			}
			out = append(out, subjectOf(m))
		}
		return out
	}
	for _, c := range []struct {
		runs        int
		from, to    float64
		least, most int
	}{{1, 0.01, 0.01, 196, 200}, {3, 0.01, 0.01, 195, 200}, {5, 0.01, 0.01, 195, 200}, {5, 0.005, 0.015, 0, 2}} {
		passed := 0
		for range 200 {
			if checkLimit(limit, side(c.runs, c.from), side(c.runs, c.to), figure.Allowances{}).Passed {
				passed++
			}
		}
		t.Logf("%+v: %d of 200 pass", c, passed)
		if passed < c.least || passed > c.most {
			t.Fail()
		}
	}
}

func TestCrashedBuildIsNeverBetter(t *testing.T) {
	next := exactRuns(10, 10.1, 10.2, 10)
	for i := range next {
		next[i].Summary.SetExits([]summary.Exit{{AtS: 3, Reason: "crash"}})
		next[i].Summary.Crashes = new(1)
	}
	c := mustCompare(t, exactRuns(20, 20.1, 20.2, 20), next, "avg_fps=3%")
	anyFailed := slices.ContainsFunc(c.Limits, func(v gate.Verdict) bool { return !v.Passed })
	if c.Changes[0].Outcome == Better || !strings.Contains(c.Headline, "crashed in 4 of 4") || !anyFailed {
		t.Errorf("%s: %s, %v", c.Headline, c.Changes[0].Outcome, c.Limits)
	}
}

func TestGrownCallStacks(t *testing.T) {
	runs := exactRuns(16, 16)
	for i, ms := range []float64{10, 300} {
		s := &runs[i].Summary
		s.DurationS, s.Causes.Samples = new(60.0), &summary.SampleCounts{}
		s.Causes.CallStacks = []stack.Cluster{{Thread: "main", Lead: "Same", TotalMs: 50}, {Thread: "main", Lead: "Grown", TotalMs: ms}}
	}
	if got := mustCompare(t, runs[:1], runs[1:], "avg_ms=1").CallStacks; !slices.Equal(got, []Cost{{"main: Grown", 10, 300}}) {
		t.Error(got)
	}
}
