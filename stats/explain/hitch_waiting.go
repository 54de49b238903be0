package explain

import (
	"math"

	"frametop/stats/cause"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// waitingIfAccountedFor is for a hitch in which no thread stood out. It says that the game waited only if no thread may have held the frame.
// sampled are the threads whose samples show that they slept, or nil.
func (s surroundings) waitingIfAccountedFor(f LongFrame, roles threads.Roles, sampled *watchedThreads) cause.Finding {
	const tickNoiseMs = 25 // the process's time comes in ticks of 10 ms, at each end of a reading
	if len(s.quiet) == 0 {
		return unknown(cause.NoQuietReading)
	}
	lateMs := units.Millis(f.lateness())
	for _, t := range threadsIn(s.during) {
		if sampled.has(t.tid) || t.standing(roles) == threads.Bystander {
			continue
		}
		if s.mayHaveRunThrough(t, lateMs) {
			return lead(cause.BusyAsEver, t.label())
		}
		waitedMs := func(r *reading) float64 { return r.waitedMs(t.tid) }
		if !t.hint.Background && s.overUsual(waitedMs) >= lateMs/2 {
			return lead(cause.MayHaveWaitedForCore, t.label())
		}
	}
	if s.overUsual((*reading).unreadMs) >= max(lateMs/2, tickNoiseMs) {
		return unknown(cause.BusyOnNoOneThread)
	}
	return waiting(s.overUsual(func(r *reading) float64 { return float64(r.faults) }))
}

// mayHaveRunThrough holds for a thread that is always so busy that running throughout a hitch adds too little to be seen.
// Had it slept in the hitch, its time would have fallen.
func (s surroundings) mayHaveRunThrough(t *thread, lateMs float64) bool {
	const busy = 0.5 // of a core
	ranMs := func(r *reading) float64 { return r.ranMs(t.tid) }
	share := s.total(ranMs) / s.total(elapsedMs)
	timeFell := s.overUsual(ranMs) < -share*lateMs/2
	return share >= busy && !timeFell
}

// waiting is the finding for a hitch in which no thread was busier than usual. A few ms on a thread that seldom runs are not seen.
func waiting(extraFaults float64) cause.Finding {
	const manyFaults = 20 // major page faults: from here the wait is put down to them
	if extraFaults >= manyFaults {
		return cause.Finding{Cause: cause.Waiting, Witness: cause.FaultsRose, Count: int(math.RoundToEven(extraFaults))}
	}
	return cause.Finding{Cause: cause.Waiting, Witness: cause.NoThreadBusy}
}
