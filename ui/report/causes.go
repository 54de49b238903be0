package report

import (
	"fmt"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func causeSections(s *summary.Summary) []section {
	c := &s.Causes
	var missing []string
	note := func(title, reason string) {
		if reason != "" {
			missing = append(missing, fmt.Sprintf("%s: %s.", title, reason))
		}
	}
	note("Android's blame", c.NotMeasured.Blame)
	note("Pipeline", c.NotMeasured.Pipeline)
	note("Render stages", c.NotMeasured.Stages)
	note("Jank stacks", c.NotMeasured.JankStacks)
	note("Call stacks", c.NotMeasured.CallStacks)
	out := []section{blameSection(c.Blame), {title: "Causes: pipeline", table: table{rows: plain.PipelineRows(c)}}}
	out = append(out, stageSections(s.Stages)...)
	if s.Source.Traits().Live { // each live run lacks the same ones, and its verdict says when a trace would help
		missing = nil
	}
	return append(out, jankTypesSection(c), stacksSection(c.JankStacks), section{title: "Causes not measured", sentences: missing})
}

func blameSection(b *summary.Blame) (s section) {
	if b == nil {
		return s
	}
	s = section{
		title:     "Causes: Android's blame",
		sentences: []string{plain.BlameSentence(b) + "."},
		table:     table{head: []string{"Cause", "Frames"}, numeric: 1},
	}
	for _, c := range b.Causes {
		if c.Frames > 0 {
			s.table.add(c.Cause, plain.Count(c.Frames))
		}
	}
	return s
}

func stageSections(s *render.Stages) []section {
	if s == nil {
		return nil
	}
	stages := section{
		title: "Causes: render stages (durations in the app, not presentation intervals)", sentences: plain.StageSentences(s),
		table: table{head: []string{"Stage", "P50 ms", "P90 ms", "P99 ms", "Longest", "Blamed"}, numeric: 1},
	}
	add := func(name string, p frames.Percentiles, blamed string) {
		stages.table.add(name, plain.Or("%.2f", p.P50Ms), plain.Or("%.2f", p.P90Ms), plain.Or("%.2f", p.P99Ms),
			fmt.Sprintf("%.2f", p.MaxMs), blamed)
	}
	for _, stage := range s.Stages {
		add(stage.Name, stage.Percentiles, plain.Count(stage.BlamedFrames))
	}
	if s.Total != nil {
		add("total", *s.Total, plain.Or("%d", s.OverDeadline))
	}
	if t := s.DeviceTotals; t != nil {
		stages.notes = append(stages.notes, "The app's own totals: "+plain.Join(
			fmt.Sprintf("%d rendered", t.Rendered), plain.Or("%d janky", t.Janky), plain.Or("P50 %.0f ms", t.P50Ms),
			plain.Or("P90 %.0f ms", t.P90Ms), plain.Or("P95 %.0f ms", t.P95Ms), plain.Or("P99 %.0f ms", t.P99Ms))+".")
	}
	if len(s.Worst) == 0 {
		return []section{stages}
	}
	worst := chart{lines: worstLines(s.Worst), svg: func() string { return worstSVG(s.Worst) }}
	return []section{stages, {title: "Causes: worst frames", chart: worst}}
}

func worstLines(frames []render.WorstFrame) (out []string) {
	const width = 44
	for _, f := range frames {
		bar := string(coll.Map(plot.StageCells(f, frames[0].TotalMs, width), plot.StageLetter))
		out = append(out, fmt.Sprintf("%8.2f ms  %-*s  %s", f.TotalMs, width, bar, plain.Or("%s", f.Blame)))
	}
	var legend []string
	for s := range render.NumStages {
		legend = append(legend, fmt.Sprintf("%c %s", plot.StageLetter(s), s))
	}
	return append(out, strings.Join(legend[:5], "  "), strings.Join(legend[5:], "  "))
}
