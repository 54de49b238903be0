package dashboard

import (
	"fmt"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

// drawOverview lays the panels out by the terminal's size alone, so that nothing moves as text comes and goes.
func (m *model) drawOverview(a grid.Area, b *bars) {
	if m.height < boxesFrom {
		m.drawCompact(a, b)
		return
	}
	topHeight := 5
	if m.width >= 140 && m.height >= 40 {
		topHeight = 7
	}
	top, chart := a.SplitY(topHeight)
	if m.showsChange() {
		var row grid.Area
		row, chart = chart.SplitY(1)
		m.drawChange(row)
	}
	explained := b.cursor >= 0
	if m.height >= panelsFrom {
		var bottom grid.Area
		chart, bottom = chart.SplitY(chart.H - min(max(chart.H*9/20, 5), 14))
		histogram, right := bottom.SplitX(max(bottom.W*2/5, 31))
		if right.W < 30 {
			right = bottom
		} else {
			m.drawHistogram(histogram)
		}
		if explained {
			m.explainCursor(b).write(right.Box("Cursor"))
		} else {
			cost, slow := right.SplitY(right.H - 1)
			m.drawCost(cost)
			m.drawSlowSession(slow.Sub(1, 0, slow.W-2, 1))
		}
		explained = false
	}
	m.drawTimeline(chart, b)
	switch {
	case m.state.Trouble != nil:
		m.explainTrouble().write(top.Box("Now"))
	case explained:
		m.explainCursor(b).write(top.Box("Cursor"))
	default:
		cardWidth := max(12, top.W/7)
		cards := min(max((top.W-36)/cardWidth, 0), 3)
		now, figures := top.SplitX(top.W - cards*cardWidth)
		m.drawNow(now, b)
		m.drawFigures(figures, cards)
	}
}

// drawCompact has no room for borders.
func (m *model) drawCompact(a grid.Area, b *bars) {
	top, chart := a.SplitY(3)
	top = top.Sub(1, 0, top.W-2, top.H)
	if m.state.Trouble != nil {
		m.explainTrouble().write(top)
	} else {
		now := m.now(b)
		rest := m.drawRate(top, now.Now, now.style)
		rest.Text(0, 0, "FPS · "+now.state, now.style)
		shown, _ := m.shownSegments()
		for y, f := range []card{averageCard, p99Card} {
			fps, _, style := m.read(f, shown)
			x := rest.Text(0, y+1, fmt.Sprintf("%-8s", f.title), grid.Dim)
			x = rest.Text(x, y+1, fps, style)
			rest.Text(x+1, y+1, firstThatFits(rest.W-x-1, string(shown.extra), ""), grid.Dim)
		}
	}
	m.drawFrames(chart.Sub(1, 0, chart.W-2, chart.H), chart.Sub(1+leftGutter, 0, len(b.ends), chart.H), b)
}

var grades = map[summary.Grade]struct {
	name  string
	style grid.Style
}{
	summary.Good:       {name: "Good", style: grid.Good},
	summary.MostlyGood: {name: "Mostly good", style: grid.Yellow},
	summary.NeedsWork:  {name: "Needs work", style: grid.Orange},
	summary.NoGrade:    {name: "No verdict", style: grid.Dim},
}

// drawCost lists the run's episodes. The one that cost most time comes first.
func (m *model) drawCost(a grid.Area) {
	const roomForBoth = 8 // rows, for the headline and the episodes
	inside := a.Box("Cost most")
	v := maybe.Value(m.state.Summary.Verdict)
	if m.state.LeftOutNow() != nil {
		// A run that ended now would lack its play. The headline says so, and a row would read as a hang.
		v.Episodes = coll.Without(v.Episodes, func(e summary.Episode) bool { return e.Kind == summary.MissingEpisode })
	}
	grade := grades[v.Grade]
	costsNothing := v.Grade != summary.NeedsWork && summary.LostBy(v.Episodes) == 0
	headlineSaysIt := len(v.Episodes) == 0 || v.Grade == summary.NoGrade || v.Grade == summary.Good || costsNothing
	y := 0
	if headlineSaysIt || inside.H >= roomForBoth {
		y = explanation{heading: v.Headline, style: grade.style}.write(inside)
	} else {
		a.Caption(0, grade.name, grade.style)
	}
	shown := min(len(v.Episodes), inside.H-y)
	for i, e := range v.Episodes[:shown] {
		drawEpisode(inside.Row(y+i), e)
	}
	if rest := v.Episodes[shown:]; len(rest) > 0 && (shown > 0 || !headlineSaysIt) {
		a.Caption(a.H-1, plain.More(rest), grid.Dim)
	}
}

func drawEpisode(row grid.Area, e summary.Episode) {
	where := maybe.Value(e.Segment)
	if where == "" && e.StartS != nil {
		where = words.At(*e.StartS)
	}
	x := row.Text(0, 0, fmt.Sprintf("%6s ", plain.Lost(e.LostS)), grid.Bold)
	place, what := row.Sub(x, 0, row.W, 1).SplitX(max(7, row.W/8))
	place.Sub(0, 0, place.W-1, 1).Text(0, 0, where, grid.Dim)
	what.Text(0, 0, firstThatFits(what.W, e.Text, e.Brief), grid.Normal)
}

// drawAroundLimit fills a share of each half of a row, and returns the cell between them for the limit's mark.
func (m *model) drawAroundLimit(row grid.Area, under, over float64, style grid.Style) grid.Area {
	left, rest := row.SplitX(row.W / 2)
	mark, right := rest.SplitX(1)
	m.bars.Row(left, 0, under, style)
	m.bars.Row(right, 0, over, style)
	return mark
}
