package stats

import (
	"fmt"
	"strings"
)

// Worse says which way a figure moves when a build gets slower.
type Worse int

// The ways.
const (
	WorseIfLower  Worse = -1
	NeitherWorse  Worse = 0
	WorseIfHigher Worse = 1
)

// Field is a numeric figure of Metrics, under its JSON name.
type Field struct {
	Name  string
	Worse Worse
	get   func(*Metrics) *float64
}

// Of returns the figure, or nil if it was not measured. m may be nil.
func (f Field) Of(m *Metrics) *float64 {
	if m == nil {
		return nil
	}
	return f.get(m)
}

var fields = []Field{
	{"frames", NeitherWorse, func(m *Metrics) *float64 { return new(float64(m.Frames)) }},
	{"avg_fps", WorseIfLower, func(m *Metrics) *float64 { return &m.AvgFPS }},
	{"avg_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.AvgMs }},
	{"min_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.MinMs }},
	{"p1_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P1Ms }},
	{"p25_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P25Ms }},
	{"p50_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P50Ms }},
	{"p75_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P75Ms }},
	{"p90_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P90Ms }},
	{"p90_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P90FPS }},
	{"p99_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P99Ms }},
	{"p99_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P99FPS }},
	{"p999_ms", WorseIfHigher, func(m *Metrics) *float64 { return m.P999Ms }},
	{"p999_fps", WorseIfLower, func(m *Metrics) *float64 { return m.P999FPS }},
	{"low_1_avg_fps", WorseIfLower, func(m *Metrics) *float64 { return m.Low1AvgFPS }},
	{"max_ms", WorseIfHigher, func(m *Metrics) *float64 { return &m.MaxMs }},
	{"janky_above_ms", NeitherWorse, func(m *Metrics) *float64 { return &m.JankyAboveMs }},
	{"janky_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.JankyFrames)) }},
	{"janky_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.JankyPercent }},
	{"hitch_ms_per_s", WorseIfHigher, func(m *Metrics) *float64 { return &m.HitchMsPerS }},
	{"frozen_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.FrozenFrames)) }},
	{"frozen_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.FrozenPercent }},
	{"slow_20fps_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.Slow20Frames)) }},
	{"slow_20fps_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.Slow20Percent }},
	{"slow_30fps_frames", WorseIfHigher, func(m *Metrics) *float64 { return new(float64(m.Slow30Frames)) }},
	{"slow_30fps_percent", WorseIfHigher, func(m *Metrics) *float64 { return &m.Slow30Percent }},
}

// FieldNamed finds a figure. Its error lists the names that exist.
func FieldNamed(name string) (Field, error) {
	names := make([]string, len(fields))
	for i, f := range fields {
		if f.Name == name {
			return f, nil
		}
		names[i] = f.Name
	}
	return Field{}, fmt.Errorf("unknown figure %q; the figures are %s", name, strings.Join(names, ", "))
}
