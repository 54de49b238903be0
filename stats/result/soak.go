package result

import (
	"math"
	"slices"
	"time"

	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// soakFrom is the length over which a run is a test of endurance.
const soakFrom = 5 * time.Minute

func (r *Run) soak() *summary.Soak {
	t := &r.Timeline
	m, _ := r.Summary.Best()
	if t.End <= soakFrom || m == nil {
		return nil
	}
	n := int(t.End.Round(time.Minute) / time.Minute)
	means := func(name series.Name) []float64 { return t.Readings.Track(name).Means(0, time.Minute, n) }
	out := &summary.Soak{
		ThrottledAfterS: r.Summary.ThrottledAt(), SustainedFPS: known(t.FPS(t.End*2/3, t.End/3, 1)[0], 2),
	}
	if g := t.Readings.MemoryGrowth(0, t.End); g != nil {
		out.MemoryGrowth = known(g.PerMinute, 2)
	}
	if full, draw := t.Readings.Track(series.Capacity).Mean(0, t.End), t.Readings.Track(series.Current).Mean(0, t.End); full != nil && draw != nil {
		out.BatteryHours = known(*full / *draw, 2)
	}
	if charging := r.Summary.Conditions.Charging; charging != nil && !*charging {
		out.BatteryPerHour = known(drainPerHour(t.Readings.Track(series.BatteryPercent), t.End), 1)
	}
	if watts := t.Readings.Track(series.Power).Mean(0, t.End); watts != nil {
		out.EnergyPerFrameMJ = new(units.Round(*watts*m.AvgMs, 1))
	}
	skin, battery, status := means(series.SkinC), means(series.BatteryC), means(series.ThermalStatus)
	for i, fps := range t.FPS(0, time.Minute, n) {
		out.Minutes = append(out.Minutes, summary.Minute{FPS: known(fps, 2), SkinC: known(skin[i], 1), BatteryC: known(battery[i], 1), ThermalStatus: known(status[i], 0)})
	}
	return out
}

// drainPerHour goes from the first fall of the level to the last, since only those moments are known to better than a whole percent.
func drainPerHour(level *series.Track, end time.Duration) float64 {
	spans := slices.Collect(level.Spans(0, end))
	if len(spans) < 3 {
		return math.NaN()
	}
	first, last := spans[1], spans[len(spans)-1]
	if first.Value <= last.Value {
		return math.NaN()
	}
	return (first.Value - last.Value) / (last.From - first.From).Hours()
}
