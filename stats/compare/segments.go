package compare

import (
	"fmt"
	"slices"

	"frametop/stats/gate"
)

// Segment compares the segments of one name, in the runs that have any.
type Segment struct {
	Name     string   `json:"name"`
	BaseRuns int      `json:"base_runs"`
	NewRuns  int      `json:"new_runs"`
	Changes  []Change `json:"changes"`
}

func (c *Cohort) addSegments(to *Comparison, baseGroup, nextGroup int) {
	checked, base, next := 0, c.Counted[baseGroup], c.Counted[nextGroup]
	for _, name := range SegmentNames(slices.Concat(base, next)) {
		in := c.Segment(name)
		before, after := in.Groups[baseGroup], in.Groups[nextGroup]
		place := fmt.Sprintf("the segment %q", name)
		// A sliver, such as the one before the first marker or the scene that the end cuts off, comes and goes from run to run.
		solid := len(before) == len(base) && len(before) > 0 && !slices.ContainsFunc(before, sliver)
		switch {
		case !c.EachSegment:
		case solid && len(after) < len(next):
			to.Limits = append(to.Limits, gate.Verdict{
				Condition: "--each-segment", Of: place, Detail: fmt.Sprintf("%d of %d new runs have no frames in %s", len(next)-len(after), len(next), place),
			})
		case !solid && len(before)+len(after) > 0:
			to.warn(fmt.Sprintf("The segment %q is not checked by itself: it takes 100 frames in every base run.", name))
		}
		if len(before) == 0 || len(after) == 0 {
			continue
		}
		part := in.figures(baseGroup, nextGroup)
		to.Segments = append(to.Segments, Segment{name, len(part.Counted[0]), len(part.Counted[1]), part.Changes})
		if c.EachSegment && solid {
			checked++
			to.Limits = append(to.Limits, gate.In(place, part.Limits)...)
			for _, r := range after {
				to.Limits = append(to.Limits, gate.In(place, gate.InRun(r.Name, c.Required.Evidence(&r.Summary)))...)
			}
		}
	}
	if c.EachSegment && checked == 0 {
		to.Limits = append(to.Limits, gate.Verdict{Condition: "--each-segment", Detail: "the runs share no segment to check"})
	}
}

func sliver(r Run) bool {
	m, _ := r.Summary.Best()
	return m.P99Ms == nil
}
