// Package figure is the one table of a summary's figures: their names, units and ranges, which way is worse,
// and their worst case. Checks, comparisons, benchmarks, trends, reports and the validation of a file loop over it.
package figure

import (
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// Unit is written after a figure's value. A count has none, and a series its own.
type Unit string

// The units of the table.
const (
	FPS     Unit = "FPS"
	Ms      Unit = "ms"
	MsPerS  Unit = "ms/s"
	Percent Unit = "%"
	Celsius Unit = "°C"
)

// Range holds every value that a run can give. The zero value is anything from 0 up, or to 100 for a Percent.
type Range struct{ Least, Most float64 }

const huge = 1e15

// List is an output that shows figures without being asked for them.
type List int

// The lists. Report is the main table of a run's.
const (
	Comparison List = iota
	Trend
	Bench
	Report
)

// Places gives a figure's place in each list that has it. Equal places go by the table's order.
type Places map[List]int

// Line says how a run's report writes a figure.
type Line struct {
	Label       string // the Title, unless it is set
	Beside      string // a figure that follows in brackets
	Suffix      string
	Bucketed    bool // from timestats it is a bucket's label
	NeedsFrames bool // it is unknown only for lack of frames
	SlowSession bool // Google Play sets a limit on the figure beside it
}

var ranked = Line{Bucketed: true, NeedsFrames: true}

func (l Line) with(other string) Line {
	l.Beside = other
	return l
}

// Figure is a number of a summary, under its JSON name.
type Figure struct {
	Name, Title    string
	Unit           Unit
	Worse          series.Direction
	Range          Range
	In             Places
	Line           Line
	Optional       bool    // a comparison lists it only if every run has it
	MinChange      float64 // the least change that a trend tells of
	IsMean         bool    // it is a mean over all frames, and does not flip between refreshes from night to night
	Permille       int     // the rank of a percentile
	FromFrameTimes bool    // it is one of frames.Metrics

	read   func(Subject) *float64
	worst  rule                          // nil if longer frames do not move it
	unseen func(Subject) (Checked, bool) // for a check, where it is null
	freeze bool                          // it is there to find freezes
}

// Subject is a run, with the frame times that stand for it.
type Subject struct {
	*summary.Summary
	Basis   frames.Basis
	Metrics *frames.Metrics // nil without frames
}

// InBasis takes a run's frame times in one basis. Timestamps that have no timestats beside them are sorted into buckets.
func InBasis(s *summary.Summary, basis frames.Basis) Subject {
	m := s.In(basis)
	if m == nil && s.Exact != nil {
		m = frames.Pooled(s.Aim(), &s.Exact.Metrics).In(frames.Timestats)
	}
	return Subject{s, basis, m}
}

// Best takes the frame times that the run goes by.
func Best(s *summary.Summary) Subject {
	m, basis := s.Best()
	return Subject{s, basis, m}
}

func (s Subject) timed(n int) *float64 {
	if !s.Source.Knows().Times {
		return nil
	}
	return new(float64(n))
}

// Of returns the figure, or nil if it was not measured.
func (f *Figure) Of(s Subject) *float64 { return f.read(s) }

// GrowsWithFrameRate reports whether it is a measure of work, of which more frames make more.
func (f *Figure) GrowsWithFrameRate() bool {
	return !f.FromFrameTimes && (f.Unit == Percent || f.Unit == "W" || f.Unit == Celsius)
}

// Format writes a value with its unit.
func (f *Figure) Format(v float64, decimals int) string {
	return series.Def{Unit: string(f.Unit), Decimals: decimals}.Format(v)
}
