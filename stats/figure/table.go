package figure

import (
	"math"

	"frametop/stats/maybe"
	"frametop/stats/series"
)

// Length is the figure that a scene has even without frames.
const Length = "duration_s"

const lower, higher = series.WorseIfLower, series.WorseIfHigher

var (
	percent = Range{0, 100}
	celsius = Range{-100, 300}
	status  = Range{0, 6}
	ofSoak  = Places{Comparison: 200, Trend: 200}
)

// ofFrames are the numbers of frames.Metrics. A row's name is its field's in JSON, which is how it is read.
var ofFrames = []Figure{
	{Name: "frames", In: Places{Report: 1}, Line: Line{Label: "Frames"}},
	{Name: "avg_fps", Title: "Average rate", Unit: FPS, Worse: lower, worst: averageFPS, In: Places{Comparison: 8, Trend: 1, Bench: 1, Report: 2}, Line: Line{Label: "Average", Beside: "avg_ms"}, IsMean: true},
	{Name: "avg_ms", Title: "Average frame", Unit: Ms, Worse: higher, worst: averageMs, In: Places{Comparison: 1, Trend: 2, Bench: 2}, IsMean: true},
	{Name: "min_ms", Title: "Shortest frame", Unit: Ms, Worse: higher},
	{Name: "p1_ms", Title: "P1", Unit: Ms, Worse: higher, worst: percentile(10), Permille: 10},
	{Name: "p25_ms", Title: "P25", Unit: Ms, Worse: higher, worst: percentile(250), Permille: 250},
	{Name: "p50_ms", Title: "P50", Unit: Ms, Worse: higher, worst: percentile(500), Permille: 500, In: Places{Comparison: 2, Report: 3}, Line: ranked},
	{Name: "p75_ms", Title: "P75", Unit: Ms, Worse: higher, worst: percentile(750), Permille: 750},
	{Name: "p90_ms", Title: "P90", Unit: Ms, Worse: higher, worst: percentile(900), Permille: 900, In: Places{Comparison: 3, Trend: 3, Report: 4}, Line: ranked.with("p90_fps"), MinChange: 1},
	{Name: "p90_fps", Title: "P90", Unit: FPS, Worse: lower, worst: asRate(percentile(900)), Permille: 900},
	{Name: "p99_ms", Title: "P99", Unit: Ms, Worse: higher, worst: percentile(990), Permille: 990, In: Places{Comparison: 4, Trend: 4, Bench: 3, Report: 5}, Line: ranked.with("p99_fps"), MinChange: 1},
	{Name: "p99_fps", Title: "P99", Unit: FPS, Worse: lower, worst: asRate(percentile(990)), Permille: 990},
	{Name: "p999_ms", Title: "P99.9", Unit: Ms, Worse: higher, worst: percentile(999), Permille: 999, In: Places{Comparison: 5, Report: 6}, Line: ranked.with("p999_fps")},
	{Name: "p999_fps", Title: "P99.9", Unit: FPS, Worse: lower, worst: asRate(percentile(999)), Permille: 999},
	{Name: "low_1_avg_fps", Title: "1% low", Unit: FPS, Worse: lower, worst: slowest(100), In: Places{Comparison: 9, Trend: 5, Report: 7}, Line: Line{Label: "1% low (mean)", NeedsFrames: true}},
	{Name: "max_ms", Title: "Longest frame", Unit: Ms, Worse: higher, worst: longest, freeze: true, In: Places{Comparison: 6, Bench: 4, Report: 9}, Line: Line{Label: "Longest", Bucketed: true}},
	{Name: "janky_above_ms"},
	{Name: "janky_frames", Title: "Janky frames", Worse: higher, worst: count, In: Places{Report: 10}, Line: Line{Label: "Janky", Beside: "janky_percent"}},
	{Name: "janky_percent", Title: "Janky frames", Unit: Percent, Worse: higher, worst: share, In: Places{Comparison: 10, Trend: 6, Bench: 5}, MinChange: 0.5},
	{Name: "hitch_ms_per_s", Title: "Hitch rate", Unit: MsPerS, Worse: higher, worst: timeShare(1000), In: Places{Comparison: 7, Trend: 7, Report: 12}, MinChange: 2},
	{Name: "frozen_frames", Title: "Frozen frames", Worse: higher, worst: count, freeze: true, In: Places{Report: 17}, Line: Line{Label: "Frozen", Beside: "frozen_percent"}},
	{Name: "frozen_percent", Title: "Frozen frames", Unit: Percent, Worse: higher, worst: share, freeze: true, In: Places{Comparison: 13}},
	{Name: "slow_20fps_frames", Worse: higher, worst: count, In: Places{Report: 18}, Line: Line{Label: "Slow at 20 FPS", Beside: "slow_20fps_percent", SlowSession: true}},
	{Name: "slow_20fps_percent", Title: "Slow at 20 FPS", Unit: Percent, Worse: higher, worst: share, In: Places{Comparison: 12}},
	{Name: "slow_30fps_frames", Worse: higher, worst: count, In: Places{Report: 19}, Line: Line{Label: "Slow at 30 FPS", Beside: "slow_30fps_percent", SlowSession: true}},
	{Name: "slow_30fps_percent", Title: "Slow at 30 FPS", Unit: Percent, Worse: higher, worst: share, In: Places{Comparison: 11}},
	{Name: "below_target_percent", Title: "Below target", Unit: Percent, Worse: higher, worst: share, In: Places{Comparison: 14, Report: 11}},
	{Name: "usual_ms", Title: "Usual frame", Unit: Ms, Worse: higher},
	{Name: "spike_frames", Title: "Spikes", Worse: higher, worst: count},
	{Name: "low_01_avg_fps", Title: "0.1% low", Unit: FPS, Worse: lower, worst: slowest(1000), In: Places{Report: 8}, Line: Line{Label: "0.1% low (mean)"}},
	{Name: "frame_delta_ms", Title: "Frame-to-frame change", Unit: Ms, Worse: higher, worst: change, In: Places{Report: 13}, Line: Line{Label: "Frame to frame", Suffix: " change"}},
	{Name: "perfdog_jank", Title: "PerfDog jank", Worse: higher, worst: count, In: Places{Report: 14}},
	{Name: "perfdog_big_jank", Title: "PerfDog big jank", Worse: higher, worst: count, In: Places{Report: 15}},
	{Name: "perfdog_stutter_percent", Title: "PerfDog stutter", Unit: Percent, Worse: higher, worst: timeShare(100), In: Places{Report: 16}},
}

