package trend

import (
	"math"
	"slices"

	mathstats "github.com/aclements/go-moremath/stats"

	"frametop/stats/compare"
)

const (
	// lasting is the number of nights that a level must hold for.
	lasting = 3
	// mostLevels bounds the search in a long history.
	mostLevels = 12
	// stepCost and slopeCost are added to a shape's cost for each step and for a slope, so that noise earns neither.
	stepCost  = 15
	slopeCost = 10
)

// withoutOddNights returns a copy of values in which each outlier is replaced by the median of the nights around it.
// This is Hampel's filter.
func withoutOddNights(values []float64) []float64 {
	const (
		window        = 5 // nights
		outlierSigmas = 3
	)
	out := slices.Clone(values)
	if len(values) < window {
		return out
	}
	sigma := nightlySigma(values)
	for i, value := range values {
		from := min(max(i-window/2, 0), len(values)-window)
		median := compare.Median(values[from : from+window])
		if math.Abs(value-median) > outlierSigmas*sigma {
			out[i] = median
		}
	}
	return out
}

// nightlySigma estimates the standard deviation of the noise from the mean move between one night and the next.
// The median move would be 0 for a figure that flips between two values.
func nightlySigma(values []float64) float64 {
	const movePerSigma = 1.128 // the mean move in normal noise
	moves := float64(len(values) - 1)
	sigma := 0.0
	for i := 1; i < len(values); i++ {
		sigma += math.Abs(values[i]-values[i-1]) / moves / movePerSigma
	}
	return sigma
}

// sigmaWithoutSteps is like nightlySigma, but leaves out the largest moves, which may be steps and odd nights.
// It is 0 for a history that is too short to have others.
func sigmaWithoutSteps(values []float64) float64 {
	const movePerSigma = 0.54 // the mean of the smaller three fifths of the moves, in normal noise
	var moves []float64
	for i := 1; i < len(values); i++ {
		moves = append(moves, math.Abs(values[i]-values[i-1]))
	}
	slices.Sort(moves)
	kept := moves[:len(moves)*3/5]
	if len(kept) == 0 {
		return 0
	}
	return mathstats.Mean(kept) / movePerSigma
}

// shape models a history as levels with one common slope.
type shape struct {
	bounds []int // the index at which each level begins, and then the length of the history
	slope  float64
	cost   float64 // lower for a shape that fits better, and for a simpler one
}

// bestShape splits the history wherever that helps most, again and again, and returns the shape that costs least.
func bestShape(values []float64) shape {
	best := shape{cost: math.Inf(1)}
	bounds := []int{0, len(values)}
	for bounds != nil && len(bounds)-1 <= mostLevels {
		for _, sloped := range []bool{false, true} {
			if s := fit(values, bounds, sloped); s.cost < best.cost {
				best = s
			}
		}
		bounds = splitOnce(values, bounds)
	}
	return best
}

// splitOnce returns bounds with one more, at the place where that lowers the squared error most.
// It returns nil if no split helps, or if no level is long enough to make two that last.
func splitOnce(values []float64, bounds []int) []int {
	var best []int
	bestGain := 0.0
	for b := 1; b < len(bounds); b++ {
		start := bounds[b-1]
		level := values[start:bounds[b]]
		mean := mathstats.Mean(level)
		n := float64(len(level))
		leftSum := 0.0 // of the deviations from the mean, to the left of the split
		for left := 1; left <= len(level)-lasting; left++ {
			leftSum += level[left-1] - mean
			gain := leftSum * leftSum * n / (float64(left) * (n - float64(left)))
			if left >= lasting && gain > bestGain {
				bestGain = gain
				best = slices.Insert(slices.Clone(bounds), b, start+left)
			}
		}
	}
	return best
}

// fit returns the shape with the given levels that fits the values best, by least squares.
func fit(values []float64, bounds []int, sloped bool) shape {
	residuals := make([]float64, len(values)) // of each value from the mean of its level
	offsets := make([]float64, len(values))   // of each night from the middle of its level
	for b := 1; b < len(bounds); b++ {
		from, to := bounds[b-1], bounds[b]
		mean := mathstats.Mean(values[from:to])
		middle := float64(from+to-1) / 2
		for i := from; i < to; i++ {
			residuals[i] = values[i] - mean
			offsets[i] = float64(i) - middle
		}
	}
	s := shape{bounds: bounds}
	if sloped {
		s.slope = dot(offsets, residuals) / dot(offsets, offsets)
		s.cost = slopeCost
		for i := range residuals {
			residuals[i] -= s.slope * offsets[i]
		}
	}
	// Without a floor under the noise, a figure that never moves would cost the logarithm of 0.
	const leastNoiseShare = 1e-4
	noiseFloor := leastNoiseShare * (math.Abs(values[0]) + 1)
	steps := len(bounds) - 2
	s.cost += noiseCost(residuals, noiseFloor) + stepCost*float64(steps)
	return s
}

// noiseCost returns the cost of what a shape leaves unexplained. It takes that for autoregressive noise, AR(1):
// a night's residual counts only as far as the night before does not predict it. That is why a warm week is no step.
func noiseCost(residuals []float64, noiseFloor float64) float64 {
	const mostCorrelation = 0.9 // near 1, even a real step would pass for noise
	lagged := dot(residuals[1:], residuals[:len(residuals)-1])
	squared := dot(residuals, residuals) + math.SmallestNonzeroFloat64 // never 0
	correlation := min(max(lagged/squared, 0), mostCorrelation)

	n := float64(len(residuals))
	sum := (1-correlation*correlation)*residuals[0]*residuals[0] + n*noiseFloor*noiseFloor
	for i := 1; i < len(residuals); i++ {
		unpredicted := residuals[i] - correlation*residuals[i-1]
		sum += unpredicted * unpredicted
	}
	return n * math.Log(sum)
}

// dot returns the dot product of two lists of the same length.
func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
