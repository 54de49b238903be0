package report

import (
	"regexp"
	"slices"
	"strings"

	"frametop/stats/series"
)

type term struct {
	word    *regexp.Regexp
	meaning string
}

var terms = []term{
	{regexp.MustCompile(`(?i)\bjank|hitches`), "A janky frame, or hitch, came at least one refresh of the screen later than the game's pace."},
	{regexp.MustCompile(`\bP\d\d`), "P99 is the frame time that 99 frames in 100 stay within; likewise P50, P90 and P99.9."},
	{regexp.MustCompile(`\b[Ff]rozen\b`), "A frozen frame took over 700 ms."},
	{regexp.MustCompile(`1% low`), "The 1% low is the rate of the slowest 1% of frames; likewise the 0.1% low."},
	{regexp.MustCompile(`Hitch rate`), "The hitch rate is the time that janky frames add to each second."},
	{regexp.MustCompile(`Slow at 20`), "Google Play calls a session slow if over 25% of its frames are slower than 20 FPS, and reports the same for 30 FPS."},
	{regexp.MustCompile(`\bexact\b|timestats figures|\ttimestats\t`), "Exact figures come from each frame's timestamp. Timestats are Android's own counts, by ranges of frame time."},
	{regexp.MustCompile(`PerfDog`), "PerfDog's jank is a frame over 83 ms and twice the mean of the three before; big jank is over 125 ms; stutter is their share of the time."},
	{regexp.MustCompile(`Post to acquire`), "Post to acquire runs from handing a frame over until the GPU has finished it; post to present, until it is on the screen."},
	{regexp.MustCompile(`(?i)major (page )?faults`), "A major page fault waits for memory to be read from storage or swap."},
	{regexp.MustCompile(`headroom used`), "At a thermal headroom of 1 the phone throttles severely."},
}

// explained adds each term's meaning to the section in which it first appears. Tiles are only on a page.
func explained(sections []section, page bool) []section {
	out, left := slices.Clone(sections), slices.Clone(terms)
	for i := range out {
		s := &out[i]
		if s.emptyAsText() && (!page || s.tiles == nil) || s.class == doubtClass {
			continue
		}
		words := slices.Concat([]string{s.title, s.lead}, s.sentences, s.table.head, slices.Concat(s.table.rows...), each(s.tiles, func(t tile) string { return t.Name }))
		text := strings.Join(words, "\t") + "\t"
		s.notes = slices.Clip(s.notes)
		left = slices.DeleteFunc(left, func(t term) bool {
			used := t.word.MatchString(text)
			if used {
				s.notes = append(s.notes, t.meaning)
			}
			return used
		})
	}
	return out
}

// figureTitle puts a figure's JSON name into words, with its unit.
func figureTitle(name string) (title, unit string) {
	if known, is := figureTitles[name]; is {
		return known[0], known[1]
	}
	of, stat, _ := strings.Cut(name, ".")
	if def, is := series.Lookup(series.Name(of)); is {
		return def.Title + ", " + strings.NewReplacer("max", "highest", "min", "lowest").Replace(stat), def.Unit
	}
	return name, ""
}

var figureTitles = map[string][2]string{
	"avg_ms": {"Average frame", "ms"}, "usual_ms": {"Usual frame", "ms"}, "min_ms": {"Shortest frame", "ms"}, "max_ms": {"Longest frame", "ms"},
	"p1_ms": {"P1", "ms"}, "p25_ms": {"P25", "ms"}, "p50_ms": {"P50", "ms"}, "p75_ms": {"P75", "ms"}, "p90_ms": {"P90", "ms"},
	"p99_ms": {"P99", "ms"}, "p999_ms": {"P99.9", "ms"}, "p90_fps": {"P90", "FPS"}, "p99_fps": {"P99", "FPS"}, "p999_fps": {"P99.9", "FPS"},
	"avg_fps": {"Average rate", "FPS"}, "low_1_avg_fps": {"1% low", "FPS"}, "low_01_avg_fps": {"0.1% low", "FPS"},
	"hitch_ms_per_s": {"Hitch rate", "ms/s"}, "frame_delta_ms": {"Frame-to-frame change", "ms"},
	"janky_percent": {"Janky frames", "%"}, "janky_frames": {"Janky frames", ""}, "frozen_percent": {"Frozen frames", "%"}, "frozen_frames": {"Frozen frames", ""},
	"slow_30fps_percent": {"Slow at 30 FPS", "%"}, "slow_20fps_percent": {"Slow at 20 FPS", "%"}, "spike_frames": {"Spikes", ""},
	"below_target_percent": {"Below target", "%"}, "missing_percent": {"Missing time", "%"}, "launch_ms": {"Launch", "ms"},
	"perfdog_jank": {"PerfDog jank", ""}, "perfdog_big_jank": {"PerfDog big jank", ""}, "perfdog_stutter_percent": {"PerfDog stutter", "%"},
}

// figureHeading is a figure's title in a table.
func figureHeading(name string) string {
	title, unit := figureTitle(name)
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}
