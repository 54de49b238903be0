package result

import (
	"math"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// soakFrom is the length over which a run is a test of endurance.
const soakFrom = 5 * time.Minute

func (d *timelineData) soak(sc *scope, s *summary.Summary) *summary.Soak {
	metrics, _ := s.Best()
	t := d.Timeline
	if t.Empty() || t.End <= soakFrom || metrics == nil {
		return nil
	}
	if !sc.whole {
		t = t.Only(sc.measured)
		// A pause counts as a rate of 0, unless it is ignored.
		t.Marks = coll.Without(t.Marks, func(m timeline.Mark) bool { return !sc.measured.Holds(span.Of(m.From, m.To)) })
	}
	soak := &summary.Soak{
		ThrottledAfterS: s.ThrottledAt(),
		SustainedFPS:    known(t.FPS(t.End*2/3, t.End/3, 1)[0], 2),
		Minutes:         byTheMinute(&t),
	}
	if growth := t.Readings.MemoryGrowth(0, t.End); growth != nil {
		soak.MemoryGrowth = known(growth.PerMinute, 2)
	}

	mean := func(name series.Name) *float64 { return t.Readings.Track(name).Mean(0, t.End) }
	capacity := mean(series.Capacity)
	current := mean(series.Current)
	if capacity != nil && current != nil {
		soak.BatteryHours = known(*capacity / *current, 2)
	}
	if charging := s.Conditions.Charging; charging != nil && !*charging {
		soak.BatteryPerHour = known(drainPerHour(t.Readings.Track(series.BatteryPercent), t.End), 1)
	}
	if watts := mean(series.Power); watts != nil {
		soak.EnergyPerFrameMJ = new(units.Round(*watts*metrics.AvgMs, 1))
	}
	return soak
}

func byTheMinute(t *timeline.Timeline) (minutes []summary.Minute) {
	count := int(t.End.Round(time.Minute) / time.Minute)
	means := func(name series.Name) []float64 { return t.Readings.Track(name).Means(0, time.Minute, count) }
	skin := means(series.SkinC)
	battery := means(series.BatteryC)
	status := means(series.ThermalStatus)
	for i, fps := range t.FPS(0, time.Minute, count) {
		minutes = append(minutes, summary.Minute{
			FPS:           known(fps, 2),
			SkinC:         known(skin[i], 1),
			BatteryC:      known(battery[i], 1),
			ThermalStatus: known(status[i], 0),
		})
	}
	return minutes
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
