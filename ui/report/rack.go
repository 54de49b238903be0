package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func rackDocument(r *rack.Result, pages map[string]string) document {
	var phones []string
	var first *summary.Summary
	for _, row := range r.Rows {
		phones, first = append(phones, row.Phone), cmp.Or(first, row.Runs[0].Summary)
	}
	_, all := r.Spoiled()
	d := document{
		title:    cmp.Or(plain.Join(gameName(first), tagList(first.Tags), part(first), simulated(first)), "Benchmark"),
		subtitle: plain.Join("frametop benchmark", words.Plural(len(slices.Compact(slices.Sorted(slices.Values(phones)))), "phone"), words.Plural(all, "run")),
		sections: slices.Concat([]section{rackResult(r), checksSection(r.Limits), rackDoubts(r)}, variantSections(r), []section{phonesSection(r)}),
	}
	said := map[string]bool{spreadNote: true}
	for _, row := range r.Rows {
		var detail []section
		if row.Comparison != nil {
			detail = comparisonDetail(row.Comparison)
		} else if !isBase(r, row) {
			detail = []section{rowSegments(row)}
		}
		for i, s := range detail {
			s.title = row.String() + ": " + s.title
			if len(r.Rows) > 2 { // with many, each keeps its two tables, and shows them on demand
				if s.folded = true; i > 1 {
					break
				}
			}
			s.notes = slices.DeleteFunc(s.notes, func(note string) bool { return said[note] })
			for _, note := range s.notes {
				said[note] = true
			}
			d.sections = append(d.sections, s)
		}
	}
	d.sections = append(d.sections, rackRuns(r, pages))
	return d
}

func isBase(r *rack.Result, row rack.Row) bool {
	return slices.ContainsFunc(r.Rows, func(other rack.Row) bool { return other.Base != nil && *other.Base == row.Kind })
}

// rackDoubts tells once what several runs or phones say alike.
func rackDoubts(r *rack.Result) section {
	var texts []string
	places, listed := map[string][]string{}, map[string]bool{}
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			listed[run.Name] = true
		}
	}
	note := func(place, text string) {
		if places[text] == nil {
			texts = append(texts, text)
		}
		places[text] = append(places[text], place)
	}
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			if run.Spoiled != nil {
				note(run.Name, "Spoiled, and left out of the figures: "+*run.Spoiled+".")
				continue
			}
			for _, w := range slices.Concat(missingSentence(run.Summary), warnings(run.Summary)) {
				note(run.Name, w)
			}
		}
		for _, w := range cmp.Or(row.Comparison, &compare.Comparison{}).Warnings {
			if !listed[w.Run] { // such a run has a line of its own
				note(cmp.Or(w.Run, row.String()), w.Remark())
			}
		}
	}
	out := section{title: "Missing or doubtful", class: doubtClass}
	for _, text := range texts {
		const named = 3
		where := strings.Join(places[text], ", ")
		if n := len(places[text]); n > named {
			where = fmt.Sprintf("%s and %d more", places[text][0], n-1)
		}
		out.sentences = append(out.sentences, where+": "+text)
	}
	out.sentences = append(out.sentences, r.Warnings...)
	return out
}

func failures(verdicts []gate.Verdict) []gate.Verdict {
	return coll.Without(verdicts, func(v gate.Verdict) bool { return v.Passed })
}

