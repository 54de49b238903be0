package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// withoutEmptyColumn drops a column in which no row has anything.
func (t table) withoutEmptyColumn(i int) table {
	if slices.ContainsFunc(t.rows, func(row []string) bool { return row[i] != "" && row[i] != plain.Unknown }) {
		return t
	}
	return t.withoutColumn(i)
}

func (t table) withoutColumn(i int) table {
	drop := func(row []string) []string { return slices.Delete(slices.Clone(row), i, i+1) }
	if i < t.numeric {
		t.numeric--
	}
	t.wraps = t.wraps && i < len(t.head)-1
	t.head = drop(t.head)
	t.rows = coll.Map(t.rows, drop)
	return t
}

// toldInVerdict reports whether the verdict lists an episode that is just this hitch, with its cause.
func toldInVerdict(s *summary.Summary, h cause.Hitch) bool {
	if h.Cause == cause.Unknown {
		return false
	}
	return slices.ContainsFunc(listedEpisodes(s), func(e summary.Episode) bool {
		isOneHitch := e.Count == 1 && e.Kind != summary.SlowEpisode
		sameStart := e.StartS != nil && *e.StartS == h.AtS
		return isOneHitch && sameStart && maybe.Value(e.Cause) == h.Cause
	})
}

// hitchesSection lists the play's longest hitches, without those that the verdict has told in full.
func hitchesSection(s *summary.Summary) section {
	const listed = 10
	inPlay := s.HitchesInPlay()
	hitches := coll.Without(inPlay, func(h cause.Hitch) bool { return toldInVerdict(s, h) })
	out := section{title: "Worst hitches"}
	t := table{head: []string{"At", "Length", "Scene", "Cause"}, wraps: true}
	if len(hitches) < len(inPlay) {
		out.title = "Worst of the other hitches"
	}
	rows, alike := withoutRepeatedUnknowns(hitches)
	if i := slices.IndexFunc(rows, func(h cause.Hitch) bool { return h.Cause == cause.Unknown }); i >= 0 && i < listed && alike > 0 {
		out.notes = []string{words.Plural(alike, "more hitch") + " of the longest had no known cause either."}
	}
	saidUnknown := false
	for _, h := range rows[:min(len(rows), listed)] {
		why := h.Why()
		if h.Cause == cause.Unknown && saidUnknown {
			why = cmp.Or(h.Gist(), words.Sentence(h.Evidence))
		}
		saidUnknown = saidUnknown || h.Cause == cause.Unknown
		t.add(plain.Tenths(h.AtS), fmt.Sprintf("%.0f ms", h.Ms), maybe.Value(h.Segment), why)
		t.times = append(t.times, timeRange{FromS: h.AtS, ToS: h.AtS + h.Ms/1000})
	}
	out.table = t.withoutEmptyColumn(2)
	return out
}

// withoutRepeatedUnknowns keeps the first of the hitches that have no cause and the same lead, or none, and counts the others.
// Why each cause is unknown is left to the JSON.
func withoutRepeatedUnknowns(hitches []cause.Hitch) (kept []cause.Hitch, dropped int) {
	for _, h := range hitches {
		isAlike := func(k cause.Hitch) bool {
			sameLead := maybe.Value(k.Suspect) == maybe.Value(h.Suspect) && slices.Equal(k.Stack, h.Stack)
			return k.Cause == cause.Unknown && sameLead && k.MayBeOwnCost() == h.MayBeOwnCost()
		}
		if h.Cause == cause.Unknown && slices.ContainsFunc(kept, isAlike) {
			dropped++
		} else {
			kept = append(kept, h)
		}
	}
	return kept, dropped
}

func threadsSection(s *summary.Summary) section {
	t := table{head: []string{"Thread", "Id", "Mean", "Highest"}, numeric: 1}
	for _, th := range s.Threads {
		if th.MeanPercent >= 0.5 || th.MaxPercent >= 10 {
			t.add(th.Label(), fmt.Sprint(th.TID), fmt.Sprintf("%.0f%%", th.MeanPercent), fmt.Sprintf("%.0f%%", th.MaxPercent))
		}
	}
	return section{title: "Busiest threads (100% is one core)", table: t}
}

// exitSentences tells of each time that the game ended. It leaves the crashes to the verdict.
func exitSentences(s *summary.Summary) (out []string) {
	for _, e := range s.Exits {
		if !e.Reason.IsCrash() {
			out = append(out, words.Sentence(e.String()))
		}
	}
	return out
}
