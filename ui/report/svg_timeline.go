package report

import (
	"fmt"
	"strings"
	"time"

	"frametop/stats"
	"frametop/stats/series"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

const (
	// Far more columns than pixels, so that zooming in parts spikes that lie a third of a second apart in an hour.
	timelineColumns = 12_000
	timelineTop     = 20.0
	timelineBottom  = 240.0
)

// timelineSVG draws each column's worst frame, on a log scale so that none is clipped.
func timelineSVG(t *stats.Timeline) string {
	step := t.Latest()/timelineColumns + 1
	columns := t.Columns(0, step, timelineColumns)
	x := func(at time.Duration) float64 {
		return plotLeft + plotWidth*float64(max(at, 0))/float64(step*timelineColumns)
	}
	worst := 60.0
	for _, f := range columns {
		worst = max(worst, stats.Millis(f.Time))
	}
	axis := plot.NewAxis(3.5, 1.15*worst, timelineBottom-timelineTop)
	y := func(ms float64) float64 { return timelineBottom - axis.Position(ms) }

	var s svg
	for _, ms := range axis.Ticks(18) {
		s.line("rule", plotLeft, y(ms), plotLeft+plotWidth, y(ms))
		s.text(plotLeft-8, y(ms)+4, end, plot.Tick(ms)+" ms")
	}
	drawMarks(&s, t.Marks, x)

	// Neighbours of one height and band share a bar. The worse bands are drawn last, on top.
	var paths [len(plot.Shades)]strings.Builder
	top := func(i int) int { return int(y(stats.Millis(columns[i].Time)) + 0.5) }
	for from, to := 0, 0; from < len(columns); from = to {
		f := columns[from]
		for to = from + 1; to < len(columns) && plot.FrameShade(columns[to]) == plot.FrameShade(f) && top(to) == top(from); {
			to++
		}
		if f.Time > 0 {
			fmt.Fprintf(&paths[plot.FrameShade(f)], "M%.2f %.0fV%dH%.2fV%.0[2]f", x(time.Duration(from)*step), timelineBottom, top(from), x(time.Duration(to)*step))
		}
	}
	for _, shade := range plot.Shades {
		s.path("bars "+shadeClass(shade), paths[shade].String())
	}
	for _, limit := range plot.Limits {
		s.line("limit "+bandClass(limit.Band), plotLeft, y(limit.Ms), plotLeft+plotWidth, y(limit.Ms))
		s.text(plotLeft+plotWidth+6, y(limit.Ms)+4, start, limit.Band.String())
	}

	every := plot.TimeTick(t.End / 8)
	for at := time.Duration(0); at <= t.End; at += every {
		s.text(x(at), timelineBottom+16, middle, plain.Clock(at))
	}
	bottom := timelineBottom + 24 + drawHeat(&s, t, timelineBottom+24, x)
	s.legend(bottom+16, len(paths), func(i int) (class, name string) { return shadeClass(plot.Shades[i]), plot.Shades[i].String() })
	return s.finish("Frame times over the run", bottom+22)
}

func drawMarks(s *svg, marks []stats.Mark, x func(time.Duration) float64) {
	free := 0.0 // where the next label may start
	for _, m := range marks {
		from := x(m.From)
		if m.To > m.From {
			s.rect("quiet soft", from, timelineTop, x(m.To)-from, timelineBottom-timelineTop)
		} else {
			s.line("limit accent", from, timelineTop-14, from, timelineBottom)
		}
		if label := []rune(plot.MarkLabel(m)); from >= free {
			label = label[:min(len(label), 30)]
			s.text(from+4, timelineTop-5, start, string(label))
			free = from + 10 + 6.5*float64(len(label))
		}
	}
}

// drawHeat returns the height that it took.
func drawHeat(s *svg, t *stats.Timeline, y float64, x func(time.Duration) float64) float64 {
	last := -1
	for span := range t.Readings.Track(series.ThermalStatus).Spans(0, t.End) {
		last = int(span.Value)
		height := 2 + 2*span.Value
		s.rect("heat "+bandClass(plot.HeatBand(last)), x(span.From), y+14-height, x(span.To)-x(span.From)+0.3, height)
	}
	if last < 0 {
		return 0
	}
	s.text(plotLeft-8, y+14, end, "heat")
	s.text(plotLeft+plotWidth+6, y+14, start, stats.ThermalName(last))
	return 22
}
