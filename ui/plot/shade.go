package plot

import (
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// Shade is the colour of a frame or a figure, the same on the screen and in reports. The first five are those of the bands.
type Shade int

// The shades that do not stand for a band.
const (
	// Behind is on pace, but slower than the target.
	Behind = Shade(frames.Frozen) + 1 + iota
	// Unjudged is on pace, but in a run that crashed or has no verdict, so it must not look good.
	Unjudged
)

// Shades are those that a frame can have, from best to worst.
var Shades = [...]Shade{
	Shade(frames.OnPace), Behind, Shade(frames.Janky), Shade(frames.Slow30), Shade(frames.Slow20), Shade(frames.Frozen),
}

func (s Shade) String() string {
	if s >= Behind {
		return "below target"
	}
	return frames.Band(s).String()
}

func shadeOf(band frames.Band, belowTarget bool) Shade {
	if band == frames.OnPace && belowTarget {
		return Behind
	}
	return Shade(band)
}

// FrameShade colours a bar of a timeline.
func FrameShade(f timeline.Frame) Shade { return shadeOf(f.Band, f.BelowTarget) }

// TimeShade colours a frame time among a run's.
func TimeShade(s *summary.Summary, m *frames.Metrics, ms float64) Shade {
	return shadeOf(m.Band(ms), s.TargetFPS != nil && frames.FallsShort(1000/ms, s.VerdictTarget()))
}

// FigureShade keeps a figure from looking good where there is no verdict, or the game crashed.
func FigureShade(s *summary.Summary, shade Shade) Shade {
	if shade == Shade(frames.OnPace) && (s.Verdict == nil || s.Verdict.Grade == summary.NoGrade || s.FirstCrash() != nil) {
		return Unjudged
	}
	return shade
}

// RateShade colours a frame rate.
func RateShade(fps, target float64) Shade {
	band := frames.OnPace
	for _, limit := range Limits {
		if 1000/fps > limit.Ms {
			band = limit.Band
		}
	}
	return shadeOf(band, frames.FallsShort(fps, target))
}
