package plot

import (
	"cmp"
	"slices"
	"strconv"

	"frametop/stats/frames"
	"frametop/stats/units"
)

// Box is a box plot: whiskers at P1 and P99, the box from P25 to P75.
// With too few frames for a percentile, the shortest or longest frame stands in.
type Box struct{ P1, P25, Median, P75, P99 float64 }

// BoxOf takes the box from a run's figures.
func BoxOf(m *frames.Metrics) Box {
	low := func(p *float64) float64 { return *cmp.Or(p, &m.MinMs) }
	high := func(p *float64) float64 { return *cmp.Or(p, &m.MaxMs) }
	return Box{P1: low(m.P1Ms), P25: low(m.P25Ms), Median: low(m.P50Ms), P75: high(m.P75Ms), P99: high(m.P99Ms)}
}

// Violin returns the thickness, from 0 to 1 on a log scale, in each of n equal cells of the axis.
func Violin(m *frames.Metrics, a Axis, n int) []float64 {
	cells := m.Density(n, func(ms float64) float64 { return a.Position(ms) * float64(n) / a.Length })
	most := slices.Max(cells)
	for i, count := range cells {
		cells[i] = logShare(count, most)
	}
	return cells
}

// Outliers returns the middles of the cells, out of n, that hold frames beyond the whiskers.
func Outliers(m *frames.Metrics, a Axis, n int) (positions []float64) {
	box := BoxOf(m)
	width := a.Length / float64(n)
	lo, hi := box.P1, box.P99
	if m.Bucketed() { // a whisker stands for its whole bucket
		start, _ := bucketOf(lo).Range()
		_, end := bucketOf(hi).Range()
		lo, hi = units.Millis(start), units.Millis(end)
	}
	for i, thickness := range Violin(m, a, n) {
		from := float64(i) * width
		beyondWhiskers := from+width <= a.Position(lo) || from > a.Position(hi)
		if thickness > 0 && beyondWhiskers {
			positions = append(positions, from+width/2)
		}
	}
	return positions
}

// BoxRow draws the box plot as a row of characters, one for each cell of the axis.
func BoxRow(m *frames.Metrics, a Axis) []rune {
	row := slices.Repeat([]rune{' '}, int(a.Length))
	fill := func(from, to float64, r rune) {
		for i := a.Cell(from); i <= a.Cell(to); i++ {
			row[i] = r
		}
	}
	for _, x := range Outliers(m, a, len(row)) {
		row[int(x)] = '•'
	}
	b := BoxOf(m)
	fill(b.P1, b.P99, '─')
	fill(b.P1, b.P1, '├')
	fill(b.P99, b.P99, '┤')
	fill(b.P25, b.P75, '▒')
	fill(b.Median, b.Median, '█')
	return row
}

// BoxLegend explains a BoxRow.
const BoxLegend = "├ P1  ▒ P25 to P75  █ median  ┤ P99  • outliers"

// TickRow labels the axis below a BoxRow.
func TickRow(a Axis) []rune {
	row := slices.Repeat([]rune{' '}, int(a.Length))
	for _, ms := range a.Ticks(7) {
		if label := []rune("╵" + Tick(ms)); a.Cell(ms)+len(label) <= len(row) {
			copy(row[a.Cell(ms):], label)
		}
	}
	return row
}

// Tick writes a value of Axis.Ticks.
func Tick(ms float64) string { return strconv.FormatFloat(ms, 'f', -1, 64) }
