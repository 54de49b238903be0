package threads

import (
	"math"
	"slices"
)

// rateChange is two intervals with clearly different rates, in either order of time.
type rateChange struct{ fast, slow *Interval }

func changeBetween(a, b *Interval) rateChange {
	if a.FPS > b.FPS {
		return rateChange{fast: a, slow: b}
	}
	return rateChange{fast: b, slow: a}
}

// rateRatio is the slow rate as a share of the fast one.
func (c rateChange) rateRatio() float64 { return c.slow.FPS / c.fast.FPS }

// sameShare is how far two readings of a steady thread may differ, in cores.
const sameShare = 0.025

// sameSpeed is how far two readings of a steady clock may differ, as a share of it.
const sameSpeed = 0.1

// pointsOf judges a thread of the slow interval.
func (c rateChange) pointsOf(slow Use) int {
	fast, ranWhenFast := c.fast.find(slow.TID)
	if !ranWhenFast || !c.fast.mayWakeEachFrame(fast) || !c.slow.mayWakeEachFrame(slow) {
		// A worker that runs only in the slow interval, and may set its rate, makes frames. Any other such thread is likely a loader.
		if !ranWhenFast && slow.Hint.Worker && c.slow.MaySetRate(slow) {
			return follows
		}
		return 0
	}
	bothFull := fast.Share >= WholeCore && slow.Share >= WholeCore
	switch {
	case c.keptItsShare(fast, slow):
		return c.pointsOfSameShare(fast, slow)
	case bothFull && !c.fast.IsPaced(): // it may have held the game back at both rates
		return 0
	case c.grewToSetRate(slow):
		return follows
	case c.workFellWithRate(fast, slow):
		return follows
	case c.keptItsWork(fast, slow) && !c.slow.MaySetRate(slow):
		return mayBeUnmoved
	}
	return 0
}

func (c rateChange) pointsOfSameShare(fast, slow Use) int {
	const (
		leastGoverned = 0.6 // a governor sets the clock so that the busiest thread takes from here up to WholeCore
		fullRate      = 55  // FPS: a game that is this fast is likely at its cap, and not held back
	)
	isGoverned := slow.Share >= leastGoverned && slow.Share < WholeCore && !isNear(slow.Speed, fast.Speed, sameSpeed)
	maySetBoth := c.fast.MaySetRate(fast) && c.slow.MaySetRate(slow) && c.fast.FPS < fullRate
	spins := min(fast.Share, slow.Share) >= NeverSleeps && c.fast.IsPaced()
	tooLightToTell := c.fallIfInFrames(fast) <= 2*sameShare
	switch {
	case spins:
		return unmoved
	case tooLightToTell, isGoverned, maySetBoth, c.wokeWithFrames(fast, slow):
		return 0
	case !c.mayHaveGrownToFit(fast, slow):
		return unmoved
	case slow.Hint.MakesGameFrames(), !c.hasOtherMainThread(slow):
		return 0
	}
	return mayBeUnmoved
}

// mayHaveGrownToFit holds for a thread that would keep its share just so if it had slowed the game, as with twice the work at half the rate.
func (c rateChange) mayHaveGrownToFit(fast, slow Use) bool {
	clockRose := slow.Speed/slow.Limit > (1+sameSpeed)*fast.Speed/fast.Limit
	clockFell := slow.Speed/slow.Limit < (1-sameSpeed)*fast.Speed/fast.Limit
	anotherGrew := slices.ContainsFunc(c.slow.Threads, func(other Use) bool { return other.TID != slow.TID && c.grewToSetRate(other) })
	return c.slow.MaySetRate(slow) && !clockRose && !clockFell && !anotherGrew
}

func (c rateChange) hasOtherMainThread(u Use) bool {
	return slices.ContainsFunc(c.slow.Threads, func(other Use) bool {
		return other.TID != u.TID && other.Share >= hardlyRuns && !other.Hint.Renders && !isNamedAsHelper(other.Hint)
	})
}

// grewToSetRate holds for a thread that has more work in the slow interval, and enough to account for its rate.
func (c rateChange) grewToSetRate(slow Use) bool {
	fast, ranWhenFast := c.fast.find(slow.TID)
	grew := ranWhenFast && slow.Share > fast.Share && !c.keptItsShare(fast, slow)
	return grew && c.slow.MaySetRate(slow) && c.needsMore(fast, slow)
}

// grownPool lists the threads whose work grew, if none of them accounts for the slow rate by itself, but all of them in turn do.
func (c rateChange) grownPool() (pool []int32) {
	const clearlyMore = 1.5
	var together Use
	for _, slow := range c.slow.Threads {
		fast, _ := c.fast.find(slow.TID)
		if slow.work() <= clearlyMore*fast.work() || slow.Hint.Background || !c.slow.mayWakeEachFrame(slow) {
			continue
		}
		if c.slow.MaySetRate(slow) {
			return nil
		}
		pool = append(pool, slow.TID)
		together.Share += slow.Share
	}
	if !c.slow.MaySetRate(together) {
		return nil
	}
	return pool
}

// fallIfInFrames is the share of a core that a thread would have lost, had it waited for the frames.
func (c rateChange) fallIfInFrames(fast Use) float64 { return fast.Share * (1 - c.rateRatio()) }

func (c rateChange) keptItsShare(fast, slow Use) bool {
	const ofTheFall = 1.0 / 8
	return math.Abs(fast.Share-slow.Share) <= max(sameShare, ofTheFall*c.fallIfInFrames(fast))
}

// wokeWithFrames reports whether a thread woke as often for each frame at both rates. An audio mixer wakes by its own clock.
func (c rateChange) wokeWithFrames(fast, slow Use) bool {
	const sameWakings = 0.08
	return fast.WakingsPerS > 0 && isNear(slow.WakingsPerS, fast.WakingsPerS*c.rateRatio(), sameWakings)
}

// needsMore is false for a thread that is busier only because a governor has slowed its clock.
func (c rateChange) needsMore(fast, slow Use) bool {
	const clearlyMore = 1.1
	return slow.work()/slow.Limit > clearlyMore*fast.work()/fast.Limit || slow.Share >= WholeCore
}

// workFellWithRate holds for a thread that waits for whatever slowed the game. The new scene may cost it somewhat more for each frame.
func (c rateChange) workFellWithRate(fast, slow Use) bool {
	const leastOfTheFall = 0.6
	fellEnough := 1-slow.work()/fast.work() >= leastOfTheFall*(1-c.rateRatio())
	return fellEnough && (slow.Share < fast.Share || slow.Share < WholeCore)
}

// keptItsWork holds for a thread whose share changed only with its clock. In a small change of the rate, that is true of any thread.
func (c rateChange) keptItsWork(fast, slow Use) bool {
	const largeChange, sameWork = 0.7, 0.1
	return c.rateRatio() <= largeChange && isNear(slow.work(), fast.work(), sameWork)
}

func isNear(value, other, tolerance float64) bool { return math.Abs(value-other) <= tolerance*other }
