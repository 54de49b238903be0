package frames

import (
	"fmt"

	"frametop/stats/units"
)

// Basis says which of the two sources of frames a figure comes from.
// Timestats counts every frame, but only in buckets. Timestamps are exact, but may miss frames.
type Basis string

// The two bases.
const (
	Timestats Basis = "timestats"
	Exact     Basis = "exact"
)

// MinCoverage is the share of frames that timestamps must cover to be preferred.
const MinCoverage = 0.99

// TimestatsMetrics are the figures from bucket counts. Percentiles are bucket labels.
type TimestatsMetrics struct {
	Metrics
	DeviceAvgFPS *float64 `json:"device_avg_fps"`
	// AvgFPSRange is the lowest and the highest average that the buckets allow. With a frame in the open bucket, the lowest is 0.
	AvgFPSRange *[2]float64 `json:"avg_fps_range"`
	// UnboundedFrames counts the frames of the open bucket that the polls could not time. They count as a second each.
	UnboundedFrames *int `json:"unbounded_frames"`
}

// ExactMetrics are the figures from timestamps.
type ExactMetrics struct {
	Metrics
	Coverage *float64 `json:"coverage"` // nil without a timestats count to check against
}

// Figures holds both bases of a run or a segment, and says which one to go by.
type Figures struct {
	Basis     *Basis            `json:"basis"`
	Timestats *TimestatsMetrics `json:"timestats"`
	Exact     *ExactMetrics     `json:"exact"`
}

// In returns the figures of one basis, or nil.
func (f Figures) In(b Basis) *Metrics {
	switch {
	case b == Exact && f.Exact != nil:
		return &f.Exact.Metrics
	case b == Timestats && f.Timestats != nil:
		return &f.Timestats.Metrics
	}
	return nil
}

// Best returns the figures to go by, or nil if there were no frames.
func (f Figures) Best() (*Metrics, Basis) {
	switch {
	case f.exactIsComplete():
		return &f.Exact.Metrics, Exact
	case f.Timestats != nil:
		return &f.Timestats.Metrics, Timestats
	}
	return nil, ""
}

// exactIsComplete reports whether there are timestamps, and timestats does not show that they missed frames that matter.
func (f Figures) exactIsComplete() bool {
	if f.Exact == nil {
		return false
	}
	if f.Timestats == nil || f.Exact.Coverage == nil {
		return true
	}
	return *f.Exact.Coverage >= MinCoverage && !f.ExactLacksLongFrame()
}

// ExactLacksLongFrame reports whether timestats counted a spike, or a worst frame, that the timestamps missed.
// A frame on the edge of two buckets may be in either.
func (f Figures) ExactLacksLongFrame() bool {
	coarse, fine := &f.Timestats.Histogram, &f.Exact.Histogram
	if worst := coarse.Worst(); worst > fine.Worst()+1 && f.Timestats.JankyFrames > 0 {
		return true
	}
	// Going down from the longest bucket, the timestamps stay one bucket ahead to allow for that edge.
	counted := 0
	stamped := fine[OpenBucket]
	for b := OpenBucket; b > BucketOf(SpikeLimit); b-- {
		counted += coarse[b]
		stamped += fine[b-1]
		if counted > stamped {
			return true
		}
	}
	return false
}

// Figures measures the frames in both bases. It also returns the distribution of the basis to go by.
func (t *Tally) Figures(aim Target) (f Figures, best Distribution) {
	coarse, fine := t.Timestats(), t.Exact()
	if m := Measure(coarse, NewPacing(coarse, aim)); m != nil {
		f.Timestats = &TimestatsMetrics{Metrics: *m, AvgFPSRange: m.Histogram.fpsRange(), UnboundedFrames: new(t.unbounded())}
		if fps := m.Histogram.PhoneFPS(); fps > 0 {
			f.Timestats.DeviceAvgFPS = new(units.Round(fps, 3))
		}
	}
	if m := Measure(fine, NewPacing(fine, aim)); m != nil {
		m.noteSequence(t.order)
		f.Exact = &ExactMetrics{Metrics: *m}
		if f.Timestats != nil {
			f.Exact.Coverage = new(min(1, units.Round(float64(m.Frames)/float64(f.Timestats.Frames), 6)))
		}
	}
	m, basis := f.Best()
	if m != nil {
		f.Basis = &basis
	}
	if basis == Exact {
		return f, fine
	}
	return f, coarse
}

// fpsRange gives the average rate if every frame lay at the slow end of its bucket, and if every frame lay at the fast end.
func (h *Histogram) fpsRange() *[2]float64 {
	var shortest, longest float64
	for b, c := range h {
		lo, hi := Bucket(b).Range()
		shortest += float64(c) * lo.Seconds()
		longest += float64(c) * hi.Seconds()
	}
	if shortest == 0 {
		return nil
	}
	n := float64(h.Total())
	lowest := units.Round(n/longest, 3)
	if h[OpenBucket] > 0 {
		lowest = 0
	}
	highest := units.Round(n/shortest, 3)
	return &[2]float64{lowest, highest}
}

// FrameTime writes a percentile or a longest frame. From timestats it is the range of a bucket.
func (b Basis) FrameTime(ms float64, decimals int) string {
	bucket := BucketOf(units.FromMillis(ms))
	lo, hi := bucket.Range()
	switch {
	case b != Timestats:
		return fmt.Sprintf("%.*f ms", decimals, ms)
	case ms > float64(OpenBucket.Label()): // the polls gave its length
		return fmt.Sprintf("about %.1f s", ms/1000)
	case bucket == OpenBucket:
		return fmt.Sprintf("%d ms or more", lo.Milliseconds())
	default:
		return fmt.Sprintf("%d to %d ms", lo.Milliseconds(), hi.Milliseconds())
	}
}
