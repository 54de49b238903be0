package rack

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

// Result is a benchmark, or a comparison of several phones, as docs/formats.md describes it.
type Result struct {
	Schema   int            `json:"bench_schema"`
	Warnings []string       `json:"warnings"`
	Limits   []gate.Verdict `json:"limits"` // every verdict
	Rows     []Row          `json:"rows"`
}

// Row is one variant on one phone.
type Row struct {
	Kind
	Model string `json:"model"`
	// Figures are of the runs that are not spoiled.
	Figures  Figures   `json:"figures"`
	Segments []Segment `json:"segments"`
	Runs     []RunLine `json:"runs"`
	// Comparison is against Base. Both are nil for a row that is a base itself, or has none.
	Base       *Kind               `json:"base"`
	Comparison *compare.Comparison `json:"comparison"`
	Checks     []gate.Verdict      `json:"-"`
}

// Figures holds nil for one that some run lacks.
type Figures map[string]*compare.Side

// Segment is a row's segments of one name.
type Segment struct {
	Name    string  `json:"name"`
	Figures Figures `json:"figures"`
}

// RunLine is a line on one run.
type RunLine struct {
	Name    string  `json:"name"` // of its file
	Spoiled *string `json:"spoiled"`

	Summary *summary.Summary `json:"-"`
}

// OfVariants sets each variant of a phone against the first. With no variants it just lists and checks the runs.
func OfVariants(runs []compare.Entry, o compare.Options) (*Result, error) {
	groups := Split(runs)
	return build(groups, o, func([]gate.Limit) []gate.Verdict { return nil }, func(g Group) (*Group, error) {
		if first := &groups[slices.IndexFunc(groups, func(other Group) bool { return other.Phone == g.Phone })]; first.Kind != g.Kind {
			return first, nil
		}
		return nil, nil
	})
}

// Against sets each phone's runs against the base's runs of that phone.
func Against(base, next []compare.Entry, o compare.Options) (*Result, error) {
	bases := Split(base)
	r, err := build(Split(next), o, unmeasured, func(g Group) (*Group, error) { return match(g, bases) })
	if err != nil {
		return nil, err
	}
	for _, row := range r.Rows {
		if row.Base == nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("The base has no runs of %s or its model, so it is compared with nothing.", row.Kind))
		}
	}
	for _, b := range bases {
		if !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Base != nil && *row.Base == b.Kind }) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("The base has runs of %s, and there are no new ones to set against them.", b.Kind))
			if o.Budget.Checks() && !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Phone == b.Phone }) {
				r.Limits = append(r.Limits, gate.Verdict{Condition: "every phone of the base", Of: b.String(), Detail: "there are no new runs of " + b.String()})
			}
		}
	}
	return r, nil
}

func unmeasured(limits []gate.Limit) []gate.Verdict {
	return coll.Map(limits, func(l gate.Limit) gate.Verdict {
		return gate.Verdict{Condition: l.String(), Detail: "not measured: there is no base"}
	})
}

// build judges a base and all the groups that are set against it alike, and a group without a base by itself.
// withoutBase says what becomes of the limits of such a group.
func build(groups []Group, o compare.Options, withoutBase func([]gate.Limit) []gate.Verdict, baseOf func(Group) (*Group, error)) (*Result, error) {
	leaders, places, members := make([]*Group, len(groups)), make([]int, len(groups)), map[*Group][][]compare.Entry{}
	for i, g := range groups {
		base, err := baseOf(g)
		if err != nil {
			return nil, err
		}
		if leaders[i] = cmp.Or(base, &groups[i]); members[leaders[i]] == nil {
			members[leaders[i]] = [][]compare.Entry{leaders[i].Runs}
		}
		if base != nil {
			places[i], members[base] = len(members[base]), append(members[base], g.Runs)
		}
	}
	r, cohorts := &Result{Schema: 1, Warnings: []string{}, Limits: []gate.Verdict{}, Rows: []Row{}}, map[*Group]*compare.Cohort{}
	seen := map[gate.Verdict]bool{}
	for leader, runs := range members {
		cohorts[leader] = o.Alike(runs...)
	}
	for i, g := range groups {
		c, place := cohorts[leaders[i]], places[i]
		row := rowOf(g, c, place)
		switch {
		case place > 0:
			var err error
			if row.Comparison, err = c.Compare(0, place); err != nil {
				return nil, err
			}
			row.Base = &leaders[i].Kind
			r.judge(&row, row.Comparison.Limits, seen)
		case len(c.Groups) > 1 && len(c.Limits()) > 0: // a base for limits fails no check of its own
			row.Checks = c.CheckAlone(0)
		default:
			r.judge(&row, append(c.CheckAlone(0), withoutBase(c.Limits())...), seen)
		}
		r.Rows, r.Warnings = append(r.Rows, row), append(append(r.Warnings, outliers(c, c.Counted[place])...), beganHot(g.Kind, c.Counted[place])...)
	}
	return r, nil
}

func figuresOf(c *compare.Cohort, runs []compare.Entry) Figures {
	out, subjects := Figures{}, c.Subjects(runs)
	for _, f := range figure.Listed(figure.Bench) {
		out[f.Name] = compare.Over(subjects, f)
	}
	return out
}

func rowOf(g Group, c *compare.Cohort, place int) Row {
	row := Row{Kind: g.Kind, Model: g.model(), Figures: figuresOf(c, c.Counted[place]), Segments: []Segment{}}
	for _, name := range compare.SegmentNames(c.Counted[place]) {
		if in := c.Segment(name); len(in.Groups[place]) > 0 {
			row.Segments = append(row.Segments, Segment{name, figuresOf(in, in.Groups[place])})
		}
	}
	for _, run := range c.Groups[place] {
		row.Runs = append(row.Runs, RunLine{run.Name, maybe.Of(c.Spoiled(&run.Summary)), &run.Summary})
	}
	return row
}

// judge takes a verdict on a base run once, though several variants are set against it.
func (r *Result) judge(row *Row, verdicts []gate.Verdict, seen map[gate.Verdict]bool) {
	for _, v := range verdicts {
		if !v.OfRun {
			v = gate.In(row.String(), []gate.Verdict{v})[0]
		}
		if !seen[v] {
			r.Limits, row.Checks, seen[v] = append(r.Limits, v), append(row.Checks, v), true
		}
	}
}

// Spoiled counts the runs that are.
func (r *Result) Spoiled() (spoiled, all int) {
	for _, row := range r.Rows {
		spoiled, all = spoiled+row.Spoiled(), all+len(row.Runs)
	}
	return spoiled, all
}

// Spoiled counts the row's runs that are.
func (r *Row) Spoiled() (n int) {
	for _, run := range r.Runs {
		if run.Spoiled != nil {
			n++
		}
	}
	return n
}
