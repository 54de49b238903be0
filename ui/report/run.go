package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"frametop/stats"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func runDocument(run *stats.Run) document {
	s := &run.Summary
	d := document{title: runTitle(s), subtitle: runSubtitle(s), sections: []section{doubtsSection(s), verdictSection(s)}}
	m, basis := s.Best()
	if m != nil {
		d.sections = append(d.sections, section{tiles: tiles(s, m, basis)})
	}
	if s.Overview != nil {
		d.sections = append(d.sections, section{title: "Timeline", chart: chart{
			svg: func() string { return timelineSVG(run) }, data: func() *timelineData { return newTimelineData(run) },
		}})
	}
	d.sections = append(d.sections, hitchesSection(s), callStacksSection(&s.Causes), stretchesSection(s), segmentsSection(s), soakSection(s), minutesSection(s))
	if m != nil {
		d.sections = append(d.sections, figuresSection(s),
			section{title: "Histogram (log scale)", chart: chart{lines: histogramLines(m), svg: func() string { return histogramSVG(m) }}},
			section{title: "Distribution", chart: chart{svg: func() string { return boxesSVG([]namedMetrics{{string(basis), m, s}}) }}},
		)
	}
	d.sections = append(append(d.sections, displaySection(s.Display)), causeSections(s)...)
	d.sections = append(d.sections, threadsSection(s), readingsSection(s), section{title: "Run", table: facts(s)}, conditionsSection(s))
	return d
}

// Details returns the parts of the text report that the dashboard has no panel for.
func Details(s *stats.Summary, width int) []string {
	lines := textLines([]section{
		doubtsSection(s), {title: "Run", table: facts(s)}, {title: "Diagnosis", sentences: s.Advice}, stretchesSection(s), segmentsSection(s),
		threadsSection(s), readingsSection(s), conditionsSection(s),
	}, width)
	return lines[1:] // without the blank line above the first title
}

func simulated(s *stats.Summary) string {
	if s.Source == stats.FromSimulator {
		return "simulated"
	}
	return ""
}

func phone(d stats.Device) string {
	return plain.Join(plain.Or("%s", d.Model), plain.Or("%s", d.Serial), plain.Or("%s", d.SoC), plain.Or("Android %s", d.Android), plain.Or("%s", d.Resolution), plain.Or("%.0f Hz", d.RefreshHz))
}

func facts(s *stats.Summary) (t table) {
	if s.Layer.Name == nil {
		t.addKnown("App", plain.Or("%s", s.Layer.Package))
	}
	t.addKnown("Layer", plain.Or("%s", s.Layer.Name))
	if n := len(s.Layer.Surfaces); n > 1 {
		t.add("", fmt.Sprintf("and %s before it", stats.Plural(n-1, "surface")))
	}
	t.addKnown("Version", plain.Or("%s", s.App.Version()))
	t.addKnown("Tags", tagList(s.Tags))
	t.addKnown("Launch", plain.Or("%.0f ms", s.LaunchMs))
	t.addKnown("Phone", phone(s.Device))
	started := ""
	if s.StartedAt != nil {
		started = s.StartedAt.Format(time.DateTime)
	}
	t.addKnown("Run", plain.Join(started, plain.Or("%.1f s", s.DurationS), plain.Or("target %.4g FPS", s.TargetFPS), "source: "+string(s.Source)))
	if r := s.Rests; r != nil {
		over := ""
		if r.OverMs > 0 {
			over = fmt.Sprintf(" over %g ms", r.OverMs)
		}
		t.add("Rests", fmt.Sprintf("%s%s left out, %.1f s in all", stats.Plural(r.Count, "interval"), over, r.Seconds))
	}
	return t
}

func percentileCell(ms, fps *float64, basis stats.Basis) string {
	if ms == nil {
		return "too few frames"
	}
	if fps == nil {
		return plain.FrameTime(ms, basis, 2)
	}
	return fmt.Sprintf("%s (%.2f FPS)", plain.FrameTime(ms, basis, 2), *fps)
}

func share(n int, percent float64) string {
	return fmt.Sprintf("%s (%s)", plain.Count(n), plain.Percent(percent))
}

func percentOrUnknown(p *float64) string {
	if p == nil {
		return plain.Unknown
	}
	return plain.Percent(*p)
}

func verdict(slow bool) string {
	if slow {
		return ", SLOW SESSION"
	}
	return ", ok"
}

