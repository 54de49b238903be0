package compare

import (
	"cmp"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/gate"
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
	return o.Budget.For(s.Device, "").Require.Spoiled(new((&result.Run{Summary: *s}).Without(o.Budget.Ignore)))
}

// Sound returns the runs that are not spoiled.
func (o Options) Sound(runs []Run) []Run {
	return coll.Without(runs, func(r Run) bool { return o.Spoiled(&r.Summary) != "" })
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

	rule     gate.Rule
	given    [][]Run
	entered  [][]Run                        // of a scene: the runs that got to it, with or without frames
	scenes   [][]map[string]summary.Summary // of each sound run, once one is asked for
	segments map[string]*Cohort
}

// Alike leaves the runs that it is given as they are. The basis is exact only if every run that counts goes by exact figures.
func (o Options) Alike(groups ...[]Run) *Cohort {
	return o.alike(o.Budget.For(phoneOf(groups), ""), groups)
}

// phoneOf is that of the newest runs.
func phoneOf(groups [][]Run) (d summary.Device) {
	for _, g := range groups {
		if len(g) > 0 {
			d = g[0].Summary.Device
		}
	}
	return d
}

func (o Options) alike(rule gate.Rule, groups [][]Run) *Cohort {
	c := &Cohort{Options: o, rule: rule, Groups: coll.Map(groups, slices.Clone), Basis: frames.Exact, given: groups, segments: map[string]*Cohort{}}
	var all []*summary.Summary
	for _, g := range c.Groups {
		for i := range g {
			g[i].Summary = (&result.Run{Summary: g[i].Summary}).Without(o.Budget.Ignore)
			all = append(all, &g[i].Summary)
		}
	}
	c.JudgedBy, c.Counted = result.JudgeAlike(cmp.Or(rule.TargetFPS, o.TargetFPS), all...), coll.Map(c.Groups, o.Sound)
	for _, g := range c.Counted {
		if slices.ContainsFunc(g, func(r Run) bool { _, basis := r.Summary.Best(); return basis != frames.Exact }) {
			c.Basis = frames.Timestats
		}
	}
	return c
}

// Segment cuts the sound runs down to a segment. Its groups leave out those that have no frame in it.
// It takes them as they were given, since a segment has a pace of its own.
func (c *Cohort) Segment(name string) *Cohort {
	if c.segments[name] != nil {
		return c.segments[name]
	}
	if c.scenes == nil {
		c.scenes = coll.Map(c.given, func(g []Run) []map[string]summary.Summary {
			return coll.Map(c.Sound(g), func(r Run) map[string]summary.Summary { return result.ByScene(r.Summary) })
		})
	}
	entered, drew := make([][]Run, len(c.given)), make([][]Run, len(c.given))
	for i, g := range c.scenes {
		for j, scenes := range g {
			if s, has := scenes[name]; has {
				entered[i] = append(entered[i], Run{c.Counted[i][j].Name, s})
			}
		}
		drew[i] = coll.Without(entered[i], func(r Run) bool { m, _ := r.Summary.Best(); return m == nil })
	}
	rule := c.Budget.For(phoneOf(c.given), name)
	if c.EachSegment && !slices.Contains(c.Budget.Ignore, name) {
		rule = rule.Over(c.rule)
	}
	in := c.alike(rule, drew)
	in.entered, c.segments[name] = entered, in
	return in
}

// judgeEach holds each run of a group to the conditions.
func (c *Cohort) judgeEach(group int) (out []gate.Verdict) {
	runs := c.Groups[group]
	if c.entered != nil && len(c.entered[group]) > len(runs) {
		runs = c.entered[group]
	}
	for i := 0; i < len(runs) && c.Budget.Checks(); i++ {
		out = append(out, gate.InRun(runs[i].Name, c.rule.Judge(&runs[i].Summary))...)
	}
	return out
}

// CheckAlone holds each run of a group to the budget, with nothing to compare it to.
func (c *Cohort) CheckAlone(group int) (out []gate.Verdict) {
	for _, r := range c.given[group] {
		if c.TargetFPS > 0 {
			result.JudgeAlike(c.TargetFPS, &r.Summary)
		}
		out = append(out, gate.InRun(r.Name, c.Budget.Check(&result.Run{Summary: r.Summary}))...)
	}
	return out
}

// Limits are those for the cohort's phone, in any scene.
func (c *Cohort) Limits() []gate.Limit {
	all := c.rule.Limits
	for _, scene := range c.Budget.Scenes(phoneOf(c.given)) {
		all = slices.Concat(all, c.Budget.For(phoneOf(c.given), scene).Limits)
	}
	return all
}

// Subjects gives some of the runs in the cohort's basis.
func (c *Cohort) Subjects(runs []Run) (out []figure.Subject) {
	for i := range runs {
		out = append(out, figure.InBasis(&runs[i].Summary, c.Basis))
	}
	return out
}

// Over sums up a figure of some runs. It is nil unless all of them have it.
func Over(runs []figure.Subject, f *figure.Figure) *Side { return sideOf(values(runs, f.Of)) }
