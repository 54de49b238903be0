package figure

import (
	"math"

	"frametop/stats/maybe"
	"frametop/stats/series"
)

// Length names the figure for the length of a run or a scene. A loading screen has it even if it draws no frames.
const Length = "duration_s"

// Readings and the figures of a soak follow all others in a comparison or a trend.
const (
	seriesPlace = 100
	soakPlace   = 200
)

// runRows are the figures of a run as a whole. A row without read is the summary's field of that name.
var runRows = []Figure{
	{
		Name: "missing_percent", Title: "Missing time", Unit: Percent, Worse: higher,
		Places: Places{Comparison: 15},
	},
	{Name: "hitches_per_min", Title: "Hitches a minute", Worse: higher},
	{Name: "pauses", Worse: higher, read: countPauses},
	{Name: "open_frames", Worse: higher, read: countOpenFrames},
	{Name: "unfinished", Worse: higher, read: countUnfinished},
	{Name: "gaps", Worse: higher, read: countGaps},
	{Name: "crashes", Worse: higher},
	{Name: "unwatched", Worse: higher, read: countUnwatched},
	{Name: "failures", Worse: higher, read: countFailures},
	{
		Name: "launch_ms", Title: "Launch", Unit: Ms, Worse: higher,
		Optional: true,
		Places:   Places{Comparison: 16, Trend: 8, Bench: 6},
	},
	{Name: "app_changes", Worse: higher, read: countAppChanges},
	{
		Name: Length, Title: "Length", Unit: "s", Worse: higher,
		MinChange:       0.2,
		read:            readLength,
		checkUnmeasured: checkLengthWithoutStart,
	},
	{Name: "target_fps"},
	{Name: "coverage", Worse: lower, Range: Range{Min: 0, Max: 1}, read: summaryReader("exact.coverage")},
	{Name: "device_avg_fps", Worse: lower, read: summaryReader("timestats.device_avg_fps")},
	{Name: "unbounded_frames", Worse: higher, read: summaryReader("timestats.unbounded_frames")},
}

// countPauses is nil for a source that does not say when its frames came, such as a saved dump.
func countPauses(s Subject) *float64 {
	if !s.Source.Traits().Times {
		return nil
	}
	return new(float64(len(s.Pauses)))
}

// countGaps is nil for the same sources as countPauses.
func countGaps(s Subject) *float64 {
	if !s.Source.Traits().Times {
		return nil
	}
	return new(float64(len(s.Gaps)))
}

func countFailures(s Subject) *float64   { return new(float64(len(s.Failures))) }
func countOpenFrames(s Subject) *float64 { return oneIf(s.OpenFrame != nil) }
func countUnfinished(s Subject) *float64 { return oneIf(s.Unfinished) }
func countUnwatched(s Subject) *float64  { return oneIf(s.Unwatched != nil) }
func countAppChanges(s Subject) *float64 { return oneIf(s.Handover != nil && s.Handover.OtherApp) }

// readLength is nil for a scene whose start is not known, so that no comparison or trend takes a part of it for all.
func readLength(s Subject) *float64 {
	if seconds, isBound := s.LengthS(); !isBound {
		return seconds
	}
	return nil
}

func checkLengthWithoutStart(s Subject) (c Checked, measured bool) {
	seconds, isBound := s.LengthS()
	return atLeast(maybe.Value(seconds)), isBound
}

// oneIf turns a fact into a number, so that a condition such as unfinished<=0 can check it.
func oneIf(fact bool) *float64 {
	if fact {
		return new(1.0)
	}
	return new(0.0)
}

// pathRows describe the summary's other numbers, which are named by their JSON paths, as in causes.dropped_frames.
// A row covers every number under its path, so a new field of such an object needs no row. A later row overrides an earlier one.
// A number inside a list cannot be checked, and its row gives only its range.
var pathRows = []Figure{
	{Name: "causes", Worse: higher},
	{Name: "causes.blame.timeline_frames"},
	{Name: "causes.gpu_composition_percent", Worse: higher, Range: percentRange},

	{Name: "stages", Worse: higher},
	{Name: "stages.frames"},
	{Name: "stages.frozen_percent", Worse: higher, Range: percentRange},
	{Name: "stages.device_totals.rendered"},
	{Name: "stages.touch.frames"},
	{Name: "stages.touch.fps", Worse: lower},
	{Name: "stages.touch.frozen_percent", Worse: higher, Range: percentRange},

	{Name: "display", Worse: lower},
	{Name: "display.total_presented_frames"},

	{Name: "soak", Worse: higher},
	{
		Name: "soak.sustained_fps", Title: "Sustained rate", Unit: FPS, Worse: lower,
		IsMean:   true,
		Optional: true,
		Places:   Places{Comparison: soakPlace, Trend: soakPlace},
	},
	{
		Name: "soak.battery_hours", Title: "Battery life", Unit: "h", Worse: lower,
		Optional: true,
		Places:   Places{Comparison: soakPlace, Trend: soakPlace},
	},
	{
		Name: "soak.throttled_after_s", Title: "Throttled after", Unit: "s", Worse: lower,
		Optional:        true,
		Places:          Places{Comparison: soakPlace, Trend: soakPlace},
		checkUnmeasured: checkTimeToThrottle,
	},
	{
		Name: "soak.memory_growth_mb_per_min", Title: "Memory growth", Unit: "MB/min", Worse: higher,
		Range:     Range{Min: -huge, Max: huge},
		MinChange: 1,
		Optional:  true,
		Places:    Places{Comparison: soakPlace, Trend: soakPlace},
	},
	{Name: "soak.minutes.skin_c", Range: celsiusRange},
	{Name: "soak.minutes.battery_c", Range: celsiusRange},
	{Name: "soak.minutes.thermal_status", Range: thermalStatusRange},

	{Name: "conditions"},
	{Name: "conditions.thermal_status", Range: thermalStatusRange},
	{Name: "conditions.battery_temperature_c", Range: celsiusRange},
	{Name: "conditions.battery_level_percent", Range: percentRange},

	{Name: "threads.mean_percent", Range: percentRange},
	{Name: "threads.max_percent", Range: percentRange},

	{Name: "rests"},
	{Name: "open_frame"},
	{Name: "device"},
	{Name: "app", Range: Range{Min: 0, Max: math.MaxInt64}}, // A version code can be any 64-bit number.
}

// seriesRows has a row for each statistic of each series, such as battery_c.max.
func seriesRows() []Figure {
	var rows []Figure
	for _, def := range series.Builtin() {
		for _, stat := range series.Stats {
			rows = append(rows, seriesRow(def, stat))
		}
	}
	return rows
}

func seriesRow(def series.Def, stat series.Stat) Figure {
	row := Figure{
		Name:      string(def.Name) + "." + string(stat),
		Title:     def.Title + ", " + stat.Title(),
		Unit:      Unit(def.Unit),
		Worse:     def.Worse,
		Range:     Range{Min: def.Min, Max: def.Max},
		MinChange: def.MinChange,
		Optional:  true,
		read:      func(s Subject) *float64 { return s.Series[def.Name].Get(stat) },
	}
	if stat == def.Compared {
		row.Places = Places{Comparison: seriesPlace, Trend: seriesPlace}
	}
	return row
}
