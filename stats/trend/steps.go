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
	// What a step and a slope must each save, in the units of cost.
	stepCost, slopeCost = 15, 10
)

// withoutOddNights is Hampel's filter. It goes by the mean move between nights: the median would be 0 for a figure that flips.
func withoutOddNights(values []float64) []float64 {
	const window, farOut, moveToSigma = 5, 3, 1.128
	out, n, sigma := slices.Clone(values), len(values), 0.0
	for i := 1; i < n; i++ {
		sigma += math.Abs(values[i]-values[i-1]) / float64(n-1) / moveToSigma
	}
	for i := 0; i < n && n >= window; i++ {
		from := min(max(i-window/2, 0), n-window)
		if around := compare.Median(values[from : from+window]); math.Abs(values[i]-around) > farOut*sigma {
			out[i] = around
		}
	}
	return out
}

// shape is a history as levels with one common slope.
type shape struct {
	bounds []int // of the levels, both ends included
	slope  float64
	cost   float64
}

// bestShape splits the history wherever that helps most, again and again, and keeps the proposal that costs least.
func bestShape(values []float64) shape {
	best := shape{cost: math.Inf(1)}
	for bounds := []int{0, len(values)}; bounds != nil && len(bounds) <= mostLevels+1; bounds = splitOnce(values, bounds) {
		for _, sloped := range []bool{false, true} {
			if s := fit(values, bounds, sloped); s.cost < best.cost {
				best = s
			}
		}
	}
	return best
}

// splitOnce is nil if no level is long enough.
func splitOnce(values []float64, bounds []int) (out []int) {
	most := 0.0
	for b := 1; b < len(bounds); b++ {
		level := values[bounds[b-1]:bounds[b]]
		mean, n, sum := mathstats.Mean(level), float64(len(level)), 0.0
		for i := 1; i <= len(level)-lasting; i++ {
			sum += level[i-1] - mean
			if gain := sum * sum * n / (float64(i) * (n - float64(i))); i >= lasting && gain > most {
				most, out = gain, slices.Insert(slices.Clone(bounds), b, bounds[b-1]+i)
			}
		}
	}
	return out
}

// fit takes the noise for AR(1), since a warm week is no step: each night's error counts only as far as the last one's does not foretell it.
func fit(values []float64, bounds []int, sloped bool) shape {
	const mostCorrelation, leastNoise = 0.9, 1e-4
	s, n := shape{bounds: bounds}, float64(len(values))
	errs, offsets := make([]float64, len(values)), make([]float64, len(values))
	var xy, xx float64
	for b := 1; b < len(bounds); b++ {
		mean := mathstats.Mean(values[bounds[b-1]:bounds[b]])
		for i := bounds[b-1]; i < bounds[b]; i++ {
			errs[i], offsets[i] = values[i]-mean, float64(i)-float64(bounds[b-1]+bounds[b]-1)/2
			xy, xx = xy+offsets[i]*errs[i], xx+offsets[i]*offsets[i]
		}
	}
	if sloped {
		s.slope, s.cost = xy/xx, slopeCost
	}
	var lagged, squared float64
	for i := range errs {
		errs[i] -= s.slope * offsets[i]
		if squared += errs[i] * errs[i]; i > 0 {
			lagged += errs[i] * errs[i-1]
		}
	}
	rho := min(max(lagged/(squared+math.SmallestNonzeroFloat64), 0), mostCorrelation)
	// The floor keeps a figure that never moves from costing nothing.
	floor := leastNoise * (math.Abs(values[0]) + 1)
	sum := (1-rho*rho)*errs[0]*errs[0] + n*floor*floor
	for i := 1; i < len(errs); i++ {
		surprise := errs[i] - rho*errs[i-1]
		sum += surprise * surprise
	}
	s.cost += n*math.Log(sum) + stepCost*float64(len(bounds)-2)
	return s
}
