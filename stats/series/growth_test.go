package series

import (
	"math"
	"testing"
	"time"
)

// memory gives the MB that a game holds after some minutes.
type memory func(minutes float64) float64

func leak(perMinute float64) memory {
	return func(minutes float64) float64 { return perMinute * minutes }
}

// level loads within 6 s.
func level(at, mb float64) memory {
	return func(minutes float64) float64 { return mb * min(max((minutes-at)/0.1, 0), 1) }
}

func stairs(every, mb float64) memory {
	return func(minutes float64) float64 { return mb * math.Floor(minutes/every) }
}

func TestGrowthLeavesOutAFewLargeSteps(t *testing.T) {
	lateLeak := func(minutes float64) float64 { return 100 * max(minutes-8, 0) }
	for _, c := range []struct {
		name         string
		minutes      int
		parts        []memory
		want, within float64
		steady       bool
	}{
		{"one level", 6, []memory{level(3, 200)}, 0, 0, false},
		{"a leak", 6, []memory{leak(60)}, 60, 0.1, true},
		{"a fast leak", 12, []memory{leak(300)}, 300, 0.1, true},
		{"two levels and a leak", 12, []memory{leak(12), level(3.5, 200), level(8.5, 180)}, 12, 0.1, true},
		{"levels that load across two windows", 12, []memory{leak(12), level(3.95, 200), level(7.95, 200)}, 12, 0.1, true},
		{"three levels", 12, []memory{level(2.5, 150), level(5.5, 300), level(9.5, 90)}, 0, 0, false},
		{"two levels that unload", 12, []memory{leak(12), level(2.5, 200), level(5.5, -200), level(7.5, 200), level(10.5, -200)}, 12, 2, true},
		{"small regular steps", 12, []memory{stairs(0.7, 14)}, 20, 1.5, true},
		{"small steps far apart", 12, []memory{stairs(3, 36)}, 12, 3, false},
		{"small steps and two levels", 12, []memory{stairs(2, 24), level(2.5, 200), level(6.5, 200)}, 12, 4, true},
		{"large steps that keep coming", 30, []memory{stairs(3, 150)}, 50, 7, false},
		{"large steps in most of a short run", 6, []memory{stairs(2, 200)}, 100, 0.1, false},
		{"a leak that starts late", 12, []memory{lateLeak}, 30, 6, false},
	} {
		var s Store
		end := time.Duration(c.minutes) * time.Minute
		for at := time.Duration(0); at <= end; at += time.Second {
			mb := 800.0
			for _, part := range c.parts {
				mb += part(at.Minutes())
			}
			s.Add(reading(at, RSS, mb), 0)
		}
		got := s.MemoryGrowth(0, end)
		if math.Abs(got.PerMinute-c.want) > c.within || got.Steady != c.steady {
			t.Errorf("%s: %.1f MB a minute, steady %v; want %g, %v", c.name, got.PerMinute, got.Steady, c.want, c.steady)
		}
	}
}
