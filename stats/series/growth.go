package series

import (
	"math"
	"slices"
	"time"

	"frametop/stats/maybe"
)

// Growth is how the game's memory rose, apart from single steps such as a level that loads.
type Growth struct {
	PerMinute  float64 // MB
	From, Over time.Duration
	Steady     bool // it rose in most of that time
}

// MemoryGrowth is nil for too short a time. It includes swap, since memory that is swapped out leaves RSS.
func (s *Store) MemoryGrowth(from, to time.Duration) *Growth {
	const shortest, fewest = 50 * time.Second, 6
	if to-from < shortest {
		return nil
	}
	step := min((to-from)/fewest, time.Minute)
	from += step // in which a game loads
	// The floor of each slice of time leaves out garbage, and puts a step into one slice.
	var rises []float64
	last := math.NaN()
	for at := from; at+step <= to+step/10; at += step {
		floor := math.NaN()
		if rss := s.Track(RSS).Figures(at, at+step); rss != nil {
			floor = rss.Min + maybe.Value(s.Track(Swap).Figures(at, at+step)).Mean
		}
		if rise := floor - last; !math.IsNaN(rise) {
			rises = append(rises, rise)
		}
		last = floor
	}
	if len(rises) < fewest-2 {
		return nil
	}
	slices.Sort(rises)
	g, odd := &Growth{From: from, Over: to - from, Steady: rises[len(rises)/3] > 0}, 1+len(rises)/20
	for _, rise := range rises[odd : len(rises)-odd] {
		g.PerMinute += rise / step.Minutes() / float64(len(rises)-2*odd)
	}
	return g
}
