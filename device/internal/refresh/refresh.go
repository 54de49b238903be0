// Package refresh finds the display's true refresh period behind the rounded rates that timestats prints.
package refresh

import (
	"math"
	"slices"
	"time"

	"frametop/stats/units"
)

// NominalPeriod is the likeliest refresh period behind a dump's rounded rate, or 0 if it gives none.
func NominalPeriod(roundedRate int) time.Duration {
	switch {
	case roundedRate <= 0 || roundedRate > 1000:
		return 0
	case roundedRate == 150:
		return time.Second / 144
	case roundedRate == 180:
		return time.Second / 165
	}
	return time.Second / time.Duration(roundedRate)
}

// RenderPeriod is the shortest frame that a block's render rate allows: a display at 120 Hz may give an app every second refresh.
func RenderPeriod(display time.Duration, refreshRate, renderRate int) time.Duration {
	if renderRate <= 0 {
		return display
	}
	return display * time.Duration(max(refreshRate/renderRate, 1))
}

// Periods holds the true refresh periods, from the first line of --latency. The zero value knows none.
type Periods struct {
	seen    []time.Duration
	current time.Duration
}

// Current returns the period that was observed last, or 0.
func (p *Periods) Current() time.Duration { return p.current }

// Observe makes period the current one, unless it is 0. It returns the current period in its canonical form.
func (p *Periods) Observe(period time.Duration) time.Duration {
	if period == 0 {
		return p.current
	}
	p.current = p.Canonical(period)
	if !slices.Contains(p.seen, p.current) {
		p.seen = append(p.seen, period)
	}
	return p.current
}

// Canonical returns the period as it was first observed, since phones report it with up to 1% of jitter.
func (p *Periods) Canonical(period time.Duration) time.Duration {
	for _, known := range p.seen {
		if (period - known).Abs() < known/100 {
			return known
		}
	}
	return period
}

// ForRate returns the observed period that is nearest to a rounded rate, or else the nominal one.
func (p *Periods) ForRate(roundedRate int) time.Duration {
	// Timestats rounds to multiples of 30 Hz: early Android 12 rounds down, and later versions to the nearest.
	const maxErrorHz = 29.0
	best := NominalPeriod(roundedRate)
	bestError := maxErrorHz
	for _, period := range p.seen {
		if errorHz := math.Abs(units.Hertz(period) - float64(roundedRate)); errorHz < bestError {
			best = period
			bestError = errorHz
		}
	}
	return best
}
