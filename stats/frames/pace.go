package frames

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/units"
)

// DefaultTargetFPS is the target of a game that names none.
const DefaultTargetFPS = 60

// usualRates are the frame rates that games aim for.
var usualRates = []float64{24, 25, 30, 40, 45, 48, 50, 60, 72, 75, 90, 120, 144, 165, 240}

// Target is the frame rate that a run is judged against.
type Target struct {
	FPS   float64
	Given bool // the user named it, so it is the pace too
}

// ChooseTarget picks the rate that the user gave, else the rate that the game asked Android for (its vote), else 60.
// A vote counts only if it is a usual rate: Android's frame pacing library votes for whatever the game achieves, such as 43.1.
func ChooseTarget(givenFPS, vote float64) Target {
	switch {
	case givenFPS > 0:
		return Target{FPS: givenFPS, Given: true}
	case IsVote(vote):
		return Target{FPS: vote}
	}
	return Target{FPS: DefaultTargetFPS}
}

// IsVote reports whether a rate that a game asked for counts as its target.
func IsVote(fps float64) bool {
	_, isUsual := UsualRateNear(fps, 0.01)
	return isUsual
}

// UsualRateNear returns the usual rate that is nearest to a rate, and whether that is within a share of it.
func UsualRateNear(fps, share float64) (rate float64, isNear bool) {
	rate = slices.MinFunc(usualRates, func(a, b float64) int { return cmp.Compare(math.Abs(a-fps), math.Abs(b-fps)) })
	return rate, math.Abs(fps-rate) <= share*rate
}

// UsualRateFrom returns the first usual rate at or above a rate that was measured, or the highest that there is.
func UsualRateFrom(fps float64) float64 {
	const measuringError = 0.03
	for _, rate := range usualRates {
		if rate >= fps*(1-measuringError) {
			return rate
		}
	}
	return usualRates[len(usualRates)-1]
}

// enoughOfTarget is the share of its target rate that a run must reach, or it is too slow.
const enoughOfTarget = 0.9

// FallsShort reports whether a rate is too slow for a target.
func FallsShort(fps, targetFPS float64) bool { return fps < enoughOfTarget*targetFPS }

// Pacing knows the frame time to expect at each refresh period.
type Pacing struct {
	Target Target
	rates  []RatePace
}

// RatePace is the pace at one refresh rate.
type RatePace struct {
	stated time.Duration // the refresh period that the source gave
	period time.Duration // the refresh period that fits the frames
	pace   time.Duration
}

// NewPacing takes the paces from the frames themselves.
func NewPacing(d Distribution, t Target) Pacing {
	p := Pacing{Target: t}
	for _, r := range d.Rates {
		p.rates = append(p.rates, RatePace{stated: r.Stated, period: r.Period, pace: r.Bins.pace(r.Period)})
	}
	return p
}

// pace is the frame time to expect. It is the median, unless many shorter frames show that the game can go faster.
// If a game alternates between 17 and 33 ms, its pace is 17 ms, and the 33 ms frames are janky even where they are the majority.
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
	// A late frame is often followed by a short one that only catches up, so each longer frame cancels a shorter one.
	trulyFaster := shorter.Count() - longer
	if trulyFaster > bs.Count()/10 {
		return shorter.At(500).Time
	}
	return median
}

// at returns both Period and Pace.
func (p Pacing) at(stated time.Duration) (period, pace time.Duration) {
	period = stated
	for _, r := range p.rates {
		if r.stated == stated {
			period = r.period
			pace = r.pace
			break
		}
	}
	if p.Target.Given {
		pace = units.FrameTimeAt(p.Target.FPS)
	}
	return period, max(pace, period)
}

// Period returns the refresh period that fits the frames for which the source stated a period.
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
	limit := d + period/2
	margin := period / 20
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
		return units.FrameTimeAt(enoughOfTarget * p.Target.FPS)
	}
	return halfPeriodOver(units.FrameTimeAt(p.Target.FPS), period)
}

// InTime is the longest frame that loses no time against the target. A target that the user gave is the pace, with the same grace.
func (p Pacing) InTime(stated time.Duration) time.Duration {
	jitter := p.Period(stated) / 20
	if p.Target.Given {
		return max(p.TargetLimit(stated), p.longestOnTarget(stated)+jitter)
	}
	return max(units.FrameTimeAt(p.Target.FPS), p.longestOnTarget(stated)) + jitter
}

// longestOnTarget is the longest frame that a game at its target must have, since frames last whole periods.
// 50 FPS at 60 Hz is a mix of 17 and 33 ms.
func (p Pacing) longestOnTarget(stated time.Duration) time.Duration {
	period := p.Period(stated)
	return wholePeriods(units.FrameTimeAt(p.Target.FPS), period)
}

// wholePeriods rounds a mean frame time up, unless it is only just over a whole number of periods.
func wholePeriods(mean, period time.Duration) time.Duration {
	return max((mean + period*9/10).Truncate(period), period)
}

// Around returns the pace of neighbouring frames whose mean is usualMs, and the longest frame among them that is not a hitch.
// Frames last whole periods, so the mean is rounded up: 25 ms at 60 Hz is a mix of 17 and 33 ms, and gives a pace of 33 ms.
// The pace can be slower than the target only in a slow stretch.
func (p Pacing) Around(usualMs float64, stated time.Duration, slow bool) (pace, limit time.Duration) {
	period, _ := p.at(stated)
	onTarget := p.longestOnTarget(stated)
	pace = wholePeriods(units.FromMillis(usualMs), period)
	if !slow {
		pace = min(pace, onTarget)
	}
	if p.Target.Given {
		pace = max(pace, onTarget)
	}
	return pace, min(pace+period/2, FrozenLimit)
}

// Periods lists each stated period that did not fit its frames, followed by the period that did.
// Around gives the same results for as long as this list and the target stay the same.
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
	Ms     float64 // a float, because a damaged file's counts could overflow a Duration
}

// Add counts frames of one length.
func (s *Sum) Add(frames int, each time.Duration) {
	s.Frames += frames
	s.Ms += float64(frames) * units.Millis(each)
}

// Merge adds another sum.
func (s *Sum) Merge(o Sum) {
	s.Frames += o.Frames
	s.Ms += o.Ms
}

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
