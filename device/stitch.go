package device

import (
	"fmt"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
)

// unsettledRows is how far from the end of a reply a pending row may still get its time.
const unsettledRows = 4

// track stitches one surface's replies into one sequence of presentations.
type track struct {
	last      time.Duration // the newest presentation taken, on the phone's clock; 0 before the first
	period    time.Duration // of the newest frames
	switching bool
	broken    bool             // frames were missed since the last interval that was passed on
	recent    [8]time.Duration // the latest intervals
	taken     int              // intervals so far
	readAt    time.Duration    // run time at which the previous reply was asked for
}

// settled returns a reply's times, ascending and distinct. It leaves those behind a fresh pending
// row for the next reply: passing over that row now would make two frames into one long one.
func settled(rows []time.Duration) []time.Duration {
	tail := max(0, len(rows)-unsettledRows)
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
			t.broken, t.taken = false, t.taken+to-from
		}
	}
	before, split := t.period, 0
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

// StitchSaved joins the replies of a saved --latency file, on a clock that starts with its first frame.
func StitchSaved(tables []dumpsys.Latency) (out []sample.Presents, end time.Duration) {
	var t track
	var rates refresh
	var zero time.Duration
	for i, table := range tables {
		times := settled(table.Presents)
		if i == len(tables)-1 {
			times = presented(table.Presents)
		}
		if zero == 0 && len(times) > 0 {
			zero = times[0]
		}
		out = append(out, t.extend("", times, rates.observe(table.Period), zero)...)
	}
	return out, t.last - zero
}

// CheckSaved refuses replies that cannot be those of one layer, read one after another in one boot of the phone.
// StitchSaved would drop or mix their frames.
func CheckSaved(tables []dumpsys.Latency) error {
	const keepApart = "keep each layer and each boot of the phone in a file of its own"
	var previous []time.Duration
	for _, table := range tables {
		times := presented(table.Presents)
		switch {
		case table.Backwards > 0:
			return fmt.Errorf("line %d: the times go backwards here; %s", table.Backwards, keepApart)
		case len(times) == 0:
			continue
		case len(previous) > 0 && times[len(times)-1] < previous[len(previous)-1]:
			return fmt.Errorf("line %d: this table is older than the one above it, as after a reboot; %s", table.Line, keepApart)
		case len(previous) > 0 && max(unmatched(times, previous), unmatched(previous, times)) > unsettledRows:
			return fmt.Errorf("line %d: this table has other frames than the one above it for the same time; %s", table.Line, keepApart)
		}
		previous = times
	}
	return nil
}

// unmatched counts the times that others lack, within the span of others.
func unmatched(times, others []time.Duration) (n int) {
	for _, t := range times {
		if i, found := slices.BinarySearch(others, t); !found && i > 0 && i < len(others) {
			n++
		}
	}
	return n
}

// phoneClock estimates the phone's monotonic clock, which no unprivileged command prints, from its frames.
type phoneClock struct {
	known          bool
	offset, steady time.Duration // phone minus run: the best estimate, and the one in use
	at             time.Duration
}

// observe takes the newest frame of a reply that arrived at the run time replied. The frame came before that;
// if it is new to its track, it also came after the previous reply was asked for, at the run time since.
func (c *phoneClock) observe(newest, replied time.Duration, isNew bool, since time.Duration) {
	const (
		drift    = 5000 // the clocks may part by one in this many
		fenceLag = 200 * time.Millisecond
		deadband = 5 * time.Millisecond
	)
	atLeast := newest - replied
	c.offset -= (replied - c.at) / drift
	// The phone's clock stops while it sleeps.
	if slept := isNew && c.offset > newest-since+fenceLag; !c.known || slept || atLeast > c.offset {
		c.offset = atLeast
	}
	if !c.known || (c.offset-c.steady).Abs() > deadband {
		c.steady = c.offset
	}
	c.known, c.at = true, replied
}

// stitcher holds the tracks of one boot of the phone.
type stitcher struct {
	tracks map[string]*track
	clock  phoneClock
	since  time.Duration // rows from before this run time are not ours
}

// latencyRead is a reply with the run times around it.
type latencyRead struct {
	dumpsys.Latency
	asked, replied time.Duration
	cut            *cut
}

// cut is a poll at which both resolutions must end, though the timestamps are read a moment after it.
type cut struct{ asked, replied time.Duration }

// before leaves out the times that came after the cut. Of those that came while its dump was made, the count decides.
func (c *cut) before(times []time.Duration, t *track, counted int, offset time.Duration) []time.Duration {
	known, _ := slices.BinarySearch(times, t.last+1)
	if t.last == 0 {
		known = 1
	}
	for n := len(times); n > known; n-- {
		if at := times[n-1] - offset; at <= c.asked || at <= c.replied && t.taken+n-known <= counted {
			return times[:n]
		}
	}
	return times[:min(known, len(times))]
}

// add stitches a reply. atMost bounds the intervals that a surface's first reply may give: if the surface
// has stopped, its rows say little of the phone's clock, and so of which are from before the run.
func (s *stitcher) add(surface string, r latencyRead, counted, atMost int) []sample.Presents {
	t := s.tracks[surface]
	if t == nil {
		if s.tracks == nil {
			s.tracks = map[string]*track{}
		}
		t = &track{}
		s.tracks[surface] = t
	}
	times := settled(r.Presents)
	if len(times) > 0 {
		newest := times[len(times)-1]
		s.clock.observe(newest, r.replied, t.last != 0 && newest > t.last, t.readAt)
	}
	if t.last == 0 {
		first, _ := slices.BinarySearch(times, s.since+s.clock.offset)
		times = times[max(first, len(times)-atMost-1):]
	}
	if t.readAt = r.asked; r.cut != nil {
		times = r.cut.before(times, t, counted, s.clock.offset)
	}
	out := t.extend(surface, times, r.Period, s.clock.steady)
	for i := range out {
		out[i].Offset = s.clock.steady
		t.addHandoffs(&out[i], r.Latency)
	}
	return out
}
