package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/series"
	"frametop/ui/plain"
)

// variantSections give a phone with three or more variants one table, with a column for each.
// It has no jank: that is counted against the fastest variant's pace, and would damn one that is capped.
func variantSections(r *rack.Result) (out []section) {
	done := map[string]bool{}
	for _, first := range r.Rows {
		rows := coll.Without(r.Rows, func(row rack.Row) bool { return row.Phone != first.Phone })
		if len(rows) < 3 || done[first.Phone] {
			continue
		}
		done[first.Phone] = true
		t := table{head: append([]string{""}, coll.Map(rows, func(row rack.Row) string { return row.Variant })...), numeric: 1}
		line := func(title string, cell func(rack.Row) string) {
			if cells := coll.Map(rows, cell); plain.Join(cells...) != "" {
				t.add(append([]string{title}, cells...)...)
			}
		}
		median := func(format string, of func(figure.Subject) *float64) func(rack.Row) string {
			return func(row rack.Row) string {
				var values []float64
				for _, run := range row.Runs {
					if v := of(figure.Best(run.Summary)); v != nil && run.Spoiled == nil {
						values = append(values, *v)
					}
				}
				if values == nil {
					return plain.Unknown
				}
				return fmt.Sprintf(format, compare.Median(values))
			}
		}
		line("FPS", median("%.1f", figure.MustLookup("avg_fps").Of))
		line("P99", median("%.0f ms", figure.MustLookup("p99_ms").Of))
		line("Main thread", median("%.1f ms", mainThreadMs))
		line("GPU", median("%.0f%%", figure.MustLookup("gpu_percent.mean").Of))
		line("Memory", median("%.0f MB", figure.MustLookup(string(series.RSS)+".max").Of))
		line("Power", median("%.2f W", figure.MustLookup(string(series.Power)+".mean").Of))
		line("Skin", median("%.1f °C", figure.MustLookup(string(series.SkinC)+".max").Of))
		line("Budget", func(row rack.Row) string {
			if len(row.Checks) == 0 {
				return plain.Unknown
			}
			if len(failures(row.Checks)) > 0 {
				return "not met"
			}
			return "met"
		})
		out = append(out, section{title: "Variants on " + cmp.Or(first.Model, first.Phone), table: t})
	}
	return out
}

// mainThreadMs is of the main thread, or else of the busiest.
func mainThreadMs(s figure.Subject) *float64 {
	ms := compare.ThreadMs(s)
	if len(ms) == 0 {
		return nil
	}
	i := slices.IndexFunc(s.Threads, func(t cause.Thread) bool { return maybe.Value(t.Role) == cause.MainRole })
	return new(ms[s.Threads[max(i, 0)].Label()])
}
