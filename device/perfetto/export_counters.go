package perfetto

import (
	"math"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// A viewer draws a counter's value until the next one, and has no value for "not measured".
// So the game's own counters go to 0 when it ends, and a track of gaps shows where a value is only the last that was read.

// counters writes the frame time, the frame rate and the readings.
func (e *exporter) counters(run *result.Summarized) {
	s := &run.Summary
	e.track("Frame time", new("ms")).counts(withGameEnds(frameTimes(&run.Timeline), s))
	e.track("Frame rate", new("FPS")).counts(withGameEnds(frameRates(&run.Timeline), s))
	for _, def := range s.SeriesDefs {
		spans := run.Spans(def.Name)
		if def.OfGame {
			spans = withGameEnds(spans, s)
		}
		e.track(def.Title, &def.Unit).counts(spans)
	}
	gaps := e.track("Gaps", nil)
	for _, gap := range s.Gaps {
		gaps.seconds(gap.StartS, gap.DurationS, "not measured", gap.Cause)
	}
}

func (t *track) counts(spans []series.Span) {
	for _, span := range spans {
		t.count(span.From, span.Value)
	}
}

// frameTimes has a span for each frame. A poll without timestamps has one span, with its longest frame.
func frameTimes(t *timeline.Timeline) []series.Span {
	var spans []series.Span
	var lastEnd time.Duration
	for f := range t.All() {
		start := max(f.Span().From, lastEnd) // On the run's clock, frames may overlap.
		lastEnd = max(f.At, start)
		spans = append(spans, series.Span{From: start, To: lastEnd, Value: units.RoundMs(f.Time)})
	}
	return spans
}

// frameRates has a span for each second whose frames are known.
func frameRates(t *timeline.Timeline) []series.Span {
	var spans []series.Span
	for i, fps := range t.FPS(0, time.Second, int(t.Latest()/time.Second)) {
		if from := time.Duration(i) * time.Second; !math.IsNaN(fps) {
			spans = append(spans, series.Span{From: from, To: from + time.Second, Value: units.Round(fps, 1)})
		}
	}
	return spans
}

// withGameEnds adds a value of 0 wherever the values stop because the game has ended.
func withGameEnds(spans []series.Span, s *summary.Summary) []series.Span {
	var out []series.Span
	for i, span := range spans {
		out = append(out, span)
		next := units.FromSeconds(maybe.Value(s.DurationS))
		if i+1 < len(spans) {
			next = spans[i+1].From
		}
		resumesAtOnce := i+1 < len(spans) && next <= span.To
		if resumesAtOnce {
			continue
		}
		if at, ended := gameEndNear(span.To, next, s.Exits); ended {
			out = append(out, series.Span{From: max(at, span.From), To: next})
		}
	}
	return out
}

// gameEndNear finds the end of the game that explains why a counter has no values between two times.
func gameEndNear(from, to time.Duration, exits []summary.Exit) (at time.Duration, ended bool) {
	const readingLasts = 3 * time.Second // The last reading may come this long before the end, or be taken to hold as long after it.
	for _, exit := range exits {
		at := units.FromSeconds(exit.AtS)
		mayLiveOn := exit.Reason == sample.ANR && to-from < readingLasts
		if (at-from).Abs() <= readingLasts && at <= to && !mayLiveOn {
			return at, true
		}
	}
	return 0, false
}
