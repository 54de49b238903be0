package gate

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/series"
)

// Limit is how much worse one figure may get.
type Limit struct {
	text     string
	Figure   *figure.Figure
	amount   float64
	relative bool // amount is a percentage of the base; otherwise it is in the figure's own unit
}

// Verdict starts a verdict on the limit. It has not passed yet.
func (l Limit) Verdict(detail string) Verdict {
	return Verdict{Condition: l.text, unit: l.unit(), Detail: detail}
}

// unit is empty for a percentage. If a batch file drops the % of p99_ms=10%, the unit shows that the limit became 10 ms.
func (l Limit) unit() string {
	switch {
	case l.relative:
		return ""
	case l.Figure.Unit == figure.Percent:
		return "points"
	}
	return string(l.Figure.Unit)
}

// ParseLimits reads a list such as "p99_ms=10pct,janky_percent=0.5".
// 10pct is another spelling of 10%, since a Windows batch file drops a %. Scripts see both as 10%.
func ParseLimits(list string) ([]Limit, error) {
	var out []Limit
	for text := range strings.SplitSeq(list, ",") {
		name, amount, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not a limit like p99_ms=10pct", text)
		}
		name, amount = strings.TrimSpace(name), strings.TrimSpace(amount)
		field, err := figure.Lookup(name)
		if err != nil {
			return nil, err
		}
		if field.Worse == series.NeitherWorse {
			return nil, fmt.Errorf("%s is neither better nor worse for being higher, so it takes no limit", name)
		}
		if number, isPercentage := strings.CutSuffix(amount, "pct"); isPercentage {
			amount = number + "%"
		}
		l := Limit{text: name + "=" + amount, Figure: field}
		amount, l.relative = strings.CutSuffix(amount, "%")
		l.amount, err = strconv.ParseFloat(amount, 64)
		if err != nil || !(l.amount >= 0) || math.IsInf(l.amount, 0) {
			return nil, fmt.Errorf("the limit in %q must be 0 or more: a number, or a percentage such as 10pct", text)
		}
		out = append(out, l)
	}
	return out, nil
}

// Allowed is by how much a figure may get worse than a base, in its own unit.
func (l Limit) Allowed(base float64) float64 {
	if l.relative {
		return l.amount / 100 * math.Abs(base)
	}
	return l.amount
}
