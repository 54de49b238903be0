package report

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/units"
)

// Steps writes a run as CSV with a row for each step of time. It can be given the same run again as that grows.
type Steps struct {
	out     *csv.Writer
	every   time.Duration
	reached time.Duration
}

// NewSteps writes the head.
func NewSteps(to io.Writer, every time.Duration) *Steps {
	head := []string{"time", "time_s", "segment", "fps", "worst_ms", "janky_frames", "cause"}
	for def := range series.All() {
		head = append(head, string(def.Name))
	}
	s := &Steps{out: csv.NewWriter(to), every: every}
	_ = s.out.Write(head) // Flush reports it
	return s
}

// WriteUntil writes the rows that end by a time.
func (s *Steps) WriteUntil(run *result.Run, until time.Duration) error {
	t, sum := &run.Timeline, &run.Summary
	for ; s.reached+s.every <= until && s.out.Error() == nil; s.reached += s.every {
		step := t.StepAt(s.reached, s.every, sum.SlowStretches)
		if sum.Part != nil && step.WorstMs == nil {
			continue
		}
		clock, janky := "", ""
		if sum.StartedAt != nil {
			clock = sum.StartedAt.Add(step.From).Format("2006-01-02T15:04:05.000Z07:00")
		}
		if step.Janky != nil {
			janky = strconv.Itoa(*step.Janky)
		}
		row := []string{
			clock, optionalNumber(new(step.From.Seconds())), spreadsheetText(maybe.Value(t.SegmentAt(step.From + s.every/2))),
			optionalNumber(step.FPS), optionalNumber(step.WorstMs), janky, string(step.Cause),
		}
		for def := range series.All() {
			track := t.Readings.Track(def.Name)
			v := track.Current(step.From + s.every)
			if mean := track.Means(step.From, s.every, 1)[0]; !math.IsNaN(mean) && (def.Rate || v == nil) {
				v = new(units.Round(mean, def.Decimals))
			}
			row = append(row, optionalNumber(v))
		}
		_ = s.out.Write(row)
	}
	s.out.Flush()
	return s.out.Error()
}

// Finish writes the rest. A sliver at the end is too short for a rate.
func (s *Steps) Finish(run *result.Run) error {
	return s.WriteUntil(run, run.Timeline.Latest()+s.every*3/4)
}

// Every makes a run's CSV one of steps, unless that is 0.
func (r Report) Every(step time.Duration) Report {
	if step > 0 {
		r.csv = func(w io.Writer) error {
			if r.run.Timeline.Empty() {
				return errors.New("--every needs a file that says when each frame came, such as the run's recording")
			}
			return NewSteps(w, step).Finish(r.run)
		}
	}
	return r
}
