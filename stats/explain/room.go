package explain

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
	"frametop/stats/threads"
)

// This file tells a game that is capped from one that is held back: the first has room to spare in each frame.

// roomyShare is the most of the frame, at the clock's limit, that leaves room to spare.
const roomyShare = 0.85

// Room says whether the threads and the GPU had time to spare.
type Room int

// The answers.
const (
	RoomUnknown Room = iota
	RoomToSpare
	NoRoom
)

// HoldLoad is the load during some time at a steady rate. The zero value is of no time.
type HoldLoad struct {
	spare, tight, unread time.Duration

	thread    threadUsage // the one that needs most
	bystander threadUsage
	gpuMs     mean
}

// Add takes in the load of another time.
func (l *HoldLoad) Add(other HoldLoad) {
	l.spare += other.spare
	l.tight += other.tight
	l.unread += other.unread
	l.thread.add(other.thread)
	l.bystander.add(other.bystander)
	l.gpuMs.add(other.gpuMs)
}

// Room goes by most of the time that was read. A little that was read does not speak for much that was not.
func (l *HoldLoad) Room() Room {
	const mostUnread = 3 // times the rest
	switch {
	case l.tight > 0 && l.tight >= l.spare:
		return NoRoom
	case l.spare > 0 && l.unread <= mostUnread*l.spare:
		return RoomToSpare
	}
	return RoomUnknown
}

// IsTightAtTimes reports whether there was no room for a tenth of the time, and for more than a moment.
func (l *HoldLoad) IsTightAtTimes() bool {
	const moment = 2500 * time.Millisecond
	return l.tight > moment && 10*l.tight >= l.tight+l.spare
}

// Needs gives the most that a thread and the GPU need for a frame.
func (l *HoldLoad) Needs() cause.StretchFinding {
	if l.Room() != RoomToSpare {
		return cause.StretchFinding{Bound: cause.Unknown, Witness: cause.NothingRead}
	}
	return nothingBusy(l.thread, l.bystander, l.gpuMs.or(0))
}

// loadAt judges a window against its own rate.
func (in *Inputs) loadAt(w *window, steady Steady) (load HoldLoad) {
	if w.hiddenBySpikes() {
		return load
	}
	atOwnRate := *in
	atOwnRate.TargetFPS = steady.FPS
	atOwnRate.judge(w, hints{})

	var suspects []threadLevel
	if w.load != nil {
		suspects = w.suspectThreads()
	}
	gpuWasRead := w.gpuLevel() != levelUnknown
	allWasRead := len(suspects) > 0 && gpuWasRead && w.isAccountedFor() && !in.mayBeStarved(w)
	systemThreadIsTight := slices.ContainsFunc(suspects, w.isTight) // it may or may not hold the frames
	switch {
	case gpuWasRead && in.gpuIsTight(w, steady), w.threadsAreTight(suspects, steady):
		load.tight = w.Length()
	case !allWasRead, systemThreadIsTight:
		load.unread = w.Length()
	default:
		load.spare = w.Length()
		load.thread = w.usageOf(slices.MaxFunc(suspects, func(a, b threadLevel) int { return cmp.Compare(a.neededMs, b.neededMs) }))
		load.bystander = w.bystander
		load.gpuMs = w.meanOf(w.gpuNeededMs())
	}
	return load
}

func (in *Inputs) gpuIsTight(w *window, steady Steady) bool {
	neededMs := w.gpuNeededMs()
	limitPercent := w.meanIfRead(in.seriesMean(series.GPULimit, w.Span)).or(100)
	return w.gpuLevel() == levelFull || neededMs > roomyShare*w.budgetMs || isHeldByLimit(neededMs, limitPercent, steady)
}

// threadsAreTight passes over the system's threads, such as audio, unless they were seen to make frames.
func (w *window) threadsAreTight(suspects []threadLevel, steady Steady) bool {
	for _, t := range suspects {
		mayHoldFrames := t.makesFrames || !t.hint.IsOfTheSystem()
		// Such a thread is either a bystander, or what has slowed the game.
		mayHaveSlowedIt := w.roles.SeenUnmoved(t.tid) && w.rate().MaySetRate(threads.Use{Share: t.share})
		if mayHoldFrames && (w.isTight(t) || mayHaveSlowedIt || isHeldByLimit(t.neededMs, float64(t.limit), steady)) {
			return true
		}
	}
	return w.pool.name != "" || w.fillsFrameInTurn(steady)
}

// isTight counts a thread's wait for a core as time that it needs.
func (w *window) isTight(t threadLevel) bool {
	starved := t.makesFrames && isLongWait(t.waitedMs, w.budgetMs)
	return starved || t.share >= flatOut || t.neededMs+t.waitedMs > roomyShare*w.budgetMs
}

// fillsFrameInTurn reports whether the two busiest threads add up to just the frame, as they do if one waits for the other.
// A frame of whole refreshes ends with some idle time, so there it takes a closer fit to tell that from chance.
func (w *window) fillsFrameInTurn(steady Steady) bool {
	const least, leastOfWholeRefreshes, most = 0.9, 0.97, 1.05
	share := (w.busiest.neededMs.or(0) + w.second.neededMs.or(0)) / w.budgetMs
	if steady.Fit == WholeRefreshes {
		return share >= leastOfWholeRefreshes && share <= most
	}
	return share >= least && share <= most
}

// isHeldByLimit reports whether work would fit into a frame one refresh shorter, but for a lowered limit on its clock.
// That is how heat or a power mode halves a rate, and it must not pass for a cap. A limitPercent of 0 is unknown.
func isHeldByLimit(neededMs, limitPercent float64, steady Steady) bool {
	const lowered = 85
	shorterMs := 1000/steady.FPS - 1000/steady.Hz
	fitsOnlyWithoutLimit := neededMs > cpuFull*shorterMs && neededMs*limitPercent/100 <= shorterMs
	return limitPercent > 0 && limitPercent <= lowered && fitsOnlyWithoutLimit
}
