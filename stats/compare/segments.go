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

// addSegments takes the runs as they were before they were judged alike, since a segment has a pace of its own.
func (c *Comparison) addSegments(o Options, base, next []Run) error {
	checked := 0
	for _, name := range SegmentNames(slices.Concat(base, next)) {
		before, after := InSegment(base, name), InSegment(next, name)
		place := fmt.Sprintf("the segment %q", name)
		// A sliver, such as the one before the first marker or the scene that the end cuts off, comes and goes from run to run.
		solid := len(before) == len(base) && len(before) > 0 && !slices.ContainsFunc(before, sliver)
		switch {
		case !o.EachSegment:
		case solid && len(after) < len(next):
			c.Limits = append(c.Limits, gate.Verdict{
				Condition: "--each-segment", Of: place, Detail: fmt.Sprintf("%d of %d new runs have no frames in %s", len(next)-len(after), len(next), place),
			})
		case !solid && len(before)+len(after) > 0:
			c.Warnings = append(c.Warnings, fmt.Sprintf("The segment %q is not checked by itself: it takes 100 frames in every base run.", name))
		}
		if len(before) == 0 || len(after) == 0 {
			continue
		}
		part, err := o.figures(before, after)
		if err != nil {
			return err
		}
		c.Segments = append(c.Segments, Segment{name, len(part.counted[0]), len(part.counted[1]), part.Changes})
		if o.EachSegment && solid {
			checked++
			c.Limits = append(c.Limits, gate.In(place, part.Limits)...)
			for _, r := range after {
				c.Limits = append(c.Limits, gate.In(place, gate.In(r.Name, o.Required.Evidence(&r.Summary)))...)
			}
		}
	}
	if o.EachSegment && checked == 0 {
		c.Limits = append(c.Limits, gate.Verdict{Condition: "--each-segment", Detail: "the runs share no segment to check"})
	}
	return nil
}

func sliver(r Run) bool {
	m, _ := r.Summary.Best()
	return m.P99Ms == nil
}
