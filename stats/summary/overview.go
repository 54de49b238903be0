package summary

import (
	"maps"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/units"
)

// MaxOverviewPoints bounds each list of an Overview.
const MaxOverviewPoints = 600

// Overview is a run over time, coarsely, so that a summary can be charted by itself.
// Item i of each list is of the time from i steps to i+1, and nil if nothing is known of it.
type Overview struct {
	StepS   float64                    `json:"step_s"`
	FPS     []*float64                 `json:"fps"`
	WorstMs []*float64                 `json:"worst_ms"`
	Series  map[series.Name][]*float64 `json:"series"` // the means of those that were measured
}

// Only returns the overview with nothing known outside a set of times.
func (o Overview) Only(set span.Set) *Overview {
	keep := func(values []*float64) []*float64 {
		values = slices.Clone(values)
		for i := range values {
			if !set.Holds(Interval{float64(i) * o.StepS, o.StepS}.Span()) {
				values[i] = nil
			}
		}
		return values
	}
	o.FPS = keep(o.FPS)
	o.WorstMs = keep(o.WorstMs)
	o.Series = maps.Clone(o.Series)
	for name, values := range o.Series {
		o.Series[name] = keep(values)
	}
	return &o
}

// Soak says how a long run held up. docs/metrics.md defines its figures.
type Soak struct {
	ThrottledAfterS  *float64 `json:"throttled_after_s"`
	SustainedFPS     *float64 `json:"sustained_fps"`
	MemoryGrowth     *float64 `json:"memory_growth_mb_per_min"`
	BatteryPerHour   *float64 `json:"battery_percent_per_hour"`
	BatteryHours     *float64 `json:"battery_hours"`
	EnergyPerFrameMJ *float64 `json:"energy_per_frame_mj"`
	Minutes          []Minute `json:"minutes"`
}

// Minute holds the means of one minute.
type Minute struct {
	FPS           *float64 `json:"fps"`
	SkinC         *float64 `json:"skin_c"`
	BatteryC      *float64 `json:"battery_c"`
	ThermalStatus *float64 `json:"thermal_status"`
}

// ThrottledAt is the start of the first throttled stretch, or nil.
func (s *Summary) ThrottledAt() *float64 {
	if i := slices.IndexFunc(s.SlowStretches, func(st cause.SlowStretch) bool { return st.Throttled }); i >= 0 {
		return new(s.SlowStretches[i].StartS)
	}
	return nil
}

// NeverThrottled reports whether heat is known to have cost no frames: it was read, and no slow stretch leaves room for it.
func (s *Summary) NeverThrottled() bool {
	signsOfHeat := []series.Name{series.CPULimit, series.SkinC, series.BatteryC, series.ThermalStatus}
	heatWasRead := slices.ContainsFunc(signsOfHeat, func(name series.Name) bool { return s.Series[name] != nil })
	mayHaveCost := slices.ContainsFunc(s.SlowStretches, func(st cause.SlowStretch) bool { return st.Throttled || st.MayBeHeat })
	return heatWasRead && s.SlowStretches != nil && !mayHaveCost
}

// Spans gives one of the overview's lists its times.
func (o *Overview) Spans(values []*float64) (out []series.Span) {
	step := units.FromSeconds(o.StepS)
	for i, v := range values {
		if v != nil {
			out = append(out, series.Span{From: time.Duration(i) * step, To: time.Duration(i+1) * step, Value: *v})
		}
	}
	return out
}
