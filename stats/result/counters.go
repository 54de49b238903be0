package result

import (
	"frametop/stats/internal/span"
	"frametop/stats/summary"
)

// callStacksListed is the number of call stacks in a summary.
const callStacksListed = 200

const onlyOfTheWhole = "it is counted only for the whole run"

// addCounters fills in the counters of the whole run. A part gets the reason why it has none, and its own call stacks.
func (r *Run) addCounters(out *Summarized, sc *scope) {
	s := &out.Summary
	counters := &r.Counters
	sampled := span.Set{span.All}
	if sc.whole {
		s.Causes = counters.Causes
		s.Display = counters.Display
		s.Stages = counters.Stages
		s.Rests = counters.Rests
		out.Renders = counters.Renders
	} else {
		sampled = sc.measured
		s.Causes.NotMeasured = summary.NotMeasured{
			Blame:      onlyOfTheWhole,
			Pipeline:   onlyOfTheWhole,
			Stages:     onlyOfTheWhole,
			JankStacks: onlyOfTheWhole,
		}
	}

	if counters.CallStacks == nil {
		if !sc.whole && counters.Causes.Samples != nil {
			s.Causes.NotMeasured.CallStacks = onlyOfTheWhole
		}
		return
	}
	out.CallStacks = counters.CallStacks(sampled)
	s.Causes.CallStacks = out.CallStacks[:min(len(out.CallStacks), callStacksListed)]
	if !sc.whole && len(out.CallStacks) == 0 {
		s.Causes.NotMeasured.CallStacks = "no janky frame of this part was sampled"
	}
}
