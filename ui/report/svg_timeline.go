package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/words"
	"frametop/ui/plot"
)

// timeAxis maps seconds onto the plot.
type timeAxis struct{ length, width float64 }

func (a timeAxis) x(seconds float64) float64 {
	return plotLeft + a.width*min(max(seconds/a.length, 0), 1)
}

func (a timeAxis) label(s *svg, y float64) {
	length := time.Duration(min(a.length, 1e9) * float64(time.Second))
	const labelWidth = 90
	every := plot.TimeTick(length / time.Duration(a.width/labelWidth))
	for at := time.Duration(0); at <= length; at += every {
		s.text(a.x(at.Seconds()), y, middle, words.Clock(at))
	}
}

// curve joins the middles of the spans, and breaks off between those that do not touch.
func (a timeAxis) curve(spans []series.Span, y func(float64) float64) string {
	var d strings.Builder
	for i, s := range spans {
		if i == 0 || spans[i-1].To < s.From {
			fmt.Fprintf(&d, "M%.1f %.1f", a.x(s.From.Seconds()), y(s.Value))
		}
		fmt.Fprintf(&d, "L%.1f %.1f", a.x((s.From+s.To).Seconds()/2), y(s.Value))
	}
	return d.String()
}

// rateScale draws the rules of a chart of FPS, and returns its scale.
func rateScale(s *svg, lo, hi, top, height float64) func(float64) float64 {
	y := func(v float64) float64 { return top + height*(hi-min(max(v, lo), hi))/(hi-lo) }
	for _, fps := range []float64{lo, (lo + hi) / 2, hi} {
		s.line("rule", plotLeft, y(fps), plotLeft+s.plotWidth(), y(fps))
		s.text(plotLeft-8, y(fps)+4, end, fmt.Sprintf("%.0f FPS", fps))
	}
	return y
}

// timelineSVG draws the summary's overview, for a reader without scripts.
func timelineSVG(run *result.Summarized) string {
	const framesTop, framesBottom, rateHeight, laneHeight = 20.0, 180.0, 100.0, 30.0
	var s svg
	d := outline(run, false)
	axis := timeAxis{length: d.Length, width: plotWidth}
	drawWorstFrames(&s, run, axis, framesTop, framesBottom)
	top := framesBottom + 20
	rate := d.Lanes[0]
	s.path("curve accent", axis.curve(rate.spans, rateScale(&s, rate.Low, rate.High, top, rateHeight)))
	s.text(plotLeft+plotWidth+6, top+rateHeight/2, start, rate.Title)
	top += rateHeight + 8
	for _, n := range slices.Concat(d.Stretches, d.Hitches) {
		width := axis.x(n.To) - axis.x(n.From)
		class := n.Class
		if len(n.Labels) > 0 {
			class += " soft" // so that the label can be read
		}
		s.rect(class, axis.x(n.From), top, max(width, 2), 18)
		if label := labelThatFits(n, width); label != "" {
			s.text(axis.x(n.From)+3, top+13, start, label)
		}
	}
	s.text(plotLeft-8, top+13, end, "why")
	axis.label(&s, top+34)
	for _, n := range d.Breaks {
		s.rect("quiet soft", axis.x(n.From), framesTop, axis.x(n.To)-axis.x(n.From), top-framesTop)
	}
	for _, n := range slices.Concat(d.LeftOut, d.Rests) {
		width := axis.x(n.To) - axis.x(n.From)
		s.rect("quiet faint", axis.x(n.From), framesTop, width, top-framesTop)
		if label := labelThatFits(n, width); label != "" {
			s.text(axis.x(n.From)+width/2, framesBottom+14, middle, label)
		}
	}
	free := 0.0 // where the next label may start
	for _, m := range d.Marks {
		s.line("limit "+m.Class, axis.x(m.From), framesTop-14, axis.x(m.From), top)
		if label := []rune(m.Text); axis.x(m.From) >= free {
			label = label[:min(len(label), 30)]
			s.text(axis.x(m.From)+4, framesTop-5, start, string(label))
			free = axis.x(m.From) + 10 + 6.5*float64(len(label))
		}
	}
	drawNotes(&s, d.Notes, axis, framesTop, top)
	top += 44
	for _, l := range d.Lanes[1:] {
		if l.isValue && !l.Key { // the table of readings has them all
			continue
		}
		s.path("curve "+l.Class, axis.curve(l.spans, func(v float64) float64 { return top + (laneHeight-6)*(l.High-v)/(l.High-l.Low) }))
		s.line("rule", plotLeft, top+laneHeight-5, plotLeft+plotWidth, top+laneHeight-5)
		s.text(plotLeft-8, top+8, end, series.Def{Unit: l.Unit}.Format(l.High))
		s.text(plotLeft+plotWidth+6, top+20, start, l.Title)
		top += laneHeight
	}
	shades := shadesOf(&run.Summary)
	s.legend(top+16, len(shades), func(i int) (class, name string) { return shadeClass(shades[i]), shades[i].String() })
	return s.finish("Frame times, frame rate and readings over the run", top+22)
}

// drawNotes marks each of the user's notes with a line, and with as much of its text as fits before the next.
func drawNotes(s *svg, notes []pageEvent, axis timeAxis, top, bottom float64) {
	for i, n := range notes {
		left, right := axis.x(n.From), axis.x(axis.length)
		if i+1 < len(notes) {
			right = axis.x(notes[i+1].From)
		}
		s.line("curve "+n.Class, left, top, left, bottom)
		label := []rune(n.Text)
		if fitting := int((right - left) / meanLetterWidth); fitting < len(label) {
			label = append(label[:max(fitting-1, 0)], '…')
		}
		s.text(left+4, top+12, start, string(label))
	}
}

// labelThatFits is empty if none does.
func labelThatFits(n pageEvent, width float64) string {
	for _, label := range n.Labels {
		if meanLetterWidth*float64(len(label)) < width {
			return label
		}
	}
	return ""
}

// drawWorstFrames has a log scale, so that no frame of the play is clipped.
func drawWorstFrames(s *svg, run *result.Summarized, axis timeAxis, top, bottom float64) {
	sum := &run.Summary
	spans := sum.Overview.Spans(sum.Overview.WorstMs)
	worst := 60.0
	for _, span := range spans {
		if _, shade := worstOfStep(run, span); shade != plot.LeftOut {
			worst = max(worst, span.Value)
		}
	}
	scale := plot.NewAxis(3.5, 1.15*worst, bottom-top)
	y := func(ms float64) float64 { return bottom - scale.Position(ms) }
	for _, ms := range scale.Ticks(18) {
		s.line("rule", plotLeft, y(ms), plotLeft+plotWidth, y(ms))
		s.text(plotLeft-8, y(ms)+4, end, plot.Tick(ms)+" ms")
	}
	paths := map[plot.Shade]string{}
	for _, span := range spans {
		left, right := axis.x(span.From.Seconds()), axis.x(span.To.Seconds())
		_, shade := worstOfStep(run, span)
		paths[shade] += fmt.Sprintf("M%.1f %.0fV%.0fH%.1fV%.0[2]f", left, bottom, y(span.Value), right)
	}
	for _, shade := range shadesOf(sum) {
		s.path("bars "+shadeClass(shade), paths[shade])
	}
	for _, limit := range plot.Limits {
		s.line("limit "+bandClass(limit.Band), plotLeft, y(limit.Ms), plotLeft+plotWidth, y(limit.Ms))
	}
	s.text(plotLeft+plotWidth+6, (top+bottom)/2, start, "Worst frames")
}
