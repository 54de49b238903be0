package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func segmentsSection(s *summary.Summary) section {
	out := section{title: "Segments", terms: words.Percentile | words.Frozen}
	t := table{head: []string{"Name", "Length", "FPS", "P99", "Longest", "Frozen", "Cause"}, numeric: 1, wraps: true}
	times := map[string]int{}
	for _, seg := range s.Segments {
		times[seg.Name]++
	}
	for _, seg := range s.Scenes() {
		row, end := []string{seg.Name, fmt.Sprintf("%.1f s", seg.DurationS)}, seg.StartS+seg.DurationS
		if n := times[seg.Name]; n > 1 {
			row[0], out.notes = fmt.Sprintf("%s ×%d", seg.Name, n), []string{"Segments of one name are pooled; × says how many."}
			end = seg.StartS + s.Segments[slices.IndexFunc(s.Segments, func(o summary.Segment) bool { return o.Name == seg.Name })].DurationS
		}
		if m, basis := seg.Best(); m != nil {
			row = append(row, fmt.Sprintf("%.1f", m.AvgFPS), plain.FrameTime(m.P99Ms, basis, 0), plain.FrameTime(&m.MaxMs, basis, 0),
				plain.Count(m.FrozenFrames), segmentCause(s, &seg))
		} else {
			row = append(row, plain.Unknown, plain.Unknown, plain.Unknown, plain.Unknown, "no frames")
		}
		t.add(row...)
		t.times = append(t.times, [2]float64{seg.StartS, end})
	}
	out.table = t.withoutEmptyColumn(len(t.head) - 1)
	return out
}

// segmentCause names what held a segment back for longest, and the cause of its longest frame.
func segmentCause(s *summary.Summary, seg *summary.Segment) string {
	var parts []string
	var longest cause.SlowStretch
	for _, st := range s.SlowStretches {
		if maybe.Value(st.Segment) == seg.Name && st.DurationS > longest.DurationS && st.Bound != cause.Unknown {
			longest = st
		}
	}
	if longest.DurationS > 0 {
		parts = append(parts, "slow: "+longest.Labels()[0])
	}
	if h := seg.WorstHitch; h != nil && !h.TooShort {
		parts = append(parts, "hitch: "+h.Brief())
	}
	return strings.Join(parts, "; ")
}
