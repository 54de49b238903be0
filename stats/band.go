package stats

import "time"

// The limits that frames are judged by.
const (
	// Slow30Limit and Slow20Limit label the last buckets that are not slow at 30 and 20 FPS.
	Slow30Limit = 34 * time.Millisecond
	Slow20Limit = 50 * time.Millisecond
	// SlowSessionPercent is the share of slow frames above which Google Play calls a session slow.
	SlowSessionPercent = 25.0

	frozenLimit = 700 * time.Millisecond
	pauseLimit  = 5 * time.Second
)

// Band is how bad a frame is. Later bands are worse.
type Band int

// The bands.
const (
	OnPace Band = iota
	Janky
	Slow30
	Slow20
	Frozen
)

func (b Band) String() string {
	return [...]string{"on pace", "janky", "slow at 30 FPS", "slow at 20 FPS", "frozen"}[b]
}

// slowBand judges a frame by the fixed limits alone. Like Android, it ignores fractions of a millisecond.
func slowBand(label time.Duration) Band {
	switch whole := label.Truncate(time.Millisecond); {
	case label > frozenLimit:
		return Frozen
	case whole > Slow20Limit:
		return Slow20
	case whole > Slow30Limit:
		return Slow30
	}
	return OnPace
}

// pacing knows the frame time to expect at each refresh period.
type pacing struct {
	target  time.Duration // from --target-fps, or 0
	medians []ratePace
}

type ratePace struct{ period, median time.Duration }

func newPacing(d distribution, targetFPS float64) (p pacing) {
	if targetFPS > 0 {
		p.target = time.Duration(float64(time.Second) / targetFPS)
		return p
	}
	for _, r := range d.rates {
		p.medians = append(p.medians, ratePace{r.period, r.bins.at(500).time})
	}
	return p
}

func (p pacing) pace(period time.Duration) time.Duration {
	for _, r := range p.medians {
		if r.period == period {
			return max(r.median, period)
		}
	}
	return max(p.target, period)
}

// jankLimit is the longest frame that is not janky. The microsecond keeps a frame that lies
// on the limit, such as 33.3 ms against 40 FPS at 60 Hz, from tipping over by rounding.
func (p pacing) jankLimit(period time.Duration) time.Duration {
	return p.pace(period) + period/2 + time.Microsecond
}

func (p pacing) band(b bin, period time.Duration) Band {
	if band := slowBand(b.label); band != OnPace {
		return band
	}
	if b.time > p.jankLimit(period) {
		return Janky
	}
	return OnPace
}
