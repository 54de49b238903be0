// Package figure is the one table of a summary's figures: their names, units and ranges, which way is worse,
// and their worst case. Checks, comparisons, benchmarks, trends, reports and the validation of a file loop over it.
package figure

import (
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// Figure is one number of a summary, such as avg_fps, with all that is needed to check it, compare it and print it.
type Figure struct {
	// Name is the figure's name in JSON and in conditions such as avg_fps>=58.
	Name string
	// Title is its name for a reader. It defaults to Name.
	Title string
	Unit  Unit
	Worse series.Direction
	// Range defaults to 0 to 100 for a Percent, and to anything from 0 up for other units.
	Range Range
	// Places says which outputs list the figure without being asked, and where.
	Places Places
	Line   Line

	// Optional says that a comparison lists the figure only if every run has it.
	Optional bool
	// MinChange is the smallest change, in the figure's unit, that a trend reports.
	MinChange float64
	// IsMean says that the figure is a mean over all frames, so that a small change is real.
	// A percentile, in contrast, can jump by a whole refresh between two runs of one build.
	IsMean bool
	// Permille is the rank of a percentile, such as 990 for P99. It is 0 for other figures.
	Permille int
	// FromFrameTimes says that the figure is a field of frames.Metrics.
	FromFrameTimes bool
	// OfCost says that the figure is of a cost.Frame, whose doubts a check must allow for.
	OfCost bool
	// ValueName is set for a figure of a value that the game logs. Nothing says whether more of it is worse, unless the user sets a limit.
	ValueName string

	// read is nil for a number inside a list, which has no single value.
	read reader
	// worst is nil if longer frames do not move the figure.
	worst worstCase
	// checkUnmeasured, if it is set, gives a check something to go by when the figure is null.
	checkUnmeasured func(Subject) (Checked, bool)
	// findsFreezes marks the figures that a user checks in order to catch a freeze or a hang.
	findsFreezes bool
}

// A reader returns a figure's value in a run, or nil if it was not measured.
type reader func(Subject) *float64

// Of returns the figure's value in a run, or nil if it was not measured.
func (f *Figure) Of(s Subject) *float64 { return f.read(s) }

// IsOfValue reports whether the game logs it.
func (f *Figure) IsOfValue() bool { return f.ValueName != "" }

// GrowsWithFrameRate reports whether the figure measures work: load, power or heat. More frames a second cause more of each.
func (f *Figure) GrowsWithFrameRate() bool {
	if f.FromFrameTimes || f.OfCost {
		return false
	}
	return f.Unit == Percent || f.Unit == watts || f.Unit == Celsius
}

// Format writes a value with its unit.
func (f *Figure) Format(v float64, decimals int) string {
	return series.Def{Unit: string(f.Unit), Decimals: decimals}.Format(v)
}

// Unit is written after a figure's value. A count has no unit, and a series brings its own.
type Unit string

// The units that code needs to tell apart.
const (
	FPS     Unit = "FPS"
	Ms      Unit = "ms"
	MsPerS  Unit = "ms/s"
	Percent Unit = "%"
	Celsius Unit = "°C"
	watts   Unit = "W"
)

// Range holds every value that a real run can give. A file with a value outside it is damaged.
type Range struct{ Min, Max float64 }

// huge stands for "no limit" in a Range. It is finite, so that sums and squares of figures stay finite too.
const huge = 1e15

var (
	defaultRange       = Range{Min: 0, Max: huge}
	percentRange       = Range{Min: 0, Max: 100}
	celsiusRange       = Range{Min: -100, Max: 300}
	thermalStatusRange = Range{Min: 0, Max: 6}
)

func (r Range) contains(v float64) bool { return v >= r.Min && v <= r.Max }

// List is an output that shows figures without being asked for them.
type List int

// The lists.
const (
	Comparison List = iota
	Trend
	Bench
	Report // the table of frame times in a run's report
)

// Places gives a figure's place, from 1, in each list that has it. Figures with the same place keep the table's order.
type Places map[List]int

// Line says how a run's report writes a figure, as in "P99  33.3 ms (30 FPS)".
type Line struct {
	// Label replaces the figure's Title.
	Label string
	// Beside names a second figure, which follows in brackets.
	Beside string
	// Suffix is written last.
	Suffix string
	// Bucketed says that timestats gives only a bucket for this figure, so the report writes the bucket's range.
	Bucketed bool
	// NeedsFrames says that the figure is null only if the run has too few frames.
	NeedsFrames bool
	// SlowSession says that the report adds whether the second figure is over Google Play's limit for a slow session.
	SlowSession bool
}

// Subject is a run to read figures from. A summary can have frame times in two bases, and a Subject has picked one.
type Subject struct {
	*summary.Summary
	Basis   frames.Basis
	Metrics *frames.Metrics // nil if the run has no frames
}

// Best picks the basis that the run itself goes by.
func Best(s *summary.Summary) Subject {
	metrics, basis := s.Best()
	return Subject{Summary: s, Basis: basis, Metrics: metrics}
}

// InBasis picks the given basis. If that is timestats and the run has only timestamps, it sorts them into timestats' buckets.
func InBasis(s *summary.Summary, basis frames.Basis) Subject {
	metrics := s.In(basis)
	if metrics == nil && s.Exact != nil {
		metrics = frames.Pooled(frames.Target{FPS: s.Aim()}, &s.Exact.Metrics).In(frames.Timestats)
	}
	return Subject{Summary: s, Basis: basis, Metrics: metrics}
}
