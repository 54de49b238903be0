package frames

import (
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/units"
)

const defaultTargetFPS = 60

// usualRates are the frame rates that games aim for.
var usualRates = []float64{24, 25, 30, 40, 45, 48, 50, 60, 72, 75, 90, 120, 144, 165, 240}

// Target is the frame rate that a run is judged against.
type Target struct {
	FPS   float64
	Given bool // the user named it, so it is the pace too
}

// ChooseTarget trusts a vote only for a usual rate. Android's frame pacing library votes
// for whatever the game is achieving, such as 43.1, and that is no aim.
func ChooseTarget(givenFPS, vote float64) Target {
	switch {
	case givenFPS > 0:
		return Target{givenFPS, true}
	case slices.ContainsFunc(usualRates, func(rate float64) bool { return math.Abs(vote-rate) <= rate/100 }):
		return Target{FPS: vote}
	}
	return Target{FPS: defaultTargetFPS}
}

// FallsShort reports whether a rate is under 90% of the target, from where on a run is too slow.
func FallsShort(fps, targetFPS float64) bool { return fps < 0.9*targetFPS }

// Pacing knows the frame time to expect at each refresh period.
type Pacing struct {
	Target Target
	rates  []RatePace
}

// RatePace is the pace at one refresh rate.
type RatePace struct{ stated, period, pace time.Duration }

// NewPacing takes the paces from the frames themselves.
func NewPacing(d Distribution, t Target) Pacing {
	p := Pacing{Target: t}
	for _, r := range d.Rates {
		p.rates = append(p.rates, RatePace{r.Stated, r.Period, r.Bins.pace(r.Period)})
	}
	return p
}

// pace is the median, unless the game shows that it can go faster. Otherwise jank would vanish
// as soon as most frames are late. A short frame that only catches up after a late one shows no such thing.
func (bs Bins) pace(period time.Duration) time.Duration {
	median := bs.At(500).Time
	var shorter Bins
	longer := 0
	for i, b := range bs {
		if b.Time < median-period/2 {
			shorter = bs[:i+1]
		} else if b.Time > median+period/2 {
			longer += b.Count
		}
	}
	if 10*(shorter.Count()-longer) > bs.Count() {
		return shorter.At(500).Time
	}
	return median
}

// at returns the true period behind a stated one, and the pace there.
func (p Pacing) at(stated time.Duration) (period, pace time.Duration) {
	period = stated
	for _, r := range p.rates {
		if r.stated == stated {
			period, pace = r.period, r.pace
			break
		}
	}
	if p.Target.Given {
		pace = units.FrameTimeAt(p.Target.FPS)
	}
	return period, max(pace, period)
}

// Period is the true one behind a stated one.
func (p Pacing) Period(stated time.Duration) time.Duration {
	period, _ := p.at(stated)
	return period
}

// Pace is the frame time to expect at a refresh period.
func (p Pacing) Pace(stated time.Duration) time.Duration {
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

// JankLimit is the longest frame that is not janky.
func (p Pacing) JankLimit(stated time.Duration) time.Duration {
	period, pace := p.at(stated)
	return halfPeriodOver(pace, period)
}

// TargetLimit is the longest frame that is not below the target.
func (p Pacing) TargetLimit(stated time.Duration) time.Duration {
	period, _ := p.at(stated)
	// On a display too slow for the target, half a period of grace would excuse every frame.
	if FallsShort(units.Hertz(period), p.Target.FPS) {
		return units.FrameTimeAt(0.9 * p.Target.FPS)
	}
	return halfPeriodOver(units.FrameTimeAt(p.Target.FPS), period)
}

// Around returns the pace of frames with a mean length, and the longest frame among them that is no hitch.
// Frames come at whole periods, so a mean between two has both. Only in a slow stretch can the pace be below the target.
func (p Pacing) Around(usualMs float64, stated time.Duration, slow bool) (pace, limit time.Duration) {
	period, _ := p.at(stated)
	onTarget := max(p.TargetLimit(stated).Truncate(period), period)
	pace = max((units.FromMillis(usualMs) + period*9/10).Truncate(period), period)
	if !slow {
		pace = min(pace, onTarget)
	}
	if p.Target.Given {
		pace = max(pace, onTarget)
	}
	return pace, min(pace+period/2, FrozenLimit)
}

// Periods are the true ones, which are all that Around takes from the frames.
func (p Pacing) Periods() (refitted []time.Duration) {
	for _, r := range p.rates {
		if r.period != r.stated {
			refitted = append(refitted, r.stated, r.period)
		}
	}
	return refitted
}

// IsSpike reports whether a frame took over 100 ms, and over three frames of the pace around it.
// Six periods at 60 Hz are 100 ms, give or take their jitter, and are no spike.
func IsSpike(length, pace time.Duration) bool {
	const jitter = 500 * time.Microsecond
	return length > max(SpikeLimit, 3*pace)+jitter
}

// MayBeSpike is false for a frame that is no spike at any pace. It is for a caller that does not know the pace, or would spare finding it.
func MayBeSpike(length time.Duration) bool { return length > SpikeLimit }

// Band judges a frame that came at a refresh period.
func (p Pacing) Band(b Bin, stated time.Duration) Band {
	if band := slowBand(b.Label); band != OnPace {
		return band
	}
	if b.Time > p.JankLimit(stated) {
		return Janky
	}
	return OnPace
}

// Sum is a number of frames and their summed time.
type Sum struct {
	Frames int
	Ms     float64 // a float, because a hostile count would overflow a Duration
}

// Add counts frames of one length.
func (s *Sum) Add(frames int, each time.Duration) {
	s.Frames, s.Ms = s.Frames+frames, s.Ms+float64(frames)*units.Millis(each)
}

// Merge adds another sum.
func (s *Sum) Merge(o Sum) { s.Frames, s.Ms = s.Frames+o.Frames, s.Ms+o.Ms }

// MeanMs is 0 without frames.
func (s Sum) MeanMs() float64 { return s.Ms / float64(max(s.Frames, 1)) }

// UsualMs is the mean without the spikes. Where they are most of the frames, they are what is usual.
func UsualMs(all, spikes Sum) float64 {
	if 2*spikes.Frames > all.Frames {
		return all.MeanMs()
	}
	return Sum{all.Frames - spikes.Frames, all.Ms - spikes.Ms}.MeanMs()
}

// Spikes sums up a distribution's spikes, and those of them that are not frozen.
func (p Pacing) Spikes(d Distribution) (all, unfrozen Sum) {
	for _, r := range d.Rates {
		pace := p.Pace(r.Stated)
		for _, b := range r.Bins {
			if !IsSpike(b.Time, pace) {
				continue
			}
			all.Add(b.Count, b.Time)
			if slowBand(b.Label) != Frozen {
				unfrozen.Add(b.Count, b.Time)
			}
		}
	}
	if 2*all.Frames > d.All.Count() {
		return Sum{}, Sum{}
	}
	return all, unfrozen
}

// CheckTarget accepts a frame rate that a game could aim for, or 0 for none.
func CheckTarget(fps float64) error {
	if fps == 0 || fps >= 1 && fps <= 1000 {
		return nil
	}
	return fmt.Errorf("a target of %g FPS is not between 1 and 1000", fps)
}
