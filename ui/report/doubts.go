package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"frametop/stats"
	"frametop/stats/gate"
	"frametop/ui/plain"
)

const doubtClass = "doubt"

// doubtsSection leads every report: what is missing, and what else a reader must know before trusting the figures.
func doubtsSection(s *stats.Summary) section {
	const listed = 10
	out := section{title: "Missing or doubtful", class: doubtClass, sentences: slices.Concat(each(s.Failures, sentence), missingSentence(s), exitSentences(s), s.Warnings)}
	all := interruptions(s)
	slices.SortStableFunc(all, func(a, b stats.Missing) int { return cmp.Compare(b.DurationS, a.DurationS) })
	if len(all) > listed {
		all, out.notes = all[:listed], []string{fmt.Sprintf("The JSON summary lists %d shorter ones.", len(all)-listed)}
	}
	slices.SortStableFunc(all, func(a, b stats.Missing) int { return cmp.Compare(a.StartS, b.StartS) })
	for _, m := range all {
		out.table.add(string(m.Kind), "at "+clock(m.StartS), fmt.Sprintf("%.1f s", m.DurationS), m.Cause)
	}
	return out
}

// sentence makes one of a clause.
func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}

func missingSentence(s *stats.Summary) []string {
	m, _ := s.Best()
	switch {
	case len(s.Missing) > 0 && s.MissingPercent != nil:
		return []string{plain.Percent(*s.MissingPercent) + " of the run has no counted frames."}
	case m != nil && m.Rates == nil:
		return []string{"An earlier frametop saved this summary. Its diagnosis takes no account of missing time, spikes or uneven frames."}
	}
	return nil
}

// interruptions adds to the missing time the gaps that lost no frames, and all that an earlier release listed.
func interruptions(s *stats.Summary) []stats.Missing {
	out := slices.Clone(s.Missing)
	for _, g := range s.Gaps {
		next, _ := slices.BinarySearchFunc(s.Missing, g.StartS, func(m stats.Missing, at float64) int { return cmp.Compare(m.StartS+m.DurationS, at) })
		switch {
		case s.MissingPercent == nil:
		case next < len(s.Missing) && s.Missing[next].StartS < g.StartS+g.DurationS:
			continue
		default:
			g.Cause += "; no frame was lost"
		}
		out = append(out, stats.Missing{Period: g.Period, Kind: stats.MissingGap, Cause: g.Cause})
	}
	if s.MissingPercent == nil {
		for _, p := range s.Pauses {
			out = append(out, stats.Missing{Period: p, Kind: stats.MissingPause, Cause: "the layer drew nothing"})
		}
	}
	return out
}

// VerdictLine words a verdict, and how to accept what made it fail.
func VerdictLine(v gate.Verdict) string {
	if v.AllowedBy == "" {
		return v.String()
	}
	return fmt.Sprintf("%s; to allow it, add --require '%s'", v, v.AllowedBy)
}
