package plot

import (
	"time"

	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Limit is a threshold line on a timeline.
type Limit struct {
	Ms   float64
	Band frames.Band // of the frames above it
	FPS  int
}

// Limits are the lines of the two slow-session rules.
var Limits = [...]Limit{
	{Ms: units.Millis(frames.Slow30Limit), Band: frames.Slow30, FPS: 30},
	{Ms: units.Millis(frames.Slow20Limit), Band: frames.Slow20, FPS: 20},
}

// TimeTick is the shortest round length of time that is at least atLeast.
func TimeTick(atLeast time.Duration) time.Duration {
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if tick := seconds * time.Second; tick >= atLeast {
			return tick
		}
	}
	return atLeast.Truncate(time.Hour) + time.Hour
}

// MarkLabel is the word above a mark. A gap's cause is too long for that.
func MarkLabel(m timeline.Mark) string {
	if m.Kind == timeline.MarkGap {
		return "gap"
	}
	return m.Text
}

// HeatBand colours a thermal status with the bands' colours.
func HeatBand(status int) frames.Band { return min(frames.Band(max(status, 0)), frames.Frozen) }
