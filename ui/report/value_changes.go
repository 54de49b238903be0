package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/series"
	"frametop/ui/plain"
)

// This file lists the game's own values in a comparison. They are many and never judged, so they stand apart from the other figures.

func isOfValue(ch compare.Change) bool { return figure.MustLookup(ch.Figure).IsOfValue() }

// valueSections show the values that moved most, and fold the rest.
func valueSections(c *compare.Comparison) (moved, others section) {
	const mostShown = 6
	values := coll.Without(c.Changes, func(ch compare.Change) bool { return !isOfValue(ch) })
	slices.SortStableFunc(values, func(a, b compare.Change) int { return cmp.Compare(b.ValueShift(), a.ValueShift()) })
	movedCount := len(coll.Without(values, func(ch compare.Change) bool { return ch.ValueShift() == 0 }))
	shown := min(movedCount, mostShown)
	moved = section{title: "The game's values that moved", table: valuesTable(values[:shown])}
	if movedCount > shown {
		moved.notes = []string{fmt.Sprintf("%d more moved less.", movedCount-shown)}
	}
	others = section{title: "The game's other values", folded: true, table: valuesTable(values[shown:])}
	if shown == 0 {
		others.title = "The game's values"
	}
	return moved, others
}

func valuesTable(changes []compare.Change) table {
	t := table{head: []string{"Value", "Change", "Outcome", "Base", "New"}, numeric: 1}
	for _, ch := range changes {
		f := figure.MustLookup(ch.Figure)
		t.add(f.Title, deltaCell(ch, f.Unit), valueVerdictCell(ch), valueSpread(ch.Base), valueSpread(ch.New))
	}
	return t.withoutEmptyColumn(2)
}

// valueVerdictCell adds a question mark if there were too few runs for a test.
func valueVerdictCell(ch compare.Change) string {
	switch {
	case ch.ValueShift() == 0:
		return verdictCell(ch)
	case ch.P == nil:
		return string(compare.Changed) + "?"
	}
	return string(compare.Changed)
}

// valueSpread keeps digits and not decimals, since nothing says how large a value is.
func valueSpread(s *compare.Side) string {
	if s == nil {
		return plain.Unknown
	}
	text := series.FormatValue(s.Median)
	if s.Max > s.Min {
		text += " ±" + series.FormatValue(max(s.Max-s.Median, s.Median-s.Min))
	}
	return text
}