func rackResult(r *rack.Result) section {
	out := section{title: "Result", class: "verdict"}
	var leads []string
	if spoiled, all := r.Spoiled(); spoiled > 0 {
		leads, out.class = append(leads, fmt.Sprintf("%d of %s spoiled.", spoiled, words.Plural(all, "run"))), "verdict bad"
	}
	switch failed := failures(r.Limits); {
	case len(failed) > 0:
		leads, out.class = append(leads, failedCount(failed)), "verdict bad"
	case len(r.Limits) > 0 && leads == nil:
		leads, out.class = []string{"Every check passed."}, "verdict good"
	}
	out.lead = strings.Join(leads, " ")
	var passed, unchanged []string
	for _, row := range r.Rows {
		text := rowSentence(r, row)
		failed := slices.DeleteFunc(failures(row.Checks), func(v gate.Verdict) bool { return !slices.Contains(r.Limits, v) })
		switch {
		case len(failed) > 0 && len(r.Rows) > 2:
			out.sentences = append(out.sentences, fmt.Sprintf("%s Not met: %s.", cmp.Or(text, row.String()+":"), failed[0].Condition))
		case text == "":
		case len(failed) > 0 || row.Spoiled() > 0:
			out.sentences = append(out.sentences, text)
		case row.Comparison != nil && row.Comparison.Direction == 0 && len(r.Rows) > 4:
			unchanged = append(unchanged, row.String())
		default:
			passed = append(passed, text)
		}
	}
	if out.sentences = append(out.sentences, passed...); unchanged != nil {
		out.sentences = append(out.sentences, "No change was found on "+strings.Join(unchanged, ", ")+".")
	}
	return out
}

// middleRun is the sound run with the median rate, or the slower of two. It is nil if there is none.
func middleRun(row rack.Row) *summary.Summary {
	sound := coll.Without(row.Runs, func(r rack.RunLine) bool { return r.Spoiled != nil })
	if len(sound) == 0 {
		return nil
	}
	slices.SortStableFunc(sound, func(a, b rack.RunLine) int {
		ma, _ := a.Summary.Best()
		mb, _ := b.Summary.Best()
		return cmp.Compare(ma.AvgMs, mb.AvgMs)
	})
	return sound[len(sound)/2].Summary
}

func checksSection(verdicts []gate.Verdict) section {
	failed := failures(verdicts)
	const listed = 12
	out := section{title: "Checks", checks: true, sentences: coll.Map(failed[:min(len(failed), listed)], VerdictLine)}
	if rest := len(failed) - listed; rest > 0 {
		out.sentences = append(out.sentences, fmt.Sprintf("The JSON has %d more.", rest))
	}
	if passed := len(verdicts) - len(failed); passed > 0 {
		out.notes = []string{fmt.Sprintf("%d of %d passed.", passed, len(verdicts))}
	}
	return out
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
		t.add(slices.Concat([]string{row.Phone, row.Model, row.Variant, runs}, figureCells(row.Figures), []string{spread(row.Figures["launch_ms"], 0)})...)
	}
	return section{title: "Phones", table: t.withoutEmptyColumn(2), notes: []string{spreadNote}}
}

func rowSegments(row rack.Row) section {
	t := table{head: slices.Concat([]string{"Name"}, figureHeads), numeric: 1}
	for _, seg := range row.Segments {
		t.add(append([]string{seg.Name}, figureCells(seg.Figures)...)...)
	}
	return section{title: "Segments", table: t}
}

func rackRuns(r *rack.Result, pages map[string]string) section {
	t := table{head: []string{"File", "Frames", "FPS", "Diagnosis"}, numeric: 1, wraps: true}
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			frames, fps, diagnosis := plain.Unknown, plain.Unknown, diagnosisList(run.Summary)
			if m, _ := run.Summary.Best(); m != nil {
				frames, fps = plain.Count(m.Frames), fmt.Sprintf("%.1f", m.AvgFPS)
			}
			if run.Spoiled != nil {
				diagnosis = "spoiled: " + *run.Spoiled
			}
			t.add(run.Name, frames, fps, diagnosis)
			t.links = append(t.links, pages[run.Name])
		}
	}
	return section{title: "Runs", table: t}
}

// rowSentence is empty for a base.
func rowSentence(r *rack.Result, row rack.Row) string {
	name := row.String()
	if row.Model != row.Phone {
		name = plain.Join(row.Model, name)
	}
	if c := row.Comparison; c != nil {
		return fmt.Sprintf("%s against %s: %s", name, cmp.Or(row.Base.Variant, "the base"), c.Headline)
	}
	if run := middleRun(row); run != nil && !isBase(r, row) {
		return fmt.Sprintf("%s, in its middle run: %s", name, verdictSentence(run))
	} else if run == nil {
		return name + ": " + words.Sentence(*row.Runs[0].Spoiled)
	}
	return ""
}
