package compare

import (
	"fmt"
	"math"

	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

const (
	// sure is how certain each end of the interval is. At 0.8, twice as many slower builds would pass.
	sure         = 0.9
	chanceErrors = 2.5
)

// checkLimit passes a change whose interval lies wholly within the limit, and fails one that lies wholly past it.
// A new run's figure is taken at its worse end, and a base run's at its better one.
func checkLimit(l gate.Limit, before, after []figure.Subject, allowances figure.Allowances) gate.Verdict {
	f, hangs, bounded := l.Figure, figure.Hangs{}, false
	get := func(worst bool) func(figure.Subject) *float64 {
		return func(r figure.Subject) *float64 {
			got, measured := f.Check(r, allowances)
			hangs = figure.Hangs{Pauses: max(hangs.Pauses, got.Hangs.Pauses), OpenFrame: hangs.OpenFrame || got.Hangs.OpenFrame}
			switch {
			case !measured, got.AtLeast && f.Name == figure.Length:
				return nil
			case worst:
				bounded = bounded || got.Worst != got.Value && !got.AtLeast
				return &got.Worst
			}
			return &got.Value
		}
	}
	base, next := values(before, get(false)), values(after, get(true))
	v := gate.Verdict{Condition: l.String(), Detail: string(NotMeasured)}
	if base == nil || next == nil {
		return v
	}
	shift := ShiftOf(base, next)
	allowed := l.Allowed(shift.From)
	past := shift.Beyond(allowed, f.Worse)
	v.Passed, v.Detail = past <= 1-sure, fmt.Sprintf("%g to %g", units.Round(shift.From, 3), units.Round(shift.To, 3))
	if percent := 100 * (shift.To - shift.From) / math.Abs(shift.From); shift.From != 0 && !math.IsInf(percent, 0) && f.Unit != figure.Celsius {
		v.Detail += fmt.Sprintf(", %+.1f%%", maybe.If(math.Abs(percent) >= 0.05, percent)) // never -0.0
	}
	switch {
	case v.Passed:
	case hangs == (figure.Hangs{}) && !bounded && OnlyTipped(f, before, after, shift.From+allowed*float64(f.Worse), chanceErrors):
		v.Passed, v.Detail = true, v.Detail+", but as few frames are late as before"
	case past < sure:
		v.Unsure, v.Detail = true, v.Detail+", but the runs differ too much among themselves: more runs, a cooler phone or a wider limit would settle it"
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
