package compare

import (
	"slices"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/internal/coll"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// What it takes to set runs side by side, here and in a benchmark or a trend.

// Spoiled is the one place that says why a run is left out. It is empty for one that counts.
// A run that the user made and picked counts as long as it has frames.
func (o Options) Spoiled(s *summary.Summary) string {
	if m, _ := s.Best(); !o.Unattended && s.Bench == nil && m != nil {
		return ""
	}
	return o.Required.Spoiled(s)
}

// Sound returns the runs that are not spoiled.
func (o Options) Sound(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return o.Spoiled(&r.Summary) != "" })
}

// SegmentNames lists the names that the runs' segments have, in the order of their first appearance.
func SegmentNames(runs []Run) (names []string) {
	seen := map[string]bool{}
	for i := range runs {
		for _, seg := range runs[i].Summary.Segments {
			if !seen[seg.Name] {
				names, seen[seg.Name] = append(names, seg.Name), true
			}
		}
	}
	return names
}

// Cohort is groups of runs that stand side by side. They are judged alike once, so a run has one set of figures wherever it appears.
type Cohort struct {
	Options
	Groups   [][]Run // as they were judged
	Counted  [][]Run // the same without the spoiled ones
	Basis    frames.Basis
	JudgedBy float64 // the target

	given    [][]Run
	segments map[string]*Cohort
}

// Alike leaves the runs that it is given as they are. The basis is exact only if every run that counts goes by exact figures.
func (o Options) Alike(groups ...[]Run) *Cohort {
	c := &Cohort{Options: o, Groups: coll.Map(groups, slices.Clone), Basis: frames.Exact, given: groups, segments: map[string]*Cohort{}}
	var all []*summary.Summary
	for _, g := range c.Groups {
		for i := range g {
			all = append(all, &g[i].Summary)
		}
	}
	c.JudgedBy, c.Counted = result.JudgeAlike(o.TargetFPS, all...), coll.Map(c.Groups, o.Sound)
	for _, g := range c.Counted {
		if slices.ContainsFunc(g, func(r Run) bool { _, basis := r.Summary.Best(); return basis != frames.Exact }) {
			c.Basis = frames.Timestats
		}
	}
	return c
}

// Segment cuts the sound runs down to a segment, and leaves out those that have no frame in it.
// It takes them as they were given, since a segment has a pace of its own.
func (c *Cohort) Segment(name string) *Cohort {
	if c.segments[name] == nil {
		c.segments[name] = c.Alike(coll.Map(c.given, func(g []Run) (out []Run) {
			for _, r := range c.Sound(g) {
				r.Summary.Overview = nil // it is not drawn, and is most of the work
				if part, err := (&result.Run{Summary: r.Summary}).Cut(result.Part{Segment: name}); err == nil {
					out = append(out, Run{r.Name, part.Summary})
				}
			}
			return out
		})...)
	}
	return c.segments[name]
}

// Subjects gives some of the runs in the cohort's basis.
func (c *Cohort) Subjects(runs []Run) (out []figure.Subject) {
	for i := range runs {
		out = append(out, figure.In(&runs[i].Summary, c.Basis))
	}
	return out
}

// Over sums up a figure of some runs. It is nil unless all of them have it.
func Over(runs []figure.Subject, f *figure.Figure) *Side { return sideOf(values(runs, f.Of)) }
