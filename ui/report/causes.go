package report

import (
	"fmt"
	"strings"

	"frametop/stats"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func causeSections(s *stats.Summary) []section {
	c := &s.Causes
	var missing []string
	for _, part := range [][2]string{
		{"Android's blame", c.NotMeasured.Blame}, {"Pipeline", c.NotMeasured.Pipeline},
		{"Render stages", c.NotMeasured.Stages}, {"Jank stacks", c.NotMeasured.JankStacks}, {"Call stacks", c.NotMeasured.CallStacks},
	} {
		if part[1] != "" {
			missing = append(missing, fmt.Sprintf("%s: %s.", part[0], part[1]))
		}
	}
	out := []section{blameSection(c.Blame), {title: "Causes: pipeline", table: table{rows: PipelineRows(c)}}}
	out = append(out, stageSections(s.Stages)...)
	return append(out, jankTypesSection(c), stacksSection(c.JankStacks), section{title: "Causes not measured", sentences: missing})
}

// BlameSentence sums up Android's own verdict.
func BlameSentence(b *stats.Blame) string {
	return fmt.Sprintf("%s of %s frames janky", plain.Count(b.JankyFrames), plain.Count(b.TimelineFrames))
}

func blameSection(b *stats.Blame) (s section) {
	if b == nil {
		return s
	}
	s = section{title: "Causes: Android's blame", sentences: []string{BlameSentence(b) + "."}, table: table{head: []string{"Cause", "Frames"}, numeric: 1}}
	for _, c := range b.Causes {
		if c.Frames > 0 {
			s.table.add(c.Cause, plain.Count(c.Frames))
		}
	}
	return s
}

// PipelineRows gives a name and a value for each of timestats' side counters that was measured.
func PipelineRows(c *stats.Causes) [][]string {
	var t table
	latency := func(p *stats.Percentiles) string {
		if p == nil {
			return ""
		}
		return plain.Join(plain.Or("P50 %.0f", p.P50Ms), plain.Or("P99 %.0f", p.P99Ms)) + " ms"
	}
	t.addKnown("Post to acquire", latency(c.PostToAcquire))
	t.addKnown("Post to present", latency(c.PostToPresent))
	t.addKnown("Lost or late", plain.Join(plain.Or("%d dropped", c.DroppedFrames), plain.Or("%d late", c.LateAcquireFrames)))
	if c.GPUCompositionPercent != nil {
		t.add("GPU composition", plain.Percent(*c.GPUCompositionPercent))
	}
	if n := c.BadDesiredPresent; n != nil && *n > 0 {
		t.add("Bad present time", plain.Count(*n))
	}
	return t.rows
}

// StageSentences sums up the render durations.
func StageSentences(s *stats.Stages) (out []string) {
	if s.OverDeadline != nil && s.FrozenFrames != nil && s.FrozenPercent != nil {
		out = append(out, fmt.Sprintf("%s of %s over deadline; %s over 700 ms.",
			plain.Count(*s.OverDeadline), plain.Frames(s.Frames), share(*s.FrozenFrames, *s.FrozenPercent)))
	}
	if t := s.Touch; t != nil {
		out = append(out, fmt.Sprintf("Touch and scroll: %s, %.1f FPS, %s frozen, hitch rate %.0f ms/s.",
			plain.Frames(t.Frames), t.FPS, plain.Percent(t.FrozenPercent), t.HitchMsPerS))
	} else if s.Frames > 0 {
		out = append(out, "Touch and scroll: no frame was driven by input.")
	}
	return out
}

func stageSections(s *stats.Stages) []section {
	if s == nil {
		return nil
	}
	stages := section{
		title: "Causes: render stages (durations in the app, not presentation intervals)", sentences: StageSentences(s),
		table: table{head: []string{"Stage", "P50 ms", "P90 ms", "P99 ms", "Longest", "Blamed"}, numeric: 1},
	}
	add := func(name string, p stats.Percentiles, blamed string) {
		stages.table.add(name, plain.Or("%.2f", p.P50Ms), plain.Or("%.2f", p.P90Ms), plain.Or("%.2f", p.P99Ms), fmt.Sprintf("%.2f", p.MaxMs), blamed)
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
	return []section{stages, {title: "Causes: worst frames", chart: chart{lines: worstLines(s.Worst), svg: func() string { return worstSVG(s.Worst) }}}}
}

func worstLines(frames []stats.WorstFrame) (out []string) {
	const width = 44
	for _, f := range frames {
		bar := string(each(plot.StageCells(f, frames[0].TotalMs, width), plot.StageLetter))
		out = append(out, fmt.Sprintf("%8.2f ms  %-*s  %s", f.TotalMs, width, bar, plain.Or("%s", f.Blame)))
	}
	var legend []string
	for s := range stats.NumStages {
		legend = append(legend, fmt.Sprintf("%c %s", plot.StageLetter(s), s))
	}
	return append(out, strings.Join(legend[:5], "  "), strings.Join(legend[5:], "  "))
}
