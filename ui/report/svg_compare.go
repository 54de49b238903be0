package report

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/ui/plot"
)

var sideClasses, sideNames = [2]string{"quiet", "accent"}, [2]string{"base", "new"}

func sideLegend(s *svg, y float64) {
	s.legend(y, len(sideNames), func(i int) (class, name string) { return sideClasses[i], sideNames[i] })
}

// ratesSVG lays each run's frame rate over the others'. It is empty unless both sides have one.
func ratesSVG(sides [2][]namedMetrics, target float64) string {
	const top, height = 10.0, 200.0
	var curves [2][][]series.Span
	var all []float64
	var axis timeAxis
	for i, runs := range sides {
		for _, r := range runs {
			if o := r.run.Overview; o != nil {
				spans := o.Spans(o.FPS)
				curves[i], axis.length = append(curves[i], spans), max(axis.length, o.StepS*float64(len(o.FPS)))
				all = append(all, coll.Map(spans, func(s series.Span) float64 { return s.Value })...)
			}
		}
	}
	if curves[0] == nil || curves[1] == nil {
		return ""
	}
	var s svg
	lo, hi := plot.RateScale(target, all)
	y := rateScale(&s, lo, hi, top, height)
	for i, runs := range curves {
		for _, spans := range runs {
			s.path("curve "+sideClasses[i]+maybe.If(len(runs) > 1, " several"), axis.curve(spans, y))
		}
	}
	axis.label(&s, top+height+18)
	sideLegend(&s, top+height+42)
	return s.finish("Frame rate of the base and the new runs", top+height+48)
}

// distributionsSVG draws, for each frame time, the share of a side's frames that take longer. The tail is where builds differ.
func distributionsSVG(sides [2][]namedMetrics) string {
	const top, height, cells, decades = 10.0, 200.0, 320, 4
	axis := axisOf(slices.Concat(sides[:]...), plotWidth)
	y := func(share float64) float64 { return top + height*min(-math.Log10(share)/decades, 1) }
	var s svg
	for decade := range decades + 1 {
		share := math.Pow10(-decade)
		s.line("rule", plotLeft, y(share), plotLeft+plotWidth, y(share))
		s.text(plotLeft-8, y(share)+4, end, fmt.Sprintf("%.4g%%", 100*share))
	}
	for _, ms := range axis.Ticks(60) {
		s.text(plotLeft+axis.Position(ms), top+height+18, middle, plot.Tick(ms)+" ms")
	}
	for i, runs := range sides {
		counts, total := make([]float64, cells), 0.0
		for _, r := range runs {
			total += float64(r.Frames)
			// A recording has finer times than a summary, which would look like a difference.
			buckets := frames.Metrics{Histogram: r.Histogram}
			for cell, n := range buckets.Density(cells, func(ms float64) float64 { return axis.Position(ms) * cells / plotWidth }) {
				counts[cell] += n
			}
		}
		d, left := fmt.Sprintf("M%.1f %.1f", plotLeft, top), total
		for cell, n := range counts {
			left = max(left-n, 0)
			d += fmt.Sprintf("L%.1f %.1f", plotLeft+plotWidth*float64(cell+1)/cells, y(left/total))
		}
		s.path("curve "+sideClasses[i], d)
		s.path("faint "+sideClasses[i], d+fmt.Sprintf("H%.1fZ", plotLeft))
	}
	sideLegend(&s, top+height+42)
	return s.finish("Share of frames slower than each frame time, base and new", top+height+48)
}
