package dashboard

import (
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func (m *model) drawHistogram(a grid.Area) {
	sum := &m.state.Summary
	extra := string(plot.ExtraIn(sum))
	inside := a.Box(firstThatFits(a.W-4, plain.Join("Histogram · whole run", extra), plain.Join("Histogram", extra), "Histogram"))
	whole, _ := sum.Best()
	if whole == nil {
		message(inside, "no frames yet", grid.Dim)
		return
	}
	a.Caption(a.H-1, "log scale · ▪ "+plain.Count(whole.JankyFrames)+" janky", grid.Dim)
	bars := plot.Bars(sum, whole, inside.H)
	var labelWidth, countWidth int
	for _, b := range bars {
		labelWidth = max(labelWidth, grid.Width(b.Label()+" ms"))
		countWidth = max(countWidth, len(plain.Count(b.Count)))
	}
	marksWidth := len(" P99") + 1
	if inside.W >= 36 {
		marksWidth = len(" P90 P99") + 1
	}
	labels, rest := inside.SplitX(labelWidth)
	rest, marks := rest.SplitX(rest.W - marksWidth)
	pitch := 1
	if 2*len(bars) <= inside.H {
		pitch = 2
	}
	for i, b := range bars {
		y := (i+1)*pitch - 1
		labels.Right(y, b.Label()+" ms", grid.Normal)
		m.bars.Row(rest.Sub(1, 0, rest.W-countWidth-3, rest.H), y, b.Share, shadeStyle(b.Shade))
		if b.Janky {
			rest.Set(rest.W-countWidth-1, y, '▪', grid.Dim)
		}
		rest.Right(y, plain.Count(b.Count), grid.Normal)
		if b.Marks != "" {
			marks.Text(1, y, firstThatFits(marks.W-1, "◂"+b.Marks, "◂"+b.Marks[:3]), grid.Title)
		}
	}
}
