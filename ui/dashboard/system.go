package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/series"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// The System tab:
//
//	FPS curve            threads
//	why
//	a lane each          cores
//	lanes that are lacking
//	explanation
//
// Its later pages have the game's own values as their lanes.

// The widths of the columns to the left and the right of a lane.
const (
	laneLabel = 7
	laneValue = 9
)

// lane shows the first of its series that the phone has.
type lane struct {
	label  string
	style  grid.Style
	series []series.Name
}

var lanes = []lane{
	{label: "thread", style: grid.Orange, series: []series.Name{series.BusiestThread}},
	{label: "GPU", style: grid.Teal, series: []series.Name{series.GPU}},
	{label: "clock", style: grid.Accent, series: []series.Name{series.CPUClock}},
	{label: "memory", style: grid.Violet, series: []series.Name{series.RSS}},
	{label: "power", style: grid.Yellow, series: []series.Name{series.Power}},
	{label: "skin", style: grid.Red, series: []series.Name{series.SkinC, series.BatteryC}},
}

// lanes returns the lanes that have had a value, each with only the series that it shows.
// For the others, it returns a sentence for each reason why they have none.
func (m *model) lanes() (shown []lane, lacking []string) {
	readings := &m.state.Timeline.Readings
	defaultReason := "not read yet"
	if m.controls == nil {
		defaultReason = "not in this file"
	}
	var reasons []string
	labels := map[string][]string{}
	for _, l := range lanes {
		if i := slices.IndexFunc(l.series, func(name series.Name) bool { return readings.Track(name).Measured() }); i >= 0 {
			if l.series[i] == series.BatteryC {
				l.label = "battery"
			}
			l.series = l.series[i : i+1]
			shown = append(shown, l)
			continue
		}
		reason := cmp.Or(readings.Track(l.series[0]).Reason(), defaultReason)
		if labels[reason] == nil {
			reasons = append(reasons, reason)
		}
		labels[reason] = append(labels[reason], l.label)
	}
	for _, reason := range reasons {
		lacking = append(lacking, fmt.Sprintf("No %s: %s.", strings.Join(labels[reason], ", "), reason))
	}
	return shown, lacking
}

func (m *model) sideWidth() int {
	t := &m.state.Timeline
	hasNoLoad := t.Threads.Empty() && !t.Readings.Track(series.SystemCPU).Measured()
	if hasNoLoad || len(m.valueLanes()) > 0 { // the names of values need the room
		return 0
	}
	return min(max(m.width/4, 26), 42)
}

func (m *model) drawSystem(a grid.Area, b *bars) {
	shown, lacking := m.lanes()
	if values := m.valueLanes(); len(values) > 0 {
		shown, lacking = values, nil
	}
	labelWidth := m.labelWidth()
	a = m.explainView(b).draw(a)
	a, notes := a.SplitY(a.H - len(lacking))
	for y, line := range lacking {
		notes.Text(1, y, line, grid.Dim)
	}
	box, side := a.SplitX(a.W - m.sideWidth())
	if side.W > 0 {
		m.drawLoad(side, b)
	}
	title := plain.Join("FPS", m.window.describe(), m.describeValuePage())
	box.Box(title)
	fps := m.line(b, frameRateLine)
	if readout, style := m.readout(b, fps); grid.Width(readout)+grid.Width(title)+8 < box.W {
		box.Caption(0, readout, style)
	}
	m.drawTimeAxis(box.Sub(2+labelWidth, 0, len(b.ends), box.H), b)
	inside := box.Sub(2, 1, box.W-3, box.H-2)
	pitch := max(1, (inside.H*3/5+2)/len(lanes)-1+inside.H/24)
	curve, rest := inside.SplitY(inside.H - 1 - pitch*len(shown))
	m.drawFPS(curve, labelWidth, b, fps)
	m.drawWhy(rest, labelWidth, b)
	for i, l := range shown {
		m.drawLane(rest.Sub(0, 1+i*pitch, rest.W, pitch), l, b)
	}
}

func (m *model) drawLane(a grid.Area, l lane, b *bars) {
	if a.H >= 4 { // a row of air between lanes
		a = a.Sub(0, 1, a.W, a.H)
	}
	track := m.state.Timeline.Readings.Track(l.series[0])
	values := m.line(b, l.series[0])
	lo, hi := plot.SeriesScale(track.Def, values)
	labelWidth := m.labelWidth()
	chart := a.Sub(labelWidth, 0, len(values), a.H)
	a.Text(0, a.H-1, l.label, grid.Dim)
	for x, v := range values {
		style := l.style
		if x == b.cursor {
			chart.Sub(x, 0, 1, chart.H).Fill('│', grid.Accent)
			style = grid.Bold
		}
		// The top eighth stays empty, or the lane would run into the one above.
		m.bars.Column(chart, x, max((v-lo)/(hi-lo), 1e-9)*(1-0.125/float64(chart.H)), style)
	}
	now := track.Current(m.state.Timeline.Latest())
	if b.cursor >= 0 && !math.IsNaN(values[b.cursor]) {
		now = &values[b.cursor]
	} else if b.cursor >= 0 {
		now = nil
	}
	text := plain.Unknown
	if now != nil {
		text = laneText(track.Def, *now)
	}
	a.Text(labelWidth+chart.W+1, a.H-1, text, grid.Normal)
}

// laneText is the most exact form of a value that fits beside its lane.
func laneText(def series.Def, v float64) string {
	whole := def
	whole.Decimals = 0
	toDigits := func(n int) string { return strconv.FormatFloat(v, 'g', n, 64) }
	return firstThatFits(laneValue-1, def.Format(v), whole.Format(v), toDigits(3), toDigits(2))
}
