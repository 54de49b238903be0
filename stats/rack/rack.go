package rack

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats"
	"frametop/stats/compare"
	"frametop/stats/gate"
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
	Runs     []Run     `json:"runs"`
	// Comparison is against Base. Both are nil for a row that is a base itself, or has none.
	Base       *Kind               `json:"base"`
	Comparison *compare.Comparison `json:"comparison"`
}

// Figures holds nil for one that some run lacks.
type Figures map[string]*compare.Side

// Segment is a row's segments of one name.
type Segment struct {
	Name    string  `json:"name"`
	Figures Figures `json:"figures"`
}

// Run is a line on one run.
type Run struct {
	Name    string  `json:"name"` // of its file
	Spoiled *string `json:"spoiled"`

	Summary *stats.Summary `json:"-"`
}

func figuresOf(runs []compare.Run) Figures {
	out, basis := Figures{}, compare.BasisOf(runs)
	for _, field := range compare.Fields("avg_fps", "avg_ms", "p99_ms", "max_ms", "janky_percent", "launch_ms") {
		out[field.Name] = compare.Over(runs, basis, field)
	}
	return out
}

// OfVariants sets each variant of a phone against the first. With no variants it just lists and checks the runs.
func OfVariants(runs []compare.Run, o compare.Options) (*Result, error) {
	groups := Split(runs)
	return build(groups, o, func(g Group) (base *Group, isBase bool, _ error) {
		first := &groups[slices.IndexFunc(groups, func(other Group) bool { return other.Phone == g.Phone })]
		if first.Kind != g.Kind {
			return first, false, nil
		}
		return nil, slices.ContainsFunc(groups, func(other Group) bool { return other.Phone == g.Phone && other.Kind != g.Kind }), nil
	})
}

// Against sets each phone's runs against the base's runs of that phone.
func Against(base, next []compare.Run, o compare.Options) (*Result, error) {
	bases := Split(base)
	r, err := build(Split(next), o, func(g Group) (*Group, bool, error) {
		found, err := match(g, bases)
		return found, false, err
	})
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
		}
	}
	return r, nil
}

func build(groups []Group, o compare.Options, baseOf func(Group) (base *Group, isBase bool, _ error)) (*Result, error) {
	r := &Result{Schema: 1, Warnings: []string{}, Limits: []gate.Verdict{}, Rows: []Row{}}
	for _, g := range groups {
		base, isBase, err := baseOf(g)
		if err != nil {
			return nil, err
		}
		sound := o.Sound(g.Runs)
		row := rowOf(g, sound, o)
		if base != nil {
			row.Base = &base.Kind
			row.Comparison, err = o.Compare(base.Runs, g.Runs)
			if err != nil {
				return nil, err
			}
			r.judge(g.Kind, slices.Concat(base.Runs, g.Runs), row.Comparison.Limits)
		} else if !isBase {
			r.judge(g.Kind, g.Runs, checkAlone(g, o))
		}
		r.Rows, r.Warnings = append(r.Rows, row), append(r.Warnings, warnings(g.Kind, sound)...)
	}
	return r, nil
}

func rowOf(g Group, sound []compare.Run, o compare.Options) Row {
	row := Row{Kind: g.Kind, Model: g.model(), Figures: figuresOf(sound), Segments: []Segment{}}
	for _, name := range compare.SegmentNames(sound) {
		if parts := compare.InSegment(sound, name); len(parts) > 0 {
			row.Segments = append(row.Segments, Segment{name, figuresOf(parts)})
		}
	}
	for i := range g.Runs {
		line := Run{Name: g.Runs[i].Name, Summary: &g.Runs[i].Summary}
		if why := o.Spoiled(line.Summary); why != "" {
			line.Spoiled = &why
		}
		row.Runs = append(row.Runs, line)
	}
	return row
}

func checkAlone(g Group, o compare.Options) (out []gate.Verdict) {
	for _, l := range o.Limits {
		out = append(out, gate.Verdict{Condition: l.String(), Detail: "not measured: there is no base"})
	}
	for i := 0; i < len(g.Runs) && len(o.Limits)+len(o.Required) > 0; i++ {
		s := &g.Runs[i].Summary
		out = append(out, gate.In(g.Runs[i].Name, append(o.Required.Evidence(s), o.Required.Check(s)...))...)
	}
	return out
}

// judge takes a verdict on a base run once, though several variants are set against it.
func (r *Result) judge(kind Kind, runs []compare.Run, verdicts []gate.Verdict) {
	for _, v := range verdicts {
		if !slices.ContainsFunc(runs, func(run compare.Run) bool { return strings.HasSuffix(v.Of, run.Name) }) {
			v = gate.In(kind.String(), []gate.Verdict{v})[0]
		}
		if !slices.Contains(r.Limits, v) {
			r.Limits = append(r.Limits, v)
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
