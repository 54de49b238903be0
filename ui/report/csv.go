package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/render"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/ui/plain"
)

// spreadsheetText keeps a spreadsheet from taking a cell for a formula.
func spreadsheetText(s string) string {
	s = plain.Safe(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
		return "'" + s
	}
	return s
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 3, 64) }

func optionalNumber(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', -1, 64)
}

// csvRow is a row of a run's CSV. docs/formats.md says which kinds fill which cells.
type csvRow struct {
	kind, timeS, frameMs string
	frames               int
	worstMs, band, hz    string
	segment              string
	cause, costMs        string
	stages               []string
	series               series.Def
	value, unit          string
	thread, evidence     string
}

type csvWriter struct {
	*csv.Writer
	layer, label, source string
	stageColumns         int
}

// row leaves errors to Flush, which reports the first.
func (w csvWriter) row(r csvRow) {
	stages := append(r.stages, make([]string, w.stageColumns-len(r.stages))...) //nolint:gocritic // r is a copy
	before := []string{
		r.kind, r.timeS, r.frameMs, strconv.Itoa(r.frames), r.worstMs, r.band, r.hz, spreadsheetText(r.segment),
		w.layer, w.label, w.source, spreadsheetText(r.cause), r.costMs,
	}
	after := []string{string(r.series.Name), r.value, cmp.Or(r.unit, r.series.Unit), spreadsheetText(r.thread), spreadsheetText(r.evidence)}
	_ = w.Write(slices.Concat(before, stages, after))
}

func runCSV(to io.Writer, run *result.Summarized) error {
	s := &run.Summary
	w := csvWriter{
		Writer: csv.NewWriter(to), layer: spreadsheetText(*cmp.Or(s.Layer.Name, s.Layer.Package, new(""))),
		label: spreadsheetText(maybe.Value(s.Label)), source: spreadsheetText(string(s.Source)),
	}
	head := []string{
		"kind", "time_s", "frame_ms", "frames", "worst_ms", "band", "refresh_hz", "segment",
		"layer", "label", "source", "cause", "cost_ms",
	}
	if len(run.Renders) > 0 {
		w.stageColumns = int(render.NumStages)
		for stage := range render.NumStages {
			head = append(head, strings.ToLower(strings.ReplaceAll(stage.String(), " ", "_"))+"_ms")
		}
	}
	_ = w.Write(append(head, "series", "value", "unit", "thread", "evidence"))
	for _, m := range s.Missing {
		w.row(csvRow{kind: "missing", timeS: decimal(m.StartS), cause: m.Cause, costMs: decimal(1000 * m.DurationS)})
	}
	for _, warning := range s.Warnings {
		w.row(csvRow{kind: "warning", cause: warning.String()})
	}
	if m, _ := s.Best(); !run.Timeline.Empty() {
		w.frames(run)
	} else if m != nil {
		w.buckets(m)
	}
	w.renders(run.Renders)
	w.causes(s)
	w.episodes(s)
	w.readings(run)
	w.Flush()
	return w.Error()
}

// segmentGrain is how a summary rounds the start of a segment.
const segmentGrain = time.Millisecond

func (w csvWriter) frames(run *result.Summarized) {
	markers := run.Summary.Markers()
	for f := range run.Timeline.All() {
		if w.Error() != nil {
			return
		}
		r := csvRow{
			kind: "frame", timeS: strconv.FormatFloat(f.At.Seconds(), 'f', 6, 64), frameMs: decimal(units.Millis(f.Time)), frames: 1,
			band: f.Band.String(), hz: optionalNumber(new(units.Hertz(f.Period))),
		}
		if f.PollFrames > 0 {
			r.kind = "poll"
			r.frames = f.PollFrames
			r.worstMs = r.frameMs
			r.frameMs = decimal(units.Millis(f.PollTime) / float64(f.PollFrames))
		}
		r.segment = maybe.Value(markers.SegmentAt(f.At - segmentGrain - 1)) // a frame that ends at a marker lies before it
		w.row(r)
	}
}

// buckets gives a bucket whose frames were judged differently the band of most of them.
func (w csvWriter) buckets(m *frames.Metrics) {
	var most [frames.NumBuckets]frames.Group
	for _, g := range m.Groups() {
		if g.Frames >= most[g.Bucket].Frames {
			most[g.Bucket] = g
		}
	}
	for _, g := range most {
		if g.Frames > 0 {
			w.row(csvRow{kind: "bucket", frameMs: strconv.Itoa(g.Bucket.Label()), frames: m.Histogram[g.Bucket], band: g.Band.String()})
		}
	}
}

func (w csvWriter) renders(frames []render.Frame) {
	for _, f := range frames {
		r := csvRow{kind: "render", timeS: decimal(f.At.Seconds()), frames: 1, costMs: decimal(units.Millis(f.Total))}
		if stage, late := f.Blame(); late {
			r.cause = stage.String()
		}
		r.stages = make([]string, len(f.Stages))
		for i, d := range f.Stages {
			if d >= 0 {
				r.stages[i] = decimal(units.Millis(d))
			}
		}
		w.row(r)
	}
}

func (w csvWriter) causes(s *summary.Summary) {
	for _, c := range cmp.Or(s.Causes.Blame, &summary.Blame{}).Causes {
		w.row(csvRow{kind: "blame", cause: c.Cause, frames: c.Frames})
	}
	if stages := s.Stages; stages != nil && w.stageColumns == 0 { // render rows carry their own blame
		for _, stage := range stages.Stages {
			w.row(csvRow{kind: "stage", cause: stage.Name, frames: stage.BlamedFrames, worstMs: decimal(stage.MaxMs)})
		}
		if t := stages.DeviceTotals; stages.Frames == 0 && t != nil {
			w.row(csvRow{kind: "totals", cause: "rendered", frames: t.Rendered})
			if t.Janky != nil {
				w.row(csvRow{kind: "totals", cause: "janky", frames: *t.Janky})
			}
		}
	}
	for _, c := range s.Causes.JankTypes {
		w.row(csvRow{kind: "jank_type", cause: c.JankType + " / " + c.PresentType, frames: c.Frames})
	}
	for _, c := range s.Causes.JankStacks {
		w.row(csvRow{
			kind: "jank_stack", cause: strings.Join(c.Stack, stackSeparator), frames: c.Frames,
			worstMs: decimal(c.WorstMs), costMs: decimal(c.TotalMs), thread: maybe.Value(c.Thread),
		})
	}
	for _, c := range s.Causes.CallStacks {
		w.row(csvRow{
			kind: "call_stack", cause: c.Lead, costMs: decimal(c.TotalMs),
			thread: c.Thread, evidence: strings.Join(c.Stack, stack.Separator),
		})
	}
}

func (w csvWriter) episodes(s *summary.Summary) {
	for _, h := range s.Hitches {
		w.row(csvRow{
			kind: "hitch", timeS: decimal(h.AtS), costMs: decimal(h.Ms), segment: maybe.Value(h.Segment),
			cause: string(h.Cause), thread: maybe.Value(h.Thread), evidence: h.Evidence,
		})
	}
	for _, st := range s.SlowStretches {
		w.row(csvRow{
			kind: "stretch", timeS: decimal(st.StartS), costMs: decimal(1000 * st.DurationS), segment: maybe.Value(st.Segment),
			cause: string(st.Bound), value: optionalNumber(&st.AvgFPS), unit: "FPS",
			thread: maybe.Value(st.Thread), evidence: st.Evidence,
		})
	}
}
