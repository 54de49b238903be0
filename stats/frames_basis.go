package stats

import (
	"cmp"
	"fmt"
	"time"
)

// Basis names the resolution that figures come from.
type Basis string

// The two resolutions.
const (
	Timestats Basis = "timestats"
	Exact     Basis = "exact"
)

// minCoverage is the share of frames that timestamps must cover to be preferred.
const minCoverage = 0.99

// TimestatsMetrics are the figures from bucket counts. Percentiles are bucket labels.
type TimestatsMetrics struct {
	Metrics
	DeviceAvgFPS *float64 `json:"device_avg_fps"`
	// AvgFPSRange holds whatever the frames' places in their buckets. The open bucket takes it down to 0.
	AvgFPSRange *[2]float64 `json:"avg_fps_range"`
	// UnboundedFrames are those of the open bucket whose length no poll gave. They count as a second each.
	UnboundedFrames *int `json:"unbounded_frames"`
}

// unbounded takes the whole open bucket for a summary that does not say.
func (t *TimestatsMetrics) unbounded() int {
	return *cmp.Or(t.UnboundedFrames, &t.Histogram[OpenBucket])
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
	case f.Exact != nil && (f.Timestats == nil || f.Exact.Coverage == nil || *f.Exact.Coverage >= minCoverage && !f.exactLacksLongFrame()):
		return &f.Exact.Metrics, Exact
	case f.Timestats != nil:
		return &f.Timestats.Metrics, Timestats
	}
	return nil, ""
}

// exactLacksLongFrame reports whether timestats counted a spike, or a worst frame, that the timestamps missed.
// A frame on the edge of two buckets may be in either.
func (f Figures) exactLacksLongFrame() bool {
	coarse, fine := &f.Timestats.Histogram, &f.Exact.Histogram
	if worst := coarse.Worst(); worst > fine.Worst()+1 && f.Timestats.JankyFrames > 0 {
		return true
	}
	counted, stamped := 0, fine[OpenBucket]
	for b := OpenBucket; b > BucketOf(spikeLimit); b-- {
		counted, stamped = counted+coarse[b], stamped+fine[b-1]
		if counted > stamped {
			return true
		}
	}
	return false
}

// figures also returns the distribution behind the best ones.
func (t *tally) figures(aim target) (f Figures, best distribution) {
	coarse, fine := t.timestats(), t.exact()
	if m := measure(coarse, newPacing(coarse, aim)); m != nil {
		f.Timestats = &TimestatsMetrics{Metrics: *m, AvgFPSRange: m.Histogram.fpsRange(), UnboundedFrames: new(t.unbounded())}
		if fps := m.Histogram.PhoneFPS(); fps > 0 {
			f.Timestats.DeviceAvgFPS = new(round(fps, 3))
		}
	}
	if m := measure(fine, newPacing(fine, aim)); m != nil {
		m.noteSequence(t.order)
		f.Exact = &ExactMetrics{Metrics: *m}
		if f.Timestats != nil {
			f.Exact.Coverage = new(min(1, round(float64(m.Frames)/float64(f.Timestats.Frames), 6)))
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
	r := [2]float64{round(n/longest, 3), round(n/shortest, 3)}
	if h[OpenBucket] > 0 {
		r[0] = 0
	}
	return &r
}

// caveats lists what a reader must know before trusting the figures.
func (f Figures) caveats() (out []string) {
	t, e := f.Timestats, f.Exact
	if _, basis := f.Best(); basis == Timestats {
		if n := t.unbounded(); n > 0 {
			out = append(out, fmt.Sprintf("The last bucket has no upper end: timestats counts its %s as 1 s each, "+
				"so the true average may be lower.", Plural(n, "frame")))
		}
		if n := t.Histogram[OpenBucket] - t.unbounded(); n > 0 {
			out = append(out, fmt.Sprintf("The last bucket has no upper end, so the length of its %s comes from the polls, "+
				"and may be too long by up to one poll.", Plural(n, "frame")))
		}
	}
	if t != nil && e != nil {
		out = append(out, f.Disagreement()...)
	}
	if m, _ := f.Best(); m != nil && m.P99Ms == nil {
		out = append(out, fmt.Sprintf("Too few frames (%d) for some percentiles: P90 needs 10, P99 and the 1%% low 100.", m.Frames))
	}
	return out
}

// Disagreement says how the two sources differ, if they do. It needs both.
func (f Figures) Disagreement() []string {
	t, e := f.Timestats, f.Exact
	// The sources are read one after the other, so they differ by a moment's frames at each end.
	const readSkew = 100 * time.Millisecond
	spare := t.Frames/100 + int(e.AvgFPS*readSkew.Seconds()) + 2
	switch r := t.AvgFPSRange; {
	case *e.Coverage < minCoverage:
		return []string{fmt.Sprintf("Timestamps cover %.1f%% of the frames that timestats counted, so the figures come from timestats.",
			100**e.Coverage)}
	case f.exactLacksLongFrame():
		return []string{"Timestamps missed a long frame that timestats counted, so the figures come from timestats."}
	case e.Frames > t.Frames+spare:
		return []string{fmt.Sprintf("The two sources disagree: %d frames from timestamps, %d from timestats.", e.Frames, t.Frames)}
	case r != nil && (e.AvgFPS < 0.99*r[0] || e.AvgFPS > 1.01*r[1]):
		return []string{fmt.Sprintf("The two sources disagree: %.1f FPS from timestamps, %.1f from timestats.", e.AvgFPS, t.AvgFPS)}
	}
	return nil
}
