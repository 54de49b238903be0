package result

import (
	"math"
	"slices"
	"time"

	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// soakFrom is the length over which a run is a test of endurance.
const soakFrom = 5 * time.Minute

func (r *Run) soak(heat verdict.Slowdown) *summary.Soak {
	t := &r.Timeline
	m, _ := r.Summary.Best()
	if t.End <= soakFrom || m == nil {
		return nil
	}
	n := int(t.End.Round(time.Minute) / time.Minute)
	means := func(name series.Name) []float64 { return t.Readings.Track(name).Means(0, time.Minute, n) }
	out := &summary.Soak{
		ThrottledAfterS: r.throttledAfter(heat), SustainedFPS: known(t.FPS(t.End*2/3, t.End/3, 1)[0], 2),
		MemoryGrowth: known(memoryGrowth(means(series.RSS), means(series.Swap)), 2),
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

// throttledAfter is the start of the first throttled stretch. A phone may hide its clock limits,
// so in a run that is throttling the first lasting slowdown counts too.
func (r *Run) throttledAfter(heat verdict.Slowdown) *float64 {
	for _, st := range r.Summary.SlowStretches {
		if st.Throttled {
			return &st.StartS
		}
	}
	if !slices.Contains(r.Summary.Diagnosis, verdict.Throttling) {
		return nil
	}
	const step = 5 * time.Second
	t, usual := &r.Timeline, heat.FirstMs
	for at := time.Duration(0); at < t.End; at += step {
		slow := func(over time.Duration) bool { return t.Frames(at, at+over).UsualMs >= verdict.ThrottledBy*usual }
		if at+time.Minute >= heat.HeatedAt && slow(step) && slow(time.Minute) {
			return new(units.Seconds(at))
		}
	}
	return nil
}

// memoryGrowth is the slope of the line that best fits the minutes, but for the first, in which a game loads.
// It includes swap, since memory that is swapped out leaves RSS.
func memoryGrowth(rss, swap []float64) float64 {
	var n, x, y, xx, xy float64
	for i := 1; i < len(rss); i++ {
		mb, minute := rss[i], float64(i)
		if !math.IsNaN(swap[i]) {
			mb += swap[i]
		}
		if !math.IsNaN(mb) {
			n, x, y, xx, xy = n+1, x+minute, y+mb, xx+minute*minute, xy+minute*mb
		}
	}
	if n < 3 {
		return math.NaN()
	}
	return (n*xy - x*y) / (n*xx - x*x)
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
