package stitch

import (
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
)

// UnsettledRows is how far from the end of a reply a pending row may still get its time.
const UnsettledRows = 4

// track stitches one surface's replies into one sequence of presentations.
type track struct {
	last      time.Duration    // the newest presentation taken, on the phone's clock; 0 before the first
	period    time.Duration    // of the newest frames
	switching bool             // the phone has named a new period, but no frame at that period has come yet
	broken    bool             // frames were missed since the last interval that was passed on
	recent    [8]time.Duration // the latest intervals
	taken     int              // intervals so far
	readAt    time.Duration    // run time at which the previous reply was asked for
}

// settled returns a reply's times, ascending and distinct. It leaves those behind a fresh pending
// row for the next reply: passing over that row now would make two frames into one long one.
func settled(rows []time.Duration) []time.Duration {
	tail := max(0, len(rows)-UnsettledRows)
	if i := slices.Index(rows[tail:], dumpsys.Pending); i >= 0 {
		rows = rows[:tail+i]
	}
	return presented(rows)
}

func presented(rows []time.Duration) []time.Duration {
	times := make([]time.Duration, 0, len(rows))
	for _, t := range rows {
		if t != dumpsys.Pending && t >= time.Microsecond {
			times = append(times, t.Round(time.Microsecond)) // the resolution of a recording
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// extend takes a reply's times and returns the intervals that are new, split at a switch of period.
// offset is the phone's clock minus the run's.
func (t *track) extend(surface string, times []time.Duration, period, offset time.Duration) (out []sample.Presents) {
	if len(times) == 0 || times[len(times)-1] <= t.last {
		return nil
	}
	if known, _ := slices.BinarySearch(times, t.last+1); known > 0 {
		times = times[known-1:]
		times[0] = t.last
	} else if t.last != 0 {
		t.broken = true
	}
	t.last = times[len(times)-1]

	intervals := make([]time.Duration, len(times)-1)
	for i := range intervals {
		intervals[i] = times[i+1] - times[i]
	}
	emit := func(from, to int, period time.Duration) {
		if from < to {
			out = append(out, sample.Presents{
				Surface: surface, Period: period, Start: times[from] - offset, Intervals: intervals[from:to], AfterGap: t.broken,
			})
			t.broken = false
			t.taken += to - from
		}
	}
	before := t.period
	split := 0
	switched := before != 0 && period != 0 && before != period
	if switched {
		split = switchPoint(intervals, before, period)
	}
	// The phone names the new period while frames at the old one are still on their way. If every
	// frame of this reply is at the old period, keep that period and look for the switch in the next reply too.
	t.switching = switched && split == len(intervals) && !t.switching
	if !t.switching {
		t.period = period
	}
	emit(0, split, before)
	emit(split, len(intervals), period)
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
	var best, cost, least int
	for i, d := range intervals {
		cost += misfit(d, before) - misfit(d, after)
		if cost < least || cost == least && before > after {
			best = i + 1
			least = cost
		}
	}
	return best
}
