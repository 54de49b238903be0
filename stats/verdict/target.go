package verdict

import (
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Target is the frame rate that the play is judged against.
type Target struct {
	FPS  float64
	From summary.TargetFrom // empty if a saved summary does not say
	// Shared says that it is the target of other runs, with which this one is compared. A lower rate is then never taken for a cap.
	Shared bool
	// Load is the work during the time at an assumed rate that was held.
	Load explain.HoldLoad
}

// lowestAssumed is a little under 30, since the nearest that a display of 144 Hz has is 28.8.
const lowestAssumed = 28.5

func (t Target) isGuess() bool { return t.From == summary.Assumed && !t.Shared }

// isAssumedCap holds for a target that makes the verdict milder than the default would.
func (t Target) isAssumedCap() bool { return t.isGuess() && t.FPS < frames.DefaultTargetFPS }

// Assume guesses the target of a game that names none, from the rates that it held and reached in its play.
// It is the highest rate that was held. If the game ran faster, or was held back at that rate, it is the next usual one, and at least 60.
func Assume(rates explain.Rates, play span.Set) Target {
	var highest explain.Steady
	var load explain.HoldLoad
	for _, hold := range rates.Holds {
		addsNothing := hold.FPS == highest.FPS && hold.Fit == explain.EveryRefresh // such a hold has no Load
		if hold.FPS < highest.FPS || addsNothing || !hasTwoSecondsIn(hold.Span, play) {
			continue
		}
		if hold.FPS > highest.FPS {
			highest = hold.Steady
			load = explain.HoldLoad{}
		}
		load.Add(hold.Load)
	}
	peakFPS := 0.0
	for _, peak := range rates.Peaks {
		if peak.FPS > peakFPS && hasTwoSecondsIn(peak.Span, play) {
			peakFPS = peak.FPS
		}
	}
	return assumeFrom(highest, load, peakFPS)
}

func hasTwoSecondsIn(during span.Span, play span.Set) bool {
	return play.Overlap(during) >= explain.ShortestStretch
}

func assumeFrom(held explain.Steady, load explain.HoldLoad, peakFPS float64) Target {
	ranFaster := peakFPS > frames.UsualRateFrom(held.FPS)
	switch {
	case held.FPS == 0 || ranFaster:
		return Target{FPS: max(peakFPS, frames.DefaultTargetFPS), From: summary.Assumed}
	case held.FPS >= frames.DefaultTargetFPS:
		return Target{FPS: held.FPS, From: summary.Assumed, Load: load}
	case mayBeCap(held, load.Room()):
		return Target{FPS: held.FPS, From: summary.Assumed, Load: load}
	}
	return Target{FPS: frames.DefaultTargetFPS, From: summary.Assumed}
}

// mayBeCap is for a rate under 60. Without its load, only a whole number of refreshes looks like a cap.
func mayBeCap(held explain.Steady, room explain.Room) bool {
	slowForOtherReasons := held.Fit == explain.EveryRefresh || !frames.FallsShort(held.FPS, frames.DefaultTargetFPS)
	if held.FPS < lowestAssumed || slowForOtherReasons {
		return false
	}
	return room == explain.RoomToSpare || room == explain.RoomUnknown && held.Fit == explain.WholeRefreshes
}

// AssumeOfDump is Assume for a histogram, which is one rate throughout. heldBack says that the dump shows a full GPU.
func AssumeOfDump(all frames.Distribution, usualFPS float64, heldBack bool) Target {
	// With several refresh rates it cannot say when the game ran at which, and so what it aimed for.
	if len(all.Rates) != 1 {
		return assumeFrom(explain.Steady{}, explain.HoldLoad{}, 0)
	}
	rate := all.Rates[0]
	var counts explain.RefreshCounts
	for _, bin := range rate.Bins {
		counts.Add(bin.Count, bin.Time, rate.Period)
	}
	steady, isSteady := counts.Steady(rate.Period)
	tooShort := units.FromMillis(rate.Bins.ElapsedMs()) < explain.ShortestStretch
	slowedByGPU := heldBack && steady.FPS < frames.DefaultTargetFPS
	if !isSteady || tooShort || slowedByGPU {
		return assumeFrom(explain.Steady{}, explain.HoldLoad{}, frames.UsualRateFrom(usualFPS))
	}
	return assumeFrom(steady, explain.HoldLoad{}, 0)
}

// WouldReach reports whether the work at a target that was held is light enough for a higher rate.
func (t Target) WouldReach(fps float64) bool { return fitsInto(&t.Load, 1000/fps) }

func fitsInto(load *explain.HoldLoad, frameMs float64) bool {
	const withMargin = 0.9
	return load.Room() == explain.RoomToSpare && neededMs(load) <= withMargin*frameMs
}

// neededMs is the most that a thread or the GPU needs for a frame.
func neededMs(load *explain.HoldLoad) float64 {
	needs := load.Needs()
	return max(needs.Thread.Ms, needs.GPUMs)
}
