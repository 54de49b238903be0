package compare

import (
	"cmp"
	"maps"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// Cost is the time that a thread or a call stack takes on each side.
type Cost struct {
	Name   string  `json:"name"`
	BaseMs float64 `json:"base_ms"`
	NewMs  float64 `json:"new_ms"`
}

// costs returns the median on each side of every cost that costsOf names, with the largest rise first.
// The list is empty if a side has no runs, or if costsOf returns nil for any run.
func costs(before, after []figure.Subject, costsOf func(figure.Subject) map[string]float64) []Cost {
	out := []Cost{}
	if len(before) == 0 || len(after) == 0 {
		return out
	}
	base := coll.Map(before, costsOf)
	next := coll.Map(after, costsOf)
	names := map[string]float64{}
	for _, run := range slices.Concat(base, next) {
		if run == nil {
			return out
		}
		maps.Copy(names, run)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		median := func(runs []map[string]float64) float64 {
			ms := coll.Map(runs, func(run map[string]float64) float64 { return run[name] })
			return units.Round(Median(ms), 2)
		}
		out = append(out, Cost{Name: name, BaseMs: median(base), NewMs: median(next)})
	}
	slices.SortStableFunc(out, func(a, b Cost) int { return cmp.Compare(b.NewMs-b.BaseMs, a.NewMs-a.BaseMs) })
	return out
}

// ThreadMs is each thread's CPU time for a frame, or nil. Of threads that share a name it takes the busiest.
// A thread that has a part in the frame's cost is taken at its clock's limit, so that a governor does not move it.
func ThreadMs(s figure.Subject) map[string]float64 {
	if s.Threads == nil || s.Metrics == nil {
		return nil
	}
	out := map[string]float64{}
	for _, t := range s.Threads {
		out[t.Label()] = max(out[t.Label()], t.MeanPercent/100*s.Metrics.AvgMs)
	}
	for _, part := range cost.Parts {
		if ms := s.FrameCost.Ms(part); ms != nil && part != cost.GPU {
			out[s.FrameCost.Name(part)] = *ms
		}
	}
	return out
}

// grownStacks lists the call stacks that take more time in janky frames than before.
func grownStacks(base, next []Entry) []Cost {
	const (
		listed      = 10
		leastGrowth = 1.2 // sampling makes a stack's time vary from run to run
	)
	subjectOf := func(r Entry) figure.Subject { return figure.Best(&r.Summary) }
	all := costs(coll.Map(base, subjectOf), coll.Map(next, subjectOf), stackMsPerMinute)
	grown := coll.Without(all, func(c Cost) bool { return c.NewMs <= leastGrowth*c.BaseMs })
	return append([]Cost{}, grown[:min(len(grown), listed)]...)
}

// stackMsPerMinute returns each call stack's time in janky frames for each minute of the run, or nil if none were sampled.
func stackMsPerMinute(s figure.Subject) map[string]float64 {
	if s.Causes.Samples == nil || maybe.Value(s.DurationS) == 0 {
		return nil
	}
	out := map[string]float64{}
	for _, c := range s.Causes.CallStacks {
		out[c.Thread+": "+c.Lead] += c.TotalMs * 60 / *s.DurationS
	}
	return out
}
