package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"frametop/stats"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// What a report opens with: the game, the build and the phone, and a verdict.

func gameName(s *stats.Summary) string {
	if s.Layer.Package == nil && s.Layer.Name != nil {
		return stats.Title(*s.Layer.Name)
	}
	return plain.Or("%s", s.Layer.Package)
}

func build(s *stats.Summary) string {
	return plain.Join(plain.Or("%s", cmp.Or(s.Bench, &stats.Turn{}).Variant), plain.Or("%s", s.App.Version()), plain.Or("%s", s.Label))
}

func part(s *stats.Summary) string {
	if s.Part == nil {
		return ""
	}
	return "only " + s.Part.String()
}

func tagList(tags map[string]string) string {
	return strings.Join(each(slices.Sorted(maps.Keys(tags)), func(key string) string { return key + "=" + tags[key] }), ", ")
}

func runTitle(s *stats.Summary) string {
	return cmp.Or(plain.Join(gameName(s), build(s), plain.Or("%s", s.Device.Model), part(s), simulated(s)), "Frame times")
}

func runSubtitle(s *stats.Summary) string {
	started, length := "", ""
	if s.StartedAt != nil {
		started = s.StartedAt.Format("2006-01-02 15:04")
	}
	if s.DurationS != nil {
		length = plain.Span(time.Duration(*s.DurationS * float64(time.Second)))
	}
	return plain.Join("frametop summary", started, length, plain.Or("Android %s", s.Device.Android), plain.Or("%.0f Hz", s.Device.RefreshHz))
}

// verdictSection leads with what a producer needs to know. The diagnosis follows, with causes and advice.
func verdictSection(s *stats.Summary) section {
	out := section{title: "Verdict", class: "verdict bad", sentences: s.Advice}
	m, basis := s.Best()
	has := func(d stats.Diagnosis) bool { return slices.Contains(s.Diagnosis, d) }
	switch {
	case len(s.Failures) > 0:
		out.lead = "No verdict: the run is spoiled."
	case m == nil || len(s.Diagnosis) == 0:
		out.class = "verdict"
	case has(stats.Crashed):
		out.lead = "The game crashed."
	case has(stats.Incomplete):
		out.lead, out.class = "No verdict: too much of the run is missing.", "verdict"
	default:
		word, play := "Needs work", "within"
		switch {
		case !has(stats.Smooth):
		case len(s.Missing)+len(s.Pauses)+len(s.Exits) > 0:
			word, out.class = "Good while it drew, which was not all the time", "verdict"
		case len(s.SlowStretches) > 0 || *cmp.Or(m.SpikeFrames, new(0)) > 0:
			word, out.class = "Mostly good", "verdict"
		default:
			word, out.class = "Good", "verdict good"
		}
		if m.SlowSession20FPS {
			word, play, out.class = "Needs work", "over", "verdict bad"
		}
		out.lead = fmt.Sprintf("%s: %.0f FPS on average%s, and the longest frame took %s. It is %s Google Play's limit for slow sessions.",
			word, m.AvgFPS, plain.Join(plain.Or(" against a target of %.4g", s.TargetFPS)), plain.FrameTime(&m.MaxMs, basis, 0), play)
	}
	return out
}

func tiles(s *stats.Summary, m *stats.Metrics, basis stats.Basis) []tile {
	class := func(shade plot.Shade) string { return shadeClass(plot.FigureShade(s, shade)) }
	percentile := func(name string, fps, ms *float64) tile {
		if ms == nil {
			return tile{name, plain.Unknown, "too few frames", shadeClass(plot.Unjudged)}
		}
		return tile{name, plain.Or("%.1f FPS", fps), plain.FrameTime(ms, basis, 1), class(plot.TimeShade(s, m, *ms))}
	}
	slow := tile{"Slow at 20 FPS", plain.Percent(m.Slow20Percent), "ok; the limit is 25%", class(plot.Shade(stats.OnPace))}
	if m.SlowSession20FPS {
		slow.Detail, slow.Class = "a slow session", bandClass(stats.Slow20)
	}
	return []tile{
		{"Average", fmt.Sprintf("%.1f FPS", m.AvgFPS), fmt.Sprintf("%.1f ms", m.AvgMs), class(plot.TimeShade(s, m, m.AvgMs))},
		percentile("P90", m.P90FPS, m.P90Ms), percentile("P99", m.P99FPS, m.P99Ms),
		{"Jank", plain.Percent(m.JankyPercent), plain.Frames(m.JankyFrames), class(plot.Shade(m.JankBand()))},
		slow,
	}
}
