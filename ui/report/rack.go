package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/compare"
	"frametop/stats/rack"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func rackDocument(r *rack.Result, links runLinks) document {
	first := r.Rows[0].Runs[0].Summary
	phones := map[string]bool{}
	for _, row := range r.Rows {
		phones[row.Phone] = true
	}
	_, runs := r.Spoiled()
	return document{
		title:    cmp.Or(plain.Join(gameName(first), shortTagList(first.Tags), part(first), simulated(first)), "Benchmark"),
		subtitle: plain.Join("frametop benchmark", words.Plural(len(phones), "phone"), words.Plural(runs, "run")),
		sections: slices.Concat(
			[]section{rackResult(r), checksSection(r.Limits, links), rackDoubts(r)},
			variantSections(r),
			[]section{phonesSection(r)},
			rowSections(r),
			[]section{rackRuns(r, links)},
		),
	}
}

// rowSections gives the detail of each row. A note that several rows share is given only once.
func rowSections(r *rack.Result) (out []section) {
	// With many rows, each keeps only its first tables, and a page shows them on demand.
	const tablesKept = 2
	manyRows := len(r.Rows) > 2
	said := map[string]bool{spreadNote: true}
	for _, row := range r.Rows {
		var detail []section
		if row.Comparison != nil {
			detail = comparisonDetail(row.Comparison)
		} else if !r.IsBase(row.Kind) {
			detail = []section{rowSegments(row)}
		}
		if manyRows {
			detail = detail[:min(len(detail), tablesKept)]
		}
		for _, s := range detail {
			s.title = row.String() + ": " + s.title
			s.folded = s.folded || manyRows
			s.notes = slices.DeleteFunc(s.notes, func(note string) bool { return said[note] })
			for _, note := range s.notes {
				said[note] = true
			}
			out = append(out, s)
		}
	}
	return out
}

// rackDoubts tells once what several runs or phones say alike.
func rackDoubts(r *rack.Result) section {
	var said remarks
	listed := map[string]bool{} // by the name of a run
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			listed[run.Name] = true
		}
	}
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			if run.Spoiled != nil {
				said.add(run.Name, compare.SpoiledRemark(*run.Spoiled))
				continue
			}
			for _, w := range slices.Concat(missingSentence(run.Summary), warnings(run.Summary)) {
				said.add(run.Name, w)
			}
		}
		if row.Comparison == nil {
			continue
		}
		for _, w := range row.Comparison.Warnings {
			if !listed[w.Run] { // such a run has a line of its own
				said.add(cmp.Or(w.Run, row.String()), w.Remark())
			}
		}
	}
	return doubts(append(said.sentences(), r.Warnings...))
}

func spread(s *compare.Side, decimals int) string {
	if s == nil {
		return plain.Unknown
	}
	furthest := fmt.Sprintf(" ±%.*f", decimals, max(s.Max-s.Median, s.Median-s.Min))
	if !strings.ContainsAny(furthest, "123456789") {
		furthest = ""
	}
	return fmt.Sprintf("%.*f%s", decimals, s.Median, furthest)
}

var figureHeads = []string{"FPS", "P99 ms", "Longest ms"}

func figureCells(f rack.Figures) []string {
	return []string{spread(f["avg_fps"], 1), spread(f["p99_ms"], 0), spread(f["max_ms"], 0)}
}

const spreadNote = "Each value is the median of its runs, ± the furthest run from it."

func phonesSection(r *rack.Result) section {
	t := table{head: slices.Concat([]string{"Phone", "Model", "Variant", "Runs"}, figureHeads, []string{"Launch ms"}), numeric: 3}
	for _, row := range r.Rows {
		runs := strconv.Itoa(len(row.Runs))
		if spoiled := row.Spoiled(); spoiled > 0 {
			runs = fmt.Sprintf("%d of %s", len(row.Runs)-spoiled, runs)
		}
		launch := spread(row.Figures["launch_ms"], 0)
		t.add(slices.Concat([]string{row.Phone, row.Model, row.Variant, runs}, figureCells(row.Figures), []string{launch})...)
	}
	return section{title: "Phones", table: t.withoutEmptyColumn(2), notes: []string{spreadNote}}
}

func rowSegments(row rack.Row) section {
	t := table{head: slices.Concat([]string{"Name"}, figureHeads), numeric: 1}
	for _, seg := range row.Segments {
		t.add(append([]string{seg.Name}, figureCells(seg.Figures)...)...)
	}
	return section{title: "Scenes", table: t}
}

func rackRuns(r *rack.Result, links runLinks) section {
	t := table{head: []string{"File", "Frames", "FPS", "Diagnosis"}, numeric: 1, wraps: true}
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			frames, fps := plain.Unknown, plain.Unknown
			if m, _ := run.Summary.Best(); m != nil {
				frames = plain.Count(m.Frames)
				fps = fmt.Sprintf("%.1f", m.AvgFPS)
			}
			diagnosis := diagnosisList(run.Summary)
			if run.Spoiled != nil {
				diagnosis = "spoiled: " + *run.Spoiled
			}
			failed := failedBy(run.Name, r.Limits)
			t.add(run.Name, frames, fps, withFailures(failed, diagnosis))
			t.links = append(t.links, links[run.Name])
			t.failed = append(t.failed, len(failed) > 0 || run.Spoiled != nil)
		}
	}
	return section{title: "Runs", table: t}
}
