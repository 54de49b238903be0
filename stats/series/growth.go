package series

import (
	"cmp"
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
	roseInTwoThirds := slices.Sorted(slices.Values(rises))[len(rises)/3] > 0
	g := &Growth{From: from, Over: to - from, Steady: roseInTwoThirds}
	usual := withoutExtremes(withoutSteps(rises))
	for _, rise := range usual {
		g.PerMinute += rise / window.Minutes() / float64(len(usual))
	}
	return g
}

// A step is a sudden change of memory, as when a level loads or unloads.
const (
	// leastStepMB is by how much a step differs from the usual rise. A leak may well come in smaller pieces.
	leastStepMB = 75
	// longestStep allows for a level that is loading as one window ends. What rises for more windows is growth.
	longestStep = 2
	// mostSteps is how often memory may step up, and how often down. Steps that keep coming are growth too.
	mostSteps = 3
)

// withoutSteps takes the rises in order of time, and leaves out those of the steps if there are only a few.
func withoutSteps(rises []float64) []float64 {
	usual := slices.Sorted(slices.Values(rises))[(len(rises)-1)/2]
	direction := func(rise float64) int {
		if math.Abs(rise-usual) < leastStepMB {
			return 0
		}
		return cmp.Compare(rise, usual)
	}
	var kept []float64
	steps := map[int]int{} // by direction
	for rest := rises; len(rest) > 0; {
		towards := direction(rest[0])
		alike := 1
		for alike < len(rest) && direction(rest[alike]) == towards {
			alike++
		}
		if towards == 0 || alike > longestStep {
			kept = append(kept, rest[:alike]...)
		} else {
			steps[towards]++
		}
		rest = rest[alike:]
	}
	// In a short run, even two steps are a habit.
	if few := min(mostSteps, len(rises)/3); max(steps[+1], steps[-1]) > few {
		return rises
	}
	return kept
}

// withoutExtremes leaves out the largest and the smallest twentieth of the rises, and at least one of each if any then remains.
func withoutExtremes(rises []float64) []float64 {
	extremes := min(1+len(rises)/20, (len(rises)-1)/2)
	return slices.Sorted(slices.Values(rises))[extremes : len(rises)-extremes]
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
