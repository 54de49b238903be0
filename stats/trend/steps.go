package trend

import (
	"math"
	"slices"

	mathstats "github.com/aclements/go-moremath/stats"

	"frametop/stats/compare"
)

const (
	// lasting is the number of points that a level must hold for.
	lasting = 3
	// mostLevels bounds the search in a long history.
	mostLevels = 12
	// chance is how often noise may pass for a step, over all the figures of a history.
	chance = 0.01
)

// level is a run of points around one value.
type level struct {
	start int // the index of its first point
	value float64
	// gradual says that a straight line explains the way from the level before as well as a step does.
	gradual bool
}

// history is the points that count, and where each was in the whole.
type history struct {
	values []float64
	index  []int
	whole  []float64
}

// rule says which changes of a figure are worth telling.
type rule struct {
	share, amount float64 // the least change: of the old value, and in the figure's unit
	// flips is for a figure that jumps between a few values from night to night, as a percentile does between
	// two refreshes. It will sometimes do so several nights running.
	flips   bool
	figures int // how many are searched
}

func (h history) matters(from, at, to int, rule rule) bool {
	before, after := mathstats.Mean(h.values[from:at]), mathstats.Mean(h.values[at:to])
	strays := 0
	for i := h.index[from]; i <= h.index[to-1] && rule.flips; i++ {
		if v := h.whole[i]; !math.IsNaN(v) && (math.Abs(v-after) < math.Abs(v-before)) != (i >= h.index[at]) {
			strays++
		}
	}
	return math.Abs(after-before) >= max(rule.share*math.Abs(before), rule.amount) && strays <= 1+min(at-from, to-at)/10
}

// levels finds the lasting changes in a figure, in which NaN is not measured. It splits the history wherever that helps most,
// and then takes back each split that noise could explain, or that is not worth telling.
func levels(values []float64, rule rule) (out []level) {
	h := withoutBadNights(values)
	if len(h.values) < 2*lasting {
		return nil
	}
	bounds := h.splits()
	for len(bounds) > 2 {
		h.settle(bounds)
		weakest, keep := h.weakest(bounds, rule)
		if keep {
			break
		}
		bounds = slices.Delete(bounds, weakest, weakest+1)
	}
	for i, from := range bounds[:len(bounds)-1] {
		l := level{start: h.index[from]}
		l.value, _ = compare.MedianAndScatter(h.values[from:bounds[i+1]])
		if i > 0 {
			// A point that was dropped at the foot of the step belongs to the new level if it is nearer to that.
			if v := values[l.start-1]; l.start-1 > h.index[from-1] && math.Abs(v-l.value) < math.Abs(v-out[i-1].value) {
				l.start--
			}
			l.gradual = h.lineError(bounds[i-1], bounds[i+1]) < h.error(bounds[i-1], from)+h.error(from, bounds[i+1])
		}
		out = append(out, l)
	}
	return out
}

// withoutBadNights drops the points that lie far from their neighbours. Where many do, that is the figure's own noise, and only the worst goes.
func withoutBadNights(values []float64) (h history) {
	const window, farOut = 2*lasting - 1, 3.5
	h.whole = values
	for i, v := range values {
		if !math.IsNaN(v) {
			h.values, h.index = append(h.values, v), append(h.index, i)
		}
	}
	n := len(h.values)
	if n < window {
		return h
	}
	moves, off := make([]float64, n-1), make([]float64, n)
	for i, v := range h.values {
		from := min(max(i-window/2, 0), n-window)
		around, _ := compare.MedianAndScatter(h.values[from : from+window])
		off[i] = math.Abs(v - around)
		if i > 0 {
			moves[i-1] = (v - h.values[i-1]) / math.Sqrt2
		}
	}
	_, noise := compare.MedianAndScatter(moves)
	var bad []int
	for i := range off {
		if off[i] > farOut*noise {
			bad = append(bad, i)
		}
	}
	if len(bad) > max(n/10, 2) {
		bad = []int{slices.Index(off, slices.Max(off))}
	}
	for _, i := range slices.Backward(bad) {
		h.values, h.index = slices.Delete(h.values, i, i+1), slices.Delete(h.index, i, i+1)
	}
	return h
}

// error is the sum of squares around the mean.
func (h history) error(from, to int) float64 {
	return mathstats.Variance(h.values[from:to]) * float64(to-from-1)
}

// lineError is the same around the straight line that fits best.
func (h history) lineError(from, to int) float64 {
	var xy, xx float64
	for i, v := range h.values[from:to] {
		x := float64(i) - float64(to-from-1)/2
		xy, xx = xy+x*v, xx+x*x
	}
	return h.error(from, to) - xy*xy/xx
}

// bestSplit also returns by how much that lowers the error. It is 0 if the stretch is too short to split.
func (h history) bestSplit(from, to int) (at int, gain float64) {
	mean, n, sum := mathstats.Mean(h.values[from:to]), float64(to-from), 0.0
	for i := from + 1; i <= to-lasting; i++ {
		sum += h.values[i-1] - mean
		left := float64(i - from)
		if g := sum * sum * n / (left * (n - left)); i-from >= lasting && (at == 0 || g > gain) {
			at, gain = i, g
		}
	}
	return at, gain
}

// splits returns the bounds of the levels, both ends included.
func (h history) splits() []int {
	bounds := []int{0, len(h.values)}
	for len(bounds) <= mostLevels {
		best, bestGain, place := 0, 0.0, 0
		for i := 1; i < len(bounds); i++ {
			if at, gain := h.bestSplit(bounds[i-1], bounds[i]); gain > bestGain {
				best, bestGain, place = at, gain, i
			}
		}
		if best == 0 {
			break
		}
		bounds = slices.Insert(bounds, place, best)
	}
	return bounds
}

// settle moves each bound to its best place between its neighbours.
func (h history) settle(bounds []int) {
	for i := 1; i < len(bounds)-1; i++ {
		bounds[i], _ = h.bestSplit(bounds[i-1], bounds[i+1])
	}
}

// weakest returns the bound with the least evidence, and whether even that one stands.
// The t-test allows for every place and figure in which a step was looked for.
func (h history) weakest(bounds []int, rule rule) (weakest int, stands bool) {
	var noise float64
	for i := 1; i < len(bounds); i++ {
		noise += h.error(bounds[i-1], bounds[i])
	}
	freedom, least := float64(len(h.values)-len(bounds)+1), math.Inf(1)
	for i := 1; i < len(bounds)-1; i++ {
		_, gain := h.bestSplit(bounds[i-1], bounds[i+1])
		if !h.matters(bounds[i-1], bounds[i], bounds[i+1], rule) {
			gain = 0
		}
		if gain < least {
			weakest, least = i, gain
		}
	}
	if least == 0 || noise == 0 {
		return weakest, least > 0
	}
	p := 2 * mathstats.TDist{V: freedom}.CDF(-math.Sqrt(least*freedom/noise))
	places := float64(len(h.values) - 2*lasting + 1)
	if len(bounds) > 3 { // a rise and a fall can lie anywhere
		places *= places
	}
	return weakest, p*float64(rule.figures)*places < chance
}
