package dashboard

import (
	"fmt"

	"frametop/stats/frames"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// This file is the line on Google Play's two rules for a slow session: too many frames slower than 20 FPS, or than 30 FPS.

// slowRule is how the run does by one of them.
type slowRule struct {
	name    string
	percent float64
	band    frames.Band
	result  string
	style   grid.Style // of the result
}

func (m *model) slowRules(whole *frames.Metrics) [2]slowRule {
	okStyle := shadeStyle(plot.FigureShade(&m.state.Summary, plot.OnlyPlay, plot.Shade(frames.OnPace)))
	rule := func(name string, percent float64, isSlow bool, band frames.Band) slowRule {
		if isSlow {
			return slowRule{name: name, percent: percent, band: band, result: "SLOW", style: grid.Band(band)}
		}
		return slowRule{name: name, percent: percent, band: band, result: "ok", style: okStyle}
	}
	return [2]slowRule{
		rule("20 FPS", whole.Slow20Percent, whole.SlowSession20FPS, frames.Slow20),
		rule("30 FPS", whole.Slow30Percent, whole.SlowSession30FPS, frames.Slow30),
	}
}

// drawSlowSession has gauges only where they are wide enough to read.
func (m *model) drawSlowSession(a grid.Area) {
	const (
		wordsWidth = len("20 FPS: SLOW; 30 FPS: SLOW")
		gaugesFrom = 56
	)
	whole, _ := m.state.Summary.Best()
	if whole == nil {
		a.Text(0, 0, "Slow session "+plain.Unknown, grid.Dim)
		return
	}
	x := a.Text(0, 0, firstThatFits(a.W-wordsWidth, "Slow session at ", "Slow at ", ""), grid.Dim)
	gaugeWidth := (a.W - x) / 2
	hasGauges := a.W-x >= gaugesFrom
	for i, rule := range m.slowRules(whole) {
		if i > 0 {
			x = a.Text(x, 0, "; ", grid.Dim)
		}
		if hasGauges {
			x = m.drawSlowGauge(a.Sub(0, 0, x+gaugeWidth-len(" SLOW;"), 1), x, rule)
		} else {
			x = a.Text(x, 0, rule.name+": ", grid.Normal)
		}
		x = a.Text(x, 0, rule.result, rule.style)
	}
}

// drawSlowGauge fills a row from column x to its end, which it returns. The rule's limit is in the middle of the gauge.
func (m *model) drawSlowGauge(row grid.Area, x int, rule slowRule) int {
	const limit = frames.SlowSessionPercent
	afterName := row.Text(x, 0, rule.name+" ", grid.Normal)
	beforePercent := row.Right(0, fmt.Sprintf("%7s ", plain.Percent(rule.percent)), rule.style)
	gauge := beforePercent.Sub(afterName, 0, row.W, 1)
	gauge.Fill('·', grid.Border)
	over := (rule.percent - limit) / (100 - limit)
	m.drawAroundLimit(gauge, rule.percent/limit, over, grid.Band(rule.band)).Set(0, 0, '│', grid.Normal)
	return row.W
}
