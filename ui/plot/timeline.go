package plot

import (
	"time"

	"frametop/stats"
)

// Limit is a threshold line on a timeline.
type Limit struct {
	Ms   float64
	Band stats.Band // of the frames above it
	FPS  int
}

// Limits are the lines of the two slow-session rules.
var Limits = [...]Limit{
	{stats.Millis(stats.Slow30Limit), stats.Slow30, 30},
	{stats.Millis(stats.Slow20Limit), stats.Slow20, 20},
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
func MarkLabel(m stats.Mark) string {
	if m.Kind == stats.MarkGap {
		return "gap"
	}
	return m.Text
}

// HeatBand colours a thermal status with the bands' colours.
func HeatBand(status int) stats.Band { return min(stats.Band(max(status, 0)), stats.Frozen) }
