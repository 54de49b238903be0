package compare

import (
	"slices"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// This file makes runs comparable, for a comparison, a benchmark or a trend.

// Spoiled is the one place that says why a run is left out. It is empty for one that counts.
// A run that the user made and picked counts as long as it has frames.
func (o Options) Spoiled(s *summary.Summary) string {
	pickedByUser := !o.Unattended && s.Bench == nil
	if m, _ := s.Best(); pickedByUser && m != nil {
		return ""
	}
	return o.Budget.For(s.Device, "").Require.Spoiled(s)
}

// Sound returns the runs that are not spoiled.
func (o Options) Sound(runs []Entry) []Entry {
	return coll.Without(runs, func(r Entry) bool { return o.Spoiled(&r.Summary) != "" })
}

// SegmentNames lists the names that the runs' segments have, in the order of their first appearance.
func SegmentNames(runs []Entry) (names []string) {
	seen := map[string]bool{}
	for i := range runs {
		for _, seg := range runs[i].Summary.Segments {
			if !seen[seg.Name] {
				names = append(names, seg.Name)
				seen[seg.Name] = true
			}
		}
	}
	return names
}

// Cohort is groups of runs that stand side by side. They are judged alike once, so a run has one set of figures wherever it appears.
type Cohort struct {
	Options
	Groups      [][]Entry // as they were judged
	SoundGroups [][]Entry // the same without the spoiled ones
	Basis       frames.Basis
	JudgedBy    float64 // the target

	rule gate.Rule
	// atOwnPace are the Groups against their common target, before they were given a common pace.
	atOwnPace [][]Entry
	entered   [][]Entry // of a scene: the runs that got to it, with or without frames
	byScene   [][]Entry // the sound runs, once a scene is asked for
	segments  map[string]*Cohort
}

// Alike judges groups of runs by one target and one pace, and leaves its arguments as they are.
// The cohort's basis is exact only if every run that counts goes by exact figures.
func (o Options) Alike(groups ...[]Entry) *Cohort {
	// Scenes that are joined from a summary give other figures than their frames would. That must not pass for a change.
	joinsScenes := func(e Entry) bool { return e.isEstimate() && len(maybe.Value(e.Summary.Part).Ignored) > 0 }
	if slices.ContainsFunc(slices.Concat(groups...), joinsScenes) {
		groups = mapEach(groups, Entry.asEstimate)
	}
	return o.alike(o.Budget.For(phoneOf(groups), ""), groups)
}

// phoneOf returns the phone of the last group that has runs, which are the newest.
func phoneOf(groups [][]Entry) (d summary.Device) {
	for _, g := range groups {
		if len(g) > 0 {
			d = g[0].Summary.Device
		}
	}
	return d
}

func (o Options) alike(rule gate.Rule, groups [][]Entry) *Cohort {
	c := &Cohort{Options: o, rule: rule, Basis: frames.Exact, segments: map[string]*Cohort{}}
	target := result.CommonTarget(rule.TargetFPS, o.standardSetters(groups))
	c.JudgedBy = target.FPS
	c.atOwnPace = mapEach(groups, func(e Entry) Entry { return e.against(target) })
	if showsVerdicts := rule.Scene == "" && !o.Unattended; showsVerdicts {
		c.atOwnPace = o.withSharedVerdictTarget(c.atOwnPace)
	}

	pace := result.CommonPace(target, o.standardSetters(c.atOwnPace))
	c.Groups = mapEach(c.atOwnPace, func(e Entry) Entry { return e.atPace(pace) })
	c.SoundGroups = coll.Map(c.Groups, o.Sound)
	for _, s := range summariesOf(c.SoundGroups) {
		if _, basis := s.Best(); basis != frames.Exact {
			c.Basis = frames.Timestats
		}
	}
	return c
}

// withSharedVerdictTarget judges all runs against the highest of their verdicts' targets. By its own, a slower build would pass for capped.
func (o Options) withSharedVerdictTarget(groups [][]Entry) [][]Entry {
	var highest float64
	for _, s := range o.standardSetters(groups) {
		if s.HasFrames() {
			highest = max(highest, s.VerdictTarget())
		}
	}
	return mapEach(groups, func(e Entry) Entry { return e.withVerdictTarget(highest) })
}

// standardSetters are the runs that set the common target and pace: the sound ones, or all if none is sound.
func (o Options) standardSetters(groups [][]Entry) []*summary.Summary {
	if sound := summariesOf(coll.Map(groups, o.Sound)); len(sound) > 0 {
		return sound
	}
	return summariesOf(groups)
}

func summariesOf(groups [][]Entry) (all []*summary.Summary) {
	for _, group := range groups {
		for i := range group {
			all = append(all, &group[i].Summary)
		}
	}
	return all
}

func mapEach(groups [][]Entry, change func(Entry) Entry) [][]Entry {
	return coll.Map(groups, func(group []Entry) []Entry { return coll.Map(group, change) })
}

// Segment cuts the sound runs down to a segment, which has a pace of its own. Its groups leave out those that have no frame in it.
func (c *Cohort) Segment(name string) *Cohort {
	if c.segments[name] != nil {
		return c.segments[name]
	}
	rule := c.Budget.For(c.Phone(), name)
	if c.EachSegment && !slices.Contains(c.Budget.Ignore, name) {
		rule = c.Budget.ForEachScene(c.Phone(), name)
	}
	entered := c.cutTo(rule)
	drew := coll.Map(entered, func(group []Entry) []Entry {
		return coll.Without(group, func(e Entry) bool { return !e.hasFrames() })
	})
	in := c.alike(rule, drew)
	in.entered = entered
	c.segments[name] = in
	return in
}

// isSegment reports whether the cohort came from Segment.
func (c *Cohort) isSegment() bool { return c.entered != nil }

// cutTo gives a rule's scene of each sound run that has it. A scene that the budget names is viewed just as a report views it.
func (c *Cohort) cutTo(rule gate.Rule) [][]Entry {
	if c.byScene == nil {
		c.byScene = mapEach(coll.Map(c.atOwnPace, c.Sound), Entry.byScene)
	}
	from := c.byScene
	if slices.Contains(c.Budget.Scenes(c.Phone()), rule.Scene) {
		from = coll.Map(c.atOwnPace, c.Sound)
	}
	entered := make([][]Entry, len(from))
	for i, group := range from {
		for _, run := range group {
			if scene, err := run.as(c.Budget.View(rule, run.view)); err == nil {
				entered[i] = append(entered[i], scene)
			}
		}
	}
	return entered
}

// judgeEach checks the runs of a group against the rule's conditions.
func (c *Cohort) judgeEach(group int) []gate.Verdict {
	if !c.Budget.Checks() {
		return nil
	}
	runs := c.Groups[group]
	if c.isSegment() { // a run that drew nothing in the segment is checked too
		runs = slices.Concat(runs, coll.Without(c.entered[group], Entry.hasFrames))
	}
	judge := func(r Entry) gate.Judged { return gate.Judged{Run: r.Name, Verdicts: c.rule.Judge(&r.Summary)} }
	return c.Budget.Together(coll.Map(runs, judge))
}

// CheckAlone holds the runs of a group to the budget, with nothing to compare them to.
func (c *Cohort) CheckAlone(group int) []gate.Verdict {
	check := func(r Entry) gate.Judged {
		return gate.Judged{Run: r.Name, Verdicts: c.Budget.Check(r.source(), r.view)}
	}
	return c.Budget.Together(coll.Map(c.atOwnPace[group], check))
}

// Phone is the one whose rules the cohort goes by.
func (c *Cohort) Phone() summary.Device { return phoneOf(c.Groups) }

// Subjects gives some of the runs in the cohort's basis.
func (c *Cohort) Subjects(runs []Entry) (out []figure.Subject) {
	for i := range runs {
		out = append(out, figure.InBasis(&runs[i].Summary, c.Basis))
	}
	return out
}

// Over sums up a figure of some runs. It is nil unless all of them have it.
func Over(runs []figure.Subject, f *figure.Figure) *Side { return sideOf(values(runs, f.Of)) }
