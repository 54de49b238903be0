package threads

import (
	"math"
	"slices"
)

// Each change of the frame rate gives a thread points: more if it works on each frame, and fewer if it does not.
const (
	follows = 2
	unmoved = -2
	// mayBeUnmoved is for what a thread that makes frames could also have shown, by chance.
	mayBeUnmoved = -1
	// These bounds let a thread that changes its job change its standing.
	fewestPoints, mostPoints = -4, 4
)

// evidence has a record for each thread whose points have changed. Roles share it, so it is replaced and never changed.
type evidence []record

type record struct {
	tid    int32
	points int
	inPool bool // see Roles.InGrownPool
	// These are from the last change that may have been a coincidence: how busy it was, and how far the rate fell.
	share, work, rateRatio float64
}

func (e evidence) of(tid int32) record {
	for _, r := range e {
		if r.tid == tid {
			return r
		}
	}
	return record{tid: tid}
}

// with returns a copy in which a thread has another record. A thread whose points stay the same keeps its old one,
// so that a run's history of roles stays short.
func (e evidence) with(r record) evidence {
	const mostThreads = 64 // a pool may start threads without end
	r.points = min(max(r.points, fewestPoints), mostPoints)
	if old := e.of(r.tid); r.points == old.points && r.inPool == old.inPool {
		return e
	}
	others := slices.DeleteFunc(slices.Clone(e), func(other record) bool { return other.tid == r.tid })
	newest := others[max(len(others)-mostThreads, 0):]
	return append(newest, r)
}

// after adds what a change of the rate shows of each thread.
func (e evidence) after(change rateChange) evidence {
	const sameRatio = 0.05
	for _, u := range change.slow.Threads {
		r := e.of(u.TID)
		points := change.pointsOf(u)
		// A game that goes back and forth between two scenes repeats any coincidence between them, such as a video in a capped menu.
		isRepeat := isNear(change.rateRatio(), r.rateRatio, sameRatio)
		mayBeCoincidence := points < 0 || points > 0 && u.Hint.Background
		if mayBeCoincidence && isRepeat {
			continue
		}
		if mayBeCoincidence {
			r.share = u.Share
			r.work = u.work()
			r.rateRatio = change.rateRatio()
		}
		r.points += points
		e = e.with(r)
	}
	for _, tid := range change.grownPool() {
		r := e.of(tid)
		r.inPool = true
		e = e.with(r)
	}
	return e
}

// withoutRefuted takes back the points of a thread that seemed to set the rate, if it has eased off and the rate has not risen.
func (e evidence) withoutRefuted(before, now *Interval, main int32) evidence {
	if slices.ContainsFunc(now.Threads, now.MaySetRate) {
		return e
	}
	for _, u := range before.Threads {
		if before.MaySetRate(u) && u.TID != main && !u.Hint.MakesFrames && e.of(u.TID).points > 0 {
			e = e.with(record{tid: u.TID})
		}
	}
	return e
}

// withoutOutdated takes back what speaks against a thread once it is no longer as busy as it was.
func (e evidence) withoutOutdated(now *Interval) evidence {
	const otherShare, otherWork = 4 * sameShare, 0.15
	for _, u := range now.Threads {
		r := e.of(u.TID)
		hasMoved := math.Abs(u.Share-r.share) > otherShare && !isNear(u.work(), r.work, otherWork)
		if r.points < 0 && hasMoved {
			e = e.with(record{tid: u.TID})
		}
	}
	return e
}

// withSpinners marks the threads of a pool that spin while they have no work. That needs no change of the rate:
// several threads never sleep, though the frames keep a pace.
func (e evidence) withSpinners(now *Interval) evidence {
	if !now.IsPaced() || now.count(NeverSleeps) < 2 {
		return e
	}
	for _, u := range now.Threads {
		// Below the display's rate, one of them may hold the game back, so only one that is named as a worker loses the full points.
		points := mayBeUnmoved
		if now.drawsAtEveryRefresh() || u.Hint.Worker {
			points = unmoved
		}
		had := e.of(u.TID).points
		isNews := had <= 0 && had > points
		if u.Share >= NeverSleeps && isNews {
			e = e.with(record{tid: u.TID, points: points, share: u.Share, work: u.work()})
		}
	}
	return e
}
