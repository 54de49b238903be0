package stats

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"frametop/stats/series"
)

// Worse says which way a figure moves when a build gets slower.
type Worse int

// The ways.
const (
	WorseIfLower  Worse = -1
	NeitherWorse  Worse = 0
	WorseIfHigher Worse = 1
)

// Field is a numeric figure of a Summary, under its JSON name.
type Field struct {
	Name  string
	Worse Worse
	get   func(*Metrics) *float64 // for a figure of the frame times
	whole func(*Summary) *float64 // for any other
}

func metric(name string, worse Worse, get func(*Metrics) *float64) Field {
	return Field{Name: name, Worse: worse, get: get}
}

func ofRun(name string, worse Worse, get func(*Summary) *float64) Field {
	return Field{Name: name, Worse: worse, whole: get}
}

// OfFrames reports whether the figure is one of Metrics.
func (f Field) OfFrames() bool { return f.get != nil }

// Of returns a figure of Metrics, or nil if it was not measured. m may be nil.
func (f Field) Of(m *Metrics) *float64 {
	if m == nil || !f.OfFrames() {
		return nil
	}
	return f.get(m)
}

// In returns any figure of a summary, or nil if it was not measured. m stands for the summary's frame times.
func (f Field) In(s *Summary, m *Metrics) *float64 {
	if f.whole != nil {
		return f.whole(s)
	}
	return f.Of(m)
}

func orZero[T any](p *T) *T { return cmp.Or(p, new(T)) }

func asFloat(n *int) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

// timedCount is nil for a source that does not say when its frames came.
func (s *Summary) timedCount(n int) *float64 {
	if s.Source == FromTimestats || s.Source == FromGfxinfo {
		return nil
	}
	return asFloat(&n)
}

func (s *Summary) appChanges() *float64 {
	if orZero(s.Handover).OtherApp {
		return new(1.0)
	}
	return new(0.0)
}

