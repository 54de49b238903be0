package life

import (
	"slices"
	"time"
)

// A phone may set its wall clock during a run, and its log and its list of exits go by that clock.
// A stamp is a time as they give it. Unadjusted time is what the clock would have shown if it had never been set.

// era is how the clock ran between two jumps. Neighbours overlap, since a jump is only known to lie between two readings.
type era struct {
	ahead       time.Duration // of unadjusted time
	from, until time.Duration // in unadjusted time
}

// moment is a stamp in unadjusted time. Around a jump it may have several meanings.
type moment struct {
	at       time.Duration // under the latest era that can have made the stamp
	earliest time.Duration // of all its meanings
}

// jump starts a new era, which began between the last reading and a time in the run.
func (c *phoneClock) jump(by, noticedAt time.Duration) {
	ended := c.current
	ended.until = c.unadjusted(noticedAt)
	c.past = append(c.past, ended)
	c.current = era{ahead: ended.ahead + by, from: c.unadjusted(c.readAt)}
}

// eras returns every era so far, oldest first.
func (c *phoneClock) eras(now time.Duration) []era {
	current := c.current
	current.until = c.unadjusted(now)
	return append(slices.Clip(c.past), current)
}

// place turns a stamp into unadjusted time. If no era fits the stamp, it takes the current one.
func (c *phoneClock) place(stamp, now time.Duration) moment {
	var meanings []time.Duration
	for _, s := range c.eras(now) {
		at := stamp - s.ahead
		if at >= s.from-clockSlack && at <= s.until+clockSlack {
			meanings = append(meanings, at)
		}
	}
	if len(meanings) == 0 {
		meanings = append(meanings, stamp-c.current.ahead)
	}
	return moment{at: meanings[len(meanings)-1], earliest: slices.Min(meanings)}
}

// lowestStamp is the earliest stamp that a line can carry which was logged after an unadjusted time.
func (c *phoneClock) lowestStamp(since time.Duration) time.Duration {
	lowest := max(since, c.current.from) + c.current.ahead
	for _, s := range c.past {
		if s.until >= since {
			lowest = min(lowest, max(since, s.from)+s.ahead)
		}
	}
	return lowest
}

// mayPredate reports whether a jump has left it open if a moment is of the run or from before it.
func (w *Watcher) mayPredate(m moment) bool {
	from := w.clock.unadjusted(w.from())
	return m.earliest < from && m.at >= from
}

// isOfEarlierRun holds for an exit that may predate the run, and whose process the run has never seen.
// Any other doubtful exit counts, since a hidden crash is worse than a false alarm.
func (w *Watcher) isOfEarlierRun(e exit) bool {
	canTell := e.pid != 0 && len(w.processes.names) > 0
	wasSeen := w.processes.names[e.pid] != "" || slices.Contains(w.processes.probed, e.pid)
	return e.mayPredate && canTell && !wasSeen
}
