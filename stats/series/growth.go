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

// MemoryGrowth measures the rise of the game's memory between two times. It returns nil if that is too short to tell.
func (s *Store) MemoryGrowth(from, to time.Duration) *Growth {
	const (
		shortestRun = 50 * time.Second
		minWindows  = 6
		// The first window is skipped, and the second has none before it to rise from.
		minRises = minWindows - 2
	)
	if to-from < shortestRun {
		return nil
	}
	window := min((to-from)/minWindows, time.Minute)
	from += window // A game is still loading in the first window.
	rises := s.memoryRises(from, to, window)
	if len(rises) < minRises {
		return nil
	}
	slices.Sort(rises)
	roseInTwoThirds := rises[len(rises)/3] > 0
	g := &Growth{From: from, Over: to - from, Steady: roseInTwoThirds}

	// The mean leaves out the largest and the smallest rises, such as a level that loads or unloads.
	outliers := 1 + len(rises)/20
	usual := rises[outliers : len(rises)-outliers]
	for _, rise := range usual {
		g.PerMinute += rise / window.Minutes() / float64(len(usual))
	}
	return g
}

// memoryRises returns how much the memory's floor rose from each window of time to the next, in MB.
func (s *Store) memoryRises(from, to, window time.Duration) (rises []float64) {
	previous := math.NaN()
	// The last window may lack a tenth of its time.
	for at := from; at+window <= to+window/10; at += window {
		floor := s.memoryFloor(at, at+window)
		if rise := floor - previous; !math.IsNaN(rise) {
			rises = append(rises, rise)
		}
		previous = floor
	}
	return rises
}

// memoryFloor is the least memory that the game held between two times, which leaves out garbage. It is NaN without a reading.
// It includes swap, since memory that is swapped out leaves RSS.
func (s *Store) memoryFloor(from, to time.Duration) float64 {
	rss := s.Track(RSS).Figures(from, to)
	if rss == nil {
		return math.NaN()
	}
	return rss.Min + maybe.Value(s.Track(Swap).Figures(from, to)).Mean
}
