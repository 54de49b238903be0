package device

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// NominalPeriod is the likeliest refresh period behind a dump's rounded rate, or 0 if it gives none.
func NominalPeriod(roundedRate int) time.Duration {
	switch {
	case roundedRate <= 0 || roundedRate > 1000:
		return 0
	case roundedRate == 150:
		return time.Second / 144
	case roundedRate == 180:
		return time.Second / 165
	}
	return time.Second / time.Duration(roundedRate)
}

// RenderPeriod is the shortest frame that a block's render rate allows: a display at 120 Hz may give an app every second refresh.
func RenderPeriod(display time.Duration, refreshRate, renderRate int) time.Duration {
	if renderRate <= 0 {
		return display
	}
	return display * time.Duration(max(refreshRate/renderRate, 1))
}

// refresh knows the true refresh periods, from the first line of --latency.
type refresh struct {
	seen    []time.Duration
	current time.Duration
}

// observe returns the period in the form in which it was first seen: phones report it with some jitter.
func (r *refresh) observe(period time.Duration) time.Duration {
	if period == 0 {
		return r.current
	}
	if r.current = r.known(period); !slices.Contains(r.seen, r.current) {
		r.seen = append(r.seen, period)
	}
	return r.current
}

func (r *refresh) known(period time.Duration) time.Duration {
	for _, known := range r.seen {
		if (period - known).Abs() < known/100 {
			return known
		}
	}
	return period
}

// behind finds the true period behind a rounded rate. Early Android 12 rounds down, later versions to the nearest.
func (r *refresh) behind(roundedRate int) time.Duration {
	best, nearest := NominalPeriod(roundedRate), 29.0
	for _, period := range r.seen {
		if off := math.Abs(units.Hertz(period) - float64(roundedRate)); off < nearest {
			best, nearest = period, off
		}
	}
	return best
}

// assign gives each block its period. before is the period at the previous poll.
func (r *refresh) assign(blocks []rated, before time.Duration) []sample.Counts {
	out := make([]sample.Counts, 0, len(blocks))
	slower, faster := max(before, r.current), min(cmp.Or(before, r.current), r.current)
	for _, b := range blocks {
		if b.refreshRate > 0 {
			b.Period = r.behind(b.refreshRate)
			if slower := RenderPeriod(b.Period, b.refreshRate, b.renderRate); slower != b.Period {
				b.Period = r.known(slower)
			}
			out = append(out, b.Counts)
			continue
		}
		// Before Android 12 a block names no rate. Across a switch, frames too short for the slower one were at the faster.
		quick := sample.Counts{Surface: b.Surface, Period: faster}
		b.Period = slower
		if faster != slower {
			for bucket := range frames.BucketOf((slower + faster) / 2) {
				quick.Intervals[bucket], b.Intervals[bucket] = b.Intervals[bucket], 0
			}
		}
		out = append(out, b.Counts)
		if quick.Intervals.Total() > 0 {
			out = append(out, quick)
		}
	}
	return out
}

// switchPoint returns how many of the intervals came before a switch of period. Those that fit
// both periods go to the slower one, so that the switch itself makes no frame look late.
func switchPoint(intervals []time.Duration, before, after time.Duration) int {
	misfit := func(d, period time.Duration) int {
		if (d - max(d.Round(period), period)).Abs() > period/20 {
			return 1
		}
		return 0
	}
	best, cost, least := 0, 0, 0
	for i, d := range intervals {
		cost += misfit(d, before) - misfit(d, after)
		if cost < least || cost == least && before > after {
			best, least = i+1, cost
		}
	}
	return best
}
