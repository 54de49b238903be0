package compare

import (
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/gate"
)

// Segment compares the segments of one name, in the runs that have any.
type Segment struct {
	Name     string   `json:"name"`
	BaseRuns int      `json:"base_runs"`
	NewRuns  int      `json:"new_runs"`
	Changes  []Change `json:"changes"`
	Threads  []Cost   `json:"threads"`

	counted [2][]Entry
	failed  bool // a limit did
	minor   bool // it is a sliver, or ignored
}

func (c *Cohort) addSegments(to *Comparison, baseGroup, nextGroup int) {
	checked, base, next := 0, c.Counted[baseGroup], c.Counted[nextGroup]
	ruled, names := c.Budget.Scenes(phoneOf(c.Groups)), SegmentNames(slices.Concat(base, next))
	for _, name := range append(names, coll.Without(ruled, func(name string) bool { return slices.Contains(names, name) })...) {
		in, place := c.Segment(name), gate.Segment(name)
		before, after := in.Groups[baseGroup], in.Groups[nextGroup]
		named, ignored := slices.Contains(ruled, name), slices.Contains(c.Budget.Ignore, name)
		// A sliver, such as the one before the first marker or the scene that the end cuts off, comes and goes from run to run.
		solid := len(before) == len(base) && len(before) > 0 && !slices.ContainsFunc(before, sliver)
		lacking := fmt.Sprintf("%d of %d new runs have no frames in %s", len(next)-len(after), len(next), place)
		switch absent := len(next) - len(in.entered[nextGroup]); {
		case named && absent > 0:
			to.Limits = append(to.Limits, gate.Lacking(name, fmt.Sprintf("%d of %d new runs lack %s", absent, len(next), place)))
		case named || ignored:
		case solid && len(after) < len(next) && c.EachSegment:
			to.Limits = append(to.Limits, gate.Verdict{Condition: "--each-segment", Of: place, Detail: lacking})
		case solid && len(after) < len(next):
			to.warn(lacking + ".")
		case !solid && len(before)+len(after) > 0 && c.EachSegment:
			to.warn(fmt.Sprintf("The segment %q is not checked by itself: it takes 100 frames in every base run.", name))
		}
		if len(in.entered[nextGroup]) == 0 {
			continue
		}
		part, failed := in.figures(baseGroup, nextGroup), false
		if named || c.EachSegment && solid && !ignored && len(after) > 0 {
			checked++
			to.Limits = append(to.Limits, gate.In(place, part.Limits)...)
			failed = slices.ContainsFunc(part.Limits, func(v gate.Verdict) bool { return v.Outcome() == gate.Fail && !v.OfRun })
		}
		if len(in.entered[baseGroup]) > 0 {
			to.Segments = append(to.Segments, Segment{name, len(part.Counted[0]), len(part.Counted[1]), part.Changes, part.Threads, part.Counted, failed, !solid || ignored})
		}
	}
	if c.EachSegment && checked == 0 {
		to.Limits = append(to.Limits, gate.Verdict{Condition: "--each-segment", Detail: "the runs share no segment to check"})
	}
}

func sliver(r Entry) bool {
	m, _ := r.Summary.Best()
	return m.P99Ms == nil
}

// Moved is +1 if any of the figures that a player feels is worse, and else -1 if one is better.
func (s *Segment) Moved() (direction int) {
	for _, name := range felt {
		moved := Find(s.Changes, name).Moved()
		if moved > 0 {
			return moved
		}
		direction = min(direction, moved)
	}
	return direction
}

var felt = []string{"avg_ms", "max_ms", "hitch_ms_per_s", "p99_ms"}

// Find returns the change of a figure, which is not measured if it is not listed.
func Find(changes []Change, name string) Change {
	if i := slices.IndexFunc(changes, func(ch Change) bool { return ch.Figure == name }); i >= 0 {
		return changes[i]
	}
	return Change{Figure: name, Outcome: NotMeasured}
}
