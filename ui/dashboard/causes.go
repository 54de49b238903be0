package dashboard

import (
	"fmt"

	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

var stageStyles = [render.NumStages]grid.Style{
	grid.Dim, grid.Accent, grid.Good, grid.Yellow, grid.Orange, grid.Teal, grid.Red, grid.Violet, grid.Magenta,
}

// drawCauses has a panel only for what was measured. For an app that draws with the UI toolkit, that is its render stages.
func (m *model) drawCauses(a grid.Area, b *bars) {
	sum := &m.state.Summary
	toolkit := sum.Stages != nil && sum.Stages.Frames > 0
	if !toolkit || b.cursor >= 0 || a.H >= 32 {
		a = m.explainView(b).draw(a)
	}
	if !toolkit || a.H >= 30 {
		chartHeight := a.H * 4 / 10
		if toolkit {
			chartHeight = a.H * 3 / 10
		}
		var chart grid.Area
		chart, a = a.SplitY(max(7, chartHeight))
		m.drawTimeline(chart, b)
	}
	if toolkit {
		top, bottom := a.SplitY(max(12, a.H*2/5))
		left, right := top.SplitX(max(38, top.W*2/5))
		m.drawCounters(left, b, false)
		m.drawStages(right.Box("Render stages · ms in the app"), sum.Stages)
		drawWorst(bottom.Box("Worst frames"), sum.Stages)
		return
	}
	left, right := a.SplitX(a.W - max(38, a.W/3))
	if !m.drawCounters(right, b, true) {
		left = a
	}
	m.drawEpisodes(left)
}

// drawCounters stacks the small panels that have something to show, and reports whether any has.
func (m *model) drawCounters(a grid.Area, b *bars, withThreads bool) bool {
	c := &m.state.Summary.Causes
	pipeline := plain.PipelineRows(c)
	var above []func(grid.Area)
	if !m.state.Timeline.Threads.Empty() && (withThreads || c.Blame == nil) {
		above = append(above, func(a grid.Area) { m.drawThreads(a, m.moment(b)) })
	}
	if c.Blame != nil {
		above = append(above, func(a grid.Area) { m.drawBlame(a, c) })
	}
	if rows := len(pipeline) + 2; len(pipeline) > 0 && a.H >= rows+4*len(above) {
		own := a
		if len(above) > 0 {
			a, own = a.SplitY(a.H - rows)
		}
		drawPipeline(own.Box("Pipeline"), pipeline)
	}
	for i, draw := range above {
		top := i * a.H / len(above)
		bottom := (i + 1) * a.H / len(above)
		draw(a.Sub(0, top, a.W, bottom-top))
	}
	return len(above)+len(pipeline) > 0
}

func (m *model) drawBlame(a grid.Area, c *summary.Causes) {
	inside := a.Box("Android's blame")
	a.Caption(a.H-1, plain.BlameSentence(c.Blame), grid.Dim)
	for y, cause := range c.Blame.Causes {
		style := grid.Normal
		if cause.Frames == 0 {
			style = grid.Dim
		}
		inside.Text(0, y, cause.Cause, style)
		inside.Right(y, plain.Count(cause.Frames), style)
		share := float64(cause.Frames) / float64(c.Blame.Causes[0].Frames)
		m.bars.Row(inside.Sub(19, 0, inside.W-26, inside.H), y, share, grid.Yellow)
	}
}

func drawPipeline(a grid.Area, rows [][]string) {
	for y, row := range rows {
		a.Right(y, row[1], grid.Normal).Text(0, y, row[0], grid.Dim)
	}
}

func (m *model) drawStages(a grid.Area, s *render.Stages) {
	const columns = "%5s%6s%7s"
	table, bars := a.SplitX(min(a.W, 46))
	table.Right(0, fmt.Sprintf(columns, "P50", "P99", "blamed"), grid.Dim)
	for i, stage := range s.Stages {
		figures := fmt.Sprintf(columns, plain.Or("%.1f", stage.P50Ms), plain.Or("%.1f", stage.P99Ms), plain.Count(stage.BlamedFrames))
		name := table.Right(i+1, figures, grid.Normal)
		style := stageStyles[stage.Stage]
		name.Text(0, i+1, fmt.Sprintf("%c %s", plot.StageLetter(stage.Stage), stage.Name), style)
		m.bars.Row(bars.Sub(1, 0, bars.W, bars.H), i+1, float64(stage.BlamedFrames)/float64(s.Stages[0].BlamedFrames), style)
	}
}

// drawWorst starts each stage's stretch with its letter, since colour alone would not tell them apart.
func drawWorst(a grid.Area, s *render.Stages) {
	y := 0
	for _, sentence := range plain.StageSentences(s) {
		y = paragraph(a, y, sentence, grid.Normal)
	}
	pitch := 1
	if a.H-y >= 2*len(s.Worst) {
		pitch = 2
		y++
	}
	bars := a.Sub(10, 0, a.W-29, a.H)
	for _, f := range s.Worst {
		a.Text(0, y, fmt.Sprintf("%6.1f ms", f.TotalMs), grid.Bold)
		cells := plot.StageCells(f, s.Worst[0].TotalMs, bars.W)
		for x, stage := range cells {
			r := '▇'
			if x == 0 || cells[x-1] != stage {
				r = plot.StageLetter(stage)
			}
			bars.Set(x, y, r, stageStyles[stage])
		}
		a.Text(11+len(cells), y, plain.Or("%s", f.Blame), grid.Dim)
		y += pitch
	}
}
