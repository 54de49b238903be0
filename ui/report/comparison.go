package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/series"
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
	var sides [2][]namedMetrics
	for i, side := range [][]compare.Run{c.Base, c.New} {
		for j, r := range side {
			name := sideNames[i]
			if len(side) > 1 {
				name += fmt.Sprint(" ", j+1)
			}
			m := c.Metrics(r)
			diagnosis := strings.Join(each(r.Summary.Diagnosis, func(d stats.Diagnosis) string { return string(d) }), ", ")
			runs.add(name, r.Name, plain.Or("%s", r.Summary.Label), plain.Count(m.Frames), percentOrUnknown(r.Summary.MissingPercent), plain.Join(diagnosis, simulated(&r.Summary)))
			sides[i] = append(sides[i], namedMetrics{name, m, &r.Summary})
		}
	}
	boxes, base, next := slices.Concat(sides[:]...), &c.Base[0].Summary, &c.New[0].Summary
	builds := ""
	if build(base) != build(next) {
		builds = cmp.Or(build(base), "base") + " against " + cmp.Or(build(next), "new")
	}
	return document{
		title:    cmp.Or(plain.Join(gameName(next), builds, plain.Or("%s", next.Device.Model), simulated(next)), "Base against new"),
		subtitle: plain.Join("frametop comparison", stats.Plural(len(c.Base), "base run"), stats.Plural(len(c.New), "new run")),
		sections: []section{
			{title: "Missing or doubtful", class: doubtClass, sentences: c.Warnings},
			resultSection(c),
			{title: "Limits", sentences: each(c.Limits, VerdictLine)},
			{title: "Frame rate", chart: chart{svg: func() string { return ratesSVG(sides, c.TargetFPS) }}},
			{title: "Share of frames that take longer (log scales)", chart: chart{svg: func() string { return distributionsSVG(sides) }}},
			changesSection(c),
			{title: "Frame times (ms, log scale)", chart: chart{lines: boxLines(boxes), svg: func() string { return boxesSVG(boxes) }}},
			{title: "Runs", table: runs},
		},
	}
}

// changeSize puts all figures on one scale, on which noise is 0. A share moves by its points: from 0.01% to 0.03% is not threefold worse.
func changeSize(ch compare.Change) float64 {
	switch _, unit := figureTitle(ch.Figure); {
	case ch.Delta == nil || ch.Outcome == compare.NoChange:
		return 0
	case unit == "%":
		return math.Abs(*ch.Delta)
	case unit == "ms/s":
		return math.Abs(*ch.Delta) / 10
	}
	return math.Abs(*cmp.Or(ch.DeltaPercent, new(0.0)))
}

// resultSection leads with the largest change.
func resultSection(c *compare.Comparison) section {
	out := section{title: "Result", class: "verdict", sentences: []string{headline(c)}}
	largest := slices.MaxFunc(c.Changes, func(a, b compare.Change) int { return cmp.Compare(changeSize(a), changeSize(b)) })
	if changeSize(largest) >= 0.5 {
		title, unit := figureTitle(largest.Figure)
		value := series.Def{Unit: unit, Decimals: 1}.Format
		out.lead = fmt.Sprintf("The largest change: %s, from %s to %s.", title, value(largest.Base.Median), value(largest.New.Median))
		out.class += map[compare.Outcome]string{compare.Worse: " bad", compare.Better: " good"}[largest.Outcome]
	}
	if slices.ContainsFunc(c.Limits, func(v gate.Verdict) bool { return !v.Passed }) {
		out.class = "verdict bad"
	}
	return out
}

func headline(c *compare.Comparison) string {
	avg := c.Changes[0]
	text := fmt.Sprintf("The average frame time changes by %s (%.2f to %.2f ms).", plain.Signed(avg.Delta, 2, " ms"), avg.Base.Median, avg.New.Median)
	if failed := slices.DeleteFunc(slices.Clone(c.Limits), func(v gate.Verdict) bool { return v.Passed }); len(failed) > 0 {
		text = fmt.Sprintf("%s failed. %s", stats.Plural(len(failed), "check"), text)
	}
	by := map[compare.Outcome][]string{}
	for _, ch := range c.Changes {
		title, _ := figureTitle(ch.Figure)
		by[ch.Outcome] = append(by[ch.Outcome], title)
	}
	if avg.Outcome == compare.TooFewRuns {
		return text + " There are too few runs to say whether that is more than noise."
	}
	if len(by[compare.Worse])+len(by[compare.Better]) == 0 {
		return text + " There is no significant change."
	}
	for _, outcome := range []compare.Outcome{compare.Worse, compare.Better} {
		if len(by[outcome]) > 0 {
			text += fmt.Sprintf(" Significantly %s: %s.", outcome, strings.Join(by[outcome], "; "))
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
		row := []string{figureHeading(ch.Figure), side(ch.Base), side(ch.New), plain.Signed(ch.Delta, 2, ""), plain.Signed(ch.DeltaPercent, 1, "%")}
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
