package report

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/trend"
)

var changeColumns = []string{
	"figure", "base", "base_min", "base_max", "new", "new_min", "new_max", "delta", "delta_percent", "p", "outcome", "basis",
}

func sideCells(s *compare.Side) []string {
	if s == nil {
		return make([]string, 3)
	}
	return coll.Map([]*float64{&s.Median, &s.Min, &s.Max}, optionalNumber)
}

func changeRow(ch compare.Change, basis string, more ...string) []string {
	return slices.Concat(
		[]string{ch.Figure},
		sideCells(ch.Base),
		sideCells(ch.New),
		coll.Map([]*float64{ch.Delta, ch.DeltaPercent, ch.P}, optionalNumber),
		[]string{string(ch.Outcome), basis},
		coll.Map(more, spreadsheetText),
	)
}

// comparisonCSV has no rows for segments: a script may take each figure's name for a key.
func comparisonCSV(to io.Writer, c *compare.Comparison) error {
	rows := [][]string{changeColumns}
	for _, ch := range c.Changes {
		rows = append(rows, changeRow(ch, string(c.Basis)))
	}
	return csv.NewWriter(to).WriteAll(rows)
}

// rackCSV puts the figures of a row that is compared with nothing under "new".
func rackCSV(to io.Writer, r *rack.Result) error {
	rows := [][]string{slices.Concat(changeColumns, []string{"phone", "variant", "segment"})}
	for _, row := range r.Rows {
		if c := row.Comparison; c != nil {
			for _, seg := range slices.Concat([]compare.Segment{{Changes: c.Changes}}, c.Segments) {
				for _, ch := range seg.Changes {
					rows = append(rows, changeRow(ch, string(c.Basis), row.Phone, row.Variant, seg.Name))
				}
			}
			continue
		}
		for _, seg := range slices.Concat([]rack.Segment{{Figures: row.Figures}}, row.Segments) {
			for _, name := range slices.Sorted(maps.Keys(seg.Figures)) {
				rows = append(rows, changeRow(compare.Change{Figure: name, New: seg.Figures[name]}, "", row.Phone, row.Variant, seg.Name))
			}
		}
	}
	return csv.NewWriter(to).WriteAll(rows)
}

func trendCSV(to io.Writer, t *trend.Trend) error {
	rows := [][]string{{"phone", "variant", "night", "started_at", "runs", "app_version", "tags", "figure", "value", "step"}}
	for _, phone := range t.Phones {
		for _, figure := range phone.Figures {
			for i, p := range phone.Points {
				started, step := "", ""
				if p.StartedAt != nil {
					started = p.StartedAt.Format(time.RFC3339)
				}
				for _, s := range stepsOf(t.Steps, phone, figure.Name) {
					if s.At == p.Name {
						step = direction(s)
					}
				}
				about := []string{
					phone.Phone, phone.Variant, p.Name, started, strconv.Itoa(p.Runs), maybe.Value(p.AppVersion), tagList(p.Tags),
				}
				rows = append(rows, append(coll.Map(about, spreadsheetText), figure.Name, optionalNumber(figure.Values[i]), step))
			}
		}
	}
	return csv.NewWriter(to).WriteAll(rows)
}
