package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/frames"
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
	return strings.Join(coll.Map(s.Diagnosis, func(d summary.Diagnosis) string { return string(d) }), ", ")
}

func runName(side, number, of int) string {
	if of == 1 {
		return sideNames[side]
	}
	return fmt.Sprint(sideNames[side], " ", number+1)
}

// counted returns the runs that the comparison's figures are of.
func counted(c *compare.Comparison) (sides [2][]namedMetrics) {
	for i, all := range [][]compare.Entry{c.Base, c.New} {
		for _, r := range c.Counted[i] {
			number := slices.IndexFunc(all, func(other compare.Entry) bool { return other.Name == r.Name })
			sides[i] = append(sides[i], namedMetrics{runName(i, number, len(all)), figure.InBasis(&r.Summary, c.Basis).Metrics, &r.Summary})
		}
	}
	return sides
}

func comparisonDocument(c *compare.Comparison) document {
	runs := table{head: []string{"Run", "File", "Label", "Frames", "Missing", "Diagnosis"}}
	for i, side := range [][]compare.Entry{c.Base, c.New} {
		for j, r := range side {
			s := &r.Summary
			runs.add(runName(i, j, len(side)), r.Name, plain.Or("%s", s.Label), plain.Count(cmp.Or(figure.InBasis(&r.Summary, c.Basis).Metrics, &frames.Metrics{}).Frames),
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
			resultSection(c), {title: "Missing or doubtful", class: doubtClass, sentences: coll.Map(c.Warnings, compare.Warning.String)}, checksSection(c.Limits),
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
		changesSection(c, true), segmentChangesSection(c), costsSection("Threads (CPU ms for each frame)", movedThreads(c)),
		costsSection("Call stacks that grew (ms in janky frames, each minute)", c.CallStacks), changesSection(c, false),
		{title: "What differs", table: differences},
		{title: "Frame rate", chart: chart{svg: func() string { return ratesSVG(sides, c.TargetFPS) }}},
		{title: "Share of frames that take longer (log scales)", chart: chart{svg: func() string { return distributionsSVG(sides) }}},
	}
}

func axisOf(runs []namedMetrics, length float64) plot.Axis {
	return plot.AxisFor(length, coll.Map(runs, func(r namedMetrics) *frames.Metrics { return r.Metrics })...)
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
