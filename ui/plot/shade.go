package plot

import (
	"math"
	"time"

	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Shade is the colour of a frame or a figure, the same on the screen and in reports. The first five are those of the bands.
// A band goes by the pace of the whole run, and a shade by the verdict too.
type Shade int

// The shades that do not stand for a band.
const (
	// Behind is on pace, but slower than the target.
	Behind = Shade(frames.Frozen) + 1 + iota
	// LeftOut is of a time that is not play.
	LeftOut
	// Unjudged is for a figure whose colour would contradict the verdict.
	Unjudged
)

// Shades are those that a frame of the play can have, from best to worst.
var Shades = [...]Shade{
	Shade(frames.OnPace), Behind, Shade(frames.Janky), Shade(frames.Slow30), Shade(frames.Slow20), Shade(frames.Frozen),
}

func (s Shade) String() string {
	switch s {
	case Behind:
		return "below target"
	case LeftOut:
		return "not play"
	case Unjudged:
		return "not judged"
	default:
		return frames.Band(s).String()
	}
}

func shadeOf(band frames.Band, belowTarget bool) Shade {
	if band == frames.OnPace && belowTarget {
		return Behind
	}
	return Shade(band)
}

// shadeUnder is shadeOf for a frame time, where the game may keep to a lower cap. capFPS is 0 if it does not.
// A frame that keeps up with the cap or with an assumed target is as the game means it, even if faster ones have set the run's pace.
func shadeUnder(s *summary.Summary, capFPS, ms float64, band frames.Band, belowTarget bool) Shade {
	keepsCap := capFPS > 0 && !frames.FallsShort(1000/ms, capFPS)
	keepsTarget := s.TargetIsAssumed() && !frames.FallsShort(1000/ms, s.VerdictTarget())
	if band == frames.Janky && (keepsCap || keepsTarget) {
		band = frames.OnPace
	}
	capIsFastEnough := keepsCap && !frames.FallsShort(capFPS, frames.DefaultTargetFPS) // the verdict is then still good
	return shadeOf(band, belowTarget && !capIsFastEnough)
}

// StretchLag is how far behind the newest frame a slow stretch may end, though it still lasts.
const StretchLag = 2 * time.Second

// CapAt is nil unless the game keeps to a lower cap at about some time.
func CapAt(run *result.Summarized, at time.Duration) *summary.LowerCap {
	reach := time.Second / 2 // the edges of a stretch are estimates
	if !run.Timeline.Empty() && at > run.Timeline.End-StretchLag {
		reach = StretchLag
	}
	return run.Summary.LowerCapNear(at, reach)
}

func capFPSAt(run *result.Summarized, at time.Duration) float64 {
	if lower := CapAt(run, at); lower != nil {
		return lower.FPS
	}
	return 0
}

// FrameShade colours a bar of a timeline.
func FrameShade(run *result.Summarized, f timeline.Frame) Shade {
	switch {
	case run.Timeline.IsLeftOut(f):
		return LeftOut
	case f.Band == frames.OnPace && !f.BelowTarget:
		return Shade(frames.OnPace)
	}
	return shadeUnder(&run.Summary, capFPSAt(run, f.At), units.Millis(f.Time), f.Band, f.BelowTarget)
}

// RateShade colours the frame rate at a time.
func RateShade(run *result.Summarized, at time.Duration, fps float64) Shade {
	band := frames.OnPace
	for _, limit := range Limits {
		if math.Floor(1000/fps) > limit.Ms { // as for a frame, fractions of a millisecond do not count
			band = limit.Band
		}
	}
	s := &run.Summary
	return shadeUnder(s, capFPSAt(run, at), 1000/fps, band, frames.FallsShort(fps, s.VerdictTarget()))
}

// TimeShade colours a frame time among a run's.
func TimeShade(s *summary.Summary, m *frames.Metrics, ms float64) Shade {
	return shadeUnder(s, slowestCapFPS(s), ms, m.Band(ms), isBelowTarget(s, ms))
}

// TimeShadeAt is TimeShade for a frame of which it is known about when it came.
func TimeShadeAt(run *result.Summarized, m *frames.Metrics, at time.Duration, ms float64) Shade {
	return shadeUnder(&run.Summary, capFPSAt(run, at), ms, m.Band(ms), isBelowTarget(&run.Summary, ms))
}

func isBelowTarget(s *summary.Summary, ms float64) bool {
	return s.TargetFPS != nil && frames.FallsShort(1000/ms, s.VerdictTarget())
}

// slowestCapFPS is for frames whose time is not known. It is 0 in a run that needs work, where they may be of a stretch that is no cap.
func slowestCapFPS(s *summary.Summary) (slowest float64) {
	if !passes(s) {
		return 0
	}
	for _, lower := range s.LowerCaps() {
		if slowest == 0 || lower.FPS < slowest {
			slowest = lower.FPS
		}
	}
	return slowest
}

func passes(s *summary.Summary) bool {
	return s.Verdict != nil && (s.Verdict.Grade == summary.Good || s.Verdict.Grade == summary.MostlyGood)
}