var fields = []Field{
	metric("frames", NeitherWorse, func(m *Metrics) *float64 { return new(float64(m.Frames)) }),
	metric("avg_fps", WorseIfLower, func(m *Metrics) *float64 { return &m.AvgFPS }),
	metric("avg_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.AvgMs }),
	metric("min_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.MinMs }),
	metric("p1_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P1Ms }),
	metric("p25_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P25Ms }),
	metric("p50_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P50Ms }),
	metric("p75_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P75Ms }),
	metric("p90_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P90Ms }),
	metric("p90_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P90FPS }),
	metric("p99_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P99Ms }),
	metric("p99_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P99FPS }),
	metric("p999_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P999Ms }),
	metric("p999_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P999FPS }),
	metric("low_1_avg_fps", WorseIfLower, func(m *Metrics) *float64 { return m.Low1AvgFPS }),
	metric("max_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.MaxMs }),
	metric("janky_above_ms", NeitherWorse, func(m *Metrics) *float64 { return &m.JankyAboveMs }),
	metric("janky_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.JankyFrames)) }),
	metric("janky_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.JankyPercent }),
	metric("hitch_ms_per_s", WorseIfHigher, func(m *Metrics) *float64 { return &m.HitchMsPerS }),
	metric("frozen_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.FrozenFrames)) }),
	metric("frozen_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.FrozenPercent }),
	metric("slow_20fps_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.Slow20Frames)) }),
	metric("slow_20fps_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.Slow20Percent }),
	metric("slow_30fps_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.Slow30Frames)) }),
	metric("slow_30fps_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.Slow30Percent }),
	metric("below_target_percent", WorseIfHigher, func(m *Metrics) *float64 { return m.BelowTargetPercent }),
	metric("usual_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.UsualMs }),
	metric("spike_frames", WorseIfHigher, func(m *Metrics) *float64 { return asFloat(m.SpikeFrames) }),
	metric("low_01_avg_fps", WorseIfLower, func(m *Metrics) *float64 { return m.Low01AvgFPS }),
	metric("frame_delta_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.FrameDeltaMs }),
	metric("perfdog_jank", WorseIfHigher, func(m *Metrics) *float64 { return asFloat(m.PerfDogJank) }),
	metric("perfdog_big_jank", WorseIfHigher, func(m *Metrics) *float64 { return asFloat(m.PerfDogBigJank) }),
	metric("perfdog_stutter_percent", WorseIfHigher, func(m *Metrics) *float64 { return m.PerfDogStutterPercent }),

	ofRun("missing_percent", WorseIfHigher, func(s *Summary) *float64 { return s.MissingPercent }),
	ofRun("pauses", WorseIfHigher, func(s *Summary) *float64 { return s.timedCount(len(s.Pauses)) }),
	ofRun("gaps", WorseIfHigher, func(s *Summary) *float64 { return s.timedCount(len(s.Gaps)) }),
	ofRun("crashes", WorseIfHigher, func(s *Summary) *float64 { return asFloat(s.Crashes) }),
	ofRun("failures", WorseIfHigher, func(s *Summary) *float64 { return new(float64(len(s.Failures))) }),
	ofRun("launch_ms", WorseIfHigher, func(s *Summary) *float64 { return s.LaunchMs }),
	ofRun("app_changes", WorseIfHigher, (*Summary).appChanges),
	ofRun("duration_s", NeitherWorse, func(s *Summary) *float64 { return s.DurationS }),
	ofRun("target_fps", NeitherWorse, func(s *Summary) *float64 { return s.TargetFPS }),
	ofRun("coverage", WorseIfLower, func(s *Summary) *float64 { return orZero(s.Exact).Coverage }),
	ofRun("device_avg_fps", WorseIfLower, func(s *Summary) *float64 { return orZero(s.Timestats).DeviceAvgFPS }),
	ofRun("unbounded_frames", WorseIfHigher, func(s *Summary) *float64 { return asFloat(orZero(s.Timestats).UnboundedFrames) }),
}

func seriesFields() (out []Field) {
	for def := range series.All() {
		for _, stat := range series.Stats {
			out = append(out, ofRun(string(def.Name)+"."+string(stat), Worse(def.Worse), func(s *Summary) *float64 { return s.Series[def.Name].Get(stat) }))
		}
	}
	return out
}

// parts are the objects of a summary whose figures go by their path, such as causes.dropped_frames.
var parts = []struct {
	path  string
	worse Worse
}{
	{"causes", WorseIfHigher}, {"stages", WorseIfHigher}, {"display", WorseIfLower}, {"rests", NeitherWorse},
	{"conditions", NeitherWorse}, {"device", NeitherWorse}, {"app", NeitherWorse}, {"soak", WorseIfHigher},
}

// worseByEnding overrules a part's direction.
var worseByEnding = map[string]Worse{
	".fps": WorseIfLower, ".frames": NeitherWorse, ".rendered": NeitherWorse, ".timeline_frames": NeitherWorse, ".total_presented_frames": NeitherWorse,
	".sustained_fps": WorseIfLower, ".throttled_after_s": WorseIfLower,
}

// pathFields finds the numbers in the parts by their JSON tags, so that a new one needs no entry here.
func pathFields() (out []Field) {
	var walk func(t reflect.Type, path string, index []int, worse Worse)
	walk = func(t reflect.Type, path string, index []int, worse Worse) {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		switch t.Kind() {
		case reflect.Struct:
			for f := range t.Fields() {
				walk(f.Type, path+"."+jsonName(f), slices.Concat(index, f.Index), worse)
			}
		case reflect.Int, reflect.Float64:
			if w, special := worseByEnding[path[strings.LastIndex(path, "."):]]; special {
				worse = w
			}
			out = append(out, ofRun(path, worse, func(s *Summary) *float64 { return numberAt(s, index) }))
		default:
		}
	}
	for _, part := range parts {
		for f := range reflect.TypeFor[Summary]().Fields() {
			if jsonName(f) == part.path {
				walk(f.Type, part.path, f.Index, part.worse)
			}
		}
	}
	return out
}

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

func numberAt(s *Summary, index []int) *float64 {
	v, err := reflect.ValueOf(s).Elem().FieldByIndexErr(index)
	v = reflect.Indirect(v)
	if err != nil || !v.IsValid() {
		return nil
	}
	return new(v.Convert(reflect.TypeFor[float64]()).Float())
}

var allFields = sync.OnceValue(func() []Field { return slices.Concat(fields, seriesFields(), pathFields()) })

// FieldNamed is the one lookup of a figure by name. Its error lists the names that exist.
func FieldNamed(name string) (Field, error) {
	for _, f := range allFields() {
		if f.Name == strings.TrimPrefix(name, "series.") {
			return f, nil
		}
	}
	var names, readings []string
	for def := range series.All() {
		readings = append(readings, string(def.Name))
	}
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return Field{}, fmt.Errorf("unknown figure %q; the figures are %s; the mean, min, max, start or end of %s, as in battery_c.max; "+
		"and any other number of the JSON summary by its path, such as causes.dropped_frames", name, strings.Join(names, ", "), strings.Join(readings, ", "))
}
