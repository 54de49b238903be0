package stats

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/series"
)

// soakFrom is the length over which a run is a test of endurance.
const soakFrom = 5 * time.Minute

// Soak says how a long run held up. docs/metrics.md defines its figures.
type Soak struct {
	ThrottledAfterS  *float64 `json:"throttled_after_s"`
	SustainedFPS     *float64 `json:"sustained_fps"`
	MemoryGrowth     *float64 `json:"memory_growth_mb_per_min"`
	BatteryPerHour   *float64 `json:"battery_percent_per_hour"`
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

func (s *Session) soak(run *Run) *Soak {
	t := &run.Timeline
	m, _ := run.Summary.Best()
	if t.End <= soakFrom || m == nil {
		return nil
	}
	n := int(t.End.Round(time.Minute) / time.Minute)
	means := func(name series.Name) []float64 { return t.Readings.Track(name).Means(0, time.Minute, n) }
	out := &Soak{
		ThrottledAfterS: s.throttledAfter(run), SustainedFPS: known(t.FPS(t.End*2/3, t.End/3, 1)[0], 2),
		MemoryGrowth: known(memoryGrowth(means(series.RSS), means(series.Swap)), 2),
	}
	if charging := run.Summary.Conditions.Charging; charging != nil && !*charging {
		out.BatteryPerHour = known(drainPerHour(t.Readings.Track(series.BatteryPercent), t.End), 1)
	}
	if watts := t.Readings.Track(series.Power).Mean(0, t.End); watts != nil {
		out.EnergyPerFrameMJ = new(round(*watts*m.AvgMs, 1))
	}
	skin, battery, status := means(series.SkinC), means(series.BatteryC), means(series.ThermalStatus)
	for i, fps := range t.FPS(0, time.Minute, n) {
		out.Minutes = append(out.Minutes, Minute{known(fps, 2), known(skin[i], 1), known(battery[i], 1), known(status[i], 0)})
	}
	return out
}

// throttledAfter is the start of the first throttled stretch. A phone may hide its clock limits,
// so in a run that is throttling the first lasting slowdown counts too.
func (s *Session) throttledAfter(run *Run) *float64 {
	for _, st := range run.Summary.SlowStretches {
		if st.Throttled {
			return &st.StartS
		}
	}
	if !slices.Contains(run.Summary.Diagnosis, Throttling) {
		return nil
	}
	const step = 5 * time.Second
	t, usual := &run.Timeline, s.slowdown(cmp.Or(s.follow.layer(), &layer{})).firstMs
	for at := time.Duration(0); at < t.End; at += step {
		slow := func(over time.Duration) bool { return t.Frames(at, at+over).UsualMs >= throttledBy*usual }
		if at+time.Minute >= s.heating.at && slow(step) && slow(time.Minute) {
			return new(seconds(at))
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
