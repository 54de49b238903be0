package explain

import (
	"cmp"
	"slices"

	"frametop/stats/threads"
)

const (
	cpuFull, cpuNear = 0.9, 0.75 // a thread's time for a frame, over the target's frame time
	// flatOut is the share of a core, at whatever clock, from which a thread has no time to spare.
	// A governor that was free to raise the clock would have done so well before.
	flatOut, nearlyFlatOut = 0.95, 0.88
)

// threadLevel is how close a thread comes to holding the game back in a window. Times are for one frame.
type threadLevel struct {
	level
	threadUse
	share       float64 // of a core
	ranMs       float64
	neededMs    float64 // what it would run for at its clock's limit
	waitedMs    float64 // for a core
	waitWasRead bool
	makesFrames bool
	starved     bool
	isOnlyALead bool // it is full, but frames may not wait for it
}

// isLongWait reports whether a thread's wait for a core is a large part of the frame.
func isLongWait(waitedMs, frameMs float64) bool { return waitedMs > frameMs/5 }

// weighThreads returns the thread that comes closest to holding the game back, and fills in the threads' part of the window's usage.
// named is the thread that the stretch has named so far. It stays named while another is about as much to blame.
func (w *window) weighThreads(named string) threadLevel {
	w.unreadMs = w.meanOf(w.load.unreadMs() / float64(w.load.elapsedMs) * w.frameMs.value())
	w.noteOtherThreads()
	suspects := w.suspectThreads()
	if len(suspects) == 0 {
		return threadLevel{level: levelFar}
	}
	slices.SortStableFunc(suspects, func(a, b threadLevel) int { return cmp.Compare(b.score(named), a.score(named)) })
	first, others := suspects[0], suspects[1:]
	w.busiest = w.usageOf(first)

	i := slices.IndexFunc(others, func(t threadLevel) bool { return t.makesFrames })
	if i < 0 {
		return first
	}
	w.second = w.usageOf(others[i])
	return w.inTurnWith(first, others[i])
}

// noteOtherThreads fills in the usage of the busiest bystander, and of a pool that may account for the rate.
func (w *window) noteOtherThreads() {
	var pool threadLevel
	for _, u := range w.load.threads { // the busiest first
		switch {
		case u.standing(w.roles) == threads.Bystander && w.bystander.name == "":
			w.bystander = w.usageOf(w.weigh(u))
		case w.roles.InGrownPool(u.tid):
			t := w.weigh(u)
			pool.threadUse = cmp.Or(pool.threadUse, u)
			pool.share += t.share
			pool.ranMs += t.ranMs
			pool.neededMs += t.neededMs
		}
	}
	together := threads.Use{Share: pool.neededMs / w.frameMs.value()}
	if pool.share > 0 && w.rate().MaySetRate(together) {
		w.pool = w.usageOf(pool)
	}
}

// suspectThreads weighs the threads that frames may wait for, which are all but those that were seen to be bystanders.
func (w *window) suspectThreads() []threadLevel {
	suspects := make([]threadLevel, 0, len(w.load.threads))
	for _, u := range w.load.threads {
		if u.standing(w.roles) != threads.Bystander {
			suspects = append(suspects, w.weigh(u))
		}
	}
	weighed := slices.Clone(suspects) // rivals go by their levels before any is lowered
	for i := range suspects {
		t := &suspects[i]
		t.starved = t.starved && (t.makesFrames || w.roles.SeenInFrames(t.tid))
		if t.level == levelFull && !w.mayBeBlamed(*t, weighed) {
			t.isOnlyALead = true
			t.level = levelNear
		}
	}
	return suspects
}

// mayBeBlamed reports whether frames can be said to wait for a thread that is full. Otherwise it is only a lead.
func (w *window) mayBeBlamed(t threadLevel, all []threadLevel) bool {
	rate := w.rate()
	if w.roles.SeenInFrames(t.tid) && t.standing(w.roles) == threads.InFrames {
		isMain := t.hint.MakesFrames || t.tid == w.roles.Main
		withHandover := threads.Use{Share: t.share / cpuFull} // a frame also takes some time to pass from thread to thread
		return isMain || rate.MaySetRate(withHandover)
	}
	// Frames that keep a pace leave their threads time to sleep.
	spins := t.share >= threads.NeverSleeps && rate.IsPaced()
	isWorkerAtWork := t.hint.Worker && !spins && !w.roles.SeenUnmoved(t.tid)
	if !t.makesFrames && !isWorkerAtWork {
		return false
	}
	return !slices.ContainsFunc(all, func(other threadLevel) bool { return other.tid != t.tid && w.rivals(other, t) })
}

// rivals reports whether another thread is as likely to hold the game back as t, which frames were not seen to wait for.
func (w *window) rivals(other, t threadLevel) bool {
	switch {
	case other.starved:
		return other.makesFrames
	case other.level != levelFull, w.roles.SeenUnmoved(other.tid):
		return false
	case w.roles.SeenInFrames(other.tid):
		return true
	}
	// Nothing is known of either. A name rules the other out only if it also behaves as that name suggests.
	const mostWakings = 3 // for each frame: an audio mixer has many more
	keepsTimeWithFrames := other.wakings > 0 && float64(other.wakings) <= mostWakings*w.frames.Count
	isOfTheSystem := other.hint.IsOfTheSystem() && !keepsTimeWithFrames
	isIdleWorker := other.hint.Worker && other.share >= threads.NeverSleeps && t.hint.MakesGameFrames()
	return !isOfTheSystem && !isIdleWorker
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
	case t.label() == named:
		return perLevel*float64(t.level) + t.neededMs*margin
	}
	return perLevel*float64(t.level) + t.neededMs
}

func (w *window) usageOf(t threadLevel) threadUsage {
	u := threadUsage{name: t.label(), makesFrames: t.makesFrames, ranMs: w.meanOf(t.ranMs), neededMs: w.meanOf(t.neededMs)}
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
	fitsAlone := first.level < levelFull && !first.starved && !first.isOnlyALead
	tooLongInTurn := first.neededMs+second.neededMs > overBudget*w.budgetMs
	if !first.makesFrames || !fitsAlone || !tooLongInTurn {
		return first
	}
	first.share += second.share
	fillFrame := first.share >= leastShare && first.share <= mostShare
	clockAtLimit := first.limit > 0 && first.neededMs >= cpuFull*first.ranMs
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
	t := threadLevel{level: levelFar, threadUse: u, share: w.load.share(u), makesFrames: w.roles.MakesFrames(u.tid, u.hint)}
	t.ranMs = t.share * frameMs
	t.neededMs = u.neededMs(t.ranMs)
	fullOnFastestCore := u.clock > 0 && t.neededMs*float64(u.cluster)/100 > cpuFull*w.budgetMs
	certain := t.share >= threads.WholeCore || fullOnFastestCore
	switch {
	case t.neededMs > cpuFull*w.budgetMs && certain, t.share >= flatOut:
		t.level = levelFull
	case t.neededMs > cpuNear*w.budgetMs, t.share >= nearlyFlatOut:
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
