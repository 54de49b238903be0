package plain

import (
	"fmt"
	"slices"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/summary"
)

// BlameSentence sums up Android's own verdict.
func BlameSentence(b *summary.Blame) string {
	return fmt.Sprintf("%s of %s frames janky", Count(b.JankyFrames), Count(b.TimelineFrames))
}

// PipelineRows gives a name and a value for each of timestats' side counters that was measured.
func PipelineRows(c *summary.Causes) (rows [][]string) {
	latency := func(p *frames.Percentiles) string {
		if p == nil {
			return ""
		}
		return Join(Or("P50 %.0f", p.P50Ms), Or("P99 %.0f", p.P99Ms)) + " ms"
	}
	rows = append(rows, []string{"Post to acquire", latency(c.PostToAcquire)})
	rows = append(rows, []string{"Post to present", latency(c.PostToPresent)})
	rows = append(rows, []string{"Lost or late", Join(Or("%d dropped", c.DroppedFrames), Or("%d late", c.LateAcquireFrames))})
	if c.GPUCompositionPercent != nil {
		rows = append(rows, []string{"GPU composition", Percent(*c.GPUCompositionPercent)})
	}
	if n := c.BadDesiredPresent; n != nil && *n > 0 {
		rows = append(rows, []string{"Bad present time", Count(*n)})
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

// StageSentences sums up the render durations.
func StageSentences(s *render.Stages) (out []string) {
	if s.OverDeadline != nil && s.FrozenFrames != nil && s.FrozenPercent != nil {
		out = append(out, fmt.Sprintf("%s of %s over deadline; %s over 700 ms.",
			Count(*s.OverDeadline), Frames(s.Frames), Share(*s.FrozenFrames, *s.FrozenPercent)))
	}
	if t := s.Touch; t != nil {
		out = append(out, fmt.Sprintf("Touch and scroll: %s, %.1f FPS, %s frozen, hitch rate %.0f ms/s.",
			Frames(t.Frames), t.FPS, Percent(t.FrozenPercent), t.HitchMsPerS))
	} else if s.Frames > 0 {
		out = append(out, "Touch and scroll: no frame was driven by input.")
	}
	return out
}

// Share is a count with its percentage.
func Share(n int, percent float64) string {
	return fmt.Sprintf("%s (%s)", Count(n), Percent(percent))
}

// Lost writes the time that an episode cost. It is empty for none.
func Lost(seconds *float64) string {
	switch {
	case seconds == nil || *seconds == 0:
		return ""
	case *seconds < 0.095:
		return fmt.Sprintf("%.2f s", *seconds)
	}
	return fmt.Sprintf("%.1f s", *seconds)
}

// More sums up the episodes that a list has no room for, so that it still adds up to the headline's time.
func More(rest []summary.Episode) string {
	text := fmt.Sprintf("%d more", len(rest))
	if lost := Lost(new(summary.LostBy(rest).Seconds())); lost != "" {
		text += ", with " + lost + " lost"
	}
	return text
}
