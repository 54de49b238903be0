package report

import (
	"fmt"
	"math"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/ui/plot"
)

func sideLegend(s *svg, y float64, sides []comparedSide) {
	s.legend(y, len(sides), func(i int) (class, name string) { return sides[i].class, sides[i].name })
}

// ratesSVG lays each run's frame rate over the others'. It returns "" unless both sides have a run with an overview.
func ratesSVG(sides []comparedSide, target float64) string {
	const top, height = 10.0, 200.0
	type curve struct {
		class string
		spans []series.Span
	}
	var curves []curve
	var rates []float64
	var axis timeAxis
	for _, side := range sides {
		runs := coll.Without(side.counted, func(r namedMetrics) bool { return r.run.Overview == nil })
		if len(runs) == 0 {
			return ""
		}
		class := "curve " + side.class
		if len(runs) > 1 {
			class += " several"
		}
		for _, r := range runs {
			overview := r.run.Overview
			spans := overview.Spans(overview.FPS)
			curves = append(curves, curve{class: class, spans: spans})
			rates = append(rates, coll.Map(spans, func(s series.Span) float64 { return s.Value })...)
			axis.length = max(axis.length, overview.StepS*float64(len(overview.FPS)))
		}
	}
	lo, hi := plot.RateScale(target, rates)
	return atBothWidths("Frame rate of the base and the new runs", func(s *svg) float64 {
		axis.width = s.plotWidth()
		y := rateScale(s, lo, hi, top, height)
		for _, c := range curves {
			s.path(c.class, axis.curve(c.spans, y))
		}
		axis.label(s, top+height+18)
		sideLegend(s, top+height+42, sides)
		return top + height + 48
	})
}

// distributionsSVG draws, for each frame time, the share of a side's frames that take longer. The tail is where builds differ.
func distributionsSVG(sides []comparedSide) string {
	const name = "Share of frames slower than each frame time, base and new"
	return atBothWidths(name, func(s *svg) float64 { return s.distributions(sides) })
}

func (s *svg) distributions(sides []comparedSide) float64 {
	const top, height, cells, decades = 10.0, 200.0, 320, 4
	axis := axisOf(countedRuns(sides), s.plotWidth())
	y := func(share float64) float64 { return top + height*min(-math.Log10(share)/decades, 1) }
	for decade := range decades + 1 {
		share := math.Pow10(-decade)
		s.line("rule", plotLeft, y(share), plotLeft+s.plotWidth(), y(share))
		s.text(plotLeft-8, y(share)+4, end, fmt.Sprintf("%.4g%%", 100*share))
	}
	for _, ms := range axis.Ticks(60) {
		s.text(plotLeft+axis.Position(ms), top+height+18, middle, plot.Tick(ms)+" ms")
	}
	for _, side := range sides {
		counts := make([]float64, cells)
		total := 0.0
		for _, r := range side.counted {
			total += float64(r.Frames)
			// A recording has finer times than a summary, which would look like a difference.
			buckets := frames.Metrics{Histogram: r.Histogram}
			for cell, n := range buckets.Density(cells, func(ms float64) float64 { return axis.Position(ms) * cells / s.plotWidth() }) {
				counts[cell] += n
			}
		}
		d := fmt.Sprintf("M%.1f %.1f", plotLeft, top)
		left := total
		for cell, n := range counts {
			left = max(left-n, 0)
			d += fmt.Sprintf("L%.1f %.1f", plotLeft+s.plotWidth()*float64(cell+1)/cells, y(left/total))
		}
		s.path("curve "+side.class, d)
		s.path("faint "+side.class, d+fmt.Sprintf("H%.1fZ", plotLeft))
	}
	sideLegend(s, top+height+42, sides)
	return top + height + 48
}
