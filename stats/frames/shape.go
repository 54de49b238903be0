package frames

import (
	"slices"

	"frametop/stats/units"
)

// This file holds what charts need to know of Metrics.

// Band judges a frame time by the pace of the refresh rate with the most frames.
func (m *Metrics) Band(ms float64) Band {
	band := slowBand(units.FromMillis(ms))
	if band == OnPace && ms > m.JankyAboveMs {
		return Janky
	}
	return band
}

// JankBand colours the jank figure: from 1% on, it can amount to stutter.
func (m *Metrics) JankBand() Band {
	switch {
	case m.FrozenFrames > 0:
		return Frozen
	case m.JankyPercent >= StutterPercent:
		return Janky
	}
	return OnPace
}

// Density counts the frames in each of n cells. position maps milliseconds onto [0, n].
// Where only buckets are known, a bucket's frames are spread over its range.
func (m *Metrics) Density(n int, position func(ms float64) float64) []float64 {
	out := make([]float64, n)
	cell := func(x float64) int { return min(max(int(x), 0), n-1) }
	if m.detail != nil {
		for _, b := range m.detail {
			out[cell(position(units.Millis(b.Time)))] += float64(b.Count)
		}
		return out
	}
	for b, count := range m.Histogram {
		if count == 0 {
			continue
		}
		lo, hi := Bucket(b).Range()
		first := cell(position(units.Millis(lo)))
		last := cell(position(units.Millis(hi - 1)))
		for i := first; i <= last; i++ {
			out[i] += float64(count) / float64(last-first+1)
		}
	}
	return out
}

// Bucketed reports whether Density knows only buckets.
func (m *Metrics) Bucketed() bool { return m.detail == nil }

// Against returns a copy whose Groups are below another target than the one that the metrics were counted against.
func (m Metrics) Against(targetFPS float64) *Metrics {
	pacing := Pacing{Target: Target{FPS: targetFPS}}
	m.Rates = slices.Clone(m.Rates)
	for i := range m.Rates {
		rate := &m.Rates[i]
		period := units.FrameTimeAt(rate.Hz)
		rate.BelowTargetFrames = 0
		for _, bin := range rate.Histogram.bins(period) {
			if bin.Time > pacing.TargetLimit(period) {
				rate.BelowTargetFrames += bin.Count
			}
		}
	}
	return &m
}

// Group is the frames of one bucket that were judged alike.
type Group struct {
	Bucket             Bucket
	Frames             int
	Band               Band
	Janky, BelowTarget bool // a slow frame of a game that is always slow is not janky
}

// Groups sorts the frames just as the counts do, so that a chart agrees with the figures beside it.
// The groups are in ascending order, and within a bucket the better frames come first.
func (m *Metrics) Groups() (out []Group) {
	// A rate says only how many of its frames are janky or below the target. Those are its slowest frames,
	// so the counts are handed out from the last bucket down.
	remaining := slices.Clone(m.Rates)
	for b := OpenBucket; b >= 0; b-- {
		var both, onlyJanky, onlyBelow, neither int
		for i := range remaining {
			r := &remaining[i]
			janky := min(r.Histogram[b], r.JankyFrames)
			below := min(r.Histogram[b], r.BelowTargetFrames)
			r.JankyFrames -= janky
			r.BelowTargetFrames -= below

			overlap := min(janky, below)
			both += overlap
			onlyJanky += janky - overlap
			onlyBelow += below - overlap
			neither += r.Histogram[b] - max(janky, below)
		}
		band := slowBand(b.LabelTime())
		jankyBand := max(band, Janky)
		for _, g := range [...]Group{
			{Bucket: b, Frames: both, Band: jankyBand, Janky: true, BelowTarget: true},
			{Bucket: b, Frames: onlyJanky, Band: jankyBand, Janky: true},
			{Bucket: b, Frames: onlyBelow, Band: band, BelowTarget: true},
			{Bucket: b, Frames: neither, Band: band},
		} {
			if g.Frames > 0 {
				out = append(out, g)
			}
		}
	}
	slices.Reverse(out)
	return out
}
