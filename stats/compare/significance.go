package compare

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"frametop/stats/figure"
)

const (
	alpha = 0.05
	// Among fifteen figures, one often reaches alpha by chance. Where there are enough runs, the table asks for more.
	strictAlpha = 0.01
)

func sideOf(values []float64) *Side {
	if values == nil {
		return nil
	}
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	return &Side{tidy((sorted[(n-1)/2] + sorted[n/2]) / 2), sorted[0], sorted[n-1]}
}

// MedianAndScatter takes at least one value. The scatter is their standard deviation, but for any few that lie far out.
func MedianAndScatter(values []float64) (median, scatter float64) {
	const madToSigma = 1.4826
	median = sideOf(values).Median
	distances := make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - median)
	}
	return median, madToSigma * sideOf(distances).Median
}

func changeOf(field *figure.Figure, base, next []float64) Change {
	ch := Change{Figure: field.Name, Base: sideOf(base), New: sideOf(next), Outcome: NotMeasured}
	if base == nil || next == nil {
		return ch
	}
	delta := tidy(ch.New.Median - ch.Base.Median)
	size := math.Abs(ch.Base.Median) // shares are of this, since a figure may be below 0
	ch.Delta = &delta
	if size != 0 {
		ch.DeltaPercent = new(tidy(100 * delta / size))
	}
	least := leastP(len(base), len(next))
	if least >= alpha {
		ch.Outcome = TooFewRuns
		return ch
	}
	ch.P = new(tidy(mannWhitney(base, next)))
	level := alpha
	if least < strictAlpha {
		level = strictAlpha
	}
	gap, spread := separation(base, next, delta)
	apart := gap > clearGap*spread && math.Abs(delta) > clearChange*size
	switch {
	case *ch.P >= level && !apart || math.Abs(delta) <= minChange*size:
		ch.Outcome = NoChange
	case delta*float64(field.Worse) > 0:
		ch.Outcome = Worse
	default:
		ch.Outcome = Better
	}
	return ch
}

// clearGap is how many times their own spread two sides must lie apart for a rank test to be needless.
// A few steady runs lie that far apart by chance, so the change must also be over clearChange of the base.
const clearGap, clearChange = 3, 0.02

// separation returns how far apart the sides lie in the direction of delta, and the wider of their ranges,
// once each has lost the run that most contradicts that. A rank test lets one disturbed run hide any change.
func separation(base, next []float64, delta float64) (gap, spread float64) {
	low, high := slices.Sorted(slices.Values(base)), slices.Sorted(slices.Values(next))
	if delta < 0 {
		low, high = high, low
	}
	const fewest = 4 // runs, of which one can be spared
	if len(low) >= fewest {
		low = low[:len(low)-1]
	}
	if len(high) >= fewest {
		high = high[1:]
	}
	return high[0] - low[len(low)-1], max(low[len(low)-1]-low[0], high[len(high)-1]-high[0])
}

func mannWhitney(a, b []float64) float64 {
	t := &benchmath.DefaultThresholds
	return min(benchmath.AssumeNothing.Compare(benchmath.NewSample(slices.Clone(a), t), benchmath.NewSample(slices.Clone(b), t)).P, 1)
}

// leastP is the p of two samples of these sizes that do not overlap at all.
func leastP(n, m int) float64 {
	apart := make([]float64, n+m)
	for i := range apart {
		apart[i] = float64(i)
	}
	return mannWhitney(apart[:n], apart[n:])
}
