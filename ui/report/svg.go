package report

import (
	"fmt"
	"html"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// All charts are this wide, with the plot between the margins.
const (
	svgWidth  = 1000.0
	plotLeft  = 76.0
	plotWidth = svgWidth - plotLeft - 150
)

func shadeClass(s plot.Shade) string { return fmt.Sprintf("band%d", int(s)) }
func bandClass(b frames.Band) string { return shadeClass(plot.Shade(b)) }

// svg builds a chart. Classes take their colours from page.css.
type svg struct{ strings.Builder }

type anchor string

const (
	start  anchor = "start"
	middle anchor = "middle"
	end    anchor = "end"
)

func (s *svg) text(x, y float64, a anchor, text string) {
	fmt.Fprintf(&s.Builder, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, a, html.EscapeString(plain.Safe(text)))
}

func (s *svg) rect(class string, x, y, w, h float64) {
	fmt.Fprintf(&s.Builder, `<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f"/>`, class, x, y, max(w, 1), h)
}

func (s *svg) dot(class string, x, y float64, hint string) {
	fmt.Fprintf(&s.Builder, `<circle class="%s" cx="%.1f" cy="%.1f" r="3"><title>%s</title></circle>`,
		class, x, y, html.EscapeString(plain.Safe(hint)))
}

func (s *svg) line(class string, x1, y1, x2, y2 float64) {
	s.path(class, fmt.Sprintf("M%.1f %.1fL%.1f %.1f", x1, y1, x2, y2))
}

func (s *svg) path(class, d string) {
	if d != "" {
		fmt.Fprintf(&s.Builder, `<path class="%s" d="%s"/>`, class, d)
	}
}

// legend writes a row of named colours.
func (s *svg) legend(y float64, n int, item func(i int) (class, name string)) {
	x := plotLeft
	for i := range n {
		class, name := item(i)
		s.rect(class, x, y-10, 10, 10)
		s.text(x+15, y, start, name)
		x += 34 + 6.6*float64(len(name))
	}
}

func (s *svg) finish(name string, height float64) string { return s.finishAt(name, svgWidth, height) }

func (s *svg) finishAt(name string, width, height float64) string {
	return fmt.Sprintf(`<svg role="img" aria-label="%s" viewBox="0 0 %.0f %.0f">%s</svg>`, name, width, height, s.String())
}

func histogramSVG(run *summary.Summary, m *frames.Metrics) string {
	const row = 22.0
	var s svg
	y := 0.0
	for _, b := range plot.Bars(run, m, 24) {
		width := b.Share * (plotWidth - 120)
		s.text(plotLeft+12, y+14, end, b.Label()+" ms")
		s.rect(shadeClass(b.Shade), plotLeft+20, y+2, width, row-6)
		s.text(plotLeft+width+28, y+14, start, plain.Join(plain.Count(b.Count), b.Verdict(), b.Marks))
		y += row
	}
	return s.finish("Histogram of frame times", y)
}

// boxesSVG draws each run as a violin with its box plot below, all on one axis.
func boxesSVG(runs []namedMetrics) string {
	const cells, row, violinHalf = 160, 84.0, 26.0
	axis := axisOf(runs, plotWidth)
	x := func(ms float64) float64 { return plotLeft + axis.Position(ms) }
	bottom := row * float64(len(runs))
	var s svg
	for _, ms := range axis.Ticks(50) {
		s.line("rule", x(ms), 0, x(ms), bottom)
		s.text(x(ms), bottom+16, middle, plot.Tick(ms)+" ms")
	}
	for i, r := range runs {
		centre := row*float64(i) + violinHalf + 4
		s.text(plotLeft-12, centre+16, end, r.name)
		var above, below string
		for cell, thickness := range plot.Violin(r.Metrics, axis, cells) {
			at := plotLeft + (float64(cell)+0.5)*plotWidth/cells
			above += fmt.Sprintf("L%.1f %.1f", at, centre-thickness*violinHalf)
			below = fmt.Sprintf("L%.1f %.1f", at, centre+thickness*violinHalf) + below
		}
		s.path("accent bars", "M"+above[1:]+below+"Z")

		y := centre + violinHalf + 13
		b := plot.BoxOf(r.Metrics)
		s.rect("accent soft", x(b.P25)-2, y-7, x(b.P75)-x(b.P25)+4, 14)
		s.line("ink", x(b.P1), y, x(b.P99), y)
		tick := func(ms, halfHeight float64) { s.line("ink", x(ms), y-halfHeight, x(ms), y+halfHeight) }
		tick(b.P1, 4)
		tick(b.P99, 4)
		tick(b.Median, 8)
		for _, at := range plot.Outliers(r.Metrics, axis, cells) {
			class := shadeClass(plot.TimeShade(r.run, r.Metrics, axis.Value(at)))
			fmt.Fprintf(&s.Builder, `<circle class="%s" cx="%.1f" cy="%.1f" r="2.5"/>`, class, plotLeft+at, y)
		}
	}
	s.text(plotLeft, bottom+36, start,
		"Violin: number of frames, on a log scale. Box: P25 to P75 with the median; whiskers at P1 and P99; dots are outliers.")
	return s.finish("Box and violin plots of frame times", bottom+42)
}

func worstSVG(frames []render.WorstFrame) string {
	const row = 24.0
	stageClass := func(stage int) (class, name string) {
		return fmt.Sprintf("stage%d", stage), render.Stage(stage).String()
	}
	scale := (plotWidth - 20) / max(frames[0].TotalMs, 1)
	var s svg
	y := 0.0
	for _, f := range frames {
		s.text(plotLeft-8, y+15, end, fmt.Sprintf("%.1f ms", f.TotalMs))
		x := plotLeft
		for stage := range int(render.NumStages) {
			class, _ := stageClass(stage)
			if width := f.Ms(render.Stage(stage)) * scale; width > 0 {
				s.rect(class, x, y+2, width, row-6)
				x += width
			}
		}
		s.text(x+8, y+15, start, plain.Or("%s", f.Blame))
		y += row
	}
	s.legend(y+18, int(render.NumStages), stageClass)
	return s.finish("The worst frames, stage by stage", y+24)
}
