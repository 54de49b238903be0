package explain

import (
	"cmp"
	"math"

	"frametop/stats/cause"
	"frametop/stats/threads"
)

// mean is a weighted mean that can be added to. The zero value is unknown.
type mean struct{ sum, weight float64 }

func weighted(value, weight float64) mean { return mean{sum: value * weight, weight: weight} }

func (m *mean) add(other mean) {
	m.sum += other.sum
	m.weight += other.weight
}

func (m mean) known() bool    { return m.weight > 0 }
func (m mean) value() float64 { return m.sum / m.weight }

// or is the value, or a default for an unknown one.
func (m mean) or(otherwise float64) float64 {
	if m.known() {
		return m.value()
	}
	return otherwise
}

func (m mean) orNil() *float64 {
	if m.known() {
		return new(m.value())
	}
	return nil
}

// usage is how much the threads and the GPU were used, in a window or a slow stretch. Times are for one frame.
type usage struct {
	budgetMs float64 // the target's frame time
	periodMs float64 // of the display
	frameMs  mean

	busiest   threadUsage // the thread that comes closest to holding the game back
	second    threadUsage // the next thread that makes frames
	bystander threadUsage // the busiest thread that frames do not wait for
	pool      threadUsage // several threads together, under the name of the busiest, if they may account for the rate
	unreadMs  mean        // of the process, on threads that were not read

	gpuPercent      mean
	gpuClockPercent mean
	fenceMs         mean

	limitPercent mean // of the clock of the part that holds the game back
}

type threadUsage struct {
	name        string
	makesFrames bool
	ranMs       mean
	neededMs    mean // what it would run for at its clock's limit
	waitedMs    mean // for a core
}

// add is false, and adds nothing, if the other usage is of another thread.
func (t *threadUsage) add(other threadUsage) (isSame bool) {
	t.name = cmp.Or(t.name, other.name)
	if t.name != other.name {
		return false
	}
	t.makesFrames = other.makesFrames
	t.ranMs.add(other.ranMs)
	t.neededMs.add(other.neededMs)
	t.waitedMs.add(other.waitedMs)
	return true
}

func (t threadUsage) ran() cause.ThreadCost {
	return cause.ThreadCost{Name: t.name, Ms: t.ranMs.or(0)}
}

func (t threadUsage) needed() cause.ThreadCost {
	return cause.ThreadCost{Name: t.name, Ms: t.neededMs.or(0)}
}

func (u *usage) add(other usage) {
	u.budgetMs = max(u.budgetMs, other.budgetMs)
	u.periodMs = max(u.periodMs, other.periodMs)
	u.frameMs.add(other.frameMs)
	u.bystander.add(other.bystander)
	u.pool.add(other.pool)
	u.unreadMs.add(other.unreadMs)
	u.gpuPercent.add(other.gpuPercent)
	u.gpuClockPercent.add(other.gpuClockPercent)
	u.fenceMs.add(other.fenceMs)
	u.limitPercent.add(other.limitPercent)
	if isSame := u.busiest.add(other.busiest); isSame {
		u.second.add(other.second)
	}
}

// limitCostsFrames reports whether a clock limit is low, or is all that keeps the game from its target.
func (u *usage) limitCostsFrames(bound cause.Cause) bool {
	const low, lowered = 85, 97 // percent of the top clock
	neededMs := u.busiest.neededMs.or(0)
	if bound == cause.GPU {
		neededMs = u.gpuNeededMs()
	}
	limit := u.limitPercent.or(100)
	fitsWithoutLimit := neededMs*limit/100 <= u.budgetMs
	return limit <= low || limit < lowered && fitsWithoutLimit
}

// fillsBudget reports whether a thread by itself needs nearly all of the target's frame time.
func (u *usage) fillsBudget(t threadUsage) bool { return t.neededMs.or(0) > cpuFull*u.budgetMs }

// isAccountedFor reports whether the threads that were read add up to the process's time, but for too little to hold a frame.
func (u *usage) isAccountedFor() bool { return u.unreadMs.or(0) <= cpuNear*u.budgetMs }

// threadsAreRuledOut is for a time in which no single thread comes close to holding the game back.
func (u *usage) threadsAreRuledOut() bool { return u.isAccountedFor() && u.pool.name == "" }

