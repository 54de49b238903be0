package frames

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/units"
)

// What can still be worked out from Metrics once the frames are gone, as they are in a saved summary.

// Buckets returns the frames as far as the histograms know them, and how they were judged.
func (m *Metrics) Buckets(targetFPS float64) (Distribution, Pacing) {
	d, own := Distribution{bucketed: true}, Pacing{Target: Target{FPS: targetFPS}}
	for _, r := range m.Rates {
		period := units.FrameTimeAt(r.Hz)
		own.rates = append(own.rates, RatePace{period, period, units.FromMillis(r.PaceMs)})
		d.addRate(RateBins{period, period, r.Histogram.bins(period)}, r.Histogram.Worst().LabelTime())
	}
	return d, own
}

// CommonPacing has, for each refresh rate, the fastest pace of some runs. For a rate that it lacks, a run has that of its commonest.
func CommonPacing(aim Target, runs []*Metrics) Pacing {
	p := Pacing{Target: aim}
	for _, m := range runs {
		for _, r := range m.Rates {
			period, fastest := units.FrameTimeAt(r.Hz), r.PaceMs
			if slices.ContainsFunc(p.rates, func(known RatePace) bool { return known.stated == period }) {
				continue
			}
			for _, other := range runs {
				at := slices.MaxFunc(other.Rates, func(a, b AtRate) int { return cmp.Compare(a.Histogram.Total(), b.Histogram.Total()) })
				if i := slices.IndexFunc(other.Rates, func(o AtRate) bool { return math.Abs(o.Hz-r.Hz) < r.Hz/100 }); i >= 0 {
					at = other.Rates[i]
				}
				fastest = min(fastest, at.PaceMs)
			}
			p.rates = append(p.rates, RatePace{period, period, units.FromMillis(fastest)})
		}
	}
	return p
}

// Rejudge counts the frames again from their buckets, and reports whether the other pace or target made a difference.
func (m *Metrics) Rejudge(ownTargetFPS float64, by Pacing) bool {
	d, own := m.Buckets(ownTargetFPS)
	before, after := Measure(d, own), Measure(d, by)
	if before == nil || after.JankyFrames == before.JankyFrames && ownTargetFPS == by.Target.FPS {
		return false
	}
	m.Rates, m.BelowTargetPercent, m.UsualMs, m.SpikeFrames = after.Rates, after.BelowTargetPercent, after.UsualMs, after.SpikeFrames
	m.JankyAboveMs, m.JankyFrames, m.JankyPercent = after.JankyAboveMs, after.JankyFrames, after.JankyPercent
	// Only the change is taken from the buckets, which do not know the length of the longest frames.
	m.HitchMsPerS = units.Round(max(0, m.HitchMsPerS+(after.HitchMsPerS-before.HitchMsPerS)*after.ElapsedMs()/m.ElapsedMs()), 3)
	return true
}

// Pooled gives the figures that timestats would have given for the frames of several Metrics.
// The open bucket keeps the lengths that are known, or a long freeze would shrink to a second.
func Pooled(targetFPS float64, all ...*Metrics) Figures {
	var t Tally
	for _, m := range all {
		lengths := m.openLengths()
		for _, r := range m.Rates {
			p := Polled{Period: units.FrameTimeAt(r.Hz), Intervals: r.Histogram}
			n := min(len(lengths), r.Histogram[OpenBucket])
			p.Timed, lengths = lengths[:n], lengths[n:]
			p.Intervals[OpenBucket] -= n
			t.AddPolled(&p)
		}
	}
	f, _ := t.Figures(Target{FPS: targetFPS})
	return f
}

// openLengths gives the open bucket's longest frame its own length, and shares the time that is left among the others.
func (m *Metrics) openLengths() []time.Duration {
	const most = 100_000 // more than a day of them
	n, secondMs := m.Histogram[OpenBucket], units.Millis(time.Second)
	if n == 0 || m.MaxMs <= secondMs {
		return nil
	}
	d, _ := m.Buckets(0)
	each := secondMs + (m.ElapsedMs()-d.All.ElapsedMs()-(m.MaxMs-secondMs))/float64(max(n-1, 1))
	return append([]time.Duration{units.FromMillis(m.MaxMs)}, slices.Repeat([]time.Duration{units.FromMillis(min(max(each, secondMs), m.MaxMs))}, min(n-1, most))...)
}

// Joined is Pooled with the figures that need no buckets kept exact.
func Joined(targetFPS float64, all ...*Metrics) Figures {
	f, elapsed, longest := Pooled(targetFPS, all...), 0.0, 0.0
	for _, m := range all {
		elapsed, longest = elapsed+m.ElapsedMs(), max(longest, m.MaxMs)
	}
	if t := f.Timestats; t != nil {
		t.AvgMs, t.AvgFPS, t.MaxMs = units.Round(elapsed/float64(t.Frames), 3), units.Round(1000*float64(t.Frames)/elapsed, 3), longest
	}
	return f
}
