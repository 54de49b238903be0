package rack

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// These warnings say what may have disturbed a group's runs, and what to try.

// outliers warns of each run whose average frame time is far from that of the others.
func outliers(c *compare.Cohort, runs []compare.Entry) (out []string) {
	const leastShare = 0.03 // of the usual time, since runs of a capped game hardly scatter at all
	times := coll.Map(c.Subjects(runs), func(s figure.Subject) float64 { return s.Metrics.AvgMs })
	usual, odd := compare.Outliers(times, func(usual float64) float64 { return leastShare * usual })
	for _, i := range odd {
		ms := times[i]
		run := runs[i]
		isFirst := run.Summary.Bench != nil && run.Summary.Bench.Number == 1
		if isFirst && ms > usual {
			out = append(out, fmt.Sprintf("The first run, %s, was slower than the rest: %.1f ms a frame against %.1f. "+
				"Caches and shaders may have been cold: play the scene once beforehand, or use a longer --warmup.",
				run.Name, ms, usual))
		} else {
			out = append(out, fmt.Sprintf("%s is an outlier: %.1f ms a frame, where %.1f is usual. "+
				"Something else may have used the phone: turn on airplane mode, close other apps, or use more --runs.",
				run.Name, ms, usual))
		}
	}
	return out
}

// startCelsius returns the temperature of the phone's skin, or else of its battery, when a run began.
// If neither is known it returns NaN, for which every comparison is false.
func startCelsius(r compare.Entry) float64 {
	readings := cmp.Or(r.Summary.Series[series.SkinC], r.Summary.Series[series.BatteryC])
	if celsius := readings.Get(series.Start); celsius != nil {
		return *celsius
	}
	return math.NaN()
}

// beganHot warns of the runs that began on a hot phone, or on a much warmer one than another run.
func beganHot(kind Kind, runs []compare.Entry) []string {
	const (
		hotC      = 40 // a phone this hot may lower its clocks
		warmerByC = 5
	)
	var hot []string
	for _, r := range runs {
		celsius := startCelsius(r)
		isWarmer := slices.ContainsFunc(runs, func(other compare.Entry) bool { return celsius >= startCelsius(other)+warmerByC })
		status := r.Summary.Conditions.ThermalStatus
		switch {
		case celsius >= hotC || isWarmer:
			hot = append(hot, fmt.Sprintf("%s (%.0f °C)", r.Name, celsius))
		case status != nil && status.Start > 0:
			hot = append(hot, fmt.Sprintf("%s (thermal status %s)", r.Name, summary.ThermalName(int(status.Start))))
		}
	}
	if hot == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s began hot in %s, and may have been throttled. Use --cool-to, or a fan.", kind, strings.Join(hot, ", "))}
}
