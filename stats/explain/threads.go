package explain

import (
	"cmp"
	"math"
	"slices"
)

const (
	cpuFull, cpuNear = 0.9, 0.75 // a thread's time for a frame, over the target's frame time
	wholeCore        = 0.85      // the share of a core at which the scheduler has no more to give
)

// SpinningShare is the share of a core from which a thread never sleeps.
const SpinningShare = 0.93

// threadLevel is how close a thread comes to holding the game back in a window. Times are for one frame.
type threadLevel struct {
	level
	name         string
	share        float64 // of a core
	ranMs        float64
	neededMs     float64 // what it would run for at its clock's limit
	waitedMs     float64 // for a core
	waitWasRead  bool
	makesFrames  bool
	starved      bool
	limitPercent uint8 // of its core's clock, or 0 if unknown
}

// isLongWait reports whether a thread's wait for a core is a large part of the frame.
func isLongWait(waitedMs, frameMs float64) bool { return waitedMs > frameMs/5 }

// weighThreads returns the thread that comes closest to holding the game back, and fills in the threads' part of the window's usage.
func (w *window) weighThreads(earlier hints) threadLevel {
	threads := w.suspectThreads(earlier.calm)
	if len(threads) == 0 {
		return threadLevel{level: levelFar}
	}
	slices.SortStableFunc(threads, func(a, b threadLevel) int { return cmp.Compare(b.score(earlier.named), a.score(earlier.named)) })
	first, others := threads[0], threads[1:]
	w.busiest = w.usageOf(first)

	i := slices.IndexFunc(others, func(t threadLevel) bool { return t.makesFrames })
	if i < 0 {
		return first
	}
	w.second = w.usageOf(others[i])
	return w.inTurnWith(first, others[i])
}

// suspectThreads weighs the threads that frames may wait for.
func (w *window) suspectThreads(calm *reading) []threadLevel {
	var threads []threadLevel
	hasEngine := w.load.hasEngine()
	for _, u := range w.load.threads {
		t := w.weigh(u)
		if !t.makesFrames && t.level > levelFar {
			t.level = min(t.level, w.highestLevel(u, hasEngine, calm))
		}
		// Where the threads that make frames are known, only their waiting counts.
		if !t.makesFrames && hasEngine {
			t.starved = false
		}
		if t.level != levelUnknown {
			threads = append(threads, t)
		}
	}
	return threads
}

// score ranks threads by their level, and within a level by their time. A starved thread comes between near and full.
func (t threadLevel) score(named string) float64 {
	const (
		perLevel = 1e6  // ms: more than any frame takes
		margin   = 1.15 // by which another thread must pass the one that is named
	)
	switch {
	case t.starved:
		return perLevel*(float64(levelNear)+0.5) + t.neededMs + t.waitedMs
	case t.name == named:
		return perLevel*float64(t.level) + t.neededMs*margin
	}
	return perLevel*float64(t.level) + t.neededMs
}

func (w *window) usageOf(t threadLevel) threadUsage {
	u := threadUsage{name: t.name, ranMs: w.meanOf(t.ranMs), neededMs: w.meanOf(t.neededMs)}
	if t.waitWasRead {
		u.waitedMs = w.meanOf(t.waitedMs)
	}
	return u
}

// inTurnWith raises the level of a thread that fits the budget by itself, but not one after the other with a second thread.
func (w *window) inTurnWith(first, second threadLevel) threadLevel {
	const (
		overBudget            = 1.1
		leastShare, mostShare = 0.9, 1.08 // of one core: two threads that take turns add up to about that
	)
	fitsAlone := first.level < levelFull && !first.starved
	tooLongInTurn := first.neededMs+second.neededMs > overBudget*w.budgetMs
	if !first.makesFrames || !fitsAlone || !tooLongInTurn {
		return first
	}
	first.share += second.share
	fillFrame := first.share >= leastShare && first.share <= mostShare
	clockAtLimit := first.limitPercent > 0 && first.neededMs >= cpuFull*first.ranMs
	if fillFrame && clockAtLimit {
		first.level = levelFull
	} else {
		first.level = levelNear
	}
	return first
}

