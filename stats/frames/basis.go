package frames

import (
	"fmt"

	"frametop/stats/units"
)

// Basis names the resolution that figures come from.
type Basis string

// The two resolutions.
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
	// AvgFPSRange holds whatever the frames' places in their buckets. The open bucket takes it down to 0.
	AvgFPSRange *[2]float64 `json:"avg_fps_range"`
	// UnboundedFrames are those of the open bucket whose length no poll gave. They count as a second each.
	UnboundedFrames *int `json:"unbounded_frames"`
}

// ExactMetrics are the figures from timestamps.
type ExactMetrics struct {
	Metrics
	Coverage *float64 `json:"coverage"` // nil without a timestats count to check against
}

// Figures holds both resolutions of a run or a segment, and says which one to go by.
type Figures struct {
	Basis     *Basis            `json:"basis"`
	Timestats *TimestatsMetrics `json:"timestats"`
	Exact     *ExactMetrics     `json:"exact"`
}

// In returns the figures of one resolution, or nil.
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
	case f.Exact != nil && (f.Timestats == nil || f.Exact.Coverage == nil || *f.Exact.Coverage >= MinCoverage && !f.ExactLacksLongFrame()):
		return &f.Exact.Metrics, Exact
	case f.Timestats != nil:
		return &f.Timestats.Metrics, Timestats
	}
	return nil, ""
}

// ExactLacksLongFrame reports whether timestats counted a spike, or a worst frame, that the timestamps missed.
// A frame on the edge of two buckets may be in either.
func (f Figures) ExactLacksLongFrame() bool {
	coarse, fine := &f.Timestats.Histogram, &f.Exact.Histogram
	if worst := coarse.Worst(); worst > fine.Worst()+1 && f.Timestats.JankyFrames > 0 {
		return true
	}
	counted, stamped := 0, fine[OpenBucket]
	for b := OpenBucket; b > BucketOf(SpikeLimit); b-- {
		counted, stamped = counted+coarse[b], stamped+fine[b-1]
		if counted > stamped {
			return true
		}
	}
	return false
}

// Figures also returns the distribution behind the best ones.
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
	r := [2]float64{units.Round(n/longest, 3), units.Round(n/shortest, 3)}
	if h[OpenBucket] > 0 {
		r[0] = 0
	}
	return &r
}

// FrameTime writes a percentile or a longest frame. From timestats it is the range of a bucket.
func (b Basis) FrameTime(ms float64, decimals int) string {
	bucket := BucketOf(units.FromMillis(ms))
	switch lo, hi := bucket.Range(); {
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
