package trend

import (
	"math"

	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/units"
)

// history is one figure of one phone, on the nights that have it.
type history struct {
	*Trend
	phone    *Phone
	field    *figure.Figure
	runs     [][]compare.Entry // of every night
	subjects [][]figure.Subject
	whys     map[int]*string // by the night of a change
	values   []float64
	nights   []int // where each value is among the phone's points
}

func (h *history) read() Figure {
	line := Figure{h.field.Name, make([]*float64, len(h.subjects))}
	for i, runs := range h.subjects {
		if side := compare.Over(runs, h.field); side != nil {
			line.Values[i] = &side.Median
			h.values = append(h.values, side.Median)
			h.nights = append(h.nights, i)
		}
	}
	return line
}

// pool joins the runs of the values from one place up to another.
func pool[T compare.Entry | figure.Subject](h *history, byNight [][]T, from, to int) (out []T) {
	for _, night := range h.nights[from:to] {
		out = append(out, byNight[night]...)
	}
	return out
}

// matters reports whether the change between two stretches of values is worth telling.
func (h *history) matters(was, is float64, from, at, to int) bool {
	const errors = 4 // more than a gate's, since the place was searched for
	share := 0.05
	if h.field.IsMean {
		share = 0.01
	}
	if math.Abs(is-was) < max(share*math.Abs(was), h.field.MinChange) || is == was {
		return false
	}
	before, after := pool(h, h.subjects, from, at), pool(h, h.subjects, at, to)
	if h.field.GrowsWithFrameRate() && onlyWithRate(was, is, before, after) {
		return false
	}
	if (is-was)*float64(h.field.Worse) < 0 {
		before, after = after, before
		was = is
	}
	return !compare.OnlyTipped(h.field, before, after, was, errors)
}

// onlyWithRate reports whether a load moved just as far as the frame rate took it.
// A slower game's idler GPU is no gain, nor a faster one's busier GPU a loss.
func onlyWithRate(was, is float64, before, after []figure.Subject) bool {
	const least = 0.05
	fps := figure.MustLookup("avg_fps")
	gain, change := compare.Over(after, fps).Median/compare.Over(before, fps).Median-1, is/was-1
	return math.Abs(gain) >= least && gain*change > 0 && math.Abs(change) < math.Abs(gain)+2*least
}

// step tells of a change at a value, and compares the nights around it to say why.
func (h *history) step(was, is float64, from, at, to int) Step {
	night := h.nights[at]
	s := h.phone.stepAt(h.field.Name, night, was, is)
	s.follows(h.phone.Points[h.nights[at-1]])
	if _, known := h.whys[night]; !known {
		h.whys[night] = nil
		before, after := pool(h, h.runs, max(from, at-lasting), at), pool(h, h.runs, at, min(to, at+lasting))
		if len(before) > 0 && len(after) > 0 {
			c, err := compare.Options{Unattended: true}.Compare(before, after)
			if err == nil && c.Movement != compare.Unchanged {
				h.whys[night] = &c.Headline
			}
		}
	}
	s.Why = h.whys[night]
	return s
}

func (h *history) search() {
	if h.field.Name == "low_1_avg_fps" { // it flips as P99 does, which covers it
		return
	}
	n, since := len(h.values), 0
	if n >= 2*lasting {
		calm := withoutOddNights(h.values)
		shape := bestShape(calm)
		level := func(from, to int) float64 { return compare.Median(calm[from:to]) }
		for b := 1; b < len(shape.bounds)-1; b++ {
			from, to := shape.bounds[b-1], shape.bounds[b+1]
			at := shape.bounds[b]
			was, is := level(from, at), level(at, to)
			for at < to-1 && math.Abs(h.values[at]-is) > math.Abs(h.values[at]-was) {
				at++
			}
			if h.matters(was, is, from, at, to) {
				h.Steps = append(h.Steps, h.step(was, is, from, at, to))
				since = at
			}
		}
		if was := level(0, lasting); shape.slope != 0 && h.matters(was, was+shape.slope*float64(n-1), 0, n/2, n) {
			h.Drifts = append(h.Drifts, h.phone.stepAt(h.field.Name, h.nights[0], was, units.Round(was+shape.slope*float64(n-1), 3)))
		}
	}
	h.judgeLatest(since)
}

// judgeLatest covers the first nights of a change, before a step can be told.
func (h *history) judgeLatest(lastStep int) {
	const fewest, most, sure = 4, 14, 0.999
	last := len(h.values) - 1
	from := max(lastStep, last-most)
	if last-from < fewest || h.nights[last] != len(h.phone.Points)-1 || h.phone.Stopped {
		return
	}
	shift := compare.ShiftOf(h.values[from:last], h.values[last:])
	if shift.Beyond(0, h.field.Worse) >= sure && h.matters(shift.From, shift.To, from, last, last+1) {
		h.Latest = append(h.Latest, h.step(shift.From, shift.To, from, last, last+1))
	}
}
