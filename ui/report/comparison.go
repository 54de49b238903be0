package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

type namedMetrics struct {
	name string
	*frames.Metrics
	run *summary.Summary
}

func diagnosisList(s *summary.Summary) string {
	return strings.Join(each(s.Diagnosis, func(d summary.Diagnosis) string { return string(d) }), ", ")
}

func runName(side, number, of int) string {
	if of == 1 {
		return sideNames[side]
	}
	return fmt.Sprint(sideNames[side], " ", number+1)
}

// counted returns the runs that the comparison's figures are of.
func counted(c *compare.Comparison) (sides [2][]namedMetrics) {
	for i, all := range [][]compare.Run{c.Base, c.New} {
		for _, r := range c.Counted[i] {
			number := slices.IndexFunc(all, func(other compare.Run) bool { return other.Name == r.Name })
			sides[i] = append(sides[i], namedMetrics{runName(i, number, len(all)), figure.In(&r.Summary, c.Basis).Metrics, &r.Summary})
		}
	}
	return sides
}

func comparisonDocument(c *compare.Comparison) document {
	runs := table{head: []string{"Run", "File", "Label", "Frames", "Missing", "Diagnosis"}}
	for i, side := range [][]compare.Run{c.Base, c.New} {
		for j, r := range side {
			s := &r.Summary
			runs.add(runName(i, j, len(side)), r.Name, plain.Or("%s", s.Label), plain.Count(cmp.Or(figure.In(&r.Summary, c.Basis).Metrics, &frames.Metrics{}).Frames),
				percentOrUnknown(s.MissingPercent), plain.Join(diagnosisList(s), simulated(s)))
		}
	}
	base, next, builds := &c.Base[0].Summary, &c.New[0].Summary, ""
	if build(base) != build(next) {
		builds = cmp.Or(build(base), "base") + " against " + cmp.Or(build(next), "new")
	}
	d := document{
		title:    cmp.Or(plain.Join(gameName(next), builds, plain.Or("%s", next.Device.Model), part(next), simulated(next)), "Base against new"),
		subtitle: plain.Join("frametop comparison", words.Plural(len(c.Base), "base run"), words.Plural(len(c.New), "new run")),
		sections: []section{
			{title: "Missing or doubtful", class: doubtClass, sentences: each(c.Warnings, compare.Warning.String)}, resultSection(c), {title: "Limits", sentences: each(c.Limits, VerdictLine)},
		},
	}
	d.sections = append(d.sections, comparisonDetail(c)...)
	if sides := counted(c); c.Changes[0].Delta != nil {
		boxes := slices.Concat(sides[:]...)
		d.sections = append(d.sections, section{title: "Frame times (ms, log scale)", chart: chart{lines: boxLines(boxes), svg: func() string { return boxesSVG(boxes) }}})
	}
	d.sections = append(d.sections, section{title: "Runs", table: runs})
	return d
}

// comparisonDetail is empty if a side has no figures.
func comparisonDetail(c *compare.Comparison) []section {
	if c.Changes[0].Delta == nil {
		return nil
	}
	differences, sides := table{head: []string{"", "Base", "New"}}, counted(c)
	for _, d := range c.Differences {
		differences.add(d.What, cmp.Or(strings.Join(d.Base, ", "), plain.Unknown), cmp.Or(strings.Join(d.New, ", "), plain.Unknown))
	}
	return []section{
		{title: "What differs", table: differences},
		{title: "Frame rate", chart: chart{svg: func() string { return ratesSVG(sides, c.TargetFPS) }}},
		{title: "Share of frames that take longer (log scales)", chart: chart{svg: func() string { return distributionsSVG(sides) }}},
		changesSection(c), segmentChangesSection(c),
	}
}