// ofRun are figures of the run as a whole. One without read is the summary's field of that name.
var ofRun = []Figure{
	{Name: "missing_percent", Title: "Missing time", Unit: Percent, Worse: higher, In: Places{Comparison: 15}},
	{Name: "pauses", Worse: higher, read: func(s Subject) *float64 { return s.timed(len(s.Pauses)) }},
	{Name: "open_frames", Worse: higher, read: func(s Subject) *float64 { return flag(s.OpenFrame != nil) }},
	{Name: "unfinished", Worse: higher, read: func(s Subject) *float64 { return flag(s.Unfinished) }},
	{Name: "gaps", Worse: higher, read: func(s Subject) *float64 { return s.timed(len(s.Gaps)) }},
	{Name: "crashes", Worse: higher},
	{Name: "failures", Worse: higher, read: func(s Subject) *float64 { return new(float64(len(s.Failures))) }},
	{Name: "launch_ms", Title: "Launch", Unit: Ms, Worse: higher, In: Places{Comparison: 16, Trend: 8, Bench: 6}, Optional: true},
	{Name: "app_changes", Worse: higher, read: func(s Subject) *float64 { return flag(maybe.Value(s.Handover).OtherApp) }},
	{Name: Length, Title: "Length", Unit: "s", Worse: higher, MinChange: 0.2},
	{Name: "target_fps"},
	{Name: "coverage", Worse: lower, Range: Range{0, 1}, read: at("exact.coverage")},
	{Name: "device_avg_fps", Worse: lower, read: at("timestats.device_avg_fps")},
	{Name: "unbounded_frames", Worse: higher, read: at("timestats.unbounded_frames")},
}

func flag(set bool) *float64 { return new(maybe.If[float64](set, 1)) }

// byPath are the summary's other numbers, such as causes.dropped_frames. A row stands for all the numbers
// below its path that no later row has, so a new one needs none. Those in lists have only a range.
var byPath = []Figure{
	{Name: "causes", Worse: higher},
	{Name: "causes.blame.timeline_frames"},
	{Name: "causes.gpu_composition_percent", Worse: higher, Range: percent},
	{Name: "stages", Worse: higher},
	{Name: "stages.frames"}, {Name: "stages.touch.frames"}, {Name: "stages.device_totals.rendered"},
	{Name: "stages.touch.fps", Worse: lower},
	{Name: "stages.frozen_percent", Worse: higher, Range: percent}, {Name: "stages.touch.frozen_percent", Worse: higher, Range: percent},
	{Name: "display", Worse: lower},
	{Name: "display.total_presented_frames"},
	{Name: "soak", Worse: higher},
	{Name: "soak.sustained_fps", Title: "Sustained rate", Unit: FPS, Worse: lower, In: ofSoak, Optional: true, IsMean: true},
	{Name: "soak.battery_hours", Title: "Battery life", Unit: "h", Worse: lower, In: ofSoak, Optional: true},
	{Name: "soak.throttled_after_s", Title: "Throttled after", Unit: "s", In: ofSoak, Optional: true, Worse: lower, unseen: notThrottled},
	{Name: "soak.memory_growth_mb_per_min", Title: "Memory growth", Unit: "MB/min", In: ofSoak, Optional: true, MinChange: 1, Worse: higher, Range: Range{-huge, huge}},
	{Name: "soak.minutes.skin_c", Range: celsius}, {Name: "soak.minutes.battery_c", Range: celsius}, {Name: "soak.minutes.thermal_status", Range: status},
	{Name: "conditions"},
	{Name: "conditions.thermal_status", Range: status}, {Name: "conditions.battery_temperature_c", Range: celsius}, {Name: "conditions.battery_level_percent", Range: percent},
	{Name: "rests"}, {Name: "open_frame"}, {Name: "device"},
	{Name: "app", Range: Range{0, math.MaxInt64}},
	{Name: "threads.mean_percent", Range: percent}, {Name: "threads.max_percent", Range: percent},
}

// ofSeries has a row for each stat of each series. They come after launch_ms wherever they are listed.
func ofSeries() (out []Figure) {
	const last = 100
	for def := range series.All() {
		for _, stat := range series.Stats {
			f := Figure{
				Name: string(def.Name) + "." + string(stat), Title: def.Title + ", " + stat.Title(), Unit: Unit(def.Unit), Worse: def.Worse, Range: Range{def.Min, def.Max},
				MinChange: def.Least, Optional: true, read: func(s Subject) *float64 { return s.Series[def.Name].Get(stat) },
			}
			if stat == def.Compared {
				f.In = Places{Comparison: last, Trend: last}
			}
			out = append(out, f)
		}
	}
	return out
}
