package stats

import (
	"math"
	"slices"
	"time"
)

const defaultTargetFPS = 60

// usualRates are the frame rates that games aim for.
var usualRates = []float64{24, 25, 30, 40, 45, 48, 50, 60, 72, 75, 90, 120, 144, 165, 240}

// target is the frame rate that a run is judged against.
type target struct {
	fps   float64
	given bool // the user named it, so it is the pace too
}

// chooseTarget trusts a vote only for a usual rate. Android's frame pacing library votes
// for whatever the game is achieving, such as 43.1, and that is no aim.
func chooseTarget(givenFPS, vote float64) target {
	switch {
	case givenFPS > 0:
		return target{givenFPS, true}
	case slices.ContainsFunc(usualRates, func(rate float64) bool { return math.Abs(vote-rate) <= rate/100 }):
		return target{fps: vote}
	}
	return target{fps: defaultTargetFPS}
}

func frameTimeAt(fps float64) time.Duration { return time.Duration(float64(time.Second) / fps) }

// FallsShort reports whether a rate is under 90% of the target, from where on a run is too slow.
func FallsShort(fps, targetFPS float64) bool { return fps < 0.9*targetFPS }

// pacing knows the frame time to expect at each refresh period.
type pacing struct {
	target target
	rates  []ratePace
}

type ratePace struct{ stated, period, pace time.Duration }

func newPacing(d distribution, t target) pacing {
	p := pacing{target: t}
	for _, r := range d.rates {
		p.rates = append(p.rates, ratePace{r.stated, r.period, r.bins.pace(r.period)})
	}
	return p
}

// pace is the median, unless the game shows that it can go faster. Otherwise jank would vanish
// as soon as most frames are late. A short frame that only catches up after a late one shows no such thing.
func (bs bins) pace(period time.Duration) time.Duration {
	median := bs.at(500).time
	var shorter bins
	longer := 0
	for i, b := range bs {
		if b.time < median-period/2 {
			shorter = bs[:i+1]
		} else if b.time > median+period/2 {
			longer += b.count
		}
	}
	if 10*(shorter.count()-longer) > bs.count() {
		return shorter.at(500).time
	}
	return median
}

// at returns the true period behind a stated one, and the pace there.
func (p pacing) at(stated time.Duration) (period, pace time.Duration) {
	period = stated
	for _, r := range p.rates {
		if r.stated == stated {
			period, pace = r.period, r.pace
			break
		}
	}
	if p.target.given {
		pace = frameTimeAt(p.target.fps)
	}
	return period, max(pace, period)
}

func (p pacing) pace(stated time.Duration) time.Duration {
	_, pace := p.at(stated)
	return pace
}

// halfPeriodOver is half a period over d. Where that is a whole number of periods, as for 40 FPS
// at 60 Hz, it moves up a little: frames on the limit would otherwise be split by their jitter.
func halfPeriodOver(d, period time.Duration) time.Duration {
	limit, margin := d+period/2, period/20
	if whole := limit.Round(period); (limit - whole).Abs() < margin {
		return whole + margin
	}
	return limit
}

// jankLimit is the longest frame that is not janky.
func (p pacing) jankLimit(stated time.Duration) time.Duration {
	period, pace := p.at(stated)
	return halfPeriodOver(pace, period)
}

// targetLimit is the longest frame that is not below the target.
func (p pacing) targetLimit(stated time.Duration) time.Duration {
	period, _ := p.at(stated)
	// On a display too slow for the target, half a period of grace would excuse every frame.
	if FallsShort(Hertz(period), p.target.fps) {
		return frameTimeAt(0.9 * p.target.fps)
	}
	return halfPeriodOver(frameTimeAt(p.target.fps), period)
}

// spikeOver is the longest frame that is no spike. Six periods at 60 Hz are 100 ms, give or take their jitter.
func spikeOver(pace time.Duration) time.Duration {
	const jitter = 500 * time.Microsecond
	return max(spikeLimit, 3*pace) + jitter
}

func (p pacing) band(b bin, stated time.Duration) Band {
	if band := slowBand(b.label); band != OnPace {
		return band
	}
	if b.time > p.jankLimit(stated) {
		return Janky
	}
	return OnPace
}

// frameSum is a number of frames and their summed time.
type frameSum struct {
	frames int
	ms     float64 // a float, because a hostile count would overflow a Duration
}

func (s *frameSum) add(frames int, each time.Duration) {
	s.frames, s.ms = s.frames+frames, s.ms+float64(frames)*Millis(each)
}

func (s *frameSum) merge(o frameSum) { s.frames, s.ms = s.frames+o.frames, s.ms+o.ms }

func (s frameSum) meanMs() float64 { return s.ms / float64(max(s.frames, 1)) }

// usualMs is the mean without the spikes. Where they are most of the frames, they are what is usual.
func usualMs(all, spikes frameSum) float64 {
	if 2*spikes.frames > all.frames {
		return all.meanMs()
	}
	return frameSum{all.frames - spikes.frames, all.ms - spikes.ms}.meanMs()
}

// spikes sums up a distribution's spikes, and those of them that are not frozen.
func (p pacing) spikes(d distribution) (all, unfrozen frameSum) {
	for _, r := range d.rates {
		limit := spikeOver(p.pace(r.stated))
		for _, b := range r.bins {
			if b.time <= limit {
				continue
			}
			all.add(b.count, b.time)
			if slowBand(b.label) != Frozen {
				unfrozen.add(b.count, b.time)
			}
		}
	}
	if 2*all.frames > d.all.count() {
		return frameSum{}, frameSum{}
	}
	return all, unfrozen
}
