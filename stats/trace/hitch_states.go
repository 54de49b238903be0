package trace

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// The cause of a hitch, from what the scheduler says of its threads.

// frameMakersIn says what the main and the render thread did during a time. It is nil without scheduler events.
func (a *analysis) frameMakersIn(during span.Span) []cause.StateTimes {
	var all []cause.StateTimes
	for _, id := range a.frameMakers {
		spent := a.schedule.timeIn(id, during)
		if !spent.covers(during) {
			continue
		}
		all = append(all, cause.StateTimes{
			Name:      a.nameOf(id),
			RunningMs: units.RoundMs(spent.running),
			ReadyMs:   units.RoundMs(spent.ready),
			AsleepMs:  units.RoundMs(spent.asleep),
			BlockedMs: new(units.RoundMs(spent.blocked)),
		})
	}
	return all
}

// byStates does not apply if the states of the threads that make frames are not known for the whole hitch.
func (a *analysis) byStates(h hitch) (cause.Finding, bool) {
	paths := a.pathsIn(h.onScreen)
	if len(paths) == 0 {
		return cause.Finding{}, false
	}
	if c, found := findCulprit(paths, h); found {
		return a.ofCulprit(h, c), true
	}
	// The work on a frame comes a refresh or two before it is shown, which matters for a short hitch.
	// So two earlier times of the same length are tried: from the start of that work, and half way from there.
	earliestEnd := h.work.From + h.length()
	stride := max((h.onScreen.To-earliestEnd)/2, time.Millisecond)
	for end := earliestEnd; end < h.onScreen.To; end += stride {
		if c, found := findCulprit(a.pathsIn(span.Of(end-h.length(), end)), h); found {
			return a.ofCulprit(h, c), true
		}
	}
	return a.withoutCulprit(h, paths[0]), true
}

// pathsIn returns the path of each thread that makes frames, if its states are known throughout a time.
func (a *analysis) pathsIn(during span.Span) []waitPath {
	var paths []waitPath
	for _, id := range a.frameMakers {
		if a.schedule.timeIn(id, during).covers(during) {
			paths = append(paths, a.schedule.pathOf(id, during, a.isOfApp))
		}
	}
	return paths
}

// culprit is the thread and the state that take most of a hitch.
type culprit struct {
	thread    int32
	state     State
	onStorage bool          // it was blocked mostly for I/O
	time      time.Duration // that it ran, or that all threads of the path were ready or blocked
	path      waitPath
}

// findCulprit goes by whichever path has the most time in one state.
func findCulprit(paths []waitPath, h hitch) (best culprit, found bool) {
	// Any frame takes some running, so that needs more than the other states do.
	enoughRunning := max(h.length()/2, h.pace+(h.length()-h.pace)/4)
	enoughWaiting := h.length() * 45 / 100
	for _, path := range paths {
		for _, state := range []State{Running, Ready, Blocked} {
			spent := path.timeIn(state)
			thread, ownTime := spent.byThread.longest()
			took, enough := spent.total, enoughWaiting
			if state == Running {
				took, enough = ownTime, enoughRunning
			}
			// An earlier path or state stands, unless this one is clearly longer.
			if took >= enough && took > best.time*11/10 {
				best = culprit{thread: thread, state: state, onStorage: 2*spent.onStorage > took, time: took, path: path}
				found = true
			}
		}
	}
	return best, found
}

func (a *analysis) ofCulprit(h hitch, c culprit) cause.Finding {
	found := cause.Finding{Thread: a.nameOf(c.thread), Time: c.time}
	switch c.state {
	case Running:
		found.Cause, found.Witness = cause.Busy, cause.Ran
		found.Place = a.placeOfRunning(h, c.thread)
		if c.thread != c.path.root {
			found.Other = a.nameOf(c.path.root)
		}
	case Ready:
		found.Cause, found.Witness = cause.Starved, cause.KeptFromCore
		found.Time = c.path.timeIn(Ready).byThread[c.thread]
		if holder, held := c.path.coreHolders.longest(); held > c.time/4 {
			found.Other = a.nameOf(holder)
		}
	default:
		found.Cause, found.Witness = cause.Waiting, cause.BlockedInKernel
		if c.onStorage {
			found.Witness = cause.BlockedOnStorage
		}
		found.Place = a.placeBySlice(h, c.thread)
	}
	return found
}

// withoutCulprit tells of a hitch in which no thread ran, was ready or was blocked for long.
func (a *analysis) withoutCulprit(h hitch, path waitPath) cause.Finding {
	name := a.nameOf(path.root)
	spent := a.schedule.timeIn(path.root, h.onScreen)
	if mostlyAsleep := path.timeIn(Asleep).total >= h.length()*6/10; !mostlyAsleep {
		states := cause.ThreadStates{Running: spent.running, Ready: spent.ready, Asleep: spent.asleep + spent.blocked}
		return cause.Finding{Cause: cause.Unknown, Witness: cause.NoStateStandsOut, Thread: name, States: states}
	}
	found := cause.Finding{Cause: cause.Waiting, Witness: cause.Slept, Thread: name, Time: spent.asleep}
	found.Place = a.placeBySlice(h, path.root)
	if waker, slept := path.wakers.longest(); slept > spent.asleep/2 {
		found.Other = a.nameOf(waker)
	}
	return found
}

// placeOfRunning is where a thread ran during a hitch: by its samples if they agree, and else by its slices.
func (a *analysis) placeOfRunning(h hitch, thread int32) cause.Place {
	const fewestSamples = 2
	if own := a.samples.ofThread(h, thread); len(own) >= fewestSamples {
		if place := hottestPlace(own); place.Stack != nil {
			return place
		}
	}
	return a.placeBySlice(h, thread)
}

// placeBySlice is a thread's slice that takes over a third of a hitch, if it has one.
func (a *analysis) placeBySlice(h hitch, thread int32) cause.Place {
	for _, s := range a.slicesIn(h) {
		if s.thread == thread && s.outer > h.length()/3 {
			return s.place()
		}
	}
	return cause.Place{}
}
