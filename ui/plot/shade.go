package plot

import (
	"slices"

	"frametop/stats"
)

// Shade is the colour of a frame or a figure, the same on the screen and in reports. The first five are those of the bands.
type Shade int

// The shades that are no band.
const (
	// Behind is on pace, but slower than the target.
	Behind = Shade(stats.Frozen) + 1 + iota
	// Unjudged would be good, were the run not incomplete.
	Unjudged
)

// Shades are those that a frame can have, from best to worst.
var Shades = [...]Shade{Shade(stats.OnPace), Behind, Shade(stats.Janky), Shade(stats.Slow30), Shade(stats.Slow20), Shade(stats.Frozen)}

func (s Shade) String() string {
	if s >= Behind {
		return "below target"
	}
	return stats.Band(s).String()
}

func shadeOf(band stats.Band, belowTarget bool) Shade {
	if band == stats.OnPace && belowTarget {
		return Behind
	}
	return Shade(band)
}

// FrameShade colours a bar of a timeline.
func FrameShade(f stats.Frame) Shade { return shadeOf(f.Band, f.BelowTarget) }

// TimeShade colours a frame time among a run's.
func TimeShade(s *stats.Summary, m *stats.Metrics, ms float64) Shade {
	return shadeOf(m.Band(ms), s.TargetFPS != nil && stats.FallsShort(1000/ms, *s.TargetFPS))
}

// FigureShade keeps a figure from looking good where the verdict is that too much of the run is missing.
func FigureShade(s *stats.Summary, shade Shade) Shade {
	if shade == Shade(stats.OnPace) && slices.Contains(s.Diagnosis, stats.Incomplete) {
		return Unjudged
	}
	return shade
}

// RateShade colours a frame rate.
func RateShade(fps, target float64) Shade {
	band := stats.OnPace
	for _, limit := range Limits {
		if 1000/fps > limit.Ms {
			band = limit.Band
		}
	}
	return shadeOf(band, stats.FallsShort(fps, target))
}
