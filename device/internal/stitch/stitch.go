// Package stitch joins the replies of --latency into one sequence of frames for each surface.
// A reply lists the times at which a surface's latest frames were shown, so each overlaps the one before it, or leaves a gap.
package stitch

import (
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
)

// Stitcher follows the surfaces of one boot of the phone.
type Stitcher struct {
	tracks map[string]*track
	clock  phoneClock
	since  time.Duration
}

// New returns a Stitcher that leaves out the frames from before the run time since.
func New(since time.Duration) Stitcher { return Stitcher{since: since} }

// Reply is a table of --latency, with the run times around it.
type Reply struct {
	dumpsys.Latency
	Asked, Replied time.Duration
	Cut            *Cut // nil to take all of the reply's frames
}

// Cut is a poll of timestats at which both frame sources must end, though the timestamps are read a moment after it.
type Cut struct{ Asked, Replied time.Duration }

// trim leaves out the times that came after the cut. Of those that came while its dump was made, timestats' count decides.
func (c *Cut) trim(times []time.Duration, t *track, counted int, offset time.Duration) []time.Duration {
	known, _ := slices.BinarySearch(times, t.last+1)
	if t.last == 0 {
		known = 1
	}
	for n := len(times); n > known; n-- {
		at := times[n-1] - offset
		countedInDump := at <= c.Replied && t.taken+n-known <= counted
		if at <= c.Asked || countedInDump {
			return times[:n]
		}
	}
	return times[:min(known, len(times))]
}

// Tracks reports whether a reply for the surface has been added.
func (s *Stitcher) Tracks(surface string) bool { return s.tracks[surface] != nil }

// KnowsClock reports whether a frame has placed the run on the phone's clock.
func (s *Stitcher) KnowsClock() bool { return s.clock.known }

// SetClock learns the phone's clock from a reply, and takes none of its frames.
func (s *Stitcher) SetClock(r Reply) {
	if times := settled(r.Presents); len(times) > 0 {
		s.clock.observe(times[len(times)-1], r.Replied, false, 0)
	}
}

// Add returns a reply's new frames. counted is the number of the surface's frames that timestats has counted.
// atMost bounds the intervals that a surface's first reply may give: if the surface
// has stopped, its rows say little of the phone's clock, and so of which are from before the run.
func (s *Stitcher) Add(surface string, r Reply, counted, atMost int) []sample.Presents {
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
		s.clock.observe(newest, r.Replied, t.last != 0 && newest > t.last, t.readAt)
	}
	if t.last == 0 {
		first, _ := slices.BinarySearch(times, s.since+s.clock.offset)
		times = times[max(first, len(times)-atMost-1):]
	}
	t.readAt = r.Asked
	if r.Cut != nil {
		times = r.Cut.trim(times, t, counted, s.clock.offset)
	}
	out := t.extend(surface, times, r.Period, s.clock.steady)
	for i := range out {
		out[i].Offset = s.clock.steady
		t.addHandoffs(&out[i], r.Latency)
	}
	return out
}

// phoneClock estimates the phone's monotonic clock, which no unprivileged command prints, from its frames.
type phoneClock struct {
	known  bool
	offset time.Duration // the best estimate of the phone's clock minus the run's
	steady time.Duration // the offset in use, which follows the estimate only in steps
	at     time.Duration // the run time of the last reply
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
	slept := isNew && c.offset > newest-since+fenceLag
	if !c.known || slept || atLeast > c.offset {
		c.offset = atLeast
	}
	if !c.known || (c.offset-c.steady).Abs() > deadband {
		c.steady = c.offset
	}
	c.known = true
	c.at = replied
}
