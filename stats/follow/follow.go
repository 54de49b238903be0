// Package follow finds the value, of those that a game logs, with which the time for a frame rises and falls.
//
// Any two things that drift look alike over a whole run, and among 32 values one always fits by chance.
// So a value must also move when the time moves, second by second, in both directions, and more than a few times.
package follow

import (
	"cmp"
	"math"
	"slices"
)

// Value is what the game logged under one name, with a number for each second, or NaN for a second without one.
type Value struct {
	Name string
	Each []float64
}

// Fit is a straight line from a value to the time.
type Fit struct {
	Name            string
	MsEach          float64 // for each 1 of the value
	MsAtZero        float64
	Lowest, Highest float64 // of the value
	// Rival is another value that fits about as well, or empty.
	Rival string

	unexplained float64 // the share of the time's variance that the line leaves
}

// Reaches returns the value at which the time is some ms. It is false if that lies outside what was seen.
func (f Fit) Reaches(ms float64) (value float64, seen bool) {
	value = (ms - f.MsAtZero) / f.MsEach
	return value, value >= f.Lowest && value <= f.Highest
}

// Find is false unless the time clearly follows one of the values. ms has a time for each second, and NaN for one that is left out.
func Find(ms []float64, values []Value) (best Fit, found bool) {
	const aboutAsWell = 1.5 // times the unexplained share
	var fits []Fit
	for _, v := range values {
		if fit, follows := fitOf(ms, v); follows {
			fits = append(fits, fit)
		}
	}
	if len(fits) == 0 {
		return Fit{}, false
	}
	slices.SortStableFunc(fits, func(a, b Fit) int { return cmp.Compare(a.unexplained, b.unexplained) })
	best = fits[0]
	if len(fits) > 1 && fits[1].unexplained <= aboutAsWell*best.unexplained {
		best.Rival = fits[1].Name
	}
	return best, true
}

// point is a value and a time, or a change of each.
type point struct{ x, ms float64 }

func fitOf(ms []float64, v Value) (_ Fit, follows bool) {
	const (
		fewestMoves      = 10   // from one second to the next, so 11 seconds
		leastCorrelation = 0.96 // its square, 92%, is the share of the variance that the line accounts for
	)
	var levels, moves []point // each second's value and time, and their changes since the second before
	for i := range ms {
		if math.IsNaN(ms[i] + v.Each[i]) {
			continue
		}
		levels = append(levels, point{x: v.Each[i], ms: ms[i]})
		if i > 0 && !math.IsNaN(ms[i-1]+v.Each[i-1]) {
			moves = append(moves, point{x: v.Each[i] - v.Each[i-1], ms: ms[i] - ms[i-1]})
		}
	}
	if len(moves) < fewestMoves {
		return Fit{}, false
	}
	overall := lineThrough(levels)
	byValue := func(a, b point) int { return cmp.Compare(a.x, b.x) }
	fit := Fit{
		Name: v.Name, MsEach: overall.slope, MsAtZero: overall.atZero, unexplained: 1 - overall.correlation*overall.correlation,
		Lowest: slices.MinFunc(levels, byValue).x, Highest: slices.MaxFunc(levels, byValue).x,
	}
	fitsOverall := overall.correlation >= leastCorrelation && fit.hasMiddle(levels) && fit.isNoChance(moves)
	return fit, fitsOverall && !fit.isTheTimeItself() && goesBothWays(moves) && movesTogether(moves, overall.slope)
}

// isTheTimeItself holds for a game's own timer, such as its delta time, in seconds or milliseconds. That fits best, and explains nothing.
func (f Fit) isTheTimeItself() bool {
	const doubt = 0.25 // a timer may leave out some of the work, or hold some waiting
	for _, msInUnit := range []float64{1000, 1} {
		sameSlope := math.Abs(f.MsEach/msInUnit-1) <= doubt
		if sameSlope && math.Abs(f.MsAtZero) <= doubt*f.MsEach*f.Highest {
			return true
		}
	}
	return false
}

// hasMiddle is false for a value that only jumps between two levels. Whatever else changes with the scene would fit as well.
func (f Fit) hasMiddle(levels []point) bool {
	const fewest, leastShare = 3, 0.1
	quarter := (f.Highest - f.Lowest) / 4
	var inMiddle float64
	for _, p := range levels {
		if p.x > f.Lowest+quarter && p.x < f.Highest-quarter {
			inMiddle++
		}
	}
	return inMiddle >= max(fewest, leastShare*float64(len(levels)))
}

// isNoChance allows for how few different levels a value has had. A line goes through any two, and near a few by luck.
func (f Fit) isNoChance(moves []point) bool {
	const (
		leastMove  = 0.05 // of the value's range
		mostChance = 0.0002
	)
	distinctLevels := 1
	for i := 0; i < len(moves); i++ {
		if math.Abs(moves[i].x) >= leastMove*(f.Highest-f.Lowest) {
			distinctLevels++
			i++ // a step within one second shows in two moves
		}
	}
	// This is roughly the chance that so many unrelated points lie as near to a line.
	chance := math.Pow(f.unexplained, float64(distinctLevels-2)/2)
	return chance <= mostChance
}

// goesBothWays is false for a value that only grows with time, or only falls.
func goesBothWays(moves []point) bool {
	const leastShare = 0.15 // the lesser of all rises and all falls, as a share of the greater
	var up, down float64
	for _, m := range moves {
		up += max(m.x, 0)
		down += max(-m.x, 0)
	}
	return min(up, down) >= leastShare*max(up, down)
}

// movesTogether reports whether the time changes from second to second as the value does, and by about as much as the slope says.
func movesTogether(moves []point, slope float64) bool {
	const (
		// So many of the moves that agree best may be changes of scene, at which everything moves.
		leftOut = 3
		// Chance passes this many standard errors about once in 10,000 tries.
		leastErrors = 4.5
		slopeWithin = 2 // times, either way
	)
	slices.SortFunc(moves, func(a, b point) int { return cmp.Compare(b.x*b.ms, a.x*a.ms) })
	rest := moves[leftOut:]
	line := lineThrough(rest)
	// This is Student's t: how many standard errors the correlation lies above none.
	standardErrors := line.correlation * math.Sqrt(float64(len(rest)-2)/(1-line.correlation*line.correlation))
	return standardErrors >= leastErrors && line.slope >= slope/slopeWithin && line.slope <= slope*slopeWithin
}

type line struct{ slope, atZero, correlation float64 }

// lineThrough is the line of least squares. Its fields are NaN if the points do not vary.
func lineThrough(points []point) line {
	var mean point
	for _, p := range points {
		mean.x += p.x / float64(len(points))
		mean.ms += p.ms / float64(len(points))
	}
	var xx, yy, xy float64
	for _, p := range points {
		dx, dy := p.x-mean.x, p.ms-mean.ms
		xx += dx * dx
		yy += dy * dy
		xy += dx * dy
	}
	const nearlyOne = 1 - 1e-12 // rounding must not take a perfect fit past 1
	slope := xy / xx
	return line{slope: slope, atZero: mean.ms - slope*mean.x, correlation: min(xy/math.Sqrt(xx*yy), nearlyOne)}
}
