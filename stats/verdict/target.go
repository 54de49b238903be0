package verdict

import (
	"fmt"
	"math"
	"sort"
	"strings"
	"time"

	"frametop/stats/cause"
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
	// Load is of the time at an assumed rate under 60.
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
		if hold.FPS < highest.FPS || !isMostlyIn(hold.Span, play) {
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
		if peak.FPS > peakFPS && isMostlyIn(peak.Span, play) {
			peakFPS = peak.FPS
		}
	}
	return assumeFrom(highest, load, peakFPS)
}

// isMostlyIn reports whether enough of a time is play to count as two seconds of it.
func isMostlyIn(during span.Span, play span.Set) bool {
	return play.Touching(during).Intersect(span.Set{during}).Length() >= explain.ShortestStretch
}

func assumeFrom(held explain.Steady, load explain.HoldLoad, peakFPS float64) Target {
	ranFaster := peakFPS > frames.UsualRateFrom(held.FPS)
	switch {
	case held.FPS == 0 || ranFaster:
		return Target{FPS: max(peakFPS, frames.DefaultTargetFPS), From: summary.Assumed}
	case held.FPS >= frames.DefaultTargetFPS:
		return Target{FPS: held.FPS, From: summary.Assumed}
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
	var highest explain.Steady
	for _, rate := range all.Rates {
		var counts explain.RefreshCounts
		for _, bin := range rate.Bins {
			counts.Add(bin.Count, bin.Time, rate.Period)
		}
		steady, isSteady := counts.Steady(rate.Period)
		longEnough := units.FromMillis(rate.Bins.ElapsedMs()) >= explain.ShortestStretch
		if isSteady && longEnough && steady.FPS > highest.FPS {
			highest = steady
		}
	}
	if heldBack && highest.FPS < frames.DefaultTargetFPS {
		highest = explain.Steady{}
	}
	return assumeFrom(highest, explain.HoldLoad{}, frames.UsualRateFrom(usualFPS))
}

// IsLight reports whether a target's load leaves so much room that it is a cap even in a game that runs faster elsewhere.
func (t Target) IsLight() bool { return isLight(&t.Load, t.FPS) }

func isLight(load *explain.HoldLoad, fps float64) bool {
	const lightShare = 0.75 // of the frame
	return load.Room() == explain.RoomToSpare && neededMs(load) <= lightShare*1000/fps
}

// neededMs is the most that a thread or the GPU needs for a frame.
func neededMs(load *explain.HoldLoad) float64 {
	needs := load.Needs()
	return max(needs.Thread.Ms, needs.GPUMs)
}

// isLowerCap reports whether a slow stretch under an assumed target looks like a cap, and so loses no time.
func (j *judge) isLowerCap(stretch *cause.SlowStretch) bool {
	if !j.Target.isGuess() || stretch.AvgFPS < lowestAssumed || stretch.Throttled {
		return false
	}
	if stretch.DisplayHz != nil {
		return true
	}
	if j.Holds == nil { // a saved summary has only the stretch
		return stretch.Bound == cause.Waiting && j.metrics.LooksCapped(stretch.AvgFPS)
	}

	held, load, length := j.heldDuring(stretch)
	const mostOfIt = 0.75
	edges := 2 * time.Second // the first and the last second are partly of another rate
	heldThroughout := length >= min(stretch.Span().Length()-edges, time.Duration(mostOfIt*float64(stretch.Span().Length())))
	if length == 0 || !heldThroughout || load.Room() != explain.RoomToSpare {
		return false
	}
	// Frame pacing also falls to a steady rate with room to spare, when the work no longer fits the faster one.
	// So the work must fit a faster rate, or the game must spend most of its play at this one.
	couldGoFaster := neededMs(&load) <= 0.9*(1000/held.FPS-1000/held.Hz)
	isMainRate := isLight(&load, held.FPS) && 2*j.timeHeldAt(held.FPS) > j.elapsed
	return stretch.Bound == cause.Waiting || couldGoFaster || isMainRate
}

// heldDuring sums up the holds within a stretch that have its rate.
func (j *judge) heldDuring(stretch *cause.SlowStretch) (held explain.Steady, load explain.HoldLoad, length time.Duration) {
	const sameRate = 0.1
	during := stretch.Span()
	first := sort.Search(len(j.Holds), func(i int) bool { return j.Holds[i].To > during.From })
	for _, hold := range j.Holds[first:] {
		if hold.From >= during.To {
			break
		}
		if math.Abs(hold.FPS-stretch.AvgFPS) <= sameRate*hold.FPS {
			held = hold.Steady
			load.Add(hold.Load)
			length += hold.Clip(during).Length()
		}
	}
	return held, load, length
}

func (j *judge) timeHeldAt(fps float64) (sum time.Duration) {
	for _, hold := range j.Holds {
		if hold.FPS == fps {
			sum += hold.Length()
		}
	}
	return sum
}

// targetNote says that a target other than the default is a guess.
func (j *judge) targetNote(found episodes) string {
	switch {
	case j.Target.isAssumedCap():
		return "If the game aims higher, press t or pass --target-fps."
	case j.Target.isGuess() && j.Target.FPS != frames.DefaultTargetFPS, found.firstCap() != nil:
		return "To set the target, press t or pass --target-fps."
	}
	return ""
}

// capAdvice says what 60 FPS would take.
func (j *judge) capAdvice() string {
	const budgetMs = 1000.0 / frames.DefaultTargetFPS
	what := fmt.Sprintf("A steady %.4g FPS looks like a cap", j.Target.FPS)
	if j.Target.Load.Room() != explain.RoomToSpare {
		return what + ", but the load was not measured. For 60 FPS, each frame's work must fit into 16.7 ms."
	}
	needs := j.Target.Load.Needs()
	var tooSlow []string
	if needs.Thread.Ms > budgetMs {
		tooSlow = append(tooSlow, fmt.Sprintf("%s from %.0f ms", needs.Thread.Name, needs.Thread.Ms))
	}
	if needs.GPUMs > budgetMs {
		tooSlow = append(tooSlow, fmt.Sprintf("the GPU from %.0f ms", needs.GPUMs))
	}
	if tooSlow == nil {
		return fmt.Sprintf("%s. A frame's work takes %.0f ms, so for 60 FPS try lifting the cap.", what, math.Ceil(neededMs(&j.Target.Load)))
	}
	return fmt.Sprintf("%s. For 60 FPS, bring %s to under 16.7 a frame.", what, strings.Join(tooSlow, " and "))
}
