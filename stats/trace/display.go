package trace

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// distinct sorts times and drops repeats, in place.
func distinct(times []time.Duration) []time.Duration {
	slices.Sort(times)
	return slices.Compact(times)
}

func intervalsOf(times []time.Duration) []time.Duration {
	out := make([]time.Duration, max(len(times)-1, 0))
	for i := range out {
		out[i] = times[i+1] - times[i]
	}
	return out
}

// displayFigures keeps the query's own ranks, which truncate where Metrics rounds up.
func displayFigures(ends []time.Duration) *summary.Display {
	gaps := intervalsOf(ends)
	n := len(gaps)
	d := &summary.Display{TotalPresentedFrames: n}
	if n == 0 {
		return d
	}
	d.AverageFPS = new(units.Round(float64(n)/(ends[n]-ends[0]).Seconds(), 2))
	slices.Sort(gaps)
	low := func(share float64) *float64 {
		rank := int(float64(n) * share)
		if rank == 0 {
			return nil
		}
		return new(units.Hertz(gaps[rank-1]))
	}
	d.Low10FPS, d.Low1FPS = low(0.90), low(0.99)
	return d
}

// Fastest first.
var usualPeriods = [...]time.Duration{time.Second / 165, time.Second / 144, time.Second / 120, time.Second / 90, frames.DefaultPeriod}

// inferPeriods returns, for each display presentation, an index into usualPeriods: a trace names no refresh rate.
// A rate holds where the display kept it both in the second before and in the second after,
// so a switch of rate is no jank while a short drop is. With no evidence it is 60 Hz.
func inferPeriods(ends []time.Duration) []uint8 {
	slowest := uint8(len(usualPeriods) - 1)
	out := make([]uint8, len(ends))
	if span := ends[len(ends)-1] - ends[0]; span < 2*time.Second || len(ends) <= fewFrames {
		return slices.Repeat([]uint8{commonestPeriod(ends)}, len(ends))
	}
	sweep := func(first, step int) {
		seen := make([]time.Duration, len(usualPeriods))
		for i := first; i > 0 && i < len(ends); i += step {
			gap, fastest := ends[i]-ends[i-1], slowest
			for r := range slowest {
				period := usualPeriods[r]
				if (gap - period).Abs() < period/20 {
					seen[r] = ends[i]
				}
				if seen[r] != 0 && (ends[i]-seen[r]).Abs() <= time.Second {
					fastest = min(fastest, r)
				}
			}
			out[i] = max(out[i], fastest)
		}
	}
	sweep(1, 1)
	sweep(len(ends)-1, -1)
	return out
}

// fewFrames is the number up to which one odd interval would mislead inferPeriods.
const fewFrames = 30

// commonestPeriod is the slowest of the usualPeriods that the commonest interval is a multiple of.
func commonestPeriod(ends []time.Duration) uint8 {
	intervals := intervalsOf(ends)
	slices.Sort(intervals)
	var commonest time.Duration
	most := 0
	for i, d := range intervals {
		alike, _ := slices.BinarySearch(intervals[i:], d+d/20+1)
		if alike > most {
			commonest, most = intervals[i+alike/2], alike
		}
	}
	slowest := uint8(len(usualPeriods) - 1)
	for back := range slowest + 1 {
		period := usualPeriods[slowest-back]
		if whole := commonest.Round(period); whole > 0 && (commonest-whole).Abs() < period/20 {
			return slowest - back
		}
	}
	return slowest
}
