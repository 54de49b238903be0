package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/verdict"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// doubts returns the section for what a reader must know before trusting the figures.
func doubts(sentences []string) section {
	return section{title: "Missing or doubtful", class: "doubt", sentences: sentences}
}

// doubtsSection comes before any figure: what is missing, and what else a reader must know before trusting the figures.
func doubtsSection(s *summary.Summary) section {
	const listed = 10
	sentences := slices.Concat(coll.Map(s.Failures, words.Sentence), missingSentence(s), exitSentences(s), warnings(s))
	all := coll.Without(interruptions(s), s.IsLeftByCrash) // the verdict tells of the crash
	slices.SortStableFunc(all, func(a, b summary.Missing) int { return cmp.Compare(b.DurationS, a.DurationS) })
	longest := all[:min(len(all), listed)]
	shorter := all[len(longest):]
	out := doubts(sentences)
	out.table.rows = missingRows(s, longest)
	if len(shorter) == 0 {
		return out
	}
	label := words.Plural(len(shorter), "shorter one")
	out.notes = []string{"The JSON summary lists " + label + "."}
	out.onPage = func() section {
		whole := doubts(sentences)
		whole.table.rows = slices.Concat(out.table.rows, missingRows(s, shorter))
		isShorter := slices.Concat(make([]bool, len(longest)), slices.Repeat([]bool{true}, len(shorter)))
		whole.table.fold = fold{rows: isShorter, label: label}
		return whole
	}
	return out
}

// missingRows are in order of time.
func missingRows(s *summary.Summary, missing []summary.Missing) [][]string {
	byStart := func(a, b summary.Missing) int { return cmp.Compare(a.StartS, b.StartS) }
	return coll.Map(slices.SortedStableFunc(slices.Values(missing), byStart), func(m summary.Missing) []string {
		return []string{string(m.Kind), "at " + words.At(m.StartS), fmt.Sprintf("%.1f s", m.DurationS), causeOfMissing(s, m)}
	})
}

// causeOfMissing names the activity that was in front during a pause, which would otherwise read as a hang.
func causeOfMissing(s *summary.Summary, m summary.Missing) string {
	middle := m.Span().Middle()
	if l := s.LeftOutBetween(middle, middle+1); m.Kind == summary.MissingPause && l != nil && l.Kind == summary.Away {
		return "away in " + l.Name
	}
	return m.Cause
}

func warnings(s *summary.Summary) []string { return coll.Map(s.Warnings, summary.Warning.String) }

func missingSentence(s *summary.Summary) []string {
	isTold := len(coll.Without(s.Missing, s.IsLeftByCrash)) == 0 || slices.Contains(s.Diagnosis, verdict.Incomplete)
	if isTold { // by the verdict
		return s.Remarks
	}
	sentence := plain.Percent(maybe.Value(s.MissingPercent)) + " of the run has no counted frames"
	isInPlay := func(m summary.Missing) bool { return s.LeftOutBetween(m.Span().Middle(), m.Span().Middle()+1) == nil }
	if !slices.ContainsFunc(s.Missing, isInPlay) {
		sentence += ", but that is not play"
	}
	return append(slices.Clip(s.Remarks), sentence+".")
}

// interruptions adds to the missing time the gaps that lost no frames.
func interruptions(s *summary.Summary) []summary.Missing {
	out := slices.Clone(s.Missing)
	for _, g := range s.Gaps {
		next, _ := slices.BinarySearchFunc(s.Missing, g.StartS, func(m summary.Missing, at float64) int {
			return cmp.Compare(m.StartS+m.DurationS, at)
		})
		if next == len(s.Missing) || s.Missing[next].StartS >= g.StartS+g.DurationS {
			out = append(out, summary.Missing{Interval: g.Interval, Kind: summary.MissingGap, Cause: g.Cause + "; no frame was lost"})
		}
	}
	return out
}
