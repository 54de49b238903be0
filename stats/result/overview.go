package result

import (
	"math"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// known turns a NaN, which stands for no value, into nil.
func known(v float64, decimals int) *float64 {
	if math.IsNaN(v) {
		return nil
	}
	return new(units.Round(v, decimals))
}

func allKnown(values []float64, def series.Def) []*float64 {
	out := make([]*float64, len(values))
	for i, v := range values {
		if !math.IsNaN(v) {
			out[i] = new(def.Round(v))
		}
	}
	return out
}

func (d *timelineData) overview() *summary.Overview {
	t := &d.Timeline
	if t.Empty() {
		return nil
	}
	const (
		grain = 500 * time.Millisecond // a rate over less is mostly noise
		// Frames are placed a moment past the run's end, which must not start another step.
		overhang = 100 * time.Millisecond
	)
	length := max(t.Latest()-overhang, 1)
	step := (length/summary.MaxOverviewPoints + grain).Truncate(grain)
	steps := int((length + step - 1) / step)
	overview := &summary.Overview{
		StepS:   step.Seconds(),
		FPS:     allKnown(t.FPS(0, step, steps), series.Def{Decimals: 2}),
		WorstMs: make([]*float64, steps),
		Series:  map[series.Name][]*float64{},
	}
	for i, worst := range t.Columns(0, step, steps) {
		overview.WorstMs[i] = maybe.Of(units.RoundMs(worst.Time))
	}
	for name, figures := range d.allReadings().figures {
		if figures != nil {
			track := t.Readings.Track(name)
			overview.Series[name] = allKnown(track.Means(0, step, steps), track.Def)
		}
	}
	return overview
}
