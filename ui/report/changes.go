package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func resultSection(c *compare.Comparison) section {
	out := section{title: "Result", class: "verdict" + map[int]string{1: " bad", -1: " good"}[c.Direction], lead: c.Headline}
	if failed := failures(c.Limits); len(failed) > 0 {
		out.class, out.sentences = "verdict bad", []string{failedCount(failed)}
	}
	return out
}

func failedCount(failed []gate.Verdict) string {
	if !slices.ContainsFunc(failed, func(v gate.Verdict) bool { return !v.Unsure }) {
		return words.Plural(len(failed), "check") + " cannot be told from noise."
	}
	return words.Plural(len(failed), "check") + " failed."
}

// directionCell asks where there were too few runs for a test.
func directionCell(moved int, tested bool) string {
	word := map[int]string{1: "worse", -1: "better"}[moved]
	if word != "" && !tested {
		return word + "?"
	}
	return word
}

// changesSection has either the figures that moved, with the averages, or all the others.
func changesSection(c *compare.Comparison, moved bool) section {
	out := section{
		title: fmt.Sprintf("Change (%s figures), against a target of %.4g FPS", c.Basis, c.TargetFPS),
		table: table{head: []string{"Figure", "Change", "Verdict", "Base", "New"}, numeric: 1},
	}
	for _, ch := range c.Changes {
		f := figure.MustLookup(ch.Figure)
		if moved != (ch.Moved() != 0 || f.FromFrameTimes && f.IsMean) {
			continue
		}
		change := plain.Signed(ch.DeltaPercent, 1, "%")
		if ch.DeltaPercent == nil || f.Unit == figure.Percent { // from 0.01% to 0.03% is not threefold worse
			change = plain.Signed(ch.Delta, 2, map[figure.Unit]string{figure.Celsius: " °C"}[f.Unit])
		}
		out.table.add(strings.TrimSuffix(f.Title+" ("+string(f.Unit)+")", " ()"), change, directionCell(ch.Moved(), ch.P != nil), spread(ch.Base, 2), spread(ch.New, 2))
	}
	if rest := len(c.Changes) - len(out.table.rows); !moved {
		out.title, out.folded = "Figures that did not move", true
	} else if out.notes = []string{words.Plural(rest, "other figure") + " did not move."}; len(c.Base)+len(c.New) > 2 {
		out.notes = append(out.notes, spreadNote)
	}
	out.table = out.table.withoutEmptyColumn(2)
	return out
}

// segmentChangesSection has those that got worse first.
func segmentChangesSection(c *compare.Comparison) section {
	const listed = 40
	out := section{title: "Segments", table: table{head: []string{"Segment", "Verdict", "FPS", "P99 (ms)", "Longest (ms)", "Length (s)"}, numeric: 2}}
	for _, worse := range []bool{true, false} {
		for _, seg := range c.Segments {
			pair := func(name, format string) string {
				ch := compare.Find(seg.Changes, name)
				if ch.Delta == nil {
					return plain.Unknown
				}
				return fmt.Sprintf(format+" to "+format, ch.Base.Median, ch.New.Median)
			}
			if moved := seg.Moved(); (moved > 0) == worse && len(out.table.rows) < listed {
				out.table.add(seg.Name, directionCell(moved, seg.Changes[0].P != nil), pair("avg_fps", "%.1f"), pair("p99_ms", "%.0f"), pair("max_ms", "%.0f"), pair(figure.Length, "%.1f"))
			}
		}
	}
	if rest := len(c.Segments) - listed; rest > 0 {
		out.notes = []string{fmt.Sprintf("The JSON has %d more.", rest)}
	}
	out.table = out.table.withoutEmptyColumn(1)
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
