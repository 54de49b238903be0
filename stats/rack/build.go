package rack

import (
	"fmt"

	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
)

// pairing is a group that gets a row, with the group that it is compared with.
type pairing struct {
	group *Group
	base  *Group // nil if there is none
}

// withoutBase says what becomes of the limits of a group that has no base, since a limit needs one.
type withoutBase int

const (
	skipLimits withoutBase = iota // nobody asked for a comparison
	failLimits                    // a missing base must not let a regression pass
)

// cohort is a base and all the groups that are compared with it, judged by one target and pace.
// A group that has no base, and is none, is a cohort by itself.
type cohort struct {
	*compare.Cohort
	index map[*Group]int // into Groups and SoundGroups
}

// cohortFor judges a group alike with all the groups whose base it is.
func cohortFor(first *Group, pairings []pairing, o compare.Options) *cohort {
	index := map[*Group]int{first: 0}
	runs := [][]compare.Entry{first.Runs}
	for _, p := range pairings {
		if p.base == first {
			index[p.group] = len(runs)
			runs = append(runs, p.group.Runs)
		}
	}
	return &cohort{Cohort: o.Alike(runs...), index: index}
}

// builder collects the rows of a Result.
type builder struct {
	result      *Result
	withoutBase withoutBase
	seen        map[gate.Verdict]bool // the verdicts that the result has
}

// build returns a Result with one row for each pairing, in their order.
func build(pairings []pairing, o compare.Options, withoutBase withoutBase) (*Result, error) {
	b := builder{
		result:      &Result{Schema: 1, Warnings: []string{}, Limits: []gate.Verdict{}, Rows: []Row{}},
		withoutBase: withoutBase,
		seen:        map[gate.Verdict]bool{},
	}
	cohorts := map[*Group]*cohort{} // by their first group
	for _, p := range pairings {
		first := p.base
		if first == nil {
			first = p.group
		}
		if cohorts[first] == nil {
			cohorts[first] = cohortFor(first, pairings, o)
		}
		if err := b.addRow(p, cohorts[first]); err != nil {
			return nil, err
		}
	}
	return b.result, nil
}

// addRow adds a group's row, with its verdicts and warnings.
func (b *builder) addRow(p pairing, c *cohort) error {
	index := c.index[p.group]
	row := rowOf(p.group, c.Cohort, index)
	limits := c.Budget.Limits(c.Phone())
	switch {
	case p.base != nil:
		comparison, err := c.Compare(c.index[p.base], index)
		if err != nil {
			return err
		}
		row.Base = &p.base.Kind
		row.Comparison = comparison
		b.addVerdicts(&row, comparison.Limits)
	case len(c.Groups) > 1 && len(limits) > 0:
		// The group is the base that limits are measured from. Its row shows its own checks, but they do not fail the result.
		row.Checks = c.CheckAlone(index)
	default:
		b.addVerdicts(&row, c.CheckAlone(index))
		if b.withoutBase == failLimits {
			b.addVerdicts(&row, notMeasured(limits))
		} else {
			b.addSkipped(c.Budget.Skipped(c.Phone()))
		}
	}
	b.result.Rows = append(b.result.Rows, row)
	b.result.Warnings = append(b.result.Warnings, outliers(c.Cohort, c.SoundGroups[index])...)
	b.result.Warnings = append(b.result.Warnings, beganHot(p.group.Kind, c.SoundGroups[index])...)
	return nil
}

// addVerdicts adds verdicts to a row and to the result.
// A verdict on a base run is added only once, though it comes with every variant that is compared with that run.
func (b *builder) addVerdicts(row *Row, verdicts []gate.Verdict) {
	for _, v := range verdicts {
		if v.Run == "" {
			v = gate.In(row.String(), []gate.Verdict{v})[0]
		}
		if b.seen[v] {
			continue
		}
		b.seen[v] = true
		b.result.Limits = append(b.result.Limits, v)
		row.Checks = append(row.Checks, v)
	}
}

// addSkipped adds each limit once, however many phones it is for.
func (b *builder) addSkipped(verdicts []gate.Verdict) {
	for _, v := range verdicts {
		if b.seen[v] {
			continue
		}
		b.seen[v] = true
		b.result.Skipped = append(b.result.Skipped, v)
		b.result.Warnings = append(b.result.Warnings, fmt.Sprintf("%s was not checked: %s.", v.Label(), v.Detail))
	}
}

// notMeasured returns a failure for each limit.
func notMeasured(limits []gate.Limit) (out []gate.Verdict) {
	for _, l := range limits {
		out = append(out, l.Verdict("not measured: there is no base"))
	}
	return out
}

// rowOf returns the figures, segments and runs of the group that has the given index in its cohort.
func rowOf(g *Group, c *compare.Cohort, index int) Row {
	row := Row{Kind: g.Kind, Model: g.model(), Figures: figuresOf(c, c.SoundGroups[index]), Segments: []Segment{}}
	for _, name := range compare.SegmentNames(c.SoundGroups[index]) {
		segment := c.Segment(name)
		if runs := segment.Groups[index]; len(runs) > 0 {
			row.Segments = append(row.Segments, Segment{Name: name, Figures: figuresOf(segment, runs)})
		}
	}
	for _, run := range c.Groups[index] {
		row.Runs = append(row.Runs, RunLine{Name: run.Name, Spoiled: maybe.Of(c.Spoiled(&run.Summary)), Summary: &run.Summary})
	}
	return row
}

func figuresOf(c *compare.Cohort, runs []compare.Entry) Figures {
	out := Figures{}
	subjects := c.Subjects(runs)
	for _, f := range figure.Listed(figure.Bench) {
		out[f.Name] = compare.Over(subjects, f)
	}
	return out
}
