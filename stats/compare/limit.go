package compare

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/series"
)

// Limit is how much worse one figure may get.
type Limit struct {
	text     string
	field    *figure.Figure
	amount   float64
	relative bool // amount is a percentage of the base; otherwise it is in the figure's own unit
}

func (l Limit) String() string { return l.text }

// ParseLimits reads a list such as "p99_ms=10%,janky_percent=0.5".
func ParseLimits(list string) ([]Limit, error) {
	var out []Limit
	for text := range strings.SplitSeq(list, ",") {
		name, amount, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not a limit like p99_ms=10%%", text)
		}
		name, amount = strings.TrimSpace(name), strings.TrimSpace(amount)
		field, err := figure.Named(name)
		if err != nil {
			return nil, err
		}
		if field.Worse == series.NeitherWorse {
			return nil, fmt.Errorf("%s is neither better nor worse for being higher, so it takes no limit", name)
		}
		l := Limit{text: name + "=" + amount, field: field}
		amount, l.relative = strings.CutSuffix(amount, "%")
		l.amount, err = strconv.ParseFloat(amount, 64)
		if err != nil || !(l.amount >= 0) || math.IsInf(l.amount, 0) {
			return nil, fmt.Errorf("the limit in %q must be a number or a percentage, 0 or more", text)
		}
		out = append(out, l)
	}
	return out, nil
}

// check fails a change beyond the limit, unless there were enough runs to show that it is noise.
// A new run's figure is taken at its worse end, and a base run's at its better one.
func (l Limit) check(before, after []figure.Subject, doubts figure.Doubts) gate.Verdict {
	hangs, bounded := figure.Hangs{}, false
	get := func(worst bool) func(figure.Subject) *float64 {
		return func(r figure.Subject) *float64 {
			got, measured := l.field.Check(r, doubts)
			hangs = figure.Hangs{Pauses: max(hangs.Pauses, got.Hangs.Pauses), OpenFrame: hangs.OpenFrame || got.Hangs.OpenFrame}
			switch {
			case !measured:
				return nil
			case worst:
				bounded = bounded || got.Worst != got.Value
				return &got.Worst
			}
			return &got.Value
		}
	}
	base, next := values(before, get(false)), values(after, get(true))
	ch := changeOf(l.field, base, next)
	v := gate.Verdict{Condition: l.text, Detail: string(NotMeasured)}
	if ch.Delta == nil {
		return v
	}
	allowed := l.amount
	if l.relative {
		allowed = tidy(l.amount / 100 * math.Abs(ch.Base.Median))
	}
	v.Passed = *ch.Delta*float64(l.field.Worse) <= allowed
	v.Detail = fmt.Sprintf("%g to %g", ch.Base.Median, ch.New.Median)
	if ch.DeltaPercent != nil && !math.IsInf(*ch.DeltaPercent, 0) {
		v.Detail += fmt.Sprintf(", %+.1f%%", map[bool]float64{true: *ch.DeltaPercent}[math.Abs(*ch.DeltaPercent) >= 0.05]) // never -0.0
	}
	if gap, _ := separation(base, next, *ch.Delta); !v.Passed && ch.P != nil && *ch.P >= alpha && gap <= 0 {
		v.Passed, v.Detail = true, fmt.Sprintf("%s, but not significant at p=%.3f", v.Detail, *ch.P)
	}
	if bounded {
		v.Detail += " at worst, since the last bucket has no upper end"
	}
	if hangs != (figure.Hangs{}) {
		v.Detail += ", with " + hangs.String()
		if !v.Passed {
			v.AllowedBy = hangs.AllowedBy()
		}
	}
	return v
}
