package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

type namedMetrics struct {
	name string
	*stats.Metrics
	run *stats.Summary
}

func comparisonDocument(c *compare.Comparison) document {
	runs := table{head: []string{"Run", "File", "Label", "Frames", "Missing", "Diagnosis"}}
	var boxes []namedMetrics
	for i, side := range [][]compare.Run{c.Base, c.New} {
		for j, r := range side {
			name := []string{"base", "new"}[i]
			if len(side) > 1 {
				name += fmt.Sprint(" ", j+1)
			}
			m := c.Metrics(r)
			diagnosis := strings.Join(each(r.Summary.Diagnosis, func(d stats.Diagnosis) string { return string(d) }), ", ")
			runs.add(name, r.Name, plain.Or("%s", r.Summary.Label), plain.Count(m.Frames), percentOrUnknown(r.Summary.MissingPercent), plain.Join(diagnosis, simulated(&r.Summary)))
			boxes = append(boxes, namedMetrics{name, m, &r.Summary})
		}
	}
	return document{title: "frametop comparison", sections: []section{
		{title: "Missing or doubtful", class: "doubt", sentences: c.Warnings},
		{title: "Result", sentences: []string{headline(c)}},
		{title: "Limits", sentences: each(c.Limits, VerdictLine)},
		changesSection(c),
		{title: "Frame times (ms, log scale)", chart: chart{boxLines(boxes), func() string { return boxesSVG(boxes) }}},
		{title: "Runs", table: runs},
	}}
}

func headline(c *compare.Comparison) string {
	avg := c.Changes[0]
	text := fmt.Sprintf("The average frame time changes by %+.2f ms (%.2f to %.2f ms).", *avg.Delta, avg.Base.Median, avg.New.Median)
	if failed := slices.DeleteFunc(slices.Clone(c.Limits), func(v gate.Verdict) bool { return v.Passed }); len(failed) > 0 {
		text = fmt.Sprintf("%s failed. %s", stats.Plural(len(failed), "check"), text)
	}
	by := map[compare.Outcome][]string{}
	for _, ch := range c.Changes {
		by[ch.Outcome] = append(by[ch.Outcome], ch.Figure)
	}
	if avg.Outcome == compare.TooFewRuns {
		return text + " There are too few runs to say whether that is more than noise."
	}
	if len(by[compare.Worse])+len(by[compare.Better]) == 0 {
		return text + " There is no significant change."
	}
	for _, outcome := range []compare.Outcome{compare.Worse, compare.Better} {
		if len(by[outcome]) > 0 {
			text += fmt.Sprintf(" Significantly %s: %s.", outcome, strings.Join(by[outcome], ", "))
		}
	}
	return text
}

func changesSection(c *compare.Comparison) section {
	several := len(c.Base)+len(c.New) > 2
	side := func(s *compare.Side) string {
		switch {
		case s == nil:
			return plain.Unknown
		case several:
			return fmt.Sprintf("%.2f ±%.2f", s.Median, math.Max(s.Max-s.Median, s.Median-s.Min))
		}
		return fmt.Sprintf("%.2f", s.Median)
	}
	out := section{
		title: fmt.Sprintf("Change (%s figures), against a target of %.4g FPS", c.Basis, c.TargetFPS),
		table: table{head: []string{"Figure", "Base", "New", "Change", "%"}, numeric: 1},
	}
	tested := c.Changes[0].P != nil
	if tested {
		out.table.head = append(out.table.head, "Verdict")
		out.notes = append(out.notes, "~ is no significant change: within 0.5%, or p (Mann-Whitney U) is not under 0.01, or under 0.05 with four runs a side. "+
			"Sides that lie far apart but for one run each differ whatever p is.")
	}
	if several {
		out.notes = append(out.notes, "Each value is the median of its runs, ± the furthest run from it.")
	}
	for _, ch := range c.Changes {
		row := []string{ch.Figure, side(ch.Base), side(ch.New), plain.Or("%+.2f", ch.Delta), plain.Or("%+.1f%%", ch.DeltaPercent)}
		if tested {
			row = append(row, strings.Replace(string(ch.Outcome), string(compare.NoChange), "~", 1)+strings.TrimPrefix(plain.Or(" p=%.3f", ch.P), plain.Unknown))
		}
		out.table.add(row...)
	}
	return out
}

func axisOf(runs []namedMetrics, length float64) plot.Axis {
	return plot.AxisFor(length, each(runs, func(r namedMetrics) *stats.Metrics { return r.Metrics })...)
}

func boxLines(runs []namedMetrics) []string {
	axis := axisOf(runs, 64)
	var t table
	for _, r := range runs {
		t.add(r.name, string(plot.BoxRow(r.Metrics, axis)))
	}
	t.add("", string(plot.TickRow(axis)))
	t.add("", plot.BoxLegend)
	return t.lines()
}
