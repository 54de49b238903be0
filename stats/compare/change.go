package compare

import (
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/series"
)

const (
	// alpha is the p-value below which a change is significant. Among twenty figures, one would often reach 0.05 by chance.
	alpha = 0.01
	// minChange is the share of the base below which a change is of no consequence, however consistent it is.
	minChange = 0.005
	// fewestRuns is how many runs each side needs for a statistical test.
	fewestRuns = 3
)

// Movement says which way a figure, a segment or a whole comparison went from the base build to the new one.
type Movement int

// The movements.
const (
	Unchanged Movement = iota
	Worsened
	Improved
)

// movementOf returns what a difference, new minus base, means for a figure.
func movementOf(f *figure.Figure, delta float64) Movement {
	worseBy := delta * float64(f.Worse)
	switch {
	case worseBy > 0:
		return Worsened
	case worseBy < 0:
		return Improved
	}
	return Unchanged
}

// outcome returns the Outcome of a movement that a statistical test has found.
func (m Movement) outcome() Outcome {
	switch m {
	case Worsened:
		return Worse
	case Improved:
		return Better
	default:
		return NoChange
	}
}

// Movement says which way the figure went. With too few runs for a test, only a large change counts.
func (ch Change) Movement() Movement { return ch.movement }

// IsUndecided reports whether the sides differ by too much to call the figure unmoved, though nothing shows that the build did it.
func (ch Change) IsUndecided() bool {
	const notableShare = 0.1 // of the base
	if ch.Delta == nil || ch.movement != Unchanged || ch.Outcome == Shorter {
		return false
	}
	f := figure.MustLookup(ch.Figure)
	notable := largeAbove(f, ch.Base.Median, ch.New.Median)
	if f.FromFrameTimes { // a tail must move far to count as large, and far less to be worth a look
		notable = min(notable, max(notableShare*math.Abs(ch.Base.Median), f.MinChange))
	}
	return ch.Outcome == CannotTell || math.Abs(*ch.Delta) > notable
}

// Find returns the change of the named figure. If the list lacks the figure, the outcome is NotMeasured.
func Find(changes []Change, name string) Change {
	for _, ch := range changes {
		if ch.Figure == name {
			return ch
		}
	}
	return Change{Figure: name, Outcome: NotMeasured}
}

func sideOf(values []float64) *Side {
	if values == nil {
		return nil
	}
	return &Side{Median: Median(values), Min: slices.Min(values), Max: slices.Max(values)}
}

// Median returns the median of one or more values, and leaves them in their order.
func Median(values []float64) float64 { return tidy(coll.MedianInPlace(slices.Clone(values))) }

// MedianAndScatter returns the median of one or more values, and an estimate of their standard deviation.
// The estimate comes from the median absolute deviation, so a few outliers do not affect it.
func MedianAndScatter(values []float64) (median, scatter float64) {
	const madToSigma = 1.4826 // their ratio in a normal distribution
	median = Median(values)
	deviations := coll.Map(values, func(v float64) float64 { return math.Abs(v - median) })
	return median, madToSigma * Median(deviations)
}

// changeOf compares one figure between the base runs and the new runs.
func changeOf(f *figure.Figure, before, after []figure.Subject) Change {
	base := values(before, f.Of)
	next := values(after, f.Of)
	ch := Change{Figure: f.Name, Base: sideOf(base), New: sideOf(next), Outcome: NotMeasured}
	if base == nil || next == nil {
		return ch
	}
	delta := tidy(ch.New.Median - ch.Base.Median)
	ch.Delta = &delta
	baseSize := math.Abs(ch.Base.Median) // a figure may be below 0
	if baseSize != 0 && f.Unit != figure.Celsius {
		ch.DeltaPercent = new(tidy(100 * delta / baseSize))
	}

	// A percentile that only tipped from one refresh to the next has not moved.
	shift := ShiftOf(base, next)
	movement := movementOf(f, delta)
	if movement == Worsened && OnlyTipped(f, before, after, shift.From, chanceErrors) {
		movement = Unchanged
	}
	if movement == Improved && OnlyTipped(f, after, before, shift.To, chanceErrors) {
		movement = Unchanged
	}

	if min(len(base), len(next)) < fewestRuns {
		ch.Outcome = TooFewRuns
		if ch.isLarge(f) {
			ch.movement = movement
		}
		return ch
	}
	ch.P = new(tidy(shift.pValue()))
	significant := *ch.P < alpha
	matters := math.Abs(delta) > max(minChange*baseSize, f.MinChange/10)
	if significant && matters {
		ch.movement = movement
	}
	ch.Outcome = ch.movement.outcome()
	return ch
}

// pValue is the two-sided p-value of the shift.
func (s Shift) pValue() float64 {
	rose := s.Beyond(0, series.WorseIfHigher)
	fell := s.Beyond(0, series.WorseIfLower)
	return min(2*(1-max(rose, fell)), 1)
}

// isLarge reports whether a change stands out without a statistical test.
func (ch Change) isLarge(f *figure.Figure) bool {
	rangesApart := ch.New.Min > ch.Base.Max || ch.New.Max < ch.Base.Min
	return rangesApart && math.Abs(*ch.Delta) > largeAbove(f, ch.Base.Median, ch.New.Median)
}

// largeAbove returns the difference, in the figure's unit, above which a change is large.
// The more a figure scatters between runs of one build, the higher that is.
func largeAbove(f *figure.Figure, from, to float64) float64 {
	const (
		meanShare     = 0.03 // of the base, since a mean over all frames is steady
		longestMs     = 50   // the longest frame must also double or halve, since it is a single frame
		percentPoints = 5    // a load of a few percent can double by chance
	)
	base := math.Abs(from)
	switch {
	case f.IsMean || f.Name == figure.Length:
		return max(meanShare*base, f.MinChange)
	case f.Name == "max_ms":
		return max(min(base, to), longestMs)
	case f.FromFrameTimes: // these rest on the few slowest frames
		return max(base/3, 3*f.MinChange, 1)
	case f.Unit == figure.Percent:
		return max(base/10, f.MinChange, percentPoints)
	}
	return max(base/10, f.MinChange)
}
