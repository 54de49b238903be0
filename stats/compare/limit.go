package compare

import (
	"fmt"
	"math"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/units"
)

const (
	// confidence is how certain each end of the interval is. At 0.8, twice as many slower builds would pass.
	confidence = 0.9
	// chanceErrors is how many standard errors the share of late frames may rise by chance. See OnlyTipped.
	chanceErrors = 2.5
)

// limitReader reads one figure from runs as a check must take it, and notes what it had to assume.
type limitReader struct {
	figure     *figure.Figure
	allowances figure.Allowances

	hangs        figure.Hangs // the most that any run had
	assumedWorst bool         // a new run's figure is an upper bound, and no measurement
}

func (r *limitReader) check(run figure.Subject) (got figure.Checked, measured bool) {
	got, measured = r.figure.Check(run, r.allowances)
	r.hangs.Pauses = max(r.hangs.Pauses, got.Hangs.Pauses)
	r.hangs.OpenFrame = r.hangs.OpenFrame || got.Hangs.OpenFrame
	if got.AtLeast && r.figure.Name == figure.Length { // the run did not see the scene's start, or its end
		return got, false
	}
	return got, measured
}

// baseValue returns a base run's figure at its better end, or nil if it was not measured.
func (r *limitReader) baseValue(run figure.Subject) *float64 {
	got, measured := r.check(run)
	if !measured {
		return nil
	}
	return &got.Value
}

// newValue returns a new run's figure at its worse end, or nil if it was not measured.
func (r *limitReader) newValue(run figure.Subject) *float64 {
	got, measured := r.check(run)
	if !measured {
		return nil
	}
	if got.Worst != got.Value && !got.AtLeast {
		r.assumedWorst = true
	}
	return &got.Worst
}

// checkLimit passes a change whose confidence interval lies wholly within the limit, and fails one that lies wholly past it.
// For any other change the verdict is unsure. A new run that froze is never forgiven as an outlier, and must meet the limit by itself.
func checkLimit(l gate.Limit, before, after []figure.Subject, allowances figure.Allowances) gate.Verdict {
	f := l.Figure
	reader := limitReader{figure: f, allowances: allowances}
	base := values(before, reader.baseValue)
	next := values(after, reader.newValue)
	if base == nil || next == nil {
		return l.Verdict(string(NotMeasured))
	}
	hasHangs := reader.hangs != figure.Hangs{}
	isAsMeasured := !hasHangs && !reader.assumedWorst

	shift := ShiftOf(base, next)
	allowed := l.Allowed(shift.From)
	worstAllowed := shift.From + allowed*float64(f.Worse)
	chancePastLimit := shift.Beyond(allowed, f.Worse)

	v := l.Verdict(describeShift(f, shift))
	frozenPastLimit := coll.Without(ofNewFreezes(next, before, after, allowances), func(value float64) bool {
		return tidy((value-worstAllowed)*float64(f.Worse)) <= 0
	})
	switch {
	case len(frozenPastLimit) > 0 && chancePastLimit < confidence:
		v.Detail += fmt.Sprintf(", but %g in a new run that froze", units.Round(frozenPastLimit[0], 3))
	case chancePastLimit <= 1-confidence:
		v.Passed = true
	case isAsMeasured && OnlyTipped(f, before, after, worstAllowed, chanceErrors):
		v.Passed = true
		v.Detail += ", but as few frames are late as before"
	case chancePastLimit < confidence:
		v.Unsure = true
		v.Detail += ", but the runs differ too much among themselves: more runs, a cooler phone or a wider limit would settle it"
	}
	if reader.assumedWorst {
		v.Detail += " at worst, since the last bucket has no upper end"
	}
	if hasHangs {
		v.Detail += ", with " + reader.hangs.String()
		if !v.Passed {
			v.AllowedBy = reader.hangs.AllowedBy()
		}
	}
	return v
}

// ofNewFreezes picks from values, which are of the new runs, those of the runs that froze more than any base run did.
func ofNewFreezes(values []float64, before, after []figure.Subject, allowances figure.Allowances) (picked []float64) {
	inBase := FreezesOf(before, allowances)
	for i := range after {
		if FreezesOf(after[i:i+1], allowances).MoreThan(inBase) {
			picked = append(picked, values[i])
		}
	}
	return picked
}

// describeShift writes a shift as in "60 to 57, -5.0%". It leaves out a percentage that has no meaning.
func describeShift(f *figure.Figure, shift Shift) string {
	text := fmt.Sprintf("%g to %g", units.Round(shift.From, 3), units.Round(shift.To, 3))
	percent := 100 * (shift.To - shift.From) / math.Abs(shift.From)
	if shift.From == 0 || math.IsInf(percent, 0) || f.Unit == figure.Celsius {
		return text
	}
	if math.Abs(percent) >= 0.05 {
		return fmt.Sprintf("%s, %+.1f%%", text, percent)
	}
	return text + ", +0.0%" // never -0.0
}
