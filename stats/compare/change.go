package compare

import (
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/series"
)

const (
	// Among twenty figures, one would often reach 0.05 by chance.
	alpha = 0.01
	// minChange is the share of the base below which a change is of no consequence, however consistent it is.
	minChange  = 0.005
	fewestRuns = 3
)

func sideOf(values []float64) *Side {
	if values == nil {
		return nil
	}
	return &Side{Median: Median(values), Min: slices.Min(values), Max: slices.Max(values)}
}

// Median takes at least one value.
func Median(values []float64) float64 { return tidy(coll.MedianInPlace(slices.Clone(values))) }

// MedianAndScatter takes at least one value. The scatter is their standard deviation, but for any few that lie far out.
func MedianAndScatter(values []float64) (median, scatter float64) {
	const madToSigma = 1.4826
	median = Median(values)
	return median, madToSigma * Median(coll.Map(values, func(v float64) float64 { return math.Abs(v - median) }))
}

func changeOf(f *figure.Figure, before, after []figure.Subject) Change {
	base, next := values(before, f.Of), values(after, f.Of)
	ch := Change{Figure: f.Name, Base: sideOf(base), New: sideOf(next), Outcome: NotMeasured}
	if base == nil || next == nil {
		return ch
	}
	delta, size := tidy(ch.New.Median-ch.Base.Median), math.Abs(ch.Base.Median) // a figure may be below 0
	ch.Delta = &delta
	if size != 0 && f.Unit != figure.Celsius {
		ch.DeltaPercent = new(tidy(100 * delta / size))
	}
	shift, direction := ShiftOf(base, next), int(math.Copysign(1, delta)*float64(f.Worse))
	tipped := direction > 0 && OnlyTipped(f, before, after, shift.From, chanceErrors) || direction < 0 && OnlyTipped(f, after, before, shift.To, chanceErrors)
	if min(len(base), len(next)) < fewestRuns {
		if ch.Outcome = TooFewRuns; ch.large(f) && !tipped {
			ch.moved = direction
		}
		return ch
	}
	ch.P = new(tidy(min(2*(1-max(shift.Beyond(0, series.WorseIfHigher), shift.Beyond(0, series.WorseIfLower))), 1)))
	if *ch.P < alpha && math.Abs(delta) > max(minChange*size, f.MinChange/10) && !tipped {
		ch.moved = direction
	}
	ch.Outcome = map[int]Outcome{1: Worse, 0: NoChange, -1: Better}[ch.moved]
	return ch
}

// Moved is +1 for a figure that is worse, -1 for one that is better, and else 0. With too few runs for a test, it takes a large change.
func (ch Change) Moved() int { return ch.moved }

// large reports whether a change stands out without a test. Figures of the slowest frames scatter most.
func (ch Change) large(f *figure.Figure) bool {
	base := math.Abs(ch.Base.Median)
	least := max(base/10, f.MinChange, map[figure.Unit]float64{figure.Percent: 5}[f.Unit])
	switch {
	case f.IsMean || f.Name == figure.Length:
		least = max(0.03*base, f.MinChange)
	case f.Name == "max_ms":
		least = max(min(base, ch.New.Median), 50)
	case f.FromFrameTimes:
		least = max(base/3, 3*f.MinChange, 1)
	}
	return math.Abs(*ch.Delta) > least && (ch.New.Min > ch.Base.Max || ch.New.Max < ch.Base.Min)
}
