package figure

import "frametop/stats/series"

// Short names for the column Worse.
const (
	lower  = series.WorseIfLower
	higher = series.WorseIfHigher
)

// frameRows has a row for each number of frames.Metrics. A row's Name is its field's JSON name, which is how it is read.
// A figure that longer frames make worse needs a function in worst, or a check of it would overlook pauses.
var frameRows = []Figure{
	{
		Name:   "frames",
		Places: Places{Report: 1},
		Line:   Line{Label: "Frames"},
	},

	// Means.
	{
		Name: "avg_fps", Title: "Average rate", Unit: FPS, Worse: lower,
		IsMean: true,
		Places: Places{Comparison: 8, Trend: 1, Bench: 1, Report: 2},
		Line:   Line{Label: "Average", Beside: "avg_ms"},
		worst:  worstAverageFPS,
	},
	{
		Name: "avg_ms", Title: "Average frame", Unit: Ms, Worse: higher,
		IsMean: true,
		Places: Places{Comparison: 1, Trend: 2, Bench: 2},
		worst:  worstAverageMs,
	},

	// From the shortest frame to the longest.
	{
		Name: "min_ms", Title: "Shortest frame", Unit: Ms, Worse: higher,
	},
	{
		Name: "p1_ms", Title: "P1", Unit: Ms, Worse: higher,
		Permille: 10,
		worst:    worstPercentileMs(10),
	},
	{
		Name: "p25_ms", Title: "P25", Unit: Ms, Worse: higher,
		Permille: 250,
		worst:    worstPercentileMs(250),
	},
	{
		Name: "p50_ms", Title: "P50", Unit: Ms, Worse: higher,
		Permille: 500,
		Places:   Places{Comparison: 2, Report: 3},
		Line:     Line{Bucketed: true, NeedsFrames: true},
		worst:    worstPercentileMs(500),
	},
	{
		Name: "p75_ms", Title: "P75", Unit: Ms, Worse: higher,
		Permille: 750,
		worst:    worstPercentileMs(750),
	},
	{
		Name: "p90_ms", Title: "P90", Unit: Ms, Worse: higher,
		Permille:  900,
		MinChange: 1,
		Places:    Places{Comparison: 3, Trend: 3, Report: 4},
		Line:      Line{Beside: "p90_fps", Bucketed: true, NeedsFrames: true},
		worst:     worstPercentileMs(900),
	},
	{
		Name: "p90_fps", Title: "P90", Unit: FPS, Worse: lower,
		Permille: 900,
		worst:    worstPercentileFPS(900),
	},
	{
		Name: "p99_ms", Title: "P99", Unit: Ms, Worse: higher,
		Permille:  990,
		MinChange: 1,
		Places:    Places{Comparison: 4, Trend: 4, Bench: 3, Report: 5},
		Line:      Line{Beside: "p99_fps", Bucketed: true, NeedsFrames: true},
		worst:     worstPercentileMs(990),
	},
	{
		Name: "p99_fps", Title: "P99", Unit: FPS, Worse: lower,
		Permille: 990,
		worst:    worstPercentileFPS(990),
	},
	{
		Name: "p999_ms", Title: "P99.9", Unit: Ms, Worse: higher,
		Permille: 999,
		Places:   Places{Comparison: 5, Report: 6},
		Line:     Line{Beside: "p999_fps", Bucketed: true, NeedsFrames: true},
		worst:    worstPercentileMs(999),
	},
	{
		Name: "p999_fps", Title: "P99.9", Unit: FPS, Worse: lower,
		Permille: 999,
		worst:    worstPercentileFPS(999),
	},
	{
		Name: "low_1_avg_fps", Title: "1% low", Unit: FPS, Worse: lower,
		Places: Places{Comparison: 9, Trend: 5, Report: 7},
		Line:   Line{Label: "1% low (mean)", NeedsFrames: true},
		worst:  worstLowFPS(100),
	},
	{
		Name: "max_ms", Title: "Longest frame", Unit: Ms, Worse: higher,
		Places:       Places{Comparison: 6, Bench: 4, Report: 9},
		Line:         Line{Label: "Longest", Bucketed: true},
		worst:        worstLongestMs,
		findsFreezes: true,
	},

	// Frames over the run's pace.
	{
		Name: "janky_above_ms",
	},
	{
		Name: "janky_frames", Title: "Janky frames", Worse: higher,
		Places: Places{Report: 10},
		Line:   Line{Label: "Janky", Beside: "janky_percent"},
		worst:  worstCount,
	},
	{
		Name: "janky_percent", Title: "Janky frames", Unit: Percent, Worse: higher,
		MinChange: 0.5,
		Places:    Places{Comparison: 10, Trend: 6, Bench: 5},
		worst:     worstPercentOfFrames,
	},
	{
		Name: "hitch_ms_per_s", Title: "Hitch rate", Unit: MsPerS, Worse: higher,
		MinChange: 2,
		Places:    Places{Comparison: 7, Trend: 7, Report: 12},
		worst:     worstShareOfTime(1000),
	},

	// Frames over Android's fixed limits.
	{
		Name: "frozen_frames", Title: "Frozen frames", Worse: higher,
		Places:       Places{Report: 17},
		Line:         Line{Label: "Frozen", Beside: "frozen_percent"},
		worst:        worstCount,
		findsFreezes: true,
	},
	{
		Name: "frozen_percent", Title: "Frozen frames", Unit: Percent, Worse: higher,
		Places:       Places{Comparison: 13},
		worst:        worstPercentOfFrames,
		findsFreezes: true,
	},
	{
		Name: "slow_20fps_frames", Worse: higher,
		Places: Places{Report: 18},
		Line:   Line{Label: "Slow at 20 FPS", Beside: "slow_20fps_percent", SlowSession: true},
		worst:  worstCount,
	},
	{
		Name: "slow_20fps_percent", Title: "Slow at 20 FPS", Unit: Percent, Worse: higher,
		Places: Places{Comparison: 12},
		worst:  worstPercentOfFrames,
	},
	{
		Name: "slow_30fps_frames", Worse: higher,
		Places: Places{Report: 19},
		Line:   Line{Label: "Slow at 30 FPS", Beside: "slow_30fps_percent", SlowSession: true},
		worst:  worstCount,
	},
	{
		Name: "slow_30fps_percent", Title: "Slow at 30 FPS", Unit: Percent, Worse: higher,
		Places: Places{Comparison: 11},
		worst:  worstPercentOfFrames,
	},

	// The target, and the frames with and without spikes.
	{
		Name: "below_target_percent", Title: "Below target", Unit: Percent, Worse: higher,
		Places: Places{Comparison: 14, Report: 11},
		worst:  worstPercentOfFrames,
	},
	{
		Name: "usual_ms", Title: "Usual frame", Unit: Ms, Worse: higher,
	},
	{
		Name: "spike_frames", Title: "Hitches over 100 ms", Worse: higher,
		worst: worstCount,
	},

	// Figures that only timestamps give.
	{
		Name: "low_01_avg_fps", Title: "0.1% low", Unit: FPS, Worse: lower,
		Places: Places{Report: 8},
		Line:   Line{Label: "0.1% low (mean)"},
		worst:  worstLowFPS(1000),
	},
	{
		Name: "frame_delta_ms", Title: "Frame-to-frame change", Unit: Ms, Worse: higher,
		Places: Places{Report: 13},
		Line:   Line{Label: "Frame to frame", Suffix: " change"},
		worst:  worstFrameDeltaMs,
	},
	{
		Name: "perfdog_jank", Title: "PerfDog jank", Worse: higher,
		Places: Places{Report: 14},
		worst:  worstCount,
	},
	{
		Name: "perfdog_big_jank", Title: "PerfDog big jank", Worse: higher,
		Places: Places{Report: 15},
		worst:  worstCount,
	},
	{
		Name: "perfdog_stutter_percent", Title: "PerfDog stutter", Unit: Percent, Worse: higher,
		Places: Places{Report: 16},
		worst:  worstShareOfTime(100),
	},
}
