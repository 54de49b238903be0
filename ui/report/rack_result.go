package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// What a benchmark's report opens with: how each phone did, and all that it missed.

func rackResult(r *rack.Result) section {
	out := section{title: "Result", class: "verdict", sentences: rowSentences(r)}
	faults := failedCounts(r.Limits)
	spoiled, all := r.Spoiled()
	if spoiled > 0 {
		faults = slices.Insert(faults, 0, spoiledCount(spoiled, all)+".")
	}
	out.lead = strings.Join(faults, " ")
	switch {
	case spoiled > 0 || anyRed(r.Limits):
		out.class = "verdict bad"
	case len(faults) == 0 && len(failures(r.Limits)) > 0:
		out.lead = "No check failed, but not all could be made."
	case len(faults) == 0 && len(r.Limits) > 0:
		out.lead = "Every check passed."
		out.class = "verdict good"
	case anyMoved(r, compare.Worsened):
		out.class = "verdict bad"
	case len(faults) == 0 && anyMoved(r, compare.Improved):
		out.class = "verdict good"
	}
	return out
}

func anyMoved(r *rack.Result, how compare.Movement) bool {
	return slices.ContainsFunc(r.Rows, func(row rack.Row) bool { return row.Comparison != nil && row.Comparison.Movement == how })
}

func spoiledCount(spoiled, all int) string {
	return fmt.Sprintf("%d of %s spoiled", spoiled, words.Plural(all, "run"))
}

// rowSentences sums up each row, those with a fault first. Among many rows, the unchanged ones share a sentence.
func rowSentences(r *rack.Result) []string {
	joinUnchanged := len(r.Rows) > 4
	var faulty, passed, unchanged []string
	for _, row := range r.Rows {
		text := rowSentence(r, row)
		missed := missedSentences(r, row)
		switch {
		case len(missed) > 0 || row.Spoiled() > 0:
			faulty = append(faulty, strings.Join(slices.Insert(missed, 0, cmp.Or(text, rowName(row)+":")), " "))
		case text == "":
			continue
		case joinUnchanged && isUneventful(row.Comparison):
			unchanged = append(unchanged, row.String())
		default:
			passed = append(passed, text)
		}
	}
	sentences := slices.Concat(faulty, passed)
	if len(unchanged) > 0 {
		sentences = append(sentences, "No change was found on "+strings.Join(unchanged, ", ")+".")
	}
	return sentences
}

func isUneventful(c *compare.Comparison) bool {
	return c != nil && c.Movement == compare.Unchanged && len(c.OddRuns) == 0
}

// missedSentences list every condition that a row failed, and every one that cannot be told.
func missedSentences(r *rack.Result, row rack.Row) (out []string) {
	// The checks of a base may be missing from the result, and then do not count.
	counted := coll.Without(failures(row.Checks), func(v gate.Verdict) bool { return !slices.Contains(r.Limits, v) })
	list := func(title string, outcome gate.Outcome) {
		conditions := distinct(withOutcome(counted, outcome), func(v gate.Verdict) string { return conditionIn(row, v) })
		if len(conditions) > 0 {
			out = append(out, title+": "+strings.Join(conditions, ", ")+".")
		}
	}
	list("Not met", gate.Fail)
	list("Cannot tell", gate.CannotTell)
	return out
}

// conditionIn words one of a row's conditions, with its scene. It says so if the run that it is about belongs to the base.
func conditionIn(row rack.Row, v gate.Verdict) string {
	text := v.Label()
	if v.Scene != "" {
		text += fmt.Sprintf(" in %q", v.Scene)
	}
	isOwn := func(run rack.RunLine) bool { return run.Name == v.Run }
	if v.Run != "" && !slices.ContainsFunc(row.Runs, isOwn) {
		text += " in a base run"
	}
	return text
}

func rowName(row rack.Row) string {
	if row.Model == row.Phone {
		return row.String()
	}
	return plain.Join(row.Model, row.String())
}

// baseName is the variant that a row is compared with, where that tells the two apart.
func baseName(row rack.Row) string {
	if row.Base.Variant == "" || row.Base.Variant == row.Variant {
		return "the base"
	}
	return row.Base.Variant
}

// rowSentence sums up one row. It returns "" for a base whose runs are all sound.
func rowSentence(r *rack.Result, row rack.Row) string {
	name := rowName(row)
	if c := row.Comparison; c != nil {
		sentences := slices.Concat([]string{c.Headline}, oddRunSentences(c))
		if row.Spoiled() > 0 {
			sentences = append(sentences, spoiledSentence(row))
		}
		return fmt.Sprintf("%s against %s: %s", name, baseName(row), strings.Join(sentences, " "))
	}
	run := middleRun(row)
	isBase := r.IsBase(row.Kind)
	switch {
	case row.Spoiled() == 0 && isBase:
		return ""
	case row.Spoiled() == 0:
		return fmt.Sprintf("%s, in its middle run: %s", name, verdictSentence(run))
	case run == nil || isBase:
		return name + ": " + spoiledSentence(row)
	}
	return fmt.Sprintf("%s: %s In the middle run of the rest: %s", name, spoiledSentence(row), verdictSentence(run))
}

// spoiledSentence counts a row's spoiled runs, of which there must be some, and says what spoiled the first.
func spoiledSentence(row rack.Row) string {
	first := slices.IndexFunc(row.Runs, func(run rack.RunLine) bool { return run.Spoiled != nil })
	count := spoiledCount(row.Spoiled(), len(row.Runs))
	if row.Comparison != nil && row.Runs[first].Summary.FirstCrash() != nil { // the headline tells of the crash
		return count + "."
	}
	return count + ". " + words.Sentence(*row.Runs[first].Spoiled)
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
