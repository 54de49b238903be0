package device

import (
	"cmp"
	"time"

	"frametop/device/internal/refresh"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// assignPeriods gives each block its refresh period. before is the period at the previous poll.
func assignPeriods(blocks []ratedCounts, periods *refresh.Periods, before time.Duration) []sample.Counts {
	out := make([]sample.Counts, 0, len(blocks))
	current := periods.Current()
	slower := max(before, current)
	faster := min(cmp.Or(before, current), current)
	for _, b := range blocks {
		if b.refreshRate > 0 {
			b.Period = periods.ForRate(b.refreshRate)
			if rendered := refresh.RenderPeriod(b.Period, b.refreshRate, b.renderRate); rendered != b.Period {
				b.Period = periods.Canonical(rendered)
			}
			out = append(out, b.Counts)
			continue
		}
		// Before Android 12 a block names no rate. Across a switch, frames too short for the slower one were at the faster.
		quick := sample.Counts{Surface: b.Surface, Period: faster}
		b.Period = slower
		if faster != slower {
			for bucket := range frames.BucketOf((slower + faster) / 2) {
				quick.Intervals[bucket] = b.Intervals[bucket]
				b.Intervals[bucket] = 0
			}
		}
		out = append(out, b.Counts)
		if quick.Intervals.Total() > 0 {
			out = append(out, quick)
		}
	}
	return out
}
