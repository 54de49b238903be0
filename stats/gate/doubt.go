package gate

import (
	"frametop/stats/cost"
	"frametop/stats/figure"
)

// doubtsOfOneRun leaves out a lowered limit. That is what the game has to live with on this phone.
var doubtsOfOneRun = []cost.Why{cost.ClockHidden, cost.Spins, cost.NoCounter, cost.SmallCore, cost.ClockMoved, cost.UnknownThread}

// withDoubts makes a verdict on a frame's cost unsure, if it would be another at either end of a doubt.
func (r Requirement) withDoubts(v Verdict, run figure.Subject) Verdict {
	if !r.field.OfCost || r.field.Of(run) == nil {
		return v
	}
	// Several parts may be in doubt at once, so each reason is taken together with those before it.
	for n, why := range doubtsOfOneRun {
		for _, end := range []cost.End{cost.Least, cost.Most} {
			value := *r.field.Of(run.AtEnd(end, doubtsOfOneRun[:n+1]...))
			if operators[r.op](value, r.limit) != v.Passed {
				v.Passed = false
				v.Unsure = true
				v.InDoubt = true
				v.Detail += ", but it may be " + number(value) + ", since " + why.Clause()
				return v
			}
		}
	}
	return v
}
