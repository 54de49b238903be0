package stats

import (
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/series"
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

func known(v float64, decimals int) *float64 {
	if math.IsNaN(v) {
		return nil
	}
	return new(round(v, decimals))
}

func allKnown(values []float64, decimals int) []*float64 {
	out := make([]*float64, len(values))
	for i, v := range values {
		out[i] = known(v, decimals)
	}
	return out
}

// chart adds what only a finished report has.
func (s *Session) chart(run *Run) {
	t := &run.Timeline
	if t.Empty() {
		return
	}
	const grain = 500 * time.Millisecond // a rate over less is mostly noise
	length := max(t.Latest()-grain/5, 1) // frames are placed a moment past the end
	step := (length/MaxOverviewPoints + grain).Truncate(grain)
	n := int((length + step - 1) / step)
	o := &Overview{StepS: step.Seconds(), FPS: allKnown(t.FPS(0, step, n), 2), WorstMs: make([]*float64, n), Series: map[series.Name][]*float64{}}
	for i, f := range t.Columns(0, step, n) {
		o.WorstMs[i] = optional(roundMs(f.Time))
	}
	for def := range series.All() {
		if run.Summary.Series[def.Name] != nil {
			o.Series[def.Name] = allKnown(t.Readings.Track(def.Name).Means(0, step, n), def.Decimals)
		}
	}
	run.Summary.Overview, run.Summary.Soak = o, s.soak(run)
}

// only returns the overview with nothing known outside a set of times.
func (o Overview) only(set stretches) *Overview {
	keep := func(values []*float64) []*float64 {
		values = slices.Clone(values)
		for i := range values {
			if !set.holds(Period{float64(i) * o.StepS, o.StepS}.stretch()) {
				values[i] = nil
			}
		}
		return values
	}
	o.FPS, o.WorstMs, o.Series = keep(o.FPS), keep(o.WorstMs), maps.Clone(o.Series)
	for name, values := range o.Series {
		o.Series[name] = keep(values)
	}
	return &o
}
