package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/summary"
)

func readingsSection(s *summary.Summary) section {
	out := section{title: "Readings", table: table{head: []string{"", "Mean", "Lowest", "Highest", "Start", "End"}, numeric: 1}}
	for _, def := range s.SeriesDefs {
		if f := s.Series[def.Name]; f != nil && isWorthARow(def, f) {
			out.table.add(append([]string{def.Title}, coll.Map([]float64{f.Mean, f.Min, f.Max, f.Start, f.End}, def.Format)...)...)
		}
	}
	if slices.ContainsFunc(s.SeriesDefs, func(def series.Def) bool { return s.Series[def.Name] != nil }) {
		out.notes = NotMeasured(s)
	}
	return out
}

// isWorthARow is false for a reading that never changed, unless it shows a phone that was held back all along, or the game logged it.
func isWorthARow(def series.Def, f *series.Figures) bool {
	const unlimited = 100 // percent
	isLimited := (def.Name == series.CPULimit || def.Name == series.GPULimit) && f.Min < unlimited
	isHot := def.Name == series.ThermalStatus && f.Max > 0
	return def.Format(f.Min) != def.Format(f.Max) || isLimited || isHot || def.Name.IsValue()
}

// NotMeasured gives a sentence for each reason why series were not measured.
func NotMeasured(s *summary.Summary) (out []string) {
	var order []string
	titles := map[string][]string{}
	for _, def := range s.SeriesDefs {
		reason := s.SeriesNotMeasured[def.Name]
		if reason != "" && titles[reason] == nil {
			order = append(order, reason)
		}
		titles[reason] = append(titles[reason], def.Title)
	}
	for _, reason := range order {
		out = append(out, fmt.Sprintf("%s: not measured, since %s.", strings.Join(titles[reason], ", "), reason))
	}
	return out
}

// readings writes a row for each change of a series' value.
func (w csvWriter) readings(run *result.Summarized) {
	markers := run.Summary.Markers()
	for _, def := range run.Summary.SeriesDefs {
		for _, s := range run.Spans(def.Name) {
			w.row(csvRow{
				kind: "series", timeS: decimal(s.From.Seconds()), segment: maybe.Value(markers.SegmentAt(s.From + segmentGrain - 1)),
				series: def, value: optionalNumber(&s.Value),
			})
		}
	}
}
