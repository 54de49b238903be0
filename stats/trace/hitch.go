package trace

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/stack"
)

// explain gives a hitch's cause, with all that goes with it.
func (a *analysis) explain(h hitch) cause.Finding {
	found := a.findCause(h)
	found.Threads = a.frameMakersIn(h.onScreen)
	found.Work = engine.WorkInStack(found.Place.Stack)
	return found
}

// findCause holds the order of the rules. The scheduler's events are the best witness, where the trace has them.
func (a *analysis) findCause(h hitch) cause.Finding {
	byStates, hasStates := a.byStates(h)
	switch {
	case hasStates && byStates.Cause.HasCulprit():
		return byStates
	case h.appWasOnTime():
		return cause.Finding{Cause: cause.Unknown, Witness: cause.AppOnTime, JankType: h.frame.Jank.String()}
	case hasStates:
		return byStates
	}
	if found, applies := a.bySamples(h); applies {
		return found
	}
	if found, applies := a.bySlices(h); applies {
		return found
	}
	return a.withoutCause(h)
}

// appWasOnTime reports whether Android blames something other than the app, and the app's work was short as well.
func (h hitch) appWasOnTime() bool {
	if h.frame == nil {
		return false
	}
	return h.frame.Jank.janky() && !h.frame.Jank.blamesApp() && h.work.Length() < h.length()/2
}

// bySamples blames a thread whose samples show that it ran for most of a hitch.
func (a *analysis) bySamples(h hitch) (cause.Finding, bool) {
	id, found := a.busiestBySamples(h)
	if !found {
		return cause.Finding{}, false
	}
	own := a.samples.ofThread(h, id)
	return cause.Finding{
		Cause:   cause.Busy,
		Witness: cause.RanBySamples,
		Thread:  a.nameOf(id),
		Time:    min(a.samples.timeOf(len(own)), h.length()),
		Place:   hottestPlace(own),
	}, true
}

// hottestPlace is where most of some samples were, if there is such a place.
func hottestPlace(samples []stack.Sample) cause.Place {
	names, lead := stack.Hottest(samples)
	return cause.Place{Stack: names, Lead: lead, Sampled: true}
}

// busiestBySamples finds a thread that ran for most of a hitch, beyond what it runs in any case.
func (a *analysis) busiestBySamples(h hitch) (thread int32, found bool) {
	const fewestSamples = 3
	enough := max(h.length()*6/10, a.samples.timeOf(fewestSamples), 1)
	counts := map[int32]int{}
	for _, s := range a.samples.inHitch[h.index] {
		counts[s.Thread]++
	}
	scores := threadTimes{}
	for id, count := range counts {
		// A thread that draws did its usual work only for the frames around the hitch. Any other would have done it throughout.
		draws := a.describe(id).Draws
		usualTime := h.work.Length()
		if draws {
			usualTime = max(usualTime-h.length(), 0)
		}
		usualShare := a.samples.shareOutside(h.work, a.samples.byThread[id]-count)
		extra := a.samples.timeOf(count) - time.Duration(usualShare*float64(usualTime))
		if extra < enough {
			continue
		}
		scores[id] = extra
		if draws {
			scores[id] += h.length() // it goes before any other
		}
	}
	thread, _ = scores.longest()
	return thread, len(scores) > 0
}

// bySlices goes by the slices of the threads that draw. It does not apply if they have none during the hitch.
func (a *analysis) bySlices(h hitch) (cause.Finding, bool) {
	drawing := a.drawingSlices(h)
	if len(drawing) == 0 {
		return cause.Finding{}, false
	}
	long := coll.Without(drawing, func(s longSlice) bool { return s.outer <= h.length()/2 })
	for _, s := range long {
		if !engine.SliceWaits(s.names[0]) {
			return a.judgeWorkSlice(h, s), true
		}
	}
	if len(long) > 0 {
		return a.inSlice(cause.Waiting, cause.InSlice, long[0], h), true
	}
	return a.inSlice(cause.Unknown, cause.InShortSlice, drawing[0], h), true
}

// judgeWorkSlice takes a long slice whose name does not say that it waits. Samples, if there are any, tell whether its thread ran.
func (a *analysis) judgeWorkSlice(h hitch, s longSlice) cause.Finding {
	const enoughSamples = 8 // that the slice has room for, for their lack to be no chance
	if !a.samples.cover(h.work) {
		return a.inSlice(cause.Busy, cause.InSlice, s, h)
	}
	// The work on the frames before a game's hitch does not count.
	during := coll.Without(a.samples.ofThread(h, s.thread), func(sample stack.Sample) bool { return sample.At < h.work.To-h.length() })
	ran := a.samples.timeOf(len(during))
	switch {
	case ran > s.inner*2/3:
		return a.inSlice(cause.Busy, cause.InSlice, s, h)
	case ran < s.inner/3 && s.inner >= a.samples.timeOf(enoughSamples):
		return a.inSlice(cause.Waiting, cause.InSliceAndIdle, s, h)
	}
	return a.inSlice(cause.Unknown, cause.InSliceUnclear, s, h)
}

func (a *analysis) inSlice(why cause.Cause, witness cause.Witness, s longSlice, h hitch) cause.Finding {
	return cause.Finding{Cause: why, Witness: witness, Thread: a.nameOf(s.thread), Time: min(s.inner, h.length()), Place: s.place()}
}

// slicesIn returns the longest slice of each thread during the work on a hitch.
func (a *analysis) slicesIn(h hitch) []longSlice {
	var all []longSlice
	for _, tree := range a.slices {
		all = append(all, tree.longestIn(h.index)...)
	}
	return all
}

// drawingSlices is slicesIn for the threads that draw, longest first.
func (a *analysis) drawingSlices(h hitch) []longSlice {
	drawing := slices.DeleteFunc(a.slicesIn(h), func(s longSlice) bool { return !a.describe(s.thread).Draws })
	slices.SortFunc(drawing, func(x, y longSlice) int {
		return cmp.Or(cmp.Compare(y.outer, x.outer), cmp.Compare(x.thread, y.thread))
	})
	return drawing
}

// withoutCause gives the commonest call stack as a lead, or says what the trace lacks.
func (a *analysis) withoutCause(h hitch) cause.Finding {
	if len(a.pids) == 0 && a.pkg == "" {
		return cause.Finding{Cause: cause.Unknown, Witness: cause.AppNotKnown}
	}
	if clusters := stack.Rank(a.samples.inHitch[h.index], a.describe); len(clusters) > 0 {
		top := clusters[0]
		place := cause.Place{Stack: top.Stack, Lead: top.Lead, Sampled: true}
		return cause.Finding{Cause: cause.Unknown, Witness: cause.FewSamples, Thread: top.Thread, Count: top.Samples, Place: place}
	}
	if a.samples.cover(h.work) {
		return cause.Finding{Cause: cause.Unknown, Witness: cause.NothingSampled}
	}
	return cause.Finding{Cause: cause.Unknown, Witness: cause.NothingTraced}
}
