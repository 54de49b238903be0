package gate

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/summary"
)

// This file is about what a budget leaves unchecked, which must never look like a pass.

// Base says whether there are runs to compare with. A Limit can be checked only against those.
type Base bool

// The two cases.
const (
	WithBase    Base = true
	WithoutBase Base = false
)

// Limits are those for a phone, in any scene.
func (b Budget) Limits(d summary.Device) (all []Limit) {
	for _, rule := range b.rulesFor(d) {
		all = append(all, rule.Limits...)
	}
	return all
}

// Covers returns an error if a budget file has nothing to check on a phone, and so would pass anything.
func (b Budget) Covers(d summary.Device, base Base) error {
	hasCondition := slices.ContainsFunc(b.rulesFor(d), func(r Rule) bool { return len(r.Require) > 0 })
	hasLimit := len(b.Limits(d)) > 0
	switch {
	case b.File == "" || hasCondition:
		return nil
	case hasLimit && base == WithBase:
		return nil
	case hasLimit:
		return fmt.Errorf("%s has only max_regression for %s, and that was not checked: there is no base", b.File, phoneName(d))
	}
	return fmt.Errorf("%s has no condition for %s, so nothing was checked", b.File, phoneName(d))
}

// phoneName has the two names that a rule's phones are matched against.
func phoneName(d summary.Device) string {
	switch {
	case d.Model != nil && d.Serial != nil:
		return fmt.Sprintf("the phone %q with the serial %q", *d.Model, *d.Serial)
	case d.Model != nil || d.Serial != nil:
		return fmt.Sprintf("the phone %q", *cmp.Or(d.Model, d.Serial))
	}
	return "a run that does not name its phone"
}

// Skipped says of each limit for a phone that it was not checked. It is for runs that nobody asked to compare.
func (b Budget) Skipped(d summary.Device) (out []Verdict) {
	for _, rule := range b.rulesFor(d) {
		for _, limit := range rule.Limits {
			skipped := []Verdict{limit.Verdict("max_regression needs a base")}
			skipped[0].Skipped = true
			if rule.Scene != "" {
				skipped = InScene(rule.Scene, skipped)
			}
			out = append(out, skipped...)
		}
	}
	return out
}
