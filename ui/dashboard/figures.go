package dashboard

import (
	"cmp"
	"fmt"
	"strings"

	"frametop/stats/frames"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

const digitRows = 3

// figuresHeight makes room for large digits on a large screen.
func figuresHeight(body grid.Area) int {
	if body.W >= 140 && body.H >= 40 {
		return 5 + digitRows
	}
	return 5
}

var digits = map[rune][digitRows]string{
	'0': {"╭─╮", "│ │", "╰─╯"}, '1': {"╶╮ ", " │ ", "╶┴╴"}, '2': {"╶─╮", "╭─╯", "╰─╴"}, '3': {"╶─╮", " ─┤", "╶─╯"},
	'4': {"╷ ╷", "╰─┤", "  ╵"}, '5': {"╭─╴", "╰─╮", "╶─╯"}, '6': {"╭─╴", "├─╮", "╰─╯"}, '7': {"╶─╮", "  │", "  ╵"},
	'8': {"╭─╮", "├─┤", "╰─╯"}, '9': {"╭─╮", "╰─┤", "╶─╯"}, '.': {" ", " ", "▪"}, '<': {" ", "<", " "}, '%': {" ", " ", "%"},
}

// figure is a panel of three lines, the first of which begins with its number.
type figure struct {
	title, headline, second, third string
	style                          grid.Style
}

func (f figure) draw(a grid.Area, window string) {
	inside := a.Box(f.title)
	a.Caption(a.H-1, window, grid.Dim)
	inside.W++ // the narrowest panels need their right margin
	if inside.H > 3 {
		var large grid.Area
		large, inside = inside.SplitY(digitRows)
		number, _, _ := strings.Cut(f.headline, " ")
		x := 0
		for _, r := range number {
			for y, line := range digits[r] {
				large.Text(x, y, line, f.style)
			}
			x += grid.Width(digits[r][0])
		}
	}
	inside.Text(0, 0, f.headline, f.style)
	inside.Text(0, 1, f.second, grid.Normal)
	inside.Text(0, 2, f.third, grid.Dim)
}

// firstThatFits returns the last text if none does.
func firstThatFits(width int, texts ...string) (text string) {
	for _, text = range texts {
		if grid.Width(text) <= width {
			break
		}
	}
	return text
}

func (m *model) figureStyle(s plot.Shade) grid.Style {
	return shadeStyle(plot.FigureShade(&m.state.Summary, s))
}

// rate picks a figure's milliseconds and FPS from a set of Metrics.
type rate func(*frames.Metrics) (ms, fps *float64)

func (m *model) rateFigure(title string, width int, percentile bool, get rate) figure {
	f := figure{title: title, headline: plain.Unknown, style: grid.Dim}
	whole, basis := m.state.Summary.Best()
	if whole == nil {
		return f
	}
	frameTime := func(ms *float64, basis frames.Basis) string {
		if !percentile {
			basis = frames.Exact // an average is a time, whatever it was taken from
		}
		return plain.FrameTime(ms, basis, 1)
	}
	if ms, fps := get(whole); ms != nil {
		f.headline, f.second, f.style = plain.Or("%.1f FPS", fps), frameTime(ms, basis), m.figureStyle(plot.TimeShade(&m.state.Summary, whole, *ms))
	} else {
		f.second = "too few"
	}
	var ms, fps *float64
	if m.state.Recent != nil {
		ms, fps = get(m.state.Recent)
	}
	value := plain.Or("%.1f", fps)
	f.second = firstThatFits(width-3, f.second, strings.NewReplacer("about ", "~", " to ", "–", " or more", "+").Replace(f.second),
		strings.NewReplacer(" to ", "–", " ms", "ms").Replace(f.second))
	if m.state.Still {
		return f
	}
	f.third = firstThatFits(width-4,
		"last 5s "+cmp.Or(plain.Join(plain.Or("%.1f FPS", fps), frameTime(ms, m.state.RecentBasis)), value), "last 5s "+value, "5s "+value)
	return f
}

func (m *model) drawFigures(a grid.Area) {
	const narrowestJank = 16
	whole, basis := m.state.Summary.Best()
	cards, slow := a.SplitX(a.W - max(28, a.W*3/10))
	width := min(cards.W/4, max((cards.W-narrowestJank)/3, 12))
	window := firstThatFits(width-4, "whole run", "so far")
	for i, f := range []figure{
		m.rateFigure("Average", width, false, func(m *frames.Metrics) (ms, fps *float64) { return &m.AvgMs, &m.AvgFPS }),
		m.rateFigure("P90", width, true, func(m *frames.Metrics) (ms, fps *float64) { return m.P90Ms, m.P90FPS }),
		m.rateFigure("P99", width, true, func(m *frames.Metrics) (ms, fps *float64) { return m.P99Ms, m.P99FPS }),
	} {
		f.draw(cards.Sub(i*width, 0, width, a.H), window)
	}
	_, last := cards.SplitX(3 * width)
	m.jankFigure(whole, last.W-3).draw(last, window)
	m.drawSlowSession(slow.Box("Slow session"), whole)
	slow.Caption(slow.H-1, plain.Join(window, string(basis)), grid.Dim)
}

func (m *model) jankFigure(whole *frames.Metrics, width int) figure {
	if whole == nil {
		return figure{title: "Jank", headline: plain.Unknown, style: grid.Dim}
	}
	share, lost := plain.Percent(whole.JankyPercent), fmt.Sprintf("%.0f ms/s lost", whole.HitchMsPerS)
	return figure{
		title:    "Jank",
		headline: firstThatFits(width, share+" of frames: "+plain.Count(whole.JankyFrames), share+" late", share),
		second:   firstThatFits(width, lost, fmt.Sprintf("%.0f%% lost", whole.HitchMsPerS/10)),
		third:    plain.Count(whole.FrozenFrames) + " frozen",
		style:    m.figureStyle(plot.Shade(whole.JankBand())),
	}
}

// drawSlowSession puts the limit in the middle of each gauge.
func (m *model) drawSlowSession(a grid.Area, whole *frames.Metrics) {
	const label, reading = 7, 11
	gauges := a.Sub(label, 0, a.W-label-reading+1, a.H)
	limit, spacing := gauges.W/2, a.H/3
	var zero frames.Metrics
	figures := cmp.Or(whole, &zero)
	for i, g := range []struct {
		name    string
		percent float64
		slow    bool
		band    frames.Band
	}{
		{"20 FPS", figures.Slow20Percent, figures.SlowSession20FPS, frames.Slow20},
		{"30 FPS", figures.Slow30Percent, figures.SlowSession30FPS, frames.Slow30},
	} {
		y := i*spacing + spacing - 1
		text, style := fmt.Sprintf("%s ok  ", plain.Percent(g.percent)), m.figureStyle(plot.Shade(frames.OnPace))
		if g.slow {
			text, style = fmt.Sprintf("%s SLOW", plain.Percent(g.percent)), grid.Band(g.band)
		} else if whole == nil {
			text, style = plain.Unknown, grid.Dim
		}
		a.Text(0, y, g.name, grid.Normal)
		gauges.Row(y).Fill('·', grid.Border)
		under, over := gauges.Sub(0, 0, limit, a.H), gauges.Sub(limit+1, 0, gauges.W, a.H)
		m.bars.Row(under, y, g.percent/frames.SlowSessionPercent, grid.Band(g.band))
		m.bars.Row(over, y, (g.percent-frames.SlowSessionPercent)/(100-frames.SlowSessionPercent), grid.Band(g.band))
		a.Right(y, text, style)
	}
	bottom := 3*spacing - 1
	gauges.Sub(limit, spacing-1, 1, bottom-spacing+1).Fill('│', grid.Normal)
	a.Sub(0, 0, label+limit+1, a.H).Right(bottom, "limit 25% ╯", grid.Dim)
}
