package compare

import (
	"math"
	"slices"

	mathstats "github.com/aclements/go-moremath/stats"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/maybe"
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
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	cut := n / 5
	t := trimmed{kept: n - 2*cut}
	for _, v := range sorted[cut : n-cut] {
		t.mean += v / float64(t.kept)
	}
	for i := range cut {
		sorted[i], sorted[n-1-i] = sorted[cut], sorted[n-1-cut]
	}
	if t.kept > 1 && !math.IsInf(t.mean, 0) {
		t.variance = mathstats.Variance(sorted) * float64(n-1) / float64(t.kept*(t.kept-1))
	}
	return t
}

// Shift is Yuen's estimate of how a figure differs between two sides.
type Shift struct {
	From, To         float64
	scatter, freedom float64
}

// ShiftOf takes at least one value a side. A lone one borrows the other side's scatter.
func ShiftOf(base, next []float64) Shift {
	a, b := trim(base), trim(next)
	s := Shift{From: tidy(a.mean), To: tidy(b.mean)}
	if a.kept == 1 {
		a, b = b, a
	}
	if b.kept == 1 {
		s.scatter, s.freedom = math.Sqrt(a.variance*float64(1+a.kept)), float64(a.kept-1)
		return s
	}
	sum := a.variance + b.variance
	s.scatter, s.freedom = math.Sqrt(sum), sum*sum/(a.variance*a.variance/float64(a.kept-1)+b.variance*b.variance/float64(b.kept-1))
	return s
}

// Beyond is how sure it is that the figure has got worse by more than an amount, from 0 to 1.
func (s Shift) Beyond(amount float64, worse series.Direction) float64 {
	over := tidy((s.To-s.From)*float64(worse) - amount)
	if !(s.scatter > 1e-9) || math.IsInf(over, 0) {
		return maybe.If[float64](over > 0, 1)
	}
	return mathstats.TDist{V: s.freedom}.CDF(over / s.scatter)
}

// OnlyTipped reports whether a percentile moved just because about as many frames are late as it leaves out: with 1% of them late,
// P99 is one refresh or two by chance. allowed is the value that it may reach, and errors is how many standard errors count as chance.
func OnlyTipped(f *figure.Figure, before, after []figure.Subject, allowed, errors float64) bool {
	const leastTail = 900 // per mille
	base, next := values(before, f.Of), values(after, f.Of)
	if f.Permille < leastTail || base == nil || next == nil {
		return false
	}
	ms := func(v float64) float64 { return maybe.Either(f.Unit == figure.FPS, 1000/v, v) }
	edge := frames.BucketOf(units.FromMillis(min(max(ms(max(allowed, 1)), (ms(trim(base).mean)+ms(trim(next).mean))/2), 1e6)))
	// The bucket that holds the edge counts against the new side alone.
	was, n := lateShare(before, edge+1)
	is, m := lateShare(after, edge)
	both := (was*n + is*m) / (n + m)
	return is < 2*float64(1000-f.Permille)/1000 && is-was <= errors*math.Sqrt(both*(1-both)*(1/n+1/m))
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
