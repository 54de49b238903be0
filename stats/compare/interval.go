package compare

import (
	"math"
	"slices"

	mathstats "github.com/aclements/go-moremath/stats"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/units"
)

// trimmed is one side without its highest and lowest fifth, which forgives one disturbed run in five.
type trimmed struct {
	mean     float64
	variance float64 // of that mean
	kept     int
}

func trim(values []float64) trimmed {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	cut := n / 5
	t := trimmed{kept: n - 2*cut}
	for _, v := range sorted[cut : n-cut] {
		t.mean += v / float64(t.kept)
	}
	// The variance is winsorized: each value that was cut off counts as the nearest one that was kept.
	for i := range cut {
		sorted[i] = sorted[cut]
		sorted[n-1-i] = sorted[n-1-cut]
	}
	if t.kept > 1 && !math.IsInf(t.mean, 0) {
		t.variance = mathstats.Variance(sorted) * float64(n-1) / float64(t.kept*(t.kept-1))
	}
	return t
}

// Shift is Yuen's estimate of how a figure differs between two sides.
type Shift struct {
	From, To float64 // the trimmed means of the base and the new side

	standardError    float64 // of their difference
	degreesOfFreedom float64
}

// ShiftOf needs at least one value on each side. A side with only one is taken to scatter as the other side does.
func ShiftOf(base, next []float64) Shift {
	a, b := trim(base), trim(next)
	s := Shift{From: tidy(a.mean), To: tidy(b.mean)}
	if a.kept == 1 {
		a, b = b, a
	}
	if b.kept == 1 {
		s.standardError = math.Sqrt(a.variance * float64(1+a.kept))
		s.degreesOfFreedom = float64(a.kept - 1)
		return s
	}
	sum := a.variance + b.variance
	s.standardError = math.Sqrt(sum)
	// This is the Welch-Satterthwaite equation.
	s.degreesOfFreedom = sum * sum / (a.variance*a.variance/float64(a.kept-1) + b.variance*b.variance/float64(b.kept-1))
	return s
}

// Beyond returns how sure it is, from 0 to 1, that the figure has got worse by more than an amount.
func (s Shift) Beyond(amount float64, worse series.Direction) float64 {
	excess := tidy((s.To-s.From)*float64(worse) - amount)
	scatters := s.standardError > 1e-9 // false for NaN too
	if scatters && !math.IsInf(excess, 0) {
		return mathstats.TDist{V: s.degreesOfFreedom}.CDF(excess / s.standardError)
	}
	if excess > 0 {
		return 1
	}
	return 0
}

// OnlyTipped reports whether a percentile got worse only because about as many frames are late as it leaves out.
// For example, if 1% of frames are late, chance decides whether P99 is one refresh or two.
// allowed is the value that the figure may reach. errors is how many standard errors the share of late frames may rise by chance.
func OnlyTipped(f *figure.Figure, before, after []figure.Subject, allowed, errors float64) bool {
	const (
		lowestPermille = 900 // only a percentile in the tail tips in this way
		longestEdgeMs  = 1e6 // keeps an infinite value within a Duration
	)
	base := values(before, f.Of)
	next := values(after, f.Of)
	if f.Permille < lowestPermille || base == nil || next == nil {
		return false
	}
	toMs := func(v float64) float64 {
		if f.Unit == figure.FPS {
			return 1000 / v
		}
		return v
	}
	// A frame is late if it is longer than allowed, and nearer to the new value than to the old one.
	midwayMs := (toMs(trim(base).mean) + toMs(trim(next).mean)) / 2
	edgeMs := max(toMs(max(allowed, 1)), midwayMs)
	edge := frames.BucketOf(units.FromMillis(min(edgeMs, longestEdgeMs)))

	// The bucket that holds the edge counts against the new side alone.
	baseShare, baseFrames := lateShare(before, edge+1)
	newShare, newFrames := lateShare(after, edge)
	pooledShare := (baseShare*baseFrames + newShare*newFrames) / (baseFrames + newFrames)
	standardError := math.Sqrt(pooledShare * (1 - pooledShare) * (1/baseFrames + 1/newFrames))

	tailShare := float64(1000-f.Permille) / 1000
	stillFewAreLate := newShare < 2*tailShare
	roseByChance := newShare-baseShare <= errors*standardError
	return stillFewAreLate && roseByChance
}

// lateShare is the trimmed mean share of the frames from a bucket on, and the number of all frames.
func lateShare(runs []figure.Subject, from frames.Bucket) (share, all float64) {
	shares := make([]float64, len(runs))
	for i, r := range runs {
		for _, n := range r.Metrics.Histogram[from:] {
			shares[i] += float64(n) / float64(r.Metrics.Frames)
		}
		all += float64(r.Metrics.Frames)
	}
	return trim(shares).mean, all
}
