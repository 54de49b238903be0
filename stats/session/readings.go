package session

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// readingReach is how long before a reading a cause may depend on it: a stretch is put down to heat that was read a moment after it.
const readingReach = 4 * time.Second

// addReadings takes a sample's readings.
func (s *Session) addReadings(next *sample.Sample) {
	for _, r := range next.Series {
		changedFrom := s.readings.Add(r, s.origin)
		s.lastReading = max(s.lastReading, r.At-s.origin)
		s.found.ChangedAt(changedFrom - readingReach)
	}
	if load := next.Load; load != nil {
		s.threads.Add(load, s.origin)
		s.found.ChangedAt(load.From - s.origin)
	}
	for _, w := range next.Works {
		s.threads.AddWork(w, s.origin)
		s.found.ChangedAt(w.End - s.origin)
	}
	for _, d := range next.Deaths {
		s.addDeath(d)
	}
}

// readingsEnd can be a moment after the last poll, since readings come through a shell of their own.
func (s *Session) readingsEnd() time.Duration { return max(s.now, s.lastReading) }

func (s *Session) whyNeverRead() string {
	if s.opts.Source.Traits().Live {
		return "it was not read in this run"
	}
	return "this kind of file has no readings"
}

// growthSoFar is the rise of the game's memory up to a time.
type growthSoFar struct {
	until  time.Duration
	growth *series.Growth
}

// memoryGrowth takes long to work out, so a snapshot takes that of a moment ago.
func (s *Session) memoryGrowth(why purpose) *series.Growth {
	if why == asIfEnded {
		return s.readings.MemoryGrowth(0, s.now)
	}
	if until := s.now.Truncate(result.SettleTime); s.memory.until != until {
		s.memory = growthSoFar{until: until, growth: s.readings.MemoryGrowth(0, until)}
	}
	return s.memory.growth
}

// conditions also returns the refresh rate that held longest.
func (s *Session) conditions(total *layer.Totals) (c summary.Conditions, refreshHz *float64) {
	figures := func(name series.Name) *series.Figures { return s.readings.Track(name).Figures(0, s.readingsEnd()) }
	c.NoteTrends(figures)
	if charging := figures(series.Charging); charging != nil {
		c.Charging = new(charging.Max > 0)
	}
	c.MeasuredAt = s.opts.Source.Traits().MeasuredAt
	c.FrameRateVote = maybe.Of(total.Vote)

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
