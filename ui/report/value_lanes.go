package report

import (
	"math"
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// This file keeps the lanes of the game's own values from drowning the page.

// keyValues have their lanes shown from the start: those that an episode follows, and then the first that were logged.
func keyValues(s *summary.Summary) (names []series.Name) {
	const most = 4
	add := func(name series.Name) {
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, e := range maybe.Value(s.Verdict).Episodes {
		if e.Follows != nil {
			add(series.OfValue(*e.Follows))
		}
	}
	for _, def := range s.SeriesDefs {
		if def.Name.IsValue() && !def.Name.IsOfPlace() {
			add(def.Name)
		}
	}
	return names
}

// fitValue gives a value's lane its decimals. Where the changes are too many for a page, it has means over equal steps.
func (l *pageLane) fitValue(run *result.Summarized, def series.Def) {
	const mostSpans = 60_000 // of all values together
	l.isValue = true
	if !slices.ContainsFunc(l.spans, func(s series.Span) bool { return s.Value != math.Trunc(s.Value) }) {
		l.Decimals = 0
	}
	most := mostSpans / max(len(run.Timeline.Readings.Values()), 1)
	if len(l.spans) <= most {
		return
	}
	step := run.Timeline.Latest()/time.Duration(most) + 1
	l.spans = nil
	for i, mean := range run.Timeline.Readings.Track(def.Name).Means(0, step, most) {
		if from := time.Duration(i) * step; !math.IsNaN(mean) {
			l.spans = append(l.spans, series.Span{From: from, To: from + step, Value: def.Round(mean)})
		}
	}
}
