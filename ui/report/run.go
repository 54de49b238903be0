package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func runDocument(run *result.Summarized) document {
	s := &run.Summary
	d := document{title: runTitle(s), subtitle: runSubtitle(s), sections: []section{verdictSection(s), doubtsSection(s)}}
	m, basis := s.Best()
	if m != nil {
		d.sections = append(d.sections, tilesSection(s, m, basis))
	}
	if s.Overview != nil {
		d.sections = append(d.sections, section{title: "Timeline", chart: chart{
			svg: func() string { return timelineSVG(run) }, data: func() *timelineData { return newTimelineData(run) },
		}})
	}
	d.sections = append(d.sections, notesSection(s))
	d.sections = append(d.sections, backtraceSections(s)...)
	d.sections = append(d.sections, mapSection(run), hitchesSection(s), excerptsSection(s), callStacksSection(&s.Causes))
	d.sections = append(d.sections, costSection(s), segmentsSection(s), soakSection(s), minutesSection(s))
	if m != nil {
		histogram := chart{lines: histogramLines(s, m), svg: func() string { return histogramSVG(s, m) }}
		var boxes chart
		if m.P99Ms != nil { // its whiskers reach to P99, and fewer frames have no shape
			boxes.svg = func() string { return boxesSVG([]namedMetrics{{name: string(basis), Metrics: m, run: s}}) }
		}
		d.sections = append(d.sections,
			figuresSection(s),
			section{title: plain.Join("Histogram (log scale)", string(plot.ExtraIn(s))), chart: histogram},
			section{title: "Distribution", chart: boxes},
		)
	}
	d.sections = append(d.sections, displaySection(s.Display))
	d.sections = append(d.sections, causeSections(s)...)
	d.sections = append(d.sections, threadsSection(s), readingsSection(s), section{title: "Run", table: facts(s)}, conditionsSection(s))
	return d
}

// Details returns the parts of the text report that the dashboard has no panel for.
func Details(s *summary.Summary, width int) []string {
	lines := textLines([]section{
		doubtsSection(s), {title: "Run", table: facts(s)}, verdictSection(s), notesSection(s), costSection(s), segmentsSection(s),
		threadsSection(s), readingsSection(s), conditionsSection(s),
	}, width)
	return lines[1:] // without the blank line above the first title
}

func simulated(s *summary.Summary) string {
	if s.Source == sample.FromSimulator {
		return "simulated"
	}
	return ""
}

func phone(d summary.Device) string {
	return plain.Join(plain.Or("%s", d.Model), plain.Or("%s", d.Serial), plain.Or("%s", d.SoC),
		plain.Or("Android %s", d.Android), plain.Or("%s", d.Resolution), plain.Or("%.0f Hz", d.RefreshHz))
}

func facts(s *summary.Summary) (t table) {
	if s.Layer.Name == nil {
		t.addKnown("App", plain.Or("%s", s.Layer.Package))
	}
	t.addKnown("Layer", plain.Or("%s", s.Layer.Name))
	if n := len(s.Layer.Surfaces); n > 1 {
		t.add("", fmt.Sprintf("and %s before it", words.Plural(n-1, "surface")))
	}
	t.addKnown("Diagnosis", diagnosisList(s))
	t.addKnown("Version", plain.Or("%s", s.App.Version()))
	t.addKnown("Tags", tagList(s.Tags))
	t.addKnown("Launch", plain.Or("%.0f ms", s.LaunchMs))
	t.addKnown("Phone", phone(s.Device))
	started := ""
	if s.StartedAt != nil {
		started = s.StartedAt.Format(time.DateTime)
	}
	t.addKnown("Run", plain.Join(started, plain.Or("%.1f s", s.DurationS), targetFact(s),
		"source: "+string(s.Source)))
	if r := s.Rests; r != nil {
		over := ""
		if r.OverMs > 0 {
			over = fmt.Sprintf(" over %g ms", r.OverMs)
		}
		t.add("Rests", fmt.Sprintf("%s%s left out, %.1f s in all", words.Plural(r.Count, "interval"), over, r.Seconds))
	}
	return t
}

// targetFact gives the verdict's target, and that of the figures where it is another.
func targetFact(s *summary.Summary) string {
	if s.TargetFPS == nil {
		return ""
	}
	if s.VerdictTarget() != *s.TargetFPS {
		return fmt.Sprintf("assumed target %.4g FPS, and %.4g for figures", s.VerdictTarget(), *s.TargetFPS)
	}
	return fmt.Sprintf("target %.4g FPS", *s.TargetFPS)
}

func percentOrUnknown(p *float64) string {
	if p == nil {
		return plain.Unknown
	}
	return plain.Percent(*p)
}

