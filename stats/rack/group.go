// Package rack sums up many runs on several phones. It never pools two phones, or two variants.
package rack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/compare"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// Kind is what runs must share to be pooled. Either part may be empty.
type Kind struct {
	Phone   string `json:"phone"` // its serial, or its model if that is not known
	Variant string `json:"variant"`
}

func (k Kind) String() string { return strings.TrimSpace(cmp.Or(k.Phone, "phone") + " " + k.Variant) }

func kindOf(s *summary.Summary) Kind {
	turn := cmp.Or(s.Bench, &sample.Turn{})
	phone := cmp.Or(turn.Address, s.Device.Serial, s.Device.Model)
	return Kind{Phone: maybe.Value(phone), Variant: maybe.Value(turn.Variant)}
}

// Group is the runs of one kind.
type Group struct {
	Kind
	Runs []compare.Entry
}

func (g Group) model() string { return maybe.Value(g.Runs[0].Summary.Device.Model) }

// Split sorts runs into groups of one kind each. It keeps the order of the runs.
func Split(runs []compare.Entry) (out []Group) {
	for _, r := range runs {
		kind := kindOf(&r.Summary)
		i := slices.IndexFunc(out, func(g Group) bool { return g.Kind == kind })
		if i < 0 {
			i = len(out)
			out = append(out, Group{Kind: kind})
		}
		out[i].Runs = append(out[i].Runs, r)
	}
	return out
}

// CheckBase returns the error that Against would give for runs of a variant, before they are made. The variant may be empty.
func CheckBase(base []compare.Entry, variant string) error {
	bases := Split(base)
	for _, g := range bases {
		g.Variant = variant
		if _, err := match(g, bases); err != nil {
			return err
		}
	}
	return nil
}

// match returns the base for a group: that of its own phone, or else of the same model. It returns nil if there is none.
// If that phone has several variants in the base, one of them must be the group's.
func match(g Group, bases []Group) (*Group, error) {
	i := slices.IndexFunc(bases, func(b Group) bool { return b.Phone == g.Phone })
	if i < 0 {
		i = slices.IndexFunc(bases, func(b Group) bool { return b.model() == g.model() && g.model() != "" })
	}
	if i < 0 {
		return nil, nil
	}
	var variants []string
	for j, b := range bases {
		if b.Phone != bases[i].Phone {
			continue
		}
		if b.Variant == g.Variant {
			return &bases[j], nil
		}
		variants = append(variants, b.Variant)
	}
	if len(variants) > 1 {
		names := strings.Join(variants, " and ")
		return nil, fmt.Errorf("the base has the variants %s for %s; give the folder of one", names, bases[i].Phone)
	}
	return &bases[i], nil
}
