package series

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/maybe"
)

// Rise is how one kind of memory rose, apart from single steps such as a level that loads.
type Rise struct {
	PerMinute  float64 // MB
	From, Over time.Duration
	Steady     bool // it rose in most of that time, and has not levelled off
}

// Growth is how the game's memory rose.
type Growth struct {
	Rise                 // of RSS, with swap
	ByKind map[Name]Rise // of RSS, and of those MemoryKinds that were read for long enough
}

// MemoryGrowth measures the rise of the game's memory between two times. It returns nil if that is too short to tell.
func (s *Store) MemoryGrowth(from, to time.Duration) *Growth {
	whole, known := s.rise(RSS, from, to)
	if !known {
		return nil
	}
	g := &Growth{Rise: whole, ByKind: map[Name]Rise{RSS: whole}}
	for _, kind := range MemoryKinds {
		if rise, known := s.rise(kind, from, to); known {
			g.ByKind[kind] = rise
		}
	}
	return g
}

func (s *Store) rise(kind Name, from, to time.Duration) (r Rise, known bool) {
	const (
		shortestRun = 50 * time.Second
		minWindows  = 6
		// The first window is skipped, and the second has none before it to rise from.
		minRises = minWindows - 2
	)
	if to-from < shortestRun {
		return r, false
	}
	window := min((to-from)/minWindows, time.Minute)
	from += window // A game is still loading in the first window.
	rises := s.memoryRises(kind, from, to, window)
	if len(rises) < minRises {
		return r, false
	}
	r = Rise{From: from, Over: to - from}
	usual := withoutExtremes(withoutSteps(rises))
	for _, rise := range usual {
		r.PerMinute += rise / window.Minutes() / float64(len(usual))
	}
	roseInTwoThirds := slices.Sorted(slices.Values(rises))[len(rises)/3] > 0
	r.Steady = roseInTwoThirds && !s.levelsOff(kind, r, window)
	return r, true
}

// levelsOff reports whether memory rose at under half its rate in the last quarter of the time, as when a cache of textures has filled.
func (s *Store) levelsOff(kind Name, r Rise, window time.Duration) bool {
	floorBy := func(at time.Duration) float64 { return s.memoryFloor(kind, at-window/2, at) }
	end := r.From + r.Over
	quarter := r.Over / 4
	lately := floorBy(end) - floorBy(end-quarter)
	steppedDown := lately <= -leastStepMB // A level that unloads hides what else happened.
	return !steppedDown && lately < r.PerMinute*quarter.Minutes()/2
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
func (s *Store) memoryRises(kind Name, from, to, window time.Duration) (rises []float64) {
	previous := math.NaN()
	// The last window may lack a tenth of its time.
	for at := from; at+window <= to+window/10; at += window {
		floor := s.memoryFloor(kind, at, at+window)
		if rise := floor - previous; !math.IsNaN(rise) {
			rises = append(rises, rise)
		}
		previous = floor
	}
	return rises
}

// memoryFloor is the least memory that the game held between two times, which leaves out garbage. It is NaN without a reading.
func (s *Store) memoryFloor(kind Name, from, to time.Duration) float64 {
	held := s.Track(kind).Figures(from, to)
	if held == nil {
		return math.NaN()
	}
	if kind != RSS {
		return held.Min
	}
	// Memory that is swapped out leaves RSS.
	return held.Min + maybe.Value(s.Track(Swap).Figures(from, to)).Mean
}