func segmentChangesSection(c *compare.Comparison) section {
	t := table{head: []string{"Segment", "Runs", "Average (ms)", "%", "P99 (ms)", "Longest (ms)", "Verdict"}, numeric: 1, wraps: true}
	for _, seg := range c.Segments {
		pair := func(name, format string) string {
			ch := seg.Changes[slices.IndexFunc(seg.Changes, func(ch compare.Change) bool { return ch.Figure == name })]
			if ch.Delta == nil {
				return plain.Unknown
			}
			return fmt.Sprintf(format+" to "+format, ch.Base.Median, ch.New.Median)
		}
		avg, outcome := seg.Changes[0], ""
		if avg.P != nil {
			outcome = outcomeCell(avg.Outcome)
		}
		t.add(seg.Name, fmt.Sprintf("%d, %d", seg.BaseRuns, seg.NewRuns), pair("avg_ms", "%.1f"), plain.Signed(avg.DeltaPercent, 1, "%"),
			pair("p99_ms", "%.0f"), pair("max_ms", "%.0f"), outcome)
	}
	return section{title: "Segments", table: t.withoutEmptyColumn(len(t.head) - 1)}
}

// changeSize puts all figures on one scale, on which noise is 0. A share moves by its points: from 0.01% to 0.03% is not threefold worse.
func changeSize(ch compare.Change) float64 {
	switch unit := figure.Known(ch.Figure).Unit; {
	case ch.Delta == nil || ch.Outcome == compare.NoChange:
		return 0
	case unit == figure.Percent:
		return math.Abs(*ch.Delta)
	case unit == figure.MsPerS:
		return math.Abs(*ch.Delta) / 10
	}
	return math.Abs(maybe.Value(ch.DeltaPercent))
}

// resultSection leads with the largest change.
func resultSection(c *compare.Comparison) section {
	out := section{title: "Result", class: "verdict", sentences: []string{headline(c)}}
	largest := slices.MaxFunc(c.Changes, func(a, b compare.Change) int { return cmp.Compare(changeSize(a), changeSize(b)) })
	if changeSize(largest) >= 0.5 {
		f := figure.Known(largest.Figure)
		out.lead = fmt.Sprintf("The largest change: %s, from %s to %s.", f.Title, f.Format(largest.Base.Median, 1), f.Format(largest.New.Median, 1))
		out.class += map[compare.Outcome]string{compare.Worse: " bad", compare.Better: " good"}[largest.Outcome]
	}
	if len(failures(c.Limits)) > 0 {
		out.class = "verdict bad"
	}
	return out
}

func headline(c *compare.Comparison) string {
	avg := c.Changes[0]
	if avg.Delta == nil {
		return "There is no comparison: one side has no run that is not spoiled."
	}
	text := fmt.Sprintf("The average frame time changes by %s (%.2f to %.2f ms).", plain.Signed(avg.Delta, 2, " ms"), avg.Base.Median, avg.New.Median)
	if failed := failures(c.Limits); len(failed) > 0 {
		text = fmt.Sprintf("%s failed. %s", words.Plural(len(failed), "check"), text)
	}
	by := map[compare.Outcome][]string{}
	for _, ch := range c.Changes {
		by[ch.Outcome] = append(by[ch.Outcome], figure.Known(ch.Figure).Title)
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
		out.notes = append(out.notes, spreadNote)
	}
	for _, ch := range c.Changes {
		f := figure.Known(ch.Figure)
		row := []string{strings.TrimSuffix(f.Title+" ("+string(f.Unit)+")", " ()"), spread(ch.Base, 2), spread(ch.New, 2), plain.Signed(ch.Delta, 2, ""), plain.Signed(ch.DeltaPercent, 1, "%")}
		if tested {
			row = append(row, outcomeCell(ch.Outcome)+strings.TrimPrefix(plain.Or(" p=%.3f", ch.P), plain.Unknown))
		}
		out.table.add(row...)
	}
	return out
}

func axisOf(runs []namedMetrics, length float64) plot.Axis {
	return plot.AxisFor(length, each(runs, func(r namedMetrics) *frames.Metrics { return r.Metrics })...)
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

func outcomeCell(o compare.Outcome) string {
	return cmp.Or(map[compare.Outcome]string{compare.NoChange: "~"}[o], string(o))
}
