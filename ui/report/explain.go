package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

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
func tellingHitches(s *summary.Summary) (out []cause.Hitch) {
	for _, h := range s.Hitches {
		ordinary := func(st cause.SlowStretch) bool {
			return h.AtS >= st.StartS-1 && h.AtS <= st.StartS+st.DurationS+1 && h.Ms < 2000/st.AvgFPS
		}
		if !h.TooShort || !slices.ContainsFunc(s.SlowStretches, ordinary) {
			out = append(out, h)
		}
	}
	return out
}

func hitchesSection(s *summary.Summary) section {
	const listed = 10
	t := table{head: []string{"At", "Length", "Segment", "Cause"}, wraps: true}
	short, hitches := false, tellingHitches(s)
	for _, h := range hitches[:min(len(hitches), listed)] {
		why := h.Why()
		if h.TooShort {
			why, short = "Too short to tell.", true
		}
		t.add(plain.Tenths(h.AtS), fmt.Sprintf("%.0f ms", h.Ms), maybe.Value(h.Segment), why)
		t.times = append(t.times, [2]float64{h.AtS, h.AtS + h.Ms/1000})
	}
	out := section{title: "Worst hitches", terms: words.Jank | faultsIn(s, hitches[:min(len(hitches), listed)]), table: t.withoutEmptyColumn(2)}
	if short {
		out.notes = []string{"Readings come once a second, which is too coarse for a hitch under 100 ms; frametop trace can show what ran."}
	}
	return out
}

func stretchesSection(s *summary.Summary) section {
	const listed = 10
	out := section{title: "Slow stretches"}
	longest := slices.SortedStableFunc(slices.Values(s.SlowStretches), func(a, b cause.SlowStretch) int { return cmp.Compare(b.DurationS, a.DurationS) })
	if len(longest) > listed {
		longest, out.notes = longest[:listed], []string{fmt.Sprintf("The JSON summary lists %d shorter ones.", len(longest)-listed)}
	}
	slices.SortStableFunc(longest, func(a, b cause.SlowStretch) int { return cmp.Compare(a.StartS, b.StartS) })
	t := table{head: []string{"At", "Length", "FPS", "Segment", "Cause"}, wraps: true}
	for _, st := range longest {
		t.add(plain.Tenths(st.StartS), fmt.Sprintf("%.1f s", st.DurationS), fmt.Sprintf("%.0f", st.AvgFPS), maybe.Value(st.Segment), st.Why())
		t.times = append(t.times, [2]float64{st.StartS, st.StartS + st.DurationS})
	}
	out.table = t.withoutEmptyColumn(3)
	return out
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

func exitSentences(s *summary.Summary) []string {
	return each(s.Exits, func(e summary.Exit) string { return sentence(e.String()) })
}

// backtraceSections keep what the phone's crash buffer will have lost by the morning.
func backtraceSections(s *summary.Summary) (out []section) {
	const listed = 3
	for _, e := range s.Exits {
		if len(e.Backtrace) > 0 && len(out) < listed {
			out = append(out, section{title: "Backtrace", sentences: []string{sentence(e.String())}, chart: chart{lines: e.Backtrace}})
		}
	}
	return out
}
