// Package plot holds the geometry that the screen's charts and the reports' charts share.
package plot

import (
	"math"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/units"
)

// Axis maps frame times onto [0, Length] by their logarithm, so that 8 ms and 800 ms both have room.
type Axis struct {
	lo, hi float64
	Length float64
}

// NewAxis spans lo to hi milliseconds.
func NewAxis(lo, hi, length float64) Axis {
	lo = min(max(lo, 0.5), 1e6)
	return Axis{lo: lo, hi: min(max(hi, 1.1*lo), 1e7), Length: length}
}

// AxisFor spans all the runs, with a margin. It passes over nil ones.
func AxisFor(length float64, runs ...*frames.Metrics) Axis {
	lo, hi := math.Inf(1), 0.0
	for _, m := range runs {
		if m != nil {
			start, _ := bucketOf(m.MinMs).Range()
			_, end := bucketOf(m.MaxMs).Range()
			lo = min(lo, units.Millis(start))
			hi = max(hi, units.Millis(end), m.MaxMs)
		}
	}
	return NewAxis(0.85*lo, 1.15*hi, length)
}

// bucketOf gives the bucket of a time or a label in milliseconds.
func bucketOf(ms float64) frames.Bucket {
	return frames.BucketOf(time.Duration(min(ms, 1e6) * float64(time.Millisecond)))
}

// Position places a frame time on the axis. A time beyond either end is placed at that end.
func (a Axis) Position(ms float64) float64 {
	return a.Length * math.Log(min(max(ms, a.lo), a.hi)/a.lo) / math.Log(a.hi/a.lo)
}

// Cell is the Position in whole cells.
func (a Axis) Cell(ms float64) int { return min(int(a.Position(ms)), int(a.Length)-1) }

// Value undoes Position.
func (a Axis) Value(position float64) float64 {
	return a.lo * math.Pow(a.hi/a.lo, position/a.Length)
}

// Ticks returns ascending round values that lie at least gap apart. The times of 60, 30 and 20 FPS come first.
func (a Axis) Ticks(gap float64) (out []float64) {
	for _, ms := range []float64{
		16.7, 33.3, 50, 8.3, 100, 1000, 500, 200, 5000, 2000, 66.7, 25, 11.1, 4, 2, 1,
		20, 40, 14, 6, 7, 10, 30, 80, 150, 300, 15, 18, 9, 36,
	} {
		near := func(other float64) bool { return math.Abs(a.Position(other)-a.Position(ms)) < gap }
		if ms > a.lo && ms < a.hi && !slices.ContainsFunc(out, near) {
			out = append(out, ms)
		}
	}
	slices.Sort(out)
	return out
}

// logShare scales a count against the largest one, so that one frame among thousands still shows.
func logShare(count, most float64) float64 {
	if count <= 0 || most <= 0 {
		return 0
	}
	return math.Log1p(count) / math.Log1p(most)
}

// RateScale spans the target and all the rates, in round numbers.
// It leaves out the empty range above 0, so that a slow decline shows in a few rows.
func RateScale(target float64, fps []float64) (lo, hi float64) {
	const step, jitter = 10, 0.5
	lo, hi = target*2/3, target
	for _, v := range fps {
		if !math.IsNaN(v) {
			lo = min(lo, v+jitter)
			hi = max(hi, v*0.98)
		}
	}
	return step * math.Floor(lo/step), step * math.Ceil(hi/step)
}

// SeriesScale spans a series' values. A share goes from 0 to 100. Memory and temperatures
// move little against their size, so their scale does not start at 0, but it never magnifies mere noise.
func SeriesScale(def series.Def, values []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			lo = min(lo, v)
			hi = max(hi, v)
		}
	}
	switch {
	case def.Unit == "%" || def.Name == series.ThermalStatus || lo > hi:
		return 0, def.Max
	case def.Unit == "MB" || def.Unit == "°C":
		noise := 3.0
		if def.Unit == "MB" {
			noise = 20
		}
		margin := max((hi-lo)/4, noise)
		return max(lo-margin, def.Min), hi + margin/2
	}
	if isAllZero := lo == 0 && hi == 0; def.Min < 0 && !isAllZero { // it may be of any sign and size
		return min(lo, 0), max(hi, 0)
	}
	return 0, max(hi, 1)
}
