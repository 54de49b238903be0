package dashboard

import (
	"cmp"
	"fmt"

	"frametop/stats"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
	"frametop/ui/report"
)

var stageStyles = [stats.NumStages]grid.Style{
	grid.Dim, grid.Accent, grid.Good, grid.Yellow, grid.Orange, grid.Teal, grid.Red, grid.Violet, grid.Magenta,
}

func (m *model) drawCauses(a grid.Area) {
	sum := &m.state.Summary
	top, bottom := a.SplitY(max(12, a.H*2/5))
	left, right := top.SplitX(max(38, top.W*2/5))
	blame, pipeline := left.SplitY(left.H - 6)
	m.drawBlame(blame, &sum.Causes)
	drawPipeline(pipeline.Box("Pipeline"), &sum.Causes)
	if sum.Stages == nil || sum.Stages.Frames == 0 {
		notMeasured(right.Box("Render stages"), sum.Causes.NotMeasured.Stages)
		message(bottom.Box("Jank stacks"), "To see what the app was doing in its janky frames, record a trace:\nframetop trace --package "+
			*cmp.Or(sum.Layer.Package, new("PACKAGE")), grid.Dim)
		return
	}
	m.drawStages(right.Box("Render stages · ms in the app"), sum.Stages)
	drawWorst(bottom.Box("Worst frames"), sum.Stages)
}

func notMeasured(a grid.Area, why string) { message(a, "Not measured: "+why+".", grid.Dim) }

func (m *model) drawBlame(a grid.Area, c *stats.Causes) {
	inside := a.Box("Android's blame")
	if c.Blame == nil {
		notMeasured(inside, c.NotMeasured.Blame)
		return
	}
	a.Caption(a.H-1, report.BlameSentence(c.Blame), grid.Dim)
	for y, cause := range c.Blame.Causes {
		style := grid.Normal
		if cause.Frames == 0 {
			style = grid.Dim
		}
		inside.Text(0, y, cause.Cause, style)
		inside.Right(y, plain.Count(cause.Frames), style)
		m.bars.Row(inside.Sub(19, 0, inside.W-26, inside.H), y, float64(cause.Frames)/float64(c.Blame.Causes[0].Frames), grid.Yellow)
	}
}

func drawPipeline(a grid.Area, c *stats.Causes) {
	if c.NotMeasured.Pipeline != "" {
		notMeasured(a, c.NotMeasured.Pipeline)
	}
	for y, row := range report.PipelineRows(c) {
		a.Right(y, row[1], grid.Normal).Text(0, y, row[0], grid.Dim)
	}
}

func (m *model) drawStages(a grid.Area, s *stats.Stages) {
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
func drawWorst(a grid.Area, s *stats.Stages) {
	y := 0
	for _, sentence := range report.StageSentences(s) {
		y = paragraph(a, y, sentence, grid.Normal)
	}
	pitch := 1
	if a.H-y >= 2*len(s.Worst) {
		pitch, y = 2, y+1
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
