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

// comparedSide is the base or the new side of a comparison, as its tables and charts need it.
type comparedSide struct {
	name    string
	class   string // of its curves
	runs    []compare.Entry
	counted []namedMetrics // the runs that the figures are of
}

// sidesOf returns the base side and then the new side.
func sidesOf(c *compare.Comparison) []comparedSide {
	base := comparedSide{name: "base", class: "quiet", runs: c.Base}
	base.count(c.Counted.Base, c.Basis)
	next := comparedSide{name: "new", class: "accent", runs: c.New}
	next.count(c.Counted.New, c.Basis)
	return []comparedSide{base, next}
}

func (s *comparedSide) count(runs []compare.Entry, basis frames.Basis) {
	for _, r := range runs {
		index := slices.IndexFunc(s.runs, func(other compare.Entry) bool { return other.Name == r.Name })
		metrics := figure.InBasis(&r.Summary, basis).Metrics
		s.counted = append(s.counted, namedMetrics{name: s.runName(index), Metrics: metrics, run: &r.Summary})
	}
}

// runName returns a name such as "base 2". A side's only run has no number.
func (s *comparedSide) runName(index int) string {
	if len(s.runs) == 1 {
		return s.name
	}
	return fmt.Sprint(s.name, " ", index+1)
}

// countedRuns joins the counted runs of all sides.
func countedRuns(sides []comparedSide) (all []namedMetrics) {
	for _, side := range sides {
		all = append(all, side.counted...)
	}
	return all
}

func comparisonDocument(c *compare.Comparison, links runLinks) document {
	d := document{
		title:    comparisonTitle(&c.Base[0].Summary, &c.New[0].Summary),
		subtitle: plain.Join("frametop comparison", words.Plural(len(c.Base), "base run"), words.Plural(len(c.New), "new run")),
		sections: []section{resultSection(c), comparisonDoubts(c), checksSection(c.Limits, links)},
	}
	d.sections = append(d.sections, comparisonDetail(c)...)
	sides := sidesOf(c)
	if c.Average().Delta != nil {
		runs := countedRuns(sides)
		boxes := chart{lines: boxLines(runs), svg: func() string { return boxesSVG(runs) }}
		d.sections = append(d.sections, section{title: "Frame times (ms, log scale)", chart: boxes})
	}
	d.sections = append(d.sections, section{title: "Runs", table: comparedRunsTable(c, links)})
	return d
}

func comparisonDoubts(c *compare.Comparison) section {
	var said remarks
	for _, w := range c.Warnings {
		said.add(w.Run, w.Remark())
	}
	return doubts(said.sentences())
}

func comparisonTitle(base, next *summary.Summary) string {
	builds := ""
	if build(base) != build(next) {
		builds = cmp.Or(build(base), "base") + " against " + cmp.Or(build(next), "new")
	}
	title := plain.Join(gameName(next), builds, plain.Or("%s", next.Device.Model), part(next), simulated(next))
	return cmp.Or(title, "Base against new")
}

// comparedRunsTable lists every run, the spoiled ones too.
func comparedRunsTable(c *compare.Comparison, links runLinks) table {
	t := table{head: []string{"File", "Run", "Label", "Frames", "Missing", "Diagnosis"}}
	for _, side := range sidesOf(c) {
		for i, r := range side.runs {
			s := &r.Summary
			count := 0
			if m := figure.InBasis(s, c.Basis).Metrics; m != nil {
				count = m.Frames
			}
			failed := failedBy(r.Name, c.Limits)
			diagnosis := withFailures(failed, plain.Join(diagnosisList(s), simulated(s)))
			t.links = append(t.links, links[r.Name])
			t.failed = append(t.failed, len(failed) > 0)
			t.add(r.Name, side.runName(i), plain.Or("%s", s.Label), plain.Count(count), percentOrUnknown(s.MissingPercent), diagnosis)
		}
	}
	return t
}

// comparisonDetail is empty if a side has no figures.
func comparisonDetail(c *compare.Comparison) []section {
	if c.Average().Delta == nil {
		return nil
	}
	sides := sidesOf(c)
	differences := table{head: []string{"", "Base", "New"}}
	for _, d := range c.Differences {
		differences.add(d.What, cmp.Or(strings.Join(d.Base, ", "), plain.Unknown), cmp.Or(strings.Join(d.New, ", "), plain.Unknown))
	}
	movedValues, otherValues := valueSections(c)
	return []section{
		changesSection(c),
		movedValues,
		segmentChangesSection(c),
		costsSection("Threads (CPU ms for each frame)", movedThreads(c)),
		costsSection("Call stacks that grew (ms in janky frames, each minute)", c.CallStacks),
		steadySection(c),
		otherValues,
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
