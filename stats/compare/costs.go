package compare

import (
	"cmp"
	"maps"
	"slices"

	"frametop/stats/coll"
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

// costs has the largest rise first. It is empty unless of gives something for every run.
func costs(before, after []figure.Subject, of func(figure.Subject) map[string]float64) []Cost {
	out, names := []Cost{}, map[string]float64{}
	base, next := coll.Map(before, of), coll.Map(after, of)
	for _, run := range slices.Concat(base, next) {
		if run == nil || len(base) == 0 || len(next) == 0 {
			return out
		}
		maps.Copy(names, run)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		median := func(runs []map[string]float64) float64 {
			return units.Round(Median(coll.Map(runs, func(run map[string]float64) float64 { return run[name] })), 2)
		}
		out = append(out, Cost{name, median(base), median(next)})
	}
	slices.SortStableFunc(out, func(a, b Cost) int { return cmp.Compare(b.NewMs-b.BaseMs, a.NewMs-a.BaseMs) })
	return out
}

// ThreadMs is each thread's CPU time for a frame, or nil. Of threads that share a name it takes the busiest.
func ThreadMs(s figure.Subject) map[string]float64 {
	if s.Threads == nil || s.Metrics == nil {
		return nil
	}
	out := map[string]float64{}
	for _, t := range s.Threads {
		out[t.Label()] = max(out[t.Label()], t.MeanPercent/100*s.Metrics.AvgMs)
	}
	return out
}

func threadChanges(before, after []figure.Subject) []Cost { return costs(before, after, ThreadMs) }

// grownStacks lists the call stacks that take more of each minute's janky frames.
func grownStacks(before, after []figure.Subject) []Cost {
	const listed = 10
	all := costs(before, after, func(s figure.Subject) map[string]float64 {
		if s.Causes.Samples == nil || maybe.Value(s.DurationS) == 0 {
			return nil
		}
		out := map[string]float64{}
		for _, c := range s.Causes.CallStacks {
			out[c.Thread+": "+c.Lead] += c.TotalMs * 60 / *s.DurationS
		}
		return out
	})
	all = coll.Without(all, func(c Cost) bool { return c.NewMs <= 1.2*c.BaseMs })
	return append([]Cost{}, all[:min(len(all), listed)]...)
}
