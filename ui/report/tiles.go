package report

import (
	"fmt"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// This file has the few figures that a page shows in large type.

// tilesSection says so if the figures include what the verdict does not count.
func tilesSection(s *summary.Summary, m *frames.Metrics, basis frames.Basis) section {
	out := section{tiles: tiles(s, m, basis)}
	if extra := plot.ExtraIn(s); extra != plot.OnlyPlay {
		out.tilesNote = fmt.Sprintf("These figures are of the whole run, %s, so they can look worse than the verdict.", extra)
	}
	if basis == frames.Timestats && m.P90Ms != nil {
		const why = "P90 and P99 come from Android's histogram, which rounds frame times down. So a steady 60 FPS reads as 62.5."
		out.tilesNote = strings.TrimSpace(out.tilesNote + " " + why)
	}
	return out
}

func tiles(s *summary.Summary, m *frames.Metrics, basis frames.Basis) []tile {
	class := func(shade plot.Shade) string { return shadeClass(plot.FigureShade(s, plot.ExtraIn(s), shade)) }
	percentile := func(name string, fps, ms *float64) tile {
		if ms == nil {
			return tile{Name: name, Value: plain.Unknown, Detail: "too few frames", Class: shadeClass(plot.Unjudged)}
		}
		return tile{
			Name:   name,
			Value:  plain.Or("%.1f FPS", fps),
			Detail: plain.FrameTime(ms, basis, 1),
			Class:  class(plot.TimeShade(s, m, *ms)),
		}
	}
	average := tile{
		Name:   "Average",
		Value:  fmt.Sprintf("%.1f FPS", m.AvgFPS),
		Detail: fmt.Sprintf("%.1f ms", m.AvgMs),
		Class:  class(plot.TimeShade(s, m, m.AvgMs)),
	}
	jank := tile{
		Name:   "Jank",
		Value:  plain.Percent(m.JankyPercent),
		Detail: plain.Frames(m.JankyFrames),
		Class:  shadeClass(plot.JankShade(s, m)),
	}
	slow := tile{
		Name:   "Slow at 20 FPS",
		Value:  plain.Percent(m.Slow20Percent),
		Detail: "ok; the limit is 25%",
		Class:  class(plot.Shade(frames.OnPace)),
	}
	if m.SlowSession20FPS {
		slow.Detail = "a slow session"
		slow.Class = bandClass(frames.Slow20)
	}
	return []tile{average, percentile("P90", m.P90FPS, m.P90Ms), percentile("P99", m.P99FPS, m.P99Ms), jank, slow}
}
