package session

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// addReadings takes a sample's readings.
func (s *Session) addReadings(next *sample.Sample) {
	for _, r := range next.Series {
		s.readings.Add(r, s.origin)
		s.lastReading = max(s.lastReading, r.At-s.origin)
		s.found.changedAt(r.At - max(r.Over, 3*time.Second) - s.origin)
	}
	if load := next.Load; load != nil {
		s.threads.Add(load, s.origin)
		s.found.changedAt(load.From - s.origin)
	}
	for _, w := range next.Works {
		s.threads.AddWork(w, s.origin)
		s.found.changedAt(w.End - s.origin)
	}
	for _, d := range next.Deaths {
		s.addDeath(d)
	}
}

// readingsEnd can be a moment after the last poll, since readings come through a shell of their own.
func (s *Session) readingsEnd() time.Duration { return max(s.now, s.lastReading) }

// series sums up the readings so far, and says why those that are nil were not measured.
func (s *Session) series() (series.Set, map[series.Name]string) {
	otherwise := "this kind of file has no readings"
	if s.opts.Source.Traits().Live {
		otherwise = "it was not read in this run"
	}
	set := s.readings.Figures(0, s.readingsEnd())
	return set, s.readings.Reasons(set, otherwise)
}

// conditions also returns the refresh rate that held longest.
func (s *Session) conditions(total *layer.Totals) (c summary.Conditions, refreshHz *float64) {
	figures := func(name series.Name) *series.Figures { return s.readings.Track(name).Figures(0, s.readingsEnd()) }
	c.NoteTrends(figures)
	if charging := figures(series.Charging); charging != nil {
		c.Charging = new(charging.Max > 0)
	}
	c.MeasuredAt, c.FrameRateVote = s.opts.Source.Traits().MeasuredAt, maybe.Of(total.Vote)

	// A live run reads the display's rate as it goes. A file only says at which rate each frame came.
	times := total.RateTimes
	if s.opts.Source.Traits().Live {
		times = slices.Clone(s.rateTimes)
	}
	slices.SortStableFunc(times, func(a, b layer.RateTime) int { return cmp.Compare(b.Time, a.Time) })
	for _, t := range times {
		c.RefreshRates = append(c.RefreshRates, summary.RefreshTime{Hz: units.Hertz(t.Period), Seconds: units.Seconds(t.Time)})
	}
	// Most frames of an excerpt may have come at a rate that it does not name.
	if len(times) > 0 && (s.opts.Source.Traits().Live || !total.Whole.Assumed) {
		refreshHz = &c.RefreshRates[0].Hz
	}
	return c, refreshHz
}
