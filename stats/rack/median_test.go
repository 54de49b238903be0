package rack_test

import (
	"slices"
	"testing"

	"frametop/stats/gate"
	"frametop/stats/summary"
)

func TestTheMedianForgivesASlowRunButNoFault(t *testing.T) {
	missing := func(s *summary.Summary) { s.MissingPercent = new(30.0) }
	for name, c := range map[string]struct {
		odd     run
		require string
		red     bool
	}{
		"slow":               {run{fps: 30}, "avg_fps>=55", false},
		"frozen":             {run{fps: 1}, "avg_fps>=55", true},
		"spoiled":            {run{fps: 60, change: spoil}, "avg_fps>=55", true},
		"spoiled, and named": {run{fps: 60, change: spoil}, "failures<=0", true},
		"missing time":       {run{fps: 60, change: missing}, "avg_fps>=55", true},
		"without its figure": {run{fps: 60, change: func(s *summary.Summary) { s.Exact.P99Ms = nil }}, "p99_ms<=20", true},
	} {
		o := checking(t, c.require, "")
		o.Budget.Judge = gate.MedianRun
		o.Budget.CannotTell = gate.WarnOfUnsure
		r := ofVariants(t, o, run{fps: 60}, c.odd, run{fps: 60})
		if red := slices.ContainsFunc(r.Limits, gate.Verdict.IsRed); red != c.red {
			t.Errorf("%s: %v", name, r.Limits)
		}
	}
}

func TestHalfOfTheRunsAreNoMajority(t *testing.T) {
	o := checking(t, "avg_fps>=55", "")
	o.Budget.Judge = gate.MedianRun
	r := ofVariants(t, o, run{phone: "A", fps: 60}, run{phone: "A", fps: 54}, run{phone: "B", fps: 60}, run{phone: "B", fps: 60})
	wantLines(t, outcomes(r.Limits), "fail avg_fps>=55 of A median run", "pass avg_fps>=55 of B median run")
}
