package stats

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// addReadings takes a sample's readings. A source from before there were series has only a Reading.
func (s *Session) addReadings(sample *Sample) {
	readings := sample.Series
	if readings == nil && sample.Reading != nil {
		readings = []series.Reading{sample.Reading.asSeries(sample.At)}
	}
	for _, r := range readings {
		s.readings.Add(r, s.origin)
		s.lastReading = max(s.lastReading, r.At-s.origin)
		s.heating.add(max(r.At-s.origin, 0), r.Value)
		s.stretches.changedAt(r.At - max(r.Over, 3*time.Second) - s.origin)
	}
	if load := sample.Load; load != nil {
		s.threads.Add(load, s.origin)
		s.stretches.changedAt(load.From - s.origin)
	}
	for _, d := range sample.Deaths {
		if d.At >= s.origin && len(s.exits) < MaxMarkers {
			s.exits = append(s.exits, cause.Exit{AtS: round((d.At - s.origin).Seconds(), 1), Reason: d.Reason})
		}
	}
}

// readingsEnd can be a moment after the last poll, since readings come through a shell of their own.
func (s *Session) readingsEnd() time.Duration { return max(s.now, s.lastReading) }

// series sums up the readings so far, and says why those that are nil were not measured.
func (s *Session) series() (series.Set, map[series.Name]string) {
	otherwise := "this kind of file has no readings"
	if s.opts.Source.live() {
		otherwise = "it was not read in this run"
	}
	set := s.readings.Figures(0, s.readingsEnd())
	return set, s.readings.Reasons(set, otherwise)
}

func (r *Reading) asSeries(at time.Duration) series.Reading {
	const reason = "the phone did not report it"
	out := series.Reading{At: at}
	series.AddOr(&out, series.ThermalStatus, r.Thermal, reason)
	series.AddOr(&out, series.SkinC, r.SkinC, reason)
	series.AddOr(&out, series.BatteryC, r.BatteryC, reason)
	series.AddOr(&out, series.BatteryPercent, r.BatteryLevel, reason)
	if r.Charging != nil {
		out.Add(series.Charging, map[bool]float64{true: 1}[*r.Charging])
	}
	return out
}

// ReadingOf gathers the series that a Reading has. value returns nil for one without a value.
func ReadingOf(value func(series.Name) *float64) Reading {
	whole := func(name series.Name) *int {
		if v := value(name); v != nil {
			return new(int(*v))
		}
		return nil
	}
	r := Reading{Thermal: whole(series.ThermalStatus), SkinC: value(series.SkinC), BatteryC: value(series.BatteryC), BatteryLevel: whole(series.BatteryPercent)}
	if charging := value(series.Charging); charging != nil {
		r.Charging = new(*charging > 0)
	}
	return r
}
