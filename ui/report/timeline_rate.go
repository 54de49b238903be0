package report

import (
	"math"
	"time"

	"frametop/stats/series"
	"frametop/stats/timeline"
)

// This file makes the steps of the timeline's frame rate.

// fineRate has a step for each half second, or longer ones in a very long run. It drops a last step that has hardly begun.
func fineRate(t *timeline.Timeline) (out []series.Span) {
	const most = 100_000
	step := max(time.Second/2, t.Latest()/most)
	for i, fps := range t.FPS(0, step, int(t.Latest()/step)+1) {
		if from := time.Duration(i) * step; !math.IsNaN(fps) && (i == 0 || from+step/5 < t.Latest()) {
			out = append(out, series.Span{From: from, To: from + step, Value: math.Round(10*fps) / 10})
		}
	}
	return trimmedToFrames(t, out)
}

// trimmedToFrames shortens the steps in which the first frame begins and the last one ends.
func trimmedToFrames(t *timeline.Timeline, steps []series.Span) []series.Span {
	_, first := t.Around(0, 1)
	last, _ := t.Around(t.Latest(), 1)
	if len(first) == 0 || len(last) == 0 {
		return steps
	}
	begin := first[0].Span().From
	end := last[0].At
	for i, step := range steps {
		if step.From < begin && begin < step.To {
			steps[i].From = begin
		}
		if step.From < end && end < step.To {
			steps[i].To = end
		}
	}
	return steps
}

// withoutRests cuts the rests out of a rate's steps. Else a step's one late frame would stand for a rest that fills the step.
func withoutRests(t *timeline.Timeline, steps []series.Span) (out []series.Span) {
	for _, step := range steps {
		for _, drawing := range t.OutsideRests(step.From, step.To) {
			out = append(out, series.Span{From: drawing.From, To: drawing.To, Value: step.Value})
		}
	}
	return out
}
