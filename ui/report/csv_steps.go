package report

import (
	"cmp"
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

// releasedColumns keep the order in which earlier releases wrote them, since scripts may count columns. Any other series comes after them.
var releasedColumns = []series.Name{
	series.BusiestThread, series.GameCPU, series.SystemCPU, series.CPUClock, series.CPULimit, series.GPU, series.GPUClock, series.GPULimit,
	series.RSS, series.Swap, series.Available, series.MajorFaults, series.Power, series.SkinC, series.BatteryC, series.CPUC, series.GPUC,
	series.Headroom, series.ThermalStatus, series.BatteryPercent,
}

// Steps writes a run as CSV with a row for each step of time. It can be given the same run again as that grows.
type Steps struct {
	// TooLate, if set, is called once, with the first series that came after the head and so has no column.
	TooLate func(series.Name)

	out        *csv.Writer
	every      time.Duration
	columns    []series.Name // nil until the head is written
	reached    time.Duration
	toldOfLate bool
}

// NewSteps writes nothing yet. The head waits for the first row, by when a live game has logged its values.
func NewSteps(to io.Writer, every time.Duration) *Steps {
	return &Steps{out: csv.NewWriter(to), every: every}
}

// writeHead gives each of the run's series a column, unless the head is already written.
func (s *Steps) writeHead(defs series.Defs) {
	if s.columns != nil {
		return
	}
	s.columns = slices.Clone(releasedColumns)
	s.columns = append(s.columns, s.withoutColumn(defs)...)
	head := []string{"time", "time_s", "segment", "fps", "worst_ms", "janky_frames", "cause"}
	for _, name := range s.columns {
		head = append(head, spreadsheetText(string(name)))
	}
	_ = s.out.Write(head) // Flush reports it
}

func (s *Steps) withoutColumn(defs series.Defs) (names []series.Name) {
	for _, def := range defs {
		if !slices.Contains(s.columns, def.Name) {
			names = append(names, def.Name)
		}
	}
	return names
}

// tellOfLate calls TooLate if the run has gained a series since the head was written.
func (s *Steps) tellOfLate(defs series.Defs) {
	if s.columns == nil || s.TooLate == nil || s.toldOfLate {
		return
	}
	if late := s.withoutColumn(defs); len(late) > 0 {
		s.toldOfLate = true
		s.TooLate(late[0])
	}
}

// WriteUntil writes the rows that end by a time.
func (s *Steps) WriteUntil(run *result.Summarized, until time.Duration) error {
	stretches := run.Summary.SlowInPlay()
	for ; s.reached+s.every <= until && s.out.Error() == nil; s.reached += s.every {
		step := run.Timeline.StepAt(s.reached, s.every, stretches)
		// A step in which no frame ends is either in a freeze, or outside the reported part of the run, where it gets no row.
		longEnough := min(s.every/2, frames.FrozenLimit)
		if step.WorstMs == nil && run.TimeIn(s.reached, s.reached+s.every) < longEnough {
			continue
		}
		s.writeHead(run.Summary.SeriesDefs)
		_ = s.out.Write(s.row(run, step))
	}
	s.tellOfLate(run.Summary.SeriesDefs)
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
		row = append(row, optionalNumber(s.valueIn(run, name, step.From)))
	}
	return row
}

// valueIn is a rate's mean over a step. For any other series it is the value at the step's end,
// or at the end of the reported part of the run if that comes first.
func (s *Steps) valueIn(run *result.Summarized, name series.Name, from time.Duration) *float64 {
	track := run.Timeline.Readings.Track(name)
	atEnd := cmp.Or(run.LastIn(name, from, from+s.every), track.Current(from+s.every))
	if mean := track.Means(from, s.every, 1)[0]; !math.IsNaN(mean) && (track.Rate || atEnd == nil) {
		return new(track.Round(mean))
	}
	return atEnd
}

// Finish writes the rest, in which the last step may be short.
// A sliver of a step is too short for a frame rate, and gets a row only for a janky frame.
func (s *Steps) Finish(run *result.Summarized) error {
	const longestSliver = 250 * time.Millisecond
	s.writeHead(run.Summary.SeriesDefs) // also for a run without a row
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

// Every gives the report's CSV a row for each step of time. A step of 0 changes nothing.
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
