package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func resultSection(c *compare.Comparison) section {
	out := section{title: "Result", class: "verdict", lead: c.Headline}
	out.sentences = slices.Concat(failedCounts(c.Limits), oddRunSentences(c))
	switch {
	case anyRed(c.Limits) || c.Movement == compare.Worsened:
		out.class = "verdict bad"
	case c.Movement == compare.Improved:
		out.class = "verdict good"
	}
	return out
}

// oddRunSentences name the runs that the figures pass over.
func oddRunSentences(c *compare.Comparison) []string {
	const named = 2
	out := coll.Map(c.OddRuns[:min(len(c.OddRuns), named)], func(run compare.OddRun) string {
		f := run.Figure
		return fmt.Sprintf("The medians hide an odd run: %s has %s of %.4g, where %.4g is usual.", run.Name, f.Name, run.Value, run.Usual)
	})
	if rest := len(c.OddRuns) - named; rest > 0 {
		out = append(out, fmt.Sprintf("They hide %d more.", rest))
	}
	return out
}

// movementCell words a movement. It adds a question mark if there were too few runs for a test.
func movementCell(m compare.Movement, tested bool) string {
	if m == compare.Unchanged {
		return ""
	}
	word := "better"
	if m == compare.Worsened {
		word = "worse"
	}
	if !tested {
		word += "?"
	}
	return word
}

// verdictCell is empty for a figure that is as it was, or nearly so.
func verdictCell(ch compare.Change) string {
	switch {
	case ch.Outcome == compare.Shorter:
		return string(compare.Shorter)
	case ch.IsUndecided():
		return string(compare.CannotTell)
	}
	return movementCell(ch.Movement(), ch.P != nil)
}

// isHighlighted reports whether a change is in a comparison's first table.
// The averages are, and what moved or may have.
func isHighlighted(ch compare.Change) bool {
	f := figure.MustLookup(ch.Figure)
	isAverage := f.FromFrameTimes && f.IsMean
	return isAverage || verdictCell(ch) != ""
}

// measuredChanges leaves out the game's own values, which have their own sections.
func measuredChanges(c *compare.Comparison) []compare.Change {
	return coll.Without(c.Changes, isOfValue)
}

// steadyChanges are of the figures that were measured, and hardly moved.
func steadyChanges(c *compare.Comparison) []compare.Change {
	return coll.Without(measuredChanges(c), func(ch compare.Change) bool { return isHighlighted(ch) || ch.Delta == nil })
}

// changesSection lists the highlighted figures, counts the steady ones, and names those that a side lacks.
func changesSection(c *compare.Comparison) section {
	shown := coll.Without(measuredChanges(c), func(ch compare.Change) bool { return !isHighlighted(ch) })
	out := section{
		title: fmt.Sprintf("Change (%s figures), against a target of %.4g FPS", c.Basis, c.TargetFPS),
		table: changesTable(shown),
	}
	if steady := len(steadyChanges(c)); steady > 0 {
		out.notes = append(out.notes, words.Plural(steady, "other figure")+" hardly moved.")
	}
	if lacking := coll.Without(c.Changes, func(ch compare.Change) bool { return ch.Delta != nil }); len(lacking) > 0 {
		titles := coll.Map(lacking, func(ch compare.Change) string { return figure.MustLookup(ch.Figure).Title })
		out.notes = append(out.notes, "Not measured in every run: "+strings.Join(titles, ", ")+".")
	}
	if len(c.Base)+len(c.New) > 2 {
		out.notes = append(out.notes, spreadNote)
	}
	return out
}

func steadySection(c *compare.Comparison) section {
	return section{title: "Figures that hardly moved", folded: true, table: changesTable(steadyChanges(c))}
}

func changesTable(changes []compare.Change) table {
	t := table{head: []string{"Figure", "Change", "Outcome", "Base", "New"}, numeric: 1}
	for _, ch := range changes {
		f := figure.MustLookup(ch.Figure)
		title := f.Title
		if f.Unit != "" {
			title += " (" + string(f.Unit) + ")"
		}
		t.add(title, deltaCell(ch, f.Unit), verdictCell(ch), spread(ch.Base, 2), spread(ch.New, 2))
	}
	return t.withoutEmptyColumn(2)
}

// deltaCell writes a change as a percentage of the base, unless that would mislead.
func deltaCell(ch compare.Change, unit figure.Unit) string {
	switch {
	case unit == figure.Celsius:
		return plain.Signed(ch.Delta, 2, " °C")
	case unit == figure.Percent || ch.DeltaPercent == nil: // from 0.01% to 0.03% is not threefold worse
		return plain.Signed(ch.Delta, 2, "")
	}
	return plain.Signed(ch.DeltaPercent, 1, "%")
}

// segmentChangesSection lists the segments, those that got worse first.
func segmentChangesSection(c *compare.Comparison) section {
	const listed = 40
	var worse, others []compare.Segment
	for _, seg := range c.Segments {
		if seg.Movement() == compare.Worsened {
			worse = append(worse, seg)
		} else {
			others = append(others, seg)
		}
	}
	out := section{title: "Scenes"}
	segments := slices.Concat(worse, others)
	if len(segments) > listed {
		out.notes = []string{fmt.Sprintf("The JSON has %d more.", len(segments)-listed)}
		segments = segments[:listed]
	}
	t := table{head: []string{"Scene", "Outcome", "FPS", "P99 (ms)", "Longest (ms)", "Length (s)"}, numeric: 2}
	for _, seg := range segments {
		cell := func(name string, decimals int) string {
			ch := compare.Find(seg.Changes, name)
			if ch.Delta == nil {
				return plain.Unknown
			}
			return fmt.Sprintf("%.*f to %.*f", decimals, ch.Base.Median, decimals, ch.New.Median)
		}
		tested := compare.Find(seg.Changes, "avg_ms").P != nil
		t.add(seg.Name, movementCell(seg.Movement(), tested),
			cell("avg_fps", 1), cell("p99_ms", 0), cell("max_ms", 0), cell(figure.Length, 1))
	}
	out.table = t.withoutEmptyColumn(1)
	return out
}

func movedThreads(c *compare.Comparison) []compare.Cost {
	return coll.Without(c.Threads, func(t compare.Cost) bool { return math.Abs(t.NewMs-t.BaseMs) < max(1, t.BaseMs/10) })
}

func costsSection(title string, costs []compare.Cost) section {
	t := table{head: []string{"Base to new", ""}, wraps: true}
	for _, c := range costs {
		t.add(fmt.Sprintf("%.1f to %.1f", c.BaseMs, c.NewMs), c.Name)
	}
	return section{title: title, table: t}
}
