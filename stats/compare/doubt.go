package compare

import (
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/gate"
)

// A frame's cost is not always known exactly. A change of it counts only if it holds however the doubts are resolved.

// otherReading is the runs of both sides as they may really have been.
type otherReading struct {
	why cost.Why
	Pair[[]figure.Subject]
}

// otherReadings is empty for a figure that is not of a frame's cost.
func otherReadings(f *figure.Figure, runs Pair[[]figure.Subject]) (readings []otherReading) {
	for _, why := range cost.Reasons {
		hasDoubt := func(s figure.Subject) bool { return s.FrameCost.Has(why) }
		if !f.OfCost || !slices.ContainsFunc(slices.Concat(runs.Base, runs.New), hasDoubt) {
			continue
		}
		taking := func(side []figure.Subject, end cost.End) []figure.Subject {
			return coll.Map(side, func(s figure.Subject) figure.Subject { return s.Taking(end, why) })
		}
		ends := []Pair[cost.End]{{Base: cost.Least, New: cost.Most}, {Base: cost.Most, New: cost.Least}}
		if why.IsMeasured() {
			ends = []Pair[cost.End]{{Base: cost.Least, New: cost.Least}}
		}
		for _, end := range ends {
			sides := Pair[[]figure.Subject]{Base: taking(runs.Base, end.Base), New: taking(runs.New, end.New)}
			readings = append(readings, otherReading{why: why, Pair: sides})
		}
	}
	return readings
}

// changeWithDoubts is changeOf, and cannot tell where another reading of the runs has moved otherwise.
func changeWithDoubts(f *figure.Figure, runs Pair[[]figure.Subject]) Change {
	ch := changeWorthTelling(f, runs)
	for _, other := range otherReadings(f, runs) {
		if changeWorthTelling(f, other.Pair).movement != ch.movement {
			ch.movement = Unchanged
			ch.Outcome = CannotTell
		}
	}
	return ch
}

// changeWorthTelling passes over a slight change of a frame's cost. That is so steady a mean that the least would be significant.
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

// checkLimitWithDoubts is checkLimit, and is unsure where another reading of the runs has another outcome.
func checkLimitWithDoubts(l gate.Limit, runs Pair[[]figure.Subject], allowances figure.Allowances) gate.Verdict {
	v := checkLimit(l, runs.Base, runs.New, allowances)
	for _, other := range otherReadings(l.Figure, runs) {
		if !v.Unsure && checkLimit(l, other.Base, other.New, allowances).Outcome() != v.Outcome() {
			v.Passed = false
			v.Unsure = true
			v.InDoubt = !other.why.IsMeasured()
			v.Detail += ", but that is not certain, since " + other.why.Clause()
		}
	}
	return v
}
