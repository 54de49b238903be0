package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats"
	"frametop/stats/cause"
	"frametop/ui/plain"
)

func segmentsSection(s *stats.Summary) section {
	out := section{title: "Segments"}
	t := table{head: []string{"Name", "Length", "FPS", "P99", "Longest", "Frozen", "Cause"}, numeric: 1, wraps: true}
	times := map[string]int{}
	for _, seg := range s.Segments {
		times[seg.Name]++
	}
	for _, seg := range s.Scenes() {
		row, end := []string{seg.Name, fmt.Sprintf("%.1f s", seg.DurationS)}, seg.StartS+seg.DurationS
		if n := times[seg.Name]; n > 1 && s.PooledSegments != nil {
			row[0], out.notes = fmt.Sprintf("%s ×%d", seg.Name, n), []string{"Segments of one name are pooled; × says how many."}
			end = seg.StartS + s.Segments[slices.IndexFunc(s.Segments, func(o stats.Segment) bool { return o.Name == seg.Name })].DurationS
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
func segmentCause(s *stats.Summary, seg *stats.Segment) string {
	var parts []string
	var longest cause.SlowStretch
	for _, st := range s.SlowStretches {
		if orEmpty(st.Segment) == seg.Name && st.DurationS > longest.DurationS && st.Bound != cause.UnknownBound {
			longest = st
		}
	}
	if longest.DurationS > 0 {
		parts = append(parts, "slow: "+StretchLabels(longest)[0])
	}
	if h := seg.WorstHitch; h != nil && !h.IsTooShort() {
		parts = append(parts, "hitch: "+h.Brief())
	}
	return strings.Join(parts, "; ")
}
