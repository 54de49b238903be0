package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/gate"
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
			return func(row rack.Row) string { return plain.Or(format, medianOf(row, of)) }
		}
		line("FPS", median("%.1f", figure.MustLookup("avg_fps").Of))
		line("P99", median("%.0f ms", figure.MustLookup("p99_ms").Of))
		line("Main thread", median("%.1f ms", figure.OfPart(cost.Main).Of))
		line("GPU", median("%.1f ms", figure.OfPart(cost.GPU).Of))
		line("Headroom", median("%.0f%%", figure.MustLookup(figure.Headroom).Of))
		line("Memory", median("%.0f MB", figure.MustLookup(string(series.RSS)+".max").Of))
		line("Power", median("%.2f W", figure.MustLookup(string(series.Power)+".mean").Of))
		line("Skin", median("%.1f °C", figure.MustLookup(string(series.SkinC)+".max").Of))
		line("Budget", func(row rack.Row) string {
			switch {
			case len(withOutcome(row.Checks, gate.Fail)) > 0:
				return "not met"
			case len(withOutcome(row.Checks, gate.CannotTell)) > 0:
				return string(gate.CannotTell)
			case len(withOutcome(row.Checks, gate.NotChecked)) > 0:
				return string(gate.NotChecked)
			case len(row.Checks) > 0:
				return "met"
			}
			return plain.Unknown
		})
		out = append(out, section{title: "Variants on " + cmp.Or(first.Model, first.Phone), table: t, notes: heaviestWithHeadroom(rows)})
	}
	return out
}

// medianOf is of a variant's runs that are not spoiled, or nil.
func medianOf(row rack.Row, of func(figure.Subject) *float64) *float64 {
	var values []float64
	for _, run := range row.Runs {
		if v := of(figure.Best(run.Summary)); v != nil && run.Spoiled == nil {
			values = append(values, *v)
		}
	}
	if values == nil {
		return nil
	}
	return new(compare.Median(values))
}

// heaviestWithHeadroom names the variant to ship. It goes by the least headroom that each may have, and says nothing if none was measured.
func heaviestWithHeadroom(rows []rack.Row) []string {
	const enoughPercent = 15
	leastHeadroom := func(s figure.Subject) *float64 { return s.FrameCost.AtEnd(cost.Most, cost.Reasons[:]...).Headroom() }
	// Work that fits is not enough: the game may wait for something else.
	missesTarget := func(s figure.Subject) bool {
		return s.Metrics == nil || s.FrameCost == nil || frames.FallsShort(s.Metrics.AvgFPS, s.FrameCost.TargetFPS)
	}
	var heaviest string
	var anyMeasured bool
	lowestPercent := math.Inf(1)
	for _, row := range rows {
		percent := medianOf(row, leastHeadroom)
		anyMeasured = anyMeasured || percent != nil
		isUnsound := slices.ContainsFunc(row.Runs, func(run rack.RunLine) bool { return run.Spoiled != nil || missesTarget(figure.Best(run.Summary)) })
		if percent != nil && !isUnsound && *percent >= enoughPercent && *percent < lowestPercent {
			heaviest = row.Variant
			lowestPercent = *percent
		}
	}
	switch {
	case !anyMeasured:
		return nil
	case heaviest == "":
		return []string{fmt.Sprintf("No variant is known to meet its target with %d%% headroom.", enoughPercent)}
	}
	return []string{fmt.Sprintf("%q is the heaviest variant that keeps %d%% headroom.", heaviest, enoughPercent)}
}
