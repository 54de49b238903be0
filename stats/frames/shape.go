package frames

import (
	"slices"

	"frametop/stats/units"
)

// What charts need to know of a set of Metrics.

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
		first, last := cell(position(units.Millis(lo))), cell(position(units.Millis(hi-1)))
		for i := first; i <= last; i++ {
			out[i] += float64(count) / float64(last-first+1)
		}
	}
	return out
}

// Bucketed reports whether Density knows only buckets.
func (m *Metrics) Bucketed() bool { return m.detail == nil }

// Group is the frames of one bucket that were judged alike.
type Group struct {
	Bucket             Bucket
	Frames             int
	Band               Band
	Janky, BelowTarget bool // a slow frame of a game that is always slow is not janky
}

// Groups sorts the frames just as the counts do, so that a chart agrees with the figures beside it.
// Within a bucket the better frames come first.
func (m *Metrics) Groups() (out []Group) {
	rates := slices.Clone(m.Rates)
	for b := OpenBucket; b >= 0; b-- {
		var groups [4]Group
		for i := range rates {
			r := &rates[i]
			n := r.Histogram[b]
			janky, below := min(n, r.JankyFrames), min(n, r.BelowTargetFrames)
			r.JankyFrames, r.BelowTargetFrames = r.JankyFrames-janky, r.BelowTargetFrames-below
			both := min(janky, below)
			for kind, frames := range [...]int{both, janky - both, below - both, n - janky - below + both} {
				groups[kind].Frames += frames
			}
		}
		for kind, g := range groups {
			g.Bucket, g.Band, g.Janky, g.BelowTarget = b, slowBand(b.LabelTime()), kind < 2, kind%2 == 0
			if g.Janky {
				g.Band = max(g.Band, Janky)
			}
			if g.Frames > 0 {
				out = append(out, g)
			}
		}
	}
	slices.Reverse(out)
	return out
}
