package rack

import (
	"fmt"
	"slices"

	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/summary"
)

// Result is a benchmark, or a comparison of several phones, as docs/formats.md describes it.
type Result struct {
	Schema   int            `json:"bench_schema"`
	Warnings []string       `json:"warnings"`
	Limits   []gate.Verdict `json:"limits"` // every verdict
	Rows     []Row          `json:"rows"`
	// Skipped are the limits that had no base to be checked against. A warning names them.
	Skipped []gate.Verdict `json:"-"`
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

// Figures maps the name of a figure to its median and range. The value is nil if some run lacks the figure.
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
	firstOfPhone := map[string]*Group{}
	var pairings []pairing
	for i := range groups {
		g := &groups[i]
		pairings = append(pairings, pairing{group: g, base: firstOfPhone[g.Phone]})
		if firstOfPhone[g.Phone] == nil {
			firstOfPhone[g.Phone] = g
		}
	}
	return build(pairings, o, skipLimits)
}

// Against sets each phone's runs against the base's runs of that phone, or else of the same model.
func Against(base, next []compare.Entry, o compare.Options) (*Result, error) {
	bases := Split(base)
	var pairings []pairing
	for _, g := range Split(next) {
		itsBase, err := match(g, bases)
		if err != nil {
			return nil, err
		}
		pairings = append(pairings, pairing{group: &g, base: itsBase})
	}
	r, err := build(pairings, o, failLimits)
	if err != nil {
		return nil, err
	}
	for _, row := range r.Rows {
		if row.Base == nil {
			r.warn("The base has no runs of %s or its model, so it is compared with nothing.", row.Kind)
		}
	}
	for _, b := range bases {
		if r.IsBase(b.Kind) {
			continue
		}
		r.warn("The base has runs of %s, and there are no new ones to set against them.", b.Kind)
		// A phone that has dropped out must not pass its checks by being absent.
		phoneHasNewRuns := slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Phone == b.Phone })
		if o.Budget.Checks() && !phoneHasNewRuns {
			r.Limits = append(r.Limits, gate.Verdict{
				Condition: "every phone of the base",
				Of:        b.String(),
				Detail:    "there are no new runs of " + b.String(),
			})
		}
	}
	return r, nil
}

// IsBase reports whether any row is compared with the runs of the given kind.
func (r *Result) IsBase(kind Kind) bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Base != nil && *row.Base == kind })
}

func (r *Result) warn(format string, kind Kind) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, kind))
}

// Spoiled returns the number of spoiled runs, and of all runs.
func (r *Result) Spoiled() (spoiled, all int) {
	for _, row := range r.Rows {
		spoiled += row.Spoiled()
		all += len(row.Runs)
	}
	return spoiled, all
}

// Spoiled returns the number of the row's runs that are spoiled.
func (r *Row) Spoiled() (n int) {
	for _, run := range r.Runs {
		if run.Spoiled != nil {
			n++
		}
	}
	return n
}