// lowClockPercent is the clock of a thread that has no time to spare at a clock well under its limit. Otherwise it is 0.
func (u *usage) lowClockPercent(t threadUsage) float64 {
	percent := 100 * t.neededMs.or(0) / t.ranMs.or(0)
	if percent < topClock && t.ranMs.or(0) >= nearlyFlatOut*u.frameMs.value() {
		return percent
	}
	return 0
}

// tooLongInTurn reports whether the busiest thread fits the budget by itself, but not one after the other with the second.
func (u *usage) tooLongInTurn() bool {
	return !u.fillsBudget(u.busiest) && u.busiest.neededMs.or(0)+u.second.neededMs.or(0) > u.budgetMs
}

// finding picks the numbers that show a bound, and whatever else would keep the game from its target.
// It has no default case, so that the linter asks for each cause.
func (u *usage) finding(bound cause.Cause) cause.StretchFinding {
	switch bound {
	case cause.GPU:
		found := cause.StretchFinding{Bound: bound, Witness: cause.GPUFull, GPU: u.gpuReading()}
		if u.fillsBudget(u.busiest) {
			found.Thread = u.busiest.needed()
		}
		return found
	case cause.CPU:
		return u.cpuFinding()
	case cause.Starved:
		waitedMs := u.busiest.waitedMs.or(0)
		return cause.StretchFinding{Bound: bound, Witness: cause.ThreadStarved, Thread: u.busiest.ran(), CoreWaitMs: waitedMs}
	case cause.Waiting:
		return nothingBusy(u.busiest, u.bystander, u.gpuNeededMs())
	case cause.Unknown:
	case cause.Busy: // only a hitch has this cause
	}
	return u.unknownFinding()
}

// nothingBusy names a bystander that needs more than the other threads, since a reader will find it in the table of threads.
func nothingBusy(busiest, bystander threadUsage, gpuMs float64) cause.StretchFinding {
	found := cause.StretchFinding{Bound: cause.Waiting, Witness: cause.NothingBusy, Thread: busiest.needed(), GPUMs: gpuMs}
	if bystander.needed().Ms > math.Ceil(found.Thread.Ms) {
		found.Second = bystander.needed()
	}
	return found
}

func (u *usage) cpuFinding() cause.StretchFinding {
	found := cause.StretchFinding{Bound: cause.CPU, Witness: cause.ThreadFull, Thread: u.busiest.ran()}
	found.LowClockPercent = u.lowClockPercent(u.busiest)
	if found.LowClockPercent == 0 && u.tooLongInTurn() {
		found.Witness = cause.ThreadsTakeTurns
		found.Thread = u.busiest.needed()
		found.Second = u.second.needed()
	} else if u.fillsBudget(u.second) {
		found.Second = u.second.needed()
	}
	if waitedMs := u.busiest.waitedMs.or(0); isLongWait(waitedMs, u.frameMs.value()) {
		found.CoreWaitMs = waitedMs
	}
	if u.gpuLevel() >= levelNear && u.gpuClockPercent.or(0) >= topClock {
		found.GPUMs = u.gpuNeededMs()
	}
	return found
}

// unknownFinding says what was seen, and so why no cause is named.
func (u *usage) unknownFinding() cause.StretchFinding {
	found := cause.StretchFinding{Bound: cause.Unknown, Thread: u.busiest.ran(), GPU: u.gpuReading()}
	threadsRead := u.busiest.ranMs.known()
	alwaysBusy := found.Thread.Ms >= threads.WholeCore*u.frameMs.value()
	switch {
	case !u.frameMs.known():
		found.Witness = cause.HiddenBySpikes
	case !u.isAccountedFor() && u.unreadMs.value() > found.Thread.Ms:
		found.Witness = cause.ThreadsUnread
		found.Thread = cause.ThreadCost{Ms: u.unreadMs.value()}
	case !threadsRead && u.gpuLevel() == levelUnknown:
		found.Witness = cause.NothingRead
	case !threadsRead:
		found.Witness = cause.OnlyGPURead
	case u.pool.name != "":
		found.Witness = cause.PoolMayTakeTurns
		found.Thread = u.pool.needed()
	case alwaysBusy && !u.busiest.makesFrames:
		found.Witness = cause.ThreadMaySpin
	case u.tooLongInTurn():
		found.Witness = cause.ThreadsMayTakeTurns
		found.Thread = u.busiest.needed()
		found.Second = u.second.needed()
	default:
		found.Witness = cause.NothingFull
		found.LowClockPercent = u.lowClockPercent(u.busiest)
	}
	return found
}
