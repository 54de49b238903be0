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
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// These warnings say what may have disturbed a group's runs, and what to try.

// outliers go by the average frame time.
func outliers(c *compare.Cohort, runs []compare.Entry) (out []string) {
	const (
		fewest       = 3
		leastShare   = 0.03
		timesScatter = 5
	)
	if len(runs) < fewest {
		return nil
	}
	times := coll.Map(c.Subjects(runs), func(s figure.Subject) float64 { return s.Metrics.AvgMs })
	usual, scatter := compare.MedianAndScatter(times)
	for i, ms := range times {
		off := ms - usual
		switch {
		case math.Abs(off) <= max(leastShare*usual, timesScatter*scatter):
		case off > 0 && cmp.Or(runs[i].Summary.Bench, &sample.Turn{}).Number == 1:
			out = append(out, fmt.Sprintf("The first run, %s, was slower than the rest: %.1f ms a frame against %.1f. Caches and shaders may have been cold: "+
				"play the scene once beforehand, or use a longer --warmup.", runs[i].Name, ms, usual))
		default:
			out = append(out, fmt.Sprintf("%s is an outlier: %.1f ms a frame, where %.1f is usual. Something else may have used the phone: "+
				"turn on airplane mode, close other apps, or use more --runs.", runs[i].Name, ms, usual))
		}
	}
	return out
}

func beganHot(kind Kind, runs []compare.Entry) []string {
	const hotC, warmerByC = 40, 5
	startC := func(r compare.Entry) float64 {
		return *cmp.Or(cmp.Or(r.Summary.Series[series.SkinC], r.Summary.Series[series.BatteryC]).Get(series.Start), new(math.NaN()))
	}
	var hot []string
	for _, r := range runs {
		status, celsius := r.Summary.Conditions.ThermalStatus, startC(r)
		switch {
		case celsius >= hotC || slices.ContainsFunc(runs, func(other compare.Entry) bool { return celsius >= startC(other)+warmerByC }):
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