// weigh judges a thread as if every frame waited for it.
func (w *window) weigh(u threadUse) threadLevel {
	frameMs := w.frameMs.value()
	t := threadLevel{level: levelFar, name: u.label(), share: w.load.share(u), makesFrames: u.role.MakesFrames, limitPercent: u.limit}
	t.ranMs = t.share * frameMs
	// A capped game is given a slower clock and a smaller core, and then seems to need more time than it does.
	t.neededMs = t.ranMs * u.clockPercent() / 100
	fullOnFastestCore := u.clock > 0 && t.neededMs*float64(u.cluster)/100 > cpuFull*w.budgetMs
	certain := t.share >= wholeCore || fullOnFastestCore
	switch {
	case t.neededMs > cpuFull*w.budgetMs && certain:
		t.level = levelFull
	case t.neededMs > cpuNear*w.budgetMs:
		t.level = levelNear
	}

	if u.waitedMs < 0 {
		return t
	}
	t.waitWasRead = true
	t.waitedMs = min(float64(u.waitedMs)/float64(w.load.elapsedMs), 1-t.share) * frameMs
	lateOnlyByWait := t.neededMs < w.budgetMs && t.neededMs+t.waitedMs > w.budgetMs
	if isLongWait(t.waitedMs, frameMs) && lateOnlyByWait {
		t.starved = true
		t.level = levelNear
	}
	return t
}

// highestLevel is the most that can be said of a busy thread that is not known to make frames, since they may not wait for it.
func (w *window) highestLevel(u threadUse, hasEngine bool, calm *reading) level {
	share := w.load.share(u)
	spins := share >= SpinningShare
	knownBystander := (hasEngine || u.role.Background) && !u.role.Worker
	if w.busyInAnyCase(u, calm) || knownBystander && !spins {
		return levelUnknown
	}
	if hasEngine && !u.role.Worker {
		return levelNear
	}

	// Idle workers may spin. Several full threads look like that, and so does an engine's worker that was never seen calm.
	severalFull := w.countFullThreads(calm) > 1
	neverSeenCalm := calm == nil
	if spins && (severalFull || neverSeenCalm && hasEngine) {
		return levelNear
	}
	if share >= wholeCore && severalFull && neverSeenCalm {
		return levelNear
	}
	return levelFull
}

// countFullThreads counts the threads that take a whole core, but for those that make frames or are as busy in any case.
func (w *window) countFullThreads(calm *reading) int {
	count := 0
	for _, u := range w.load.threads {
		if w.load.share(u) >= wholeCore && !u.role.MakesFrames && !w.busyInAnyCase(u, calm) {
			count++
		}
	}
	return count
}

// busyInAnyCase reports whether a thread was as busy at the calm reading, as audio is, or an idle worker that spins.
// With fewer frames, such a thread only seems to need more time for each.
func (w *window) busyInAnyCase(u threadUse, calm *reading) bool {
	const (
		nearlyAsBusy = 0.9
		nearlyAsMuch = 0.8 // work: the share times the clock
		sameShare    = 0.1 // of a core
	)
	if calm == nil {
		return false
	}
	earlier, found := calm.find(u.tid)
	if !found {
		return false
	}
	then, now := calm.share(earlier), w.load.share(u)
	if then >= wholeCore && then >= nearlyAsBusy*now {
		return true
	}
	// A governor makes any thread look nearly as busy at a slower clock, so the work must be the same too.
	sameWork := then*earlier.clockPercent() >= nearlyAsMuch*now*u.clockPercent()
	steady := now < wholeCore && math.Abs(then-now) < sameShare
	return !u.role.Worker && sameWork && steady
}
