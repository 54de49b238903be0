package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/cost"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/ui/plain"
)

func segmentsSection(s *summary.Summary) section {
	out := section{title: "Scenes"}
	t := table{head: []string{"Name", "Length", "FPS", "P99", "Longest", "Frozen", "Hitch/min", "Main", "GPU", "Power"}, numeric: 1}
	const frozenColumn = 5
	var anyFrozen bool
	times := map[string]int{}
	for _, seg := range s.Segments {
		times[seg.Name]++
	}
	for _, seg := range s.Scenes() {
		isLoad := slices.ContainsFunc(s.LeftOut(), func(l summary.LeftOut) bool { return l.Name == seg.Name })
		if m, _ := seg.Best(); m == nil && !isLoad { // a load's length says something even without frames
			continue
		}
		row := []string{seg.Name, fmt.Sprintf("%.1f s", seg.DurationS)}
		place := timeRange{FromS: seg.StartS, ToS: seg.StartS + seg.DurationS}
		if n := times[seg.Name]; n > 1 {
			row[0] = fmt.Sprintf("%s ×%d", seg.Name, n)
			out.notes = []string{"A scene with several visits has one row; × says how many."}
			// The row leads to the first of them.
			first := slices.IndexFunc(s.Segments, func(o summary.Segment) bool { return o.Name == seg.Name })
			place.ToS = seg.StartS + s.Segments[first].DurationS
		}
		if m, basis := seg.Best(); m != nil {
			row = append(row, fmt.Sprintf("%.1f", m.AvgFPS), plain.FrameTime(m.P99Ms, basis, 0), plain.FrameTime(&m.MaxMs, basis, 0),
				plain.Count(m.FrozenFrames))
			anyFrozen = anyFrozen || m.FrozenFrames > 0
		} else {
			row = append(row, "no frames", plain.Unknown, plain.Unknown, plain.Unknown)
		}
		power := seg.Series[series.Power].Get(series.Mean)
		row = append(row, plain.Or("%.0f", seg.HitchesPerMin), partMs(seg.FrameCost, cost.Main), partMs(seg.FrameCost, cost.GPU), plain.Or("%.1f W", power))
		t.add(row...)
		t.times = append(t.times, place)
	}
	for column := len(t.head) - 1; column > frozenColumn; column-- {
		t = t.withoutEmptyColumn(column)
	}
	if !anyFrozen {
		t = t.withoutColumn(frozenColumn)
	}
	out.table = t
	if len(s.BeforeRun) > 0 {
		out.notes = append(out.notes, beforeRunNote(s.BeforeRun))
	}
	return out
}

func beforeRunNote(scenes summary.ScenesBefore) string {
	const most = 5
	var parts []string
	for _, scene := range scenes[:min(len(scenes), most)] {
		length := fmt.Sprintf("%.1f s", scene.DurationS)
		if scene.AtLeast {
			length = "an unknown time"
		}
		parts = append(parts, fmt.Sprintf("%q for %s", scene.Name, length))
	}
	if len(scenes) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(scenes)-most))
	}
	return "Before the run: " + strings.Join(parts, ", ") + ". A check of a scene's duration_s includes this."
}
