package dashboard

import (
	"fmt"
	"math"

	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/ui/grid"
	"frametop/ui/plot"
)

// drawFPS draws the curve of the frame rate, with its scale in the gutter on the left.
func (m *model) drawFPS(a grid.Area, gutter int, b *bars, fps []float64) {
	chart := a.Sub(gutter, 0, len(fps), a.H)
	target := m.state.Summary.VerdictTarget()
	if chart.H < 2 {
		return
	}
	lo, hi := plot.RateScale(target, fps)
	// height is counted in rows from the top.
	height := func(v float64) float64 { return (hi - min(max(v, lo), hi)) / (hi - lo) * float64(chart.H-1) }
	row := func(v float64) int { return int(math.Round(height(v))) }
	a.Sub(gutter-1, 0, 1, a.H).Fill('│', grid.Border)
	labelled := []float64{lo, hi, target}
	if chart.H >= 5 {
		labelled = []float64{(lo + hi) / 2, lo, hi, target}
	}
	for _, v := range labelled {
		a.Sub(0, 0, gutter-1, a.H).Right(row(v), fmt.Sprintf("%4.0f", v), grid.Dim)
		a.Set(gutter-1, row(v), '┤', grid.Border)
	}
	chart.Row(row(target)).Fill('╌', grid.Border)
	a.Text(gutter+chart.W+1, row(target), "target", grid.Dim)
	if b.cursor >= 0 {
		chart.Sub(b.cursor, 0, 1, chart.H).Fill('│', grid.Accent)
	}
	marks := m.marksIn(b)
	marks.fill(chart)
	marks.label(chart)
	const fewestRows = 5 // in fewer, bars show more than a line can
	last := -1
	for x, v := range fps {
		style := shadeStyle(plot.RateShade(&m.state.Summarized, b.ends[x], v))
		if x == b.cursor {
			style = grid.Title
		}
		switch {
		case math.IsNaN(v):
			last = -1
		case chart.H < fewestRows:
			m.bars.Column(chart, x, (float64(chart.H)-0.5-height(v))/float64(chart.H), style)
		default:
			y := row(v)
			if last < 0 {
				last = y
			} else if math.Abs(height(v)-float64(last)) < 0.7 { // a rate between two rows would flicker from one to the other
				y = last
			}
			m.lines.Step(chart, x, last, y, style)
			last = y
		}
	}
	marks.flagNotes(chart)
}

func (m *model) isSpike(f timeline.Frame) bool {
	return f.Band >= frames.Slow20 && frames.MayBeSpike(f.Time) && !m.state.Timeline.IsLeftOut(f)
}
