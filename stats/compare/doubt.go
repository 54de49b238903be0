package compare

import (
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/engine"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/series"
)

// A frame's cost is not always known exactly. A change of it counts only if it holds however the doubts are resolved.

// alternative is the runs of both sides as they may really have been.
type alternative struct {
	why cost.Why
	Pair[[]figure.Subject]
}

// alternatives is empty for a figure that is not of a frame's cost.
func alternatives(f *figure.Figure, runs Pair[[]figure.Subject]) (all []alternative) {
	var unestimated []cost.Why // so far. They are taken together, since one part's doubt may hide another's.
	for _, why := range cost.Reasons {
		hasDoubt := func(s figure.Subject) bool { return s.FrameCost.Has(why) }
		if !f.OfCost || !slices.ContainsFunc(slices.Concat(runs.Base, runs.New), hasDoubt) {
			continue
		}
		add := func(baseEnd, newEnd cost.End, reasons ...cost.Why) {
			at := func(end cost.End) func(figure.Subject) figure.Subject {
				return func(s figure.Subject) figure.Subject { return s.AtEnd(end, reasons...) }
			}
			sides := Pair[[]figure.Subject]{Base: coll.Map(runs.Base, at(baseEnd)), New: coll.Map(runs.New, at(newEnd))}
			all = append(all, alternative{why: why, Pair: sides})
		}
		if why.HasEstimate() {
			add(why.EstimatedEnd(), why.EstimatedEnd(), why)
			continue
		}
		unestimated = append(unestimated, why)
		add(cost.Least, cost.Most, unestimated...)
		add(cost.Most, cost.Least, unestimated...)
	}
	return all
}

// changeWithDoubts is changeOf, and cannot tell where an alternative has moved otherwise.
func changeWithDoubts(f *figure.Figure, runs Pair[[]figure.Subject]) Change {
	ch := changeWorthTelling(f, runs)
	if ch.movement != Unchanged && isOfOtherThread(f, runs) {
		ch.movement = Unchanged
		ch.Outcome = CannotTell
	}
	for _, other := range alternatives(f, runs) {
		if changeWorthTelling(f, other.Pair).movement != ch.movement {
			ch.movement = Unchanged
			ch.Outcome = CannotTell
		}
	}
	return ch
}

// isOfOtherThread reports whether a figure is the main or the render thread's time, and that is not one thread in both builds.
// A thread of no known name gets its part by its load.
func isOfOtherThread(f *figure.Figure, runs Pair[[]figure.Subject]) bool {
	for _, part := range []cost.Part{cost.Main, cost.Render} {
		if f != figure.OfPart(part) || Over(runs.Base, f) == nil || Over(runs.New, f) == nil {
			continue
		}
		// The number in a name such as Thread-3 changes from one launch to the next.
		nameOf := func(s figure.Subject) string { return strings.TrimRight(s.FrameCost.Name(part), "0123456789") }
		isEngines := func(name string) bool { return engine.HintOf(name).MakesGameFrames() }
		before := coll.Map(runs.Base, nameOf)
		return !slices.ContainsFunc(coll.Map(runs.New, nameOf), func(name string) bool {
			return slices.Contains(before, name) || isEngines(name) && slices.ContainsFunc(before, isEngines)
		})
	}
	return false
}

// changeWorthTelling passes over a slight change of a frame's cost. It varies so little that even a trivial change is significant.
func changeWorthTelling(f *figure.Figure, runs Pair[[]figure.Subject]) Change {
	ch := changeOf(f, runs.Base, runs.New)
	if !f.OfCost || ch.P == nil {
		return ch
	}
	if slight := max(f.MinChange, notablePercent*math.Abs(ch.Base.Median)/100); math.Abs(*ch.Delta) < slight {
		ch.movement = Unchanged
		ch.Outcome = NoChange
	}
	return ch
}

// checkLimitWithDoubts is checkLimit, and is unsure where an alternative has another outcome.
func checkLimitWithDoubts(l gate.Limit, runs Pair[[]figure.Subject], allowances figure.Allowances) gate.Verdict {
	v := checkLimit(l, runs.Base, runs.New, allowances)
	if isOfOtherThread(l.Figure, runs) && !v.Unsure {
		v.Passed = false
		v.Unsure = true
		v.InDoubt = true
		v.Detail += ", but the two builds' times are of different threads"
	}
	for _, other := range alternatives(l.Figure, runs) {
		if !v.Unsure && checkLimit(l, other.Base, other.New, allowances).Outcome() != v.Outcome() {
			v.Passed = false
			v.Unsure = true
			v.InDoubt = !other.why.HasEstimate()
			v.Detail += ", but that is not certain, since " + other.why.Clause()
		}
	}
	return v
}

// loadsByClock lists the readings that say how busy something is, under the clock that they depend on.
var loadsByClock = map[series.Name][]series.Name{
	series.CPUClock: {series.BusiestThread, series.GameCPU, series.SystemCPU},
	series.GPUClock: {series.GPU},
}

// discountLoadAtOtherClocks turns a change of how busy something is into CannotTell, where its clock has changed too.
// A governor that halves a clock doubles the load, with the same work.
func discountLoadAtOtherClocks(changes []Change, runs Pair[[]figure.Subject]) {
	const otherClock = 0.05
	meanOf := func(name series.Name) string { return string(name) + ".mean" }
	for clock, loads := range loadsByClock {
		f := figure.MustLookup(meanOf(clock))
		before, after := Over(runs.Base, f), Over(runs.New, f)
		if before == nil || after == nil || math.Abs(after.Median-before.Median) <= otherClock*before.Median {
			continue
		}
		for i, ch := range changes {
			isLoad := slices.ContainsFunc(loads, func(load series.Name) bool { return ch.Figure == meanOf(load) })
			if isLoad && ch.movement != Unchanged {
				changes[i].movement = Unchanged
				changes[i].Outcome = CannotTell
			}
		}
	}
}
