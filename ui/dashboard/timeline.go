package dashboard

import (
	"fmt"
	"math"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

const leftGutter = 5

func rightGutter(width int) int {
	if width >= 110 {
		return 15
	}
	return 7
}

// columns is the number of bars in the open tab's chart.
func (m *model) columns() int {
	if m.tab == systemTab {
		return max(m.width, tabWidth) - m.sideWidth() - 3 - m.labelWidth() - laneValue
	}
	return max(m.width, minWidth) - 3 - leftGutter - rightGutter(m.width)
}

// drawTimeline spans the screen.
func (m *model) drawTimeline(a grid.Area, b *bars) {
	n := len(b.ends)
	title := "Frame time"
	var fps []float64
	if m.window.showsFPS(b) {
		title = "FPS"
		fps = m.line(b, frameRateLine)
	}
	a.Box(title + " · " + m.window.describe())
	inside := a.Sub(1, 1, a.W-2, a.H-2) // wider than a box's inside: the scale's labels stand in its margins
	readout, style := m.readout(b, fps)
	a.Caption(0, readout, style)
	m.drawTimeAxis(a.Sub(1+leftGutter, 0, n, a.H), b)
	hasStrip := inside.H >= 4
	if hasStrip {
		var strip grid.Area
		inside, strip = inside.SplitY(inside.H - 1)
		m.drawWhy(strip, leftGutter, b)
		labelCauses(strip.Sub(leftGutter, 0, n, 1), m.hitchesIn(b))
	}
	chart := inside.Sub(leftGutter, 0, n, inside.H)
	if fps != nil {
		m.drawFPS(inside, leftGutter, b, fps)
		if !hasStrip { // a rate hides spikes
			m.markSpikes(chart.Row(chart.H-1), b)
		}
	} else {
		m.drawFrames(inside, chart, b)
	}
	if !m.state.Following {
		message(chart.Sub(2, 0, n-4, chart.H), " "+m.whyEmpty()+" ", grid.Normal)
	}
}

func (m *model) drawFrames(a, chart grid.Area, b *bars) {
	top := m.scaleTop(b.frames, chart.H)
	drawScale(a, chart, top)
	fps := m.line(b, frameRateLine)
	for x, f := range b.frames {
		style := shadeStyle(m.frameShade(f))
		if x == b.cursor {
			chart.Sub(x, 0, 1, chart.H).Fill('│', grid.Accent)
			style = grid.Accent
		}
		if m.state.Timeline.IsLeftOut(f) {
			m.drawLeftOutFrame(chart, x, f, top, style)
			continue
		}
		m.drawBar(chart, x, 1000/fps[x]/top, units.Millis(f.Time)/top, style)
	}
	marks := m.marksIn(b)
	marks.fill(chart)
	marks.flagNotes(chart)
	m.labelLengths(chart, b, top)
	marks.label(chart)
}

// drawBar is solid up to a column's average frame and thin up to its worst, so the more frames were late, the more of it is solid.
// Both are shares of the chart's height.
func (m *model) drawBar(chart grid.Area, x int, average, worst float64, style grid.Style) {
	const alike = 0.9 // of the worst frame; an average above this differs from it by little more than jitter
	if average < alike*worst {
		m.bars.Whisker(chart, x, average, worst, style)
	} else {
		m.bars.Column(chart, x, worst, style)
	}
	if worst > 1 {
		chart.Set(x, 0, '▲', style)
	}
}

func (m *model) whyEmpty() string {
	switch s := &m.state; {
	case s.Filter != sample.Filter{}:
		return fmt.Sprintf("No layer matches %s yet; l lists those that drew.", s.Filter)
	case len(s.Layers) > 0:
		return "Only system UI is drawing. Start the game, or press l."
	}
	return "Waiting for frames. Start the game, with the screen on."
}

// readout is the cursor's frame, or else the run's jank.
func (m *model) readout(b *bars, fps []float64) (string, grid.Style) {
	s := &m.state
	switch {
	case b.cursor >= 0:
		f := b.frames[b.cursor]
		if f.Time == 0 {
			return plain.Instant(*m.window.cursor) + "  no frame", grid.Accent
		}
		length := fmt.Sprintf("%.2f ms", units.Millis(f.Time))
		if f.PollFrames > 0 {
			// Only the frame's bucket is known, unless the polls have timed it beyond the last label.
			label := max(frames.BucketOf(f.Time).LabelTime(), f.Time.Truncate(time.Millisecond))
			length = frames.Timestats.FrameTime(units.Millis(label), 0)
		}
		shade := m.frameShade(f)
		if fps != nil && b.step > 0 && !math.IsNaN(fps[b.cursor]) {
			return plain.Join(words.Clock(f.At), fmt.Sprintf("%.1f FPS", fps[b.cursor]), "worst "+length), shadeStyle(shade)
		}
		return plain.Join(plain.Instant(f.At), length, shade.String()), shadeStyle(shade)
	case s.Trouble != nil:
		return "no data", grid.Red
	}
	whole, _ := s.Summary.Best()
	if whole == nil {
		return "no frames yet", grid.Dim
	}
	janky := plain.Percent(whole.JankyPercent) + " janky"
	if m.window.zoom != wholeRun { // the title beside it names a shorter time
		janky = "whole run: " + janky
	}
	frozen := plain.Count(whole.FrozenFrames) + " frozen"
	texts := []string{plain.Join(janky, frozen), janky, ""}
	if extra := string(plot.ExtraIn(&s.Summary)); extra != "" && whole.JankBand() != frames.OnPace {
		texts = []string{plain.Join(janky, frozen, extra), plain.Join(janky, extra), ""}
	}
	return firstThatFits(m.width-32, texts...), shadeStyle(plot.JankShade(&s.Summary, whole))
}

// scaleTop shows both limits, and grows with the play's worst frame in view only so far that normal frames stay visible.
func (m *model) scaleTop(frames []timeline.Frame, rows int) float64 {
	var worst float64
	for _, f := range frames {
		if !m.state.Timeline.IsLeftOut(f) {
			worst = max(worst, units.Millis(f.Time))
		}
	}
	top := 56.0
	for _, next := range []float64{70, 85, 105, 140} {
		if worst > top && next <= 17*float64(rows) {
			top = next
		}
	}
	return top
}

func drawScale(a, chart grid.Area, top float64) {
	labels := a.Sub(0, 0, leftGutter-1, a.H)
	a.Sub(leftGutter-1, 0, 1, a.H).Fill('│', grid.Border)
	label := func(ms float64, style grid.Style) int {
		y := chart.H - 1 - min(int(ms/top*float64(chart.H)), chart.H-1)
		labels.Right(y, fmt.Sprintf("%4.0f", ms), style)
		a.Set(leftGutter-1, y, '┤', grid.Border)
		return y
	}
	if chart.H >= 10 {
		label(1000.0/120, grid.Dim)
	}
	label(top, grid.Dim)
	label(1000.0/60, grid.Dim)
	for _, limit := range plot.Limits {
		style := grid.Band(limit.Band)
		y := label(limit.Ms, style)
		chart.Row(y).Fill('╌', style)
		name := limit.Band.String()
		if room := a.W - leftGutter - chart.W - 1; len(name) > room {
			name = fmt.Sprintf("%d FPS", limit.FPS)
		}
		a.Text(leftGutter+chart.W+1, y, name, style)
	}
}

// drawTimeAxis writes into the last row of a chart's columns, and notes their place for the mouse.
func (m *model) drawTimeAxis(columns grid.Area, b *bars) {
	m.chart = chartPlace{area: columns, bars: b}
	axis := columns.Row(columns.H - 1)
	drawTimes(axis, b, m.window.cursor == nil && !m.state.Still)
	axis.Set(b.cursor, 0, '▲', grid.Accent)
}

// drawTimes gives the run's own clock, as sentences do. It leaves out a time of which the cursor would hide a digit.
func drawTimes(a grid.Area, b *bars, endsNow bool) {
	end := b.ends[len(b.ends)-1]
	room := a.W - 7
	if endsNow {
		a.Right(0, " now ", grid.Dim)
		room -= 5
	}
	tick := plot.TimeTick((end - b.from) * 12 / time.Duration(a.W))
	free := 0 // the first column after the last label
	for at := max(0, b.from).Truncate(tick); at <= end; at += tick {
		x := b.column(at + 1)
		clock := words.Clock(at)
		underCursor := b.cursor > x && b.cursor <= x+len(clock)
		if x >= free && x < room && !underCursor {
			free = a.Text(x, 0, " "+clock+" ", grid.Dim)
		}
	}
}