// figureRows gives the name and the value of each row of the main table.
func figureRows(m *stats.Metrics, basis stats.Basis) [][2]string {
	return [][2]string{
		{"Frames", plain.Count(m.Frames)},
		{"Average", fmt.Sprintf("%.2f FPS (%.2f ms)", m.AvgFPS, m.AvgMs)},
		{"P50", percentileCell(m.P50Ms, nil, basis)},
		{"P90", percentileCell(m.P90Ms, m.P90FPS, basis)},
		{"P99", percentileCell(m.P99Ms, m.P99FPS, basis)},
		{"P99.9", percentileCell(m.P999Ms, m.P999FPS, basis)},
		{"1% low (mean)", strings.Replace(plain.Or("%.2f FPS", m.Low1AvgFPS), plain.Unknown, "too few frames", 1)},
		{"0.1% low (mean)", plain.Or("%.2f FPS", m.Low01AvgFPS)},
		{"Longest", plain.FrameTime(&m.MaxMs, basis, 2)},
		{"Janky", share(m.JankyFrames, m.JankyPercent)},
		{"Below target", percentOrUnknown(m.BelowTargetPercent)},
		{"Hitch rate", fmt.Sprintf("%.1f ms/s", m.HitchMsPerS)},
		{"Frame to frame", plain.Or("%.2f ms change", m.FrameDeltaMs)},
		{"PerfDog jank", plain.Or("%d", m.PerfDogJank)},
		{"PerfDog big jank", plain.Or("%d", m.PerfDogBigJank)},
		{"PerfDog stutter", percentOrUnknown(m.PerfDogStutterPercent)},
		{"Frozen", share(m.FrozenFrames, m.FrozenPercent)},
		{"Slow at 20 FPS", share(m.Slow20Frames, m.Slow20Percent) + verdict(m.SlowSession20FPS)},
		{"Slow at 30 FPS", share(m.Slow30Frames, m.Slow30Percent) + verdict(m.SlowSession30FPS)},
	}
}

func figuresSection(s *stats.Summary) section {
	_, best := s.Best()
	out := section{title: "Frame times", table: table{head: []string{""}}}
	for _, basis := range []stats.Basis{stats.Exact, stats.Timestats} {
		m := s.In(basis)
		if m == nil {
			continue
		}
		name := string(basis)
		if basis == best && s.Exact != nil && s.Timestats != nil {
			name += " (go by these)"
		}
		out.table.head = append(out.table.head, name)
		for i, row := range figureRows(m, basis) {
			if i == len(out.table.rows) {
				out.table.add(row[0])
			}
			out.table.rows[i] = append(out.table.rows[i], row[1])
		}
	}
	out.table.rows = slices.DeleteFunc(out.table.rows, func(row []string) bool { return plain.Join(row[1:]...) == "" })
	if e := s.Exact; e != nil && e.Coverage != nil {
		out.notes = append(out.notes, fmt.Sprintf("Timestamps cover %s of the frames that timestats counted.", plain.Percent(100**e.Coverage)))
	}
	if t := s.Timestats; t != nil && t.DeviceAvgFPS != nil {
		out.notes = append(out.notes, fmt.Sprintf("The phone's own averageFPS, which rounds frame times down, is %.3f.", *t.DeviceAvgFPS))
	}
	return out
}

func textBar(share float64, width int) string {
	n := int(math.Ceil(min(max(share, 0), 1) * float64(width)))
	return strings.Repeat("█", n) + strings.Repeat(" ", width-n)
}

func histogramLines(m *stats.Metrics) []string {
	t, bars := table{numeric: 2}, plot.Bars(m, 12)
	for _, b := range bars {
		t.add(fmt.Sprintf("%9s ms", b.Label()), textBar(b.Share, 24), plain.Count(b.Count))
	}
	lines := t.lines()
	for i, b := range bars {
		lines[i] += "  " + plain.Join(b.Verdict(), b.Marks)
	}
	return lines
}

func displaySection(d *stats.Display) (s section) {
	if d == nil {
		return s
	}
	s.title = "Whole display (the query in Android's frame rate guide)"
	s.table.add("total_presented_frames", fmt.Sprint(d.TotalPresentedFrames))
	s.table.add("average_fps", plain.Or("%.2f", d.AverageFPS))
	s.table.add("low_10_fps", plain.Or("%.2f", d.Low10FPS))
	s.table.add("low_1_fps", plain.Or("%.2f", d.Low1FPS))
	return s
}

func clock(seconds float64) string { return plain.Clock(time.Duration(seconds * float64(time.Second))) }

func course(t *stats.Trend, format func(float64) string) string {
	switch {
	case t == nil:
		return ""
	case t.Max > max(t.Start, t.End):
		return fmt.Sprintf("%s to %s, at most %s", format(t.Start), format(t.End), format(t.Max))
	case t.Start != t.End:
		return format(t.Start) + " to " + format(t.End)
	}
	return format(t.Start)
}

func conditionsSection(s *stats.Summary) section {
	c, t := &s.Conditions, table{}
	t.addKnown("Measured at", c.MeasuredAt)
	t.addKnown("Refresh rate", strings.Join(each(c.RefreshRates, func(r stats.RefreshTime) string {
		return fmt.Sprintf("%.0f Hz for %.1f s", r.Hz, r.Seconds)
	}), ", "))
	t.addKnown("Frame rate vote", plain.Or("%.4g FPS", c.FrameRateVote))
	t.addKnown("Game mode", plain.Or("%s", c.GameMode))
	t.addKnown("Thermal status", course(c.ThermalStatus, func(v float64) string { return stats.ThermalName(int(v)) }))
	charging := ""
	if c.Charging != nil {
		charging = map[bool]string{true: "charging", false: "not charging"}[*c.Charging]
	}
	t.addKnown("Battery", plain.Join(
		course(c.BatteryC, func(v float64) string { return fmt.Sprintf("%.1f °C", v) }),
		course(c.BatteryLevel, func(v float64) string { return fmt.Sprintf("%.0f%%", v) }), charging))
	return section{title: "Conditions", table: t}
}
