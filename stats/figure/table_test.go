package figure_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// frameFigures looks up the figure of every number of frames.Metrics. It fails for one that has no row in the table.
func frameFigures(t *testing.T) (all []*figure.Figure) {
	t.Helper()
	for field := range reflect.TypeFor[frames.Metrics]().Fields() {
		kind := field.Type.Kind()
		if kind == reflect.Pointer {
			kind = field.Type.Elem().Kind()
		}
		if kind != reflect.Int && kind != reflect.Float64 {
			continue
		}
		f, err := figure.Lookup(field.Tag.Get("json"))
		if err != nil {
			t.Fatalf("frames.Metrics.%s has no row in frameRows", field.Name)
		}
		all = append(all, f)
	}
	return all
}

func TestEachFigureOfTheFrameTimesIsWorseInASlowerRun(t *testing.T) {
	good := figure.Best(fromTimestamps(repeat(2000, hz60)))
	bad := figure.Best(fromTimestamps(slices.Concat(repeat(1200, 2*hz60), repeat(800, time.Second))))
	for _, f := range frameFigures(t) {
		if f.Name == "frames" || f.Name == "janky_above_ms" {
			equal(t, f.Name+": direction", f.Worse, series.NeitherWorse)
			continue
		}
		change := *f.Of(bad) - *f.Of(good)
		if change*float64(f.Worse) <= 0 {
			t.Errorf("%s moves by %v in a slower run, and its direction is %d", f.Name, change, f.Worse)
		}
	}
}

func TestTheLastRowThatCoversAPathGivesItsDirection(t *testing.T) {
	for name, want := range map[string]series.Direction{
		"stages.total.max_ms":            series.WorseIfHigher,
		"stages.touch.fps":               series.WorseIfLower,
		"stages.touch.frames":            series.NeitherWorse,
		"display.average_fps":            series.WorseIfLower,
		"display.total_presented_frames": series.NeitherWorse,
		"battery_c.max":                  series.WorseIfHigher,
		"battery_percent.end":            series.WorseIfLower,
	} {
		equal(t, name, figure.MustLookup(name).Worse, want)
	}
}

func TestFiguresAreReadByTheirJSONNames(t *testing.T) {
	s := fromTimestamps(repeat(50, 20*time.Millisecond))
	s.DurationS = new(20.0)
	s.LaunchMs = new(850.0)
	s.Exact.Coverage = new(0.995)
	s.Causes.DroppedFrames = new(7)
	s.Pauses = make([]summary.Interval, 3)
	s.Gaps = make([]summary.Gap, 2)
	s.Failures = []string{"the command failed"}
	s.Unfinished = true
	s.Handover = &summary.Handover{OtherApp: false}
	s.Series = series.Set{series.BatteryC: {Min: 30, Max: 38.5}}
	for name, want := range map[string]float64{
		"frames": 50, "avg_fps": 50, "p90_ms": 20, "duration_s": 20, "launch_ms": 850, "coverage": 0.995, "causes.dropped_frames": 7,
		"pauses": 3, "gaps": 2, "failures": 1, "unfinished": 1, "open_frames": 0, "app_changes": 0,
		"battery_c.max": 38.5, "series.battery_c.min": 30,
	} {
		if got := figure.MustLookup(name).Of(figure.Best(s)); got == nil || *got != want {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}

func TestWhatWasNotMeasuredIsNil(t *testing.T) {
	dump := figure.Best(&summary.Summary{Source: sample.FromTimestats})
	for _, name := range []string{"avg_fps", "crashes", "pauses", "gaps", "coverage", "stages.total.max_ms", "skin_c.max"} {
		f := figure.MustLookup(name)
		equal(t, name, f.Of(dump), nil)
		_, measured := f.Check(dump, figure.Allowances{})
		equal(t, name+" is measured", measured, false)
	}
}

func TestLookupRefusesWhatIsNotOneNumber(t *testing.T) {
	for _, name := range []string{"fps", "histogram", "causes", "battery_c", "threads.mean_percent"} {
		_, err := figure.Lookup(name)
		if err == nil || !strings.Contains(err.Error(), "help figures") {
			t.Errorf("%s: the error should say where the names are: %v", name, err)
		}
	}
}

func TestLookupSuggestsTheNearestName(t *testing.T) {
	for typed, want := range map[string]string{
		"avgfps": "mean avg_fps?", "P99_MS": "mean p99_ms?", "fps": "mean avg_fps or", "batery_c.max": "mean battery_c.max?",
		"game.Enemies": "mean game.Enemies.max?", "histogram": `"histogram"; frametop help`,
	} {
		if _, err := figure.Lookup(typed); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 160 {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func TestListsAreInTheOrderOfTheirPlaces(t *testing.T) {
	var names []string
	for _, f := range figure.Listed(figure.Bench) {
		names = append(names, f.Name)
	}
	equal(t, "a benchmark's figures", strings.Join(names, " "), "avg_fps avg_ms p99_ms max_ms janky_percent launch_ms headroom_percent")

	compared := figure.Listed(figure.Comparison)
	equal(t, "a comparison's first figure", compared[0].Name, "avg_ms")
	equal(t, "lists the highest memory", slices.Contains(compared, figure.MustLookup("rss_mb.max")), true)
	equal(t, "lists the mean memory", slices.Contains(compared, figure.MustLookup("rss_mb.mean")), false)
}

func TestEveryFigureBesideAnotherExists(t *testing.T) {
	for _, f := range figure.Listed(figure.Report) {
		if _, err := figure.Lookup(f.Line.Beside); f.Line.Beside != "" && err != nil {
			t.Errorf("%s has the unknown %s beside it", f.Name, f.Line.Beside)
		}
	}
}

func TestInRange(t *testing.T) {
	for _, c := range []struct {
		path    string
		in, out float64
	}{
		{path: "exact.avg_fps", in: 0, out: -1},
		{path: "segments.timestats.janky_percent", in: 100, out: 100.1},
		{path: "exact.coverage", in: 1, out: 1.1},
		{path: "series.battery_c.min", in: -20, out: 200},
		{path: "soak.memory_growth_mb_per_min", in: -5, out: 1e16},
		{path: "threads.max_percent", in: 100, out: 101},
		{path: "a.field.of.a.later.release", in: 1e9, out: -1},
	} {
		equal(t, c.path+" allows a true value", figure.InRange(c.path, c.in), true)
		equal(t, c.path+" allows a false value", figure.InRange(c.path, c.out), false)
	}
}

func TestOnlyLoadPowerAndHeatGrowWithTheFrameRate(t *testing.T) {
	for name, want := range map[string]bool{
		"gpu_percent.mean": true, "power_w.mean": true, "skin_c.max": true, "rss_mb.max": false, "janky_percent": false,
	} {
		equal(t, name, figure.MustLookup(name).GrowsWithFrameRate(), want)
	}
}

func TestInBasisSortsTimestampsIntoBuckets(t *testing.T) {
	s := fromTimestamps(repeat(100, hz60))
	median := figure.MustLookup("p50_ms")
	equal(t, "exact", *median.Of(figure.InBasis(s, frames.Exact)), 16.667)
	equal(t, "timestats", *median.Of(figure.InBasis(s, frames.Timestats)), 16)
}
