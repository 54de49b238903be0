package frames

import "math"

// LooksCapped reports whether a rate that these frames had is that of a cap: each frame takes the same time.
func (m *Metrics) LooksCapped(fps float64) bool {
	return m.nearlyAllAt(fps) || m.dividesRefreshRate(fps)
}

// nearlyAllAt reports whether nine frames in ten lie in the two buckets around the frame time of a rate.
func (m *Metrics) nearlyAllAt(fps float64) bool {
	const rateTolerance = 0.1
	h := &m.Histogram
	median := h.AtRank((m.Frames + 1) / 2)
	if median == 0 {
		return false
	}
	fullerNeighbour := max(h[median-1], h[min(median+1, OpenBucket)])
	nearlyAll := 10*(h[median]+fullerNeighbour) >= 9*m.Frames
	return nearlyAll && math.Abs(fps*median.LabelTime().Seconds()-1) < rateTolerance
}

// dividesRefreshRate reports whether a rate is a whole number of refreshes for each frame, at a refresh rate that was much in use.
func (m *Metrics) dividesRefreshRate(fps float64) bool {
	const tolerance = 0.06 // of a refresh
	for i := range m.Rates {
		rate := &m.Rates[i]
		muchInUse := 3*rate.Histogram.Total() >= m.Frames/len(m.Rates)
		refreshes := rate.Hz / fps
		if muchInUse && math.Abs(refreshes-math.Round(refreshes)) <= tolerance {
			return true
		}
	}
	return false
}
