package frames

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/units"
)

// What can still be worked out from Metrics once the frames are gone, as they are in a saved summary.

// Elapsed is the frames' summed time. It is bounded, since a damaged file may hold any count.
func (m *Metrics) Elapsed() time.Duration {
	const longest = 10 * 365 * 24 * time.Hour
	return units.FromMillis(min(m.ElapsedMs(), units.Millis(longest)))
}

// Buckets returns the frames as far as the histograms know them, and how they were judged.
func (m *Metrics) Buckets(targetFPS float64) (Distribution, Pacing) {
	d := Distribution{bucketed: true}
	own := Pacing{Target: Target{FPS: targetFPS}}
	for _, r := range m.Rates {
		period := units.FrameTimeAt(r.Hz)
		own.rates = append(own.rates, RatePace{stated: period, period: period, pace: units.FromMillis(r.PaceMs)})
		d.addRate(RateBins{Stated: period, Period: period, Bins: r.Histogram.bins(period)}, r.Histogram.Worst().LabelTime())
	}
	return d, own
}

// CommonPacing has, for each refresh rate, the fastest pace of some runs.
func CommonPacing(target Target, runs []*Metrics) Pacing {
	p := Pacing{Target: target}
	for _, m := range runs {
		for _, r := range m.Rates {
			period := units.FrameTimeAt(r.Hz)
			if slices.ContainsFunc(p.rates, func(known RatePace) bool { return known.stated == period }) {
				continue
			}
			fastestMs := r.PaceMs
			for _, other := range runs {
				fastestMs = min(fastestMs, other.paceMsAt(r.Hz))
			}
			p.rates = append(p.rates, RatePace{stated: period, period: period, pace: units.FromMillis(fastestMs)})
		}
	}
	return p
}

// paceMsAt is the pace at a refresh rate, or at the commonest one if no frame came at that rate.
func (m *Metrics) paceMsAt(hz float64) float64 {
	if i := slices.IndexFunc(m.Rates, func(r AtRate) bool { return math.Abs(r.Hz-hz) < hz/100 }); i >= 0 {
		return m.Rates[i].PaceMs
	}
	return slices.MaxFunc(m.Rates, func(a, b AtRate) int { return cmp.Compare(a.Histogram.Total(), b.Histogram.Total()) }).PaceMs
}

// Recount returns the metrics, which were counted against ownTargetFPS, as they are under another pacing.
// It measures the buckets afresh, and takes over only what no pace can change. So a figure is never that of the old pace.
func (m *Metrics) Recount(ownTargetFPS float64, by Pacing) Metrics {
	buckets, own := m.Buckets(ownTargetFPS)
	if own.judgesLike(by) {
		return *m
	}
	out := Measure(buckets, by)
	if out == nil {
		return *m
	}
	// The buckets do not know the length of the longest frames, so only the change in the hitch rate is taken from them.
	change := (out.HitchMsPerS - Measure(buckets, own).HitchMsPerS) * out.ElapsedMs() / m.ElapsedMs()
	out.HitchMsPerS = units.Round(max(0, m.HitchMsPerS+change), 3)
	out.takeLengths(m)
	return *out
}

// judgesLike reports whether another pacing has the same target and, but for jitter, the same pace at each of this one's rates.
func (p Pacing) judgesLike(other Pacing) bool {
	for _, r := range p.rates {
		if (p.Pace(r.stated) - other.Pace(r.stated)).Abs() > r.period/10 {
			return false
		}
	}
	return p.Target.FPS == other.Target.FPS
}

// takeLengths takes over the figures that depend on the frames' lengths alone, and that buckets give less exactly or not at all.
func (m *Metrics) takeLengths(from *Metrics) {
	m.AvgFPS, m.AvgMs = from.AvgFPS, from.AvgMs
	m.MinMs, m.MaxMs = from.MinMs, from.MaxMs
	m.P1Ms = from.P1Ms
	m.P25Ms = from.P25Ms
	m.P50Ms = from.P50Ms
	m.P75Ms = from.P75Ms
	m.P90Ms, m.P90FPS = from.P90Ms, from.P90FPS
	m.P99Ms, m.P99FPS = from.P99Ms, from.P99FPS
	m.P999Ms, m.P999FPS = from.P999Ms, from.P999FPS
	m.Low1AvgFPS = from.Low1AvgFPS
	m.Low01AvgFPS = from.Low01AvgFPS
	m.FrozenFrames, m.FrozenPercent = from.FrozenFrames, from.FrozenPercent
	m.FrameDeltaMs = from.FrameDeltaMs
	m.PerfDogJank = from.PerfDogJank
	m.PerfDogBigJank = from.PerfDogBigJank
	m.PerfDogStutterPercent = from.PerfDogStutterPercent
	m.detail = from.detail
}

// Pooled gives the figures that timestats would have given for the frames of several Metrics.
// The open bucket keeps the lengths that are known, or a long freeze would shrink to a second.
func Pooled(target Target, all ...*Metrics) Figures {
	var tally Tally
	for _, m := range all {
		lengths := m.openLengths()
		for _, r := range m.Rates {
			timed := min(len(lengths), r.Histogram[OpenBucket])
			polled := Polled{Period: units.FrameTimeAt(r.Hz), Intervals: r.Histogram, Timed: lengths[:timed]}
			polled.Intervals[OpenBucket] -= timed
			tally.AddPolled(&polled)
			lengths = lengths[timed:]
		}
	}
	figures, _ := tally.Figures(target)
	return figures
}

// openLengths gives the open bucket's longest frame its own length, and shares the time that is left among the others.
func (m *Metrics) openLengths() []time.Duration {
	const (
		most     = 100_000 // more than a day of them
		secondMs = 1000    // what a frame in that bucket counts as
	)
	others := m.Histogram[OpenBucket] - 1
	if others < 0 || m.MaxMs <= secondMs {
		return nil
	}
	buckets, _ := m.Buckets(0)
	leftMs := m.ElapsedMs() - buckets.All.ElapsedMs() - (m.MaxMs - secondMs)
	eachMs := secondMs + max(leftMs, 0)/float64(max(others, 1))
	each := units.FromMillis(min(eachMs, m.MaxMs))
	return append([]time.Duration{units.FromMillis(m.MaxMs)}, slices.Repeat([]time.Duration{each}, min(others, most))...)
}

// Joined is Pooled with the figures that need no buckets kept exact.
func Joined(target Target, all ...*Metrics) Figures {
	var elapsedMs, longestMs float64
	for _, m := range all {
		elapsedMs += m.ElapsedMs()
		longestMs = max(longestMs, m.MaxMs)
	}
	figures := Pooled(target, all...)
	if t := figures.Timestats; t != nil {
		t.AvgMs = units.Round(elapsedMs/float64(t.Frames), 3)
		t.AvgFPS = units.Round(1000*float64(t.Frames)/elapsedMs, 3)
		t.MaxMs = longestMs
	}
	return figures
}

// HasFrames reports whether either resolution has any.
func (f Figures) HasFrames() bool { return f.Exact != nil || f.Timestats != nil }