// figureCell writes a figure for the main table, with the one beside it.
func figureCell(f *figure.Figure, s figure.Subject) (text string) {
	switch v := f.Of(s); {
	case v == nil && f.Line.NeedsFrames:
		return "too few frames"
	case v == nil:
		return plain.Unknown
	case f.Line.Bucketed:
		text = s.Basis.FrameTime(*v, 2)
	case f.Unit == figure.Percent:
		text = plain.Percent(*v)
	case f.Unit == "":
		text = plain.Count(int(*v))
	case f.Unit == figure.MsPerS:
		text = f.Format(*v, 1)
	default:
		text = f.Format(*v, 2)
	}
	return text + besideText(f.Line, s) + f.Line.Suffix
}

// besideText writes a line's second figure in brackets. It returns "" if there is none, or if it was not measured.
func besideText(line figure.Line, s figure.Subject) string {
	if line.Beside == "" {
		return ""
	}
	beside := figure.MustLookup(line.Beside)
	value := beside.Of(s)
	if value == nil {
		return ""
	}
	text := " (" + figureCell(beside, s) + ")"
	switch {
	case !line.SlowSession:
		return text
	case *value > frames.SlowSessionPercent:
		return text + ", SLOW SESSION"
	}
	return text + ", ok"
}

// figuresSection has a column for each source only where the two disagree.
func figuresSection(s *summary.Summary) section {
	_, best := s.Best()
	out := section{title: "Frame times", table: table{head: []string{""}}}
	hasBoth := s.Exact != nil && s.Timestats != nil
	shown := []frames.Basis{best}
	if hasBoth && (best != frames.Exact || len(s.Disagreement()) > 0) {
		shown = []frames.Basis{frames.Exact, frames.Timestats}
	}
	for _, basis := range shown {
		name := string(basis)
		if basis == best && len(shown) > 1 {
			name += " (go by these)"
		}
		out.table.head = append(out.table.head, name)
		for i, f := range figure.Listed(figure.Report) {
			if i == len(out.table.rows) {
				out.table.add(cmp.Or(f.Line.Label, f.Title))
			}
			out.table.rows[i] = append(out.table.rows[i], figureCell(f, figure.InBasis(s, basis)))
		}
	}
	out.table.rows = slices.DeleteFunc(out.table.rows, func(row []string) bool { return plain.Join(row[1:]...) == "" })
	if len(shown) > 1 && s.Exact.Coverage != nil {
		covered := plain.Percent(100 * *s.Exact.Coverage)
		out.notes = append(out.notes, fmt.Sprintf("Timestamps cover %s of the frames that timestats counted.", covered))
	}
	if t := s.Timestats; slices.Contains(shown, frames.Timestats) && t.DeviceAvgFPS != nil {
		out.notes = append(out.notes, fmt.Sprintf("The phone's own averageFPS, which rounds frame times down, is %.3f.", *t.DeviceAvgFPS))
	}
	return out
}

func textBar(share float64, width int) string {
	n := int(math.Ceil(min(max(share, 0), 1) * float64(width)))
	return strings.Repeat("█", n) + strings.Repeat(" ", width-n)
}

func histogramLines(s *summary.Summary, m *frames.Metrics) []string {
	t := table{numeric: 2}
	bars := plot.Bars(s, m, 12)
	for _, b := range bars {
		t.add(fmt.Sprintf("%9s ms", b.Label()), textBar(b.Share, 24), plain.Count(b.Count))
	}
	lines := t.lines()
	for i, b := range bars {
		lines[i] += "  " + plain.Join(b.Verdict(), b.Marks)
	}
	return lines
}

func displaySection(d *summary.Display) (s section) {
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

func course(t *summary.Trend, format func(float64) string) string {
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

func conditionsSection(s *summary.Summary) section {
	c := &s.Conditions
	var t table
	t.addKnown("Measured at", c.MeasuredAt)
	t.addKnown("Refresh rate", strings.Join(coll.Map(c.RefreshRates, func(r summary.RefreshTime) string {
		return fmt.Sprintf("%.0f Hz for %.1f s", r.Hz, r.Seconds)
	}), ", "))
	t.addKnown("Frame rate vote", plain.Or("%.4g FPS", c.FrameRateVote))
	t.addKnown("Game mode", plain.Or("%s", c.GameMode))
	if s.Series[series.BatteryC] != nil { // the readings have the rest
		t.addKnown("Battery", charging(c))
		return section{title: "Conditions", table: t}
	}
	t.addKnown("Thermal status", course(c.ThermalStatus, func(v float64) string { return summary.ThermalName(int(v)) }))
	t.addKnown("Battery", plain.Join(
		course(c.BatteryC, func(v float64) string { return fmt.Sprintf("%.1f °C", v) }),
		course(c.BatteryLevel, func(v float64) string { return fmt.Sprintf("%.0f%%", v) }), charging(c)))
	return section{title: "Conditions", table: t}
}

func charging(c *summary.Conditions) string {
	if c.Charging == nil {
		return ""
	}
	if *c.Charging {
		return "charging"
	}
	return "not charging"
}
