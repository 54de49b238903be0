package result

import (
	"math"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

func known(v float64, decimals int) *float64 {
	if math.IsNaN(v) {
		return nil
	}
	return new(units.Round(v, decimals))
}

func allKnown(values []float64, decimals int) []*float64 {
	out := make([]*float64, len(values))
	for i, v := range values {
		out[i] = known(v, decimals)
	}
	return out
}

// Chart adds what only a finished report has: the overview, and the figures of a long run.
func (r *Run) Chart() {
	t := &r.Timeline
	if t.Empty() {
		return
	}
	const grain = 500 * time.Millisecond // a rate over less is mostly noise
	length := max(t.Latest()-grain/5, 1) // frames are placed a moment past the end
	step := (length/summary.MaxOverviewPoints + grain).Truncate(grain)
	n := int((length + step - 1) / step)
	o := &summary.Overview{StepS: step.Seconds(), FPS: allKnown(t.FPS(0, step, n), 2), WorstMs: make([]*float64, n), Series: map[series.Name][]*float64{}}
	for i, f := range t.Columns(0, step, n) {
		o.WorstMs[i] = maybe.Of(units.RoundMs(f.Time))
	}
	for def := range series.All() {
		if r.Summary.Series[def.Name] != nil {
			o.Series[def.Name] = allKnown(t.Readings.Track(def.Name).Means(0, step, n), def.Decimals)
		}
	}
	r.Summary.Overview, r.Summary.Soak = o, r.soak()
}
