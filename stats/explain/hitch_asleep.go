package explain

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// whileAsleep explains a hitch in which the main and the render thread slept.
// It looks for one other thread that ran for about as long as the frame was late. That is a coincidence in time, and no proof of a lock.
func (in *Inputs) whileAsleep(f LongFrame, asleep *watchedThreads, roles threads.Roles) cause.Finding {
	const (
		tooShort         = 0.4 // of the lateness: such a burst explains nothing
		leastYoungLeadMs = 100
	)
	around := in.readingsAround(f.workTime())
	if len(around.during) == 0 {
		return unknown(cause.OtherThreadsUnclear)
	}
	var fitting, doubtful []excess
	for _, burst := range in.bursts(around.during, f) {
		if asleep.has(burst.tid) || burst.atMostMs < tooShort*units.Millis(f.lateness()) {
			continue
		}
		holdsNoLock := burst.hint.IsOfTheSystem() && burst.standing(roles) != threads.InFrames
		harmless := in.burstsHarmlessly(burst.tid, f)
		switch {
		case burst.fits(f) && !holdsNoLock && !harmless:
			fitting = append(fitting, burst)
		case burst.fits(f) || !harmless:
			doubtful = append(doubtful, burst)
		}
	}

	sleeper := cause.ThreadLabel(asleep.main.Name, asleep.main.TID)
	if len(fitting) == 1 {
		burst := fitting[0]
		return cause.Finding{
			Cause: cause.Busy, Witness: cause.RanWhileOtherSlept, Thread: burst.label(), Time: f.cappedExtra(burst.atMostMs), Other: sleeper,
		}
	}
	all := slices.Concat(fitting, doubtful)
	// A pool starts threads all the time, so a small share of a new one is no lead.
	leads := coll.Without(all, func(e excess) bool { return isYoung(around.during, e.tid) && e.atMostMs < leastYoungLeadMs })
	switch {
	case len(leads) > 0:
		return cause.Finding{Cause: cause.Unknown, Witness: cause.BusyInSameSecond, Thread: leads[0].label(), Other: sleeper}
	case len(all) > 0:
		return unknown(cause.OtherThreadsUnclear)
	}
	return around.waitingIfAccountedFor(f, roles, asleep)
}

// fits reports whether a thread's burst was about as long as a frame was late.
func (e excess) fits(f LongFrame) bool {
	const (
		leastLikely  = 0.6 // of the lateness
		leastCertain = 0.3
		most         = 1.3
		queued       = 3 // refreshes that a burst may last beyond that, while frames in the queue hide it
	)
	lateMs := units.Millis(f.lateness())
	longEnough := e.atMostMs >= leastLikely*lateMs && e.atLeastMs >= leastCertain*lateMs
	tooLong := e.atMostMs > most*lateMs+queued*units.Millis(f.Period)
	return longEnough && !tooLong
}

// bursts says how much longer each thread ran in some readings than it usually does about then.
func (in *Inputs) bursts(during []*reading, f LongFrame) []excess {
	const (
		eachSide        = 3 * time.Second
		leastOverChance = 0.3                    // of the lateness
		shownLag        = 100 * time.Millisecond // a frame is shown this long after the work on it
	)
	from, to := during[0].from, during[len(during)-1].to
	nearby := in.Log.endingIn(from-eachSide, to+eachSide)
	if len(nearby) == 0 {
		return nil
	}
	type neighbour struct {
		*reading
		calm bool // it has no hitch of its own
	}
	var neighbours []neighbour
	for i := range nearby {
		if r := &nearby[i]; r.to == from || r.from == to {
			hitches := in.LongFrames(r.from, r.to+shownLag, f.hitchLimit())
			neighbours = append(neighbours, neighbour{reading: r, calm: len(hitches) == 0})
		}
	}

	var bursts []excess
	for _, t := range threadsIn(during) {
		// A thread that has just begun its steady work is as busy in the next reading.
		// If that reading has a hitch too, the thread may be steady or may have burst twice, so it counts for only one of the bounds.
		usual := lowShare(nearby, t.tid)
		usualAtMost := usual
		for _, n := range neighbours {
			usualAtMost = max(usualAtMost, n.shareOf(t.tid))
			if n.calm {
				usual = max(usual, n.shareOf(t.tid))
			}
		}
		// Time before a thread was born is not its usual. All that is known of a young one is how busy it is at other times.
		if isYoung(during, t.tid) {
			for i := range nearby {
				r := &nearby[i]
				usualAtMost = max(usualAtMost, r.shareOf(t.tid))
				if !slices.Contains(during, r) {
					usual = max(usual, r.shareOf(t.tid))
				}
			}
		}
		burst := excess{thread: t}
		for _, r := range during {
			burst.atMostMs += max(r.ranMs(t.tid)-usual*float64(r.elapsedMs), 0)
			burst.atLeastMs += max(r.ranMs(t.tid)-usualAtMost*float64(r.elapsedMs), 0)
		}
		// A thread that works on each frame was spared the work of the frames that the hitch left out.
		if lateMs := units.Millis(f.lateness()); burst.atMostMs >= leastOverChance*lateMs {
			burst.atMostMs += usual * lateMs
		}
		bursts = append(bursts, burst)
	}
	return bursts
}

// lowShare is the share of a core that a thread stays under in a third of some readings. Its bursts hardly move that.
func lowShare(readings []reading, tid int32) float64 {
	shares := make([]float64, len(readings))
	for i := range readings {
		shares[i] = readings[i].shareOf(tid)
	}
	slices.Sort(shares)
	return shares[len(shares)/3]
}

// burstsHarmlessly reports whether a thread has of late had bursts that delayed no frame. Frames do not wait for such a thread.
func (in *Inputs) burstsHarmlessly(tid int32, f LongFrame) bool {
	const (
		lookBack     = 30 * time.Second
		leastBurstMs = 15
		margin       = 150 * time.Millisecond // between a reading and the frames that its work delays
		queued       = 3                      // refreshes of a burst that frames in the queue can hide
		enough       = 2                      // harmless bursts
	)
	readings := in.Log.endingIn(f.From-lookBack, f.To+LookAhead-time.Second)
	if len(readings) == 0 {
		return false
	}
	usual := lowShare(readings, tid)
	harmless := 0
	for i := range readings {
		r := &readings[i]
		burstMs := r.ranMs(tid) - usual*float64(r.elapsedMs)
		if burstMs < leastBurstMs {
			continue
		}
		var delay time.Duration
		for _, hitch := range in.LongFrames(r.from-margin, r.to+margin, f.hitchLimit()) {
			delay += hitch.Length + queued*f.Period
		}
		if burstMs > units.Millis(delay) {
			harmless++
		}
		if harmless >= enough {
			return true
		}
	}
	return false
}
