package report

import (
	"math"
	"slices"
	"strconv"
	"time"

	"frametop/stats/coll"
)

// This file lays a grid of squares over the places of a walk.

// extent is a range on one axis.
type extent struct{ low, high float64 }

func (e extent) length() float64      { return e.high - e.low }
func (e extent) holds(v float64) bool { return v >= e.low && v <= e.high }
func (e extent) with(v float64) extent {
	return extent{min(e.low, v), max(e.high, v)}
}

// core is the range of some sorted values without the lowest and the highest twentieth.
func core(sorted []float64) extent {
	n := len(sorted)
	trimmed := min(max(n/20, 1), (n-1)/2)
	return extent{sorted[trimmed], sorted[n-1-trimmed]}
}

// grown widens the extent value by value, until a gap is several times as long as the extent or as size, the walk's longer side.
func (e extent) grown(sorted []float64, size float64) extent {
	const mostSizesAway = 3
	reach := func() float64 { return mostSizesAway * max(size, e.length()) }
	for _, v := range sorted {
		if v > e.high && v-e.high <= reach() {
			e.high = v
		}
	}
	for _, v := range slices.Backward(sorted) {
		if v < e.low && e.low-v <= reach() {
			e.low = v
		}
	}
	return e
}

// bounds is the area to draw. It leaves out a few places far from all others, which would shrink the rest to a dot,
// unless the player was out there for more than a moment at a time.
func bounds(stays []stay) (across, along extent) {
	const moment = 2 * time.Second
	acrosses := coll.Map(stays, func(s stay) float64 { return s.across })
	alongs := coll.Map(stays, func(s stay) float64 { return s.along })
	slices.Sort(acrosses)
	slices.Sort(alongs)
	across = core(acrosses)
	along = core(alongs)
	var outside time.Duration // since the player was last within the area
	for i := range stays {
		s := &stays[i]
		if across.holds(s.across) && along.holds(s.along) {
			outside = 0
			continue
		}
		outside += s.to - s.from
		if outside > moment {
			across = across.with(s.across)
			along = along.with(s.along)
			outside = 0
		}
	}
	size := max(across.length(), along.length())
	return across.grown(acrosses, size), along.grown(alongs, size)
}

// The upper limit keeps a square large enough to tap. The lower limits leave room around a straight path or a single spot.
const (
	mostColumns   = 26
	fewestColumns = 15
	fewestRows    = 5
)

// grid has squares of one size in the game's units, so both axes have the same scale.
type grid struct {
	across, along extent // of what is on the map
	side          float64
	corner        point // at the bottom left, where both coordinates are lowest
	columns, rows int
}

type square struct{ column, row int }

func newGrid(stays []stay) grid {
	var g grid
	g.across, g.along = bounds(stays)
	g.side = roundSide(max(g.across.length(), g.along.length()) / (mostColumns - 2)) // each end may reach into one more
	count := func(e extent) int { return int(math.Floor(e.high/g.side)-math.Floor(e.low/g.side)) + 1 }
	g.rows = max(count(g.along), fewestRows)
	g.columns = max(count(g.across), g.rows, fewestColumns)
	centred := func(e extent, squares int) float64 {
		margin := (squares - count(e)) / 2
		return (math.Floor(e.low/g.side) - float64(margin)) * g.side
	}
	g.corner = point{centred(g.across, g.columns), centred(g.along, g.rows)}
	return g
}

// roundSide rounds a length up to 1, 2, 3 or 5 times a power of ten. It is 1 for a player who stands still.
func roundSide(least float64) float64 {
	if least == 0 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 3, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func (g grid) holds(p point) bool { return g.across.holds(p.across) && g.along.holds(p.along) }

func (g grid) squareOf(p point) square {
	index := func(offset float64, n int) int { return min(max(int(offset/g.side), 0), n-1) }
	return square{index(p.across-g.corner.across, g.columns), index(p.along-g.corner.along, g.rows)}
}

// cornerOf is a square's bottom left corner.
func (g grid) cornerOf(s square) point {
	return point{g.corner.across + float64(s.column)*g.side, g.corner.along + float64(s.row)*g.side}
}

// format has the decimals that tell one square from the next.
func (g grid) format(v float64) string {
	decimals := max(-int(math.Floor(math.Log10(g.side))), 0)
	return strconv.FormatFloat(v, 'f', decimals, 64)
}
