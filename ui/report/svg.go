package report

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// A chart is this wide, with the plot between the margins. Its narrow form is for a phone's screen.
const (
	svgWidth  = 1000.0
	plotLeft  = 76.0
	plotWidth = svgWidth - plotLeft - 150

	narrowWidth     = 350.0
	narrowPlotWidth = narrowWidth - plotLeft - 24
	letterWidth     = 7.7 // of a digit in the widest of the usual fonts
	meanLetterWidth = 7   // in a name or a sentence
)

func shadeClass(s plot.Shade) string { return fmt.Sprintf("band%d", int(s)) }
func bandClass(b frames.Band) string { return shadeClass(plot.Shade(b)) }

// svg builds a chart. Classes take their colours from page.css.
type svg struct {
	strings.Builder
	narrow bool
}

// atBothWidths draws a chart wide and narrow, since text does not bear shrinking. page.css shows the one that fits.
func atBothWidths(name string, draw func(*svg) (height float64)) string {
	var out string
	for _, s := range []*svg{{}, {narrow: true}} {
		class := "for-wide"
		if s.narrow {
			class = "for-narrow"
		}
		height := draw(s)
		out += fmt.Sprintf(`<div class="%s">%s</div>`, class, s.finishAt(name, s.width(), height))
	}
	return out
}

func (s *svg) width() float64 {
	if s.narrow {
		return narrowWidth
	}
	return svgWidth
}

func (s *svg) plotWidth() float64 {
	if s.narrow {
		return narrowPlotWidth
	}
	return plotWidth
}

type anchor string

const (
	start  anchor = "start"
	middle anchor = "middle"
	end    anchor = "end"
)

func (s *svg) text(x, y float64, a anchor, text string) {
	fmt.Fprintf(&s.Builder, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, a, html.EscapeString(plain.Safe(text)))
}

// drawnWidth is about as much as a text takes in a chart.
func drawnWidth(text string) float64 { return letterWidth * float64(utf8.RuneCountInString(text)) }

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

const lineHeight = 16.0

// caption writes text from the left edge, on as many lines as it takes. It returns the y of the last.
func (s *svg) caption(y float64, text string) float64 {
	lines := strings.Split(plain.Wrap(text, int(s.width()/letterWidth)), "\n")
	for i, line := range lines {
		s.text(0, y+lineHeight*float64(i), start, line)
	}
	return y + lineHeight*float64(len(lines)-1)
}

// legend writes named colours, in as many rows as it takes. It returns the y of the last.
func (s *svg) legend(y float64, n int, item func(i int) (class, name string)) float64 {
	x := plotLeft
	for i := range n {
		class, name := item(i)
		nameWidth := drawnWidth(name)
		if x+15+nameWidth > s.width() {
			x = plotLeft
			y += lineHeight
		}
		s.rect(class, x, y-10, 10, 10)
		s.text(x+15, y, start, name)
		x += 34 + nameWidth
	}
	return y
}

func (s *svg) finish(name string, height float64) string { return s.finishAt(name, svgWidth, height) }

func (s *svg) finishAt(name string, width, height float64) string {
	return fmt.Sprintf(`<svg role="img" aria-label="%s" viewBox="0 0 %.0f %.0f">%s</svg>`, name, width, height, s.String())
}

func histogramSVG(run *summary.Summary, m *frames.Metrics) string {
	return atBothWidths("Histogram of frame times", func(s *svg) float64 { return s.histogram(plot.Bars(run, m, 24)) })
}

func (s *svg) histogram(bars []plot.Bar) (height float64) {
	const row = 22.0
	y := 0.0
	for _, b := range bars {
		width := b.Share * s.plotWidth() * 0.85
		s.text(plotLeft+12, y+14, end, b.Label()+" ms")
		s.rect(shadeClass(b.Shade), plotLeft+20, y+2, width, row-6)
		y = s.afterBar(plotLeft+20, width, y+14, plain.Join(plain.Count(b.Count), b.Verdict(), b.Marks)) + row - 14
	}
	return y
}

// afterBar writes a bar's label beside it, or under it if there is no room. It returns the label's y.
func (s *svg) afterBar(left, width, y float64, label string) float64 {
	x := left + width + 8
	if x+drawnWidth(label) > s.width() {
		x = left
		y += lineHeight + 2
	}
	s.text(x, y, start, label)
	return y
}

// boxesSVG draws each run as a violin with its box plot below, all on one axis.
func boxesSVG(runs []namedMetrics) string {
	return atBothWidths("Box and violin plots of frame times", func(s *svg) float64 { return s.boxes(runs) })
}

func (s *svg) boxes(runs []namedMetrics) (height float64) {
	const cells, row, violinHalf = 160, 84.0, 26.0
	axis := axisOf(runs, s.plotWidth())
	x := func(ms float64) float64 { return plotLeft + axis.Position(ms) }
	bottom := row * float64(len(runs))
	for _, ms := range axis.Ticks(50) {
		s.line("rule", x(ms), 0, x(ms), bottom)
		s.text(x(ms), bottom+16, middle, plot.Tick(ms)+" ms")
	}
	for i, r := range runs {
		centre := row*float64(i) + violinHalf + 4
		s.text(plotLeft-12, centre+16, end, r.name)
		var above, below string
		for cell, thickness := range plot.Violin(r.Metrics, axis, cells) {
			at := plotLeft + (float64(cell)+0.5)*s.plotWidth()/cells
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
	return 6 + s.caption(bottom+36,
		"Violin: number of frames, on a log scale. Box: P25 to P75 with the median; whiskers at P1 and P99; dots are outliers.")
}

func worstSVG(frames []render.WorstFrame) string {
	return atBothWidths("The worst frames, stage by stage", func(s *svg) float64 { return s.worstFrames(frames) })
}

func (s *svg) worstFrames(frames []render.WorstFrame) (height float64) {
	const row = 24.0
	stageClass := func(stage int) (class, name string) {
		return fmt.Sprintf("stage%d", stage), render.Stage(stage).String()
	}
	scale := (s.plotWidth() - 20) / max(frames[0].TotalMs, 1)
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
		y = s.afterBar(plotLeft, x-plotLeft, y+15, plain.Or("%s", f.Blame)) + row - 15
	}
	return 6 + s.legend(y+18, int(render.NumStages), stageClass)
}
