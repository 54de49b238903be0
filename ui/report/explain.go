package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats"
	"frametop/stats/cause"
	"frametop/ui/plain"
)

func orEmpty(s *string) string { return *cmp.Or(s, new("")) }

// withoutEmptyColumn drops a column in which no row has anything.
func (t table) withoutEmptyColumn(i int) table {
	if slices.ContainsFunc(t.rows, func(row []string) bool { return row[i] != "" }) {
		return t
	}
	drop := func(row []string) []string { return slices.Delete(slices.Clone(row), i, i+1) }
	if i < t.numeric {
		t.numeric--
	}
	t.wraps = t.wraps && i < len(t.head)-1
	t.head, t.rows = drop(t.head), each(t.rows, drop)
	return t
}

// tellingHitches leaves out the ordinary frames of a slow stretch.
func tellingHitches(s *stats.Summary) (out []cause.Hitch) {
	for _, h := range s.Hitches {
		ordinary := func(st cause.SlowStretch) bool {
			return h.AtS >= st.StartS-1 && h.AtS <= st.StartS+st.DurationS+1 && h.Ms < 2000/st.AvgFPS
		}
		if !h.IsTooShort() || !slices.ContainsFunc(s.SlowStretches, ordinary) {
			out = append(out, h)
		}
	}
	return out
}

func hitchesSection(s *stats.Summary) section {
	const listed = 10
	t := table{head: []string{"At", "Length", "Segment", "Cause"}, wraps: true}
	short, hitches := false, tellingHitches(s)
	for _, h := range hitches[:min(len(hitches), listed)] {
		why := HitchCause(h)
		if h.IsTooShort() {
			why, short = "Too short to tell.", true
		}
		t.add(plain.Tenths(h.AtS), fmt.Sprintf("%.0f ms", h.Ms), orEmpty(h.Segment), why)
		t.times = append(t.times, [2]float64{h.AtS, h.AtS + h.Ms/1000})
	}
	out := section{title: "Worst hitches", table: t.withoutEmptyColumn(2)}
	if short {
		out.notes = []string{"Readings come once a second, which is too coarse for a hitch under 100 ms; frametop trace can show what ran."}
	}
	return out
}

// HitchCause gives a hitch's cause with its evidence.
func HitchCause(h cause.Hitch) string {
	return map[cause.Kind]string{cause.Busy: "Busy", cause.GPU: "GPU", cause.Waiting: "Waiting", cause.Unknown: "Not known"}[h.Cause] + ": " + h.Evidence
}

func stretchesSection(s *stats.Summary) section {
	const listed = 10
	out := section{title: "Slow stretches"}
	longest := slices.SortedStableFunc(slices.Values(s.SlowStretches), func(a, b cause.SlowStretch) int { return cmp.Compare(b.DurationS, a.DurationS) })
	if len(longest) > listed {
		longest, out.notes = longest[:listed], []string{fmt.Sprintf("The JSON summary lists %d shorter ones.", len(longest)-listed)}
	}
	slices.SortStableFunc(longest, func(a, b cause.SlowStretch) int { return cmp.Compare(a.StartS, b.StartS) })
	t := table{head: []string{"At", "Length", "FPS", "Segment", "Cause"}, wraps: true}
	for _, st := range longest {
		t.add(plain.Tenths(st.StartS), fmt.Sprintf("%.1f s", st.DurationS), fmt.Sprintf("%.0f", st.AvgFPS), orEmpty(st.Segment), StretchCause(st))
		t.times = append(t.times, [2]float64{st.StartS, st.StartS + st.DurationS})
	}
	out.table = t.withoutEmptyColumn(3)
	return out
}

// StretchCause gives a slow stretch's bound with its evidence.
func StretchCause(s cause.SlowStretch) string {
	if s.Bound == cause.UnknownBound {
		return "Not known: " + s.Evidence
	}
	return s.Bound.Heading() + ": " + s.Evidence
}

func threadsSection(s *stats.Summary) section {
	t := table{head: []string{"Thread", "Id", "Mean", "Highest"}, numeric: 1}
	for _, th := range s.Threads {
		if th.MeanPercent >= 0.5 || th.MaxPercent >= 10 {
			t.add(th.Label(), fmt.Sprint(th.TID), fmt.Sprintf("%.0f%%", th.MeanPercent), fmt.Sprintf("%.0f%%", th.MaxPercent))
		}
	}
	return section{title: "Busiest threads (100% is one core)", table: t}
}

func exitSentences(s *stats.Summary) []string {
	return each(s.Exits, func(e cause.Exit) string { return fmt.Sprintf("The game %s at %s.", e.Reason.Phrase(), clock(e.AtS)) })
}

// StretchLabels are ever shorter names for a slow stretch's cause.
func StretchLabels(s cause.SlowStretch) []string {
	word := cmp.Or(map[cause.Bound]string{cause.CPUBound: "CPU", cause.GPUBound: "GPU", cause.WaitingBound: "waiting"}[s.Bound], "slow")
	full, short := word, strings.TrimSuffix(word, "ing")
	if s.Thread != nil {
		full += " " + *s.Thread
	}
	if s.Throttled {
		return []string{full + ", throttled", word + ", throttled", word + ", hot", short}
	}
	return []string{full, short}
}
