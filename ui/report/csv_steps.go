package report

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/timeline"
)

// releasedColumns are the series that a release has written as columns, in their places. Any other series comes after them.
var releasedColumns = []series.Name{
	series.BusiestThread, series.GameCPU, series.SystemCPU, series.CPUClock, series.CPULimit, series.GPU, series.GPUClock, series.GPULimit,
	series.RSS, series.Swap, series.Available, series.MajorFaults, series.Power, series.SkinC, series.BatteryC, series.CPUC, series.GPUC,
	series.Headroom, series.ThermalStatus, series.BatteryPercent,
}

// Steps writes a run as CSV with a row for each step of time. It can be given the same run again as that grows.
type Steps struct {
	out     *csv.Writer
	every   time.Duration
	columns []series.Name
	reached time.Duration
}

// NewSteps writes the head, with a column for each of the run's series.
func NewSteps(to io.Writer, every time.Duration, defs series.Defs) *Steps {
	s := &Steps{out: csv.NewWriter(to), every: every, columns: slices.Clone(releasedColumns)}
	for _, def := range defs {
		if !slices.Contains(s.columns, def.Name) {
			s.columns = append(s.columns, def.Name)
		}
	}
	head := []string{"time", "time_s", "segment", "fps", "worst_ms", "janky_frames", "cause"}
	for _, name := range s.columns {
		head = append(head, spreadsheetText(string(name)))
	}
	_ = s.out.Write(head) // Flush reports it
	return s
}

// WriteUntil writes the rows that end by a time.
func (s *Steps) WriteUntil(run *result.Summarized, until time.Duration) error {
	stretches := run.Summary.SlowInPlay()
	for ; s.reached+s.every <= until && s.out.Error() == nil; s.reached += s.every {
		step := run.Timeline.StepAt(s.reached, s.every, stretches)
		// A step in which no frame ends is either outside the part, or in a freeze.
		longEnough := min(s.every/2, frames.FrozenLimit)
		if step.WorstMs == nil && run.TimeIn(s.reached, s.reached+s.every) < longEnough {
			continue
		}
		_ = s.out.Write(s.row(run, step))
	}
	s.out.Flush()
	return s.out.Error()
}

func (s *Steps) row(run *result.Summarized, step timeline.Step) []string {
	var clock, janky string
	if started := run.Summary.StartedAt; started != nil {
		clock = started.Add(step.From).Format("2006-01-02T15:04:05.000Z07:00")
	}
	if step.Janky != nil {
		janky = strconv.Itoa(*step.Janky)
	}
	segment := maybe.Value(run.Timeline.Markers.SegmentAt(run.MiddleIn(step.From, step.From+s.every)))
	row := []string{
		clock, optionalNumber(new(step.From.Seconds())), spreadsheetText(segment),
		optionalNumber(step.FPS), optionalNumber(step.WorstMs), janky, string(step.Cause),
	}
	for _, name := range s.columns {
		row = append(row, optionalNumber(s.valueIn(run.Timeline.Readings.Track(name), step.From)))
	}
	return row
}

// valueIn is the mean of a rate over a step, and of any other series the value at the step's end.
func (s *Steps) valueIn(track *series.Track, from time.Duration) *float64 {
	atEnd := track.Current(from + s.every)
	if mean := track.Means(from, s.every, 1)[0]; !math.IsNaN(mean) && (track.Rate || atEnd == nil) {
		return new(track.Round(mean))
	}
	return atEnd
}

// Finish writes the rest, in which the last step may be short. A sliver is too short for a rate, and gets a row only for a janky frame.
func (s *Steps) Finish(run *result.Summarized) error {
	const longestSliver = 250 * time.Millisecond
	end := run.Timeline.Latest()
	if err := s.WriteUntil(run, end); err != nil {
		return err
	}
	isSliver := end-s.reached < min(s.every/4, longestSliver)
	if isSliver && maybe.Value(run.Timeline.StepAt(s.reached, s.every, nil).Janky) == 0 {
		return nil
	}
	return s.WriteUntil(run, s.reached+s.every)
}

// Every makes a run's CSV one of steps, unless that is 0.
func (r Report) Every(step time.Duration) Report {
	if step > 0 {
		r.csv = func(w io.Writer) error {
			if r.run.Timeline.Empty() {
				return errors.New("--every needs a file that says when each frame came, such as the run's recording")
			}
			return NewSteps(w, step, r.run.Summary.SeriesDefs).Finish(r.run)
		}
	}
	return r
}
