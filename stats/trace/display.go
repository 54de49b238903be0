package trace

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// presentTimes returns the times at which display frames were presented, in order and each once.
func presentTimes(display []Frame) []time.Duration {
	times := make([]time.Duration, 0, len(display))
	for i := range display {
		if display[i].ended() {
			times = append(times, display[i].End)
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// sortedIntervals returns the times between neighbours, shortest first.
func sortedIntervals(times []time.Duration) []time.Duration {
	intervals := make([]time.Duration, max(len(times)-1, 0))
	for i := range intervals {
		intervals[i] = times[i+1] - times[i]
	}
	slices.Sort(intervals)
	return intervals
}

// displayFigures gives what Android's documented SQL query gives for a trace.
// It keeps that query's ranks, which truncate where frames.Metrics rounds up.
func displayFigures(times []time.Duration) *summary.Display {
	intervals := sortedIntervals(times)
	n := len(intervals)
	figures := &summary.Display{TotalPresentedFrames: n}
	if n == 0 {
		return figures
	}
	lowFPS := func(share float64) *float64 {
		rank := int(float64(n) * share)
		if rank == 0 {
			return nil
		}
		return new(units.Hertz(intervals[rank-1]))
	}
	figures.AverageFPS = new(units.Round(float64(n)/(times[n]-times[0]).Seconds(), 2))
	figures.Low10FPS = lowFPS(0.90)
	figures.Low1FPS = lowFPS(0.99)
	return figures
}

// usualPeriods are the refresh periods of phones, fastest first.
var usualPeriods = [...]time.Duration{time.Second / 165, time.Second / 144, time.Second / 120, time.Second / 90, frames.DefaultPeriod}

// periodIndex is an index into usualPeriods. It is small, since there is one for each frame.
type periodIndex uint8

const slowestPeriod = periodIndex(len(usualPeriods) - 1)

// isAbout reports whether an interval is within a twentieth of a period of a length.
func isAbout(interval, length, period time.Duration) bool {
	return (interval - length).Abs() < period/20
}

// inferPeriods returns the refresh period at each of the display's presentations, since a trace names none.
// A rate holds where the display kept it both in the second before and in the second after.
// So a switch of the rate is no jank, while a short drop is. Without evidence the rate is 60 Hz.
func inferPeriods(times []time.Duration) []periodIndex {
	const (
		fewFrames = 30 // up to this many, one odd interval would mislead
		shortTime = 2 * time.Second
	)
	last := len(times) - 1
	if times[last]-times[0] < shortTime || len(times) <= fewFrames {
		return slices.Repeat([]periodIndex{commonestPeriod(times)}, len(times))
	}
	periods := make([]periodIndex, len(times))
	var forward, backward recentPeriods
	for i := 1; i <= last; i++ {
		periods[i] = forward.fastest(times[i], times[i]-times[i-1])
	}
	for i := last; i >= 1; i-- {
		periods[i] = max(periods[i], backward.fastest(times[i], times[i]-times[i-1]))
	}
	return periods
}

// recentPeriods holds when each of the usualPeriods was last seen, or 0.
type recentPeriods [len(usualPeriods)]time.Duration

// fastest notes an interval that ends at a time, and returns the fastest period that was seen within a second of that time.
func (seen *recentPeriods) fastest(at, interval time.Duration) periodIndex {
	fastest := slowestPeriod
	for p := range slowestPeriod {
		if isAbout(interval, usualPeriods[p], usualPeriods[p]) {
			seen[p] = at
		}
		if seen[p] != 0 && (at-seen[p]).Abs() <= time.Second {
			fastest = min(fastest, p)
		}
	}
	return fastest
}

// commonestPeriod is the slowest of the usualPeriods that the commonest interval is a multiple of.
func commonestPeriod(times []time.Duration) periodIndex {
	intervals := sortedIntervals(times)
	var commonest time.Duration
	mostAlike := 0
	for i, d := range intervals {
		alike, _ := slices.BinarySearch(intervals[i:], d+d/20+1) // those that are up to a twentieth longer
		if alike > mostAlike {
			mostAlike = alike
			commonest = intervals[i+alike/2]
		}
	}
	for faster := range slowestPeriod + 1 {
		p := slowestPeriod - faster
		multiple := commonest.Round(usualPeriods[p])
		if multiple > 0 && isAbout(commonest, multiple, usualPeriods[p]) {
			return p
		}
	}
	return slowestPeriod
}
