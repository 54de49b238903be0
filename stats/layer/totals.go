package layer

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// Totals are the sums over a surface, or over all of a layer's.
type Totals struct {
	Whole                        frames.Tally
	RateTimes                    RateTimes
	PhoneFPS                     []float64
	Vote                         float64 // the highest frame rate that the app asked Android for
	Counters                     sample.Counters
	PostToAcquire, PostToPresent frames.Histogram
}

// add takes all of a block but its frames.
func (t *Totals) add(c *sample.Counts) {
	t.Counters.Add(&c.Counters)
	t.PostToAcquire.Add(&c.PostToAcquire)
	t.PostToPresent.Add(&c.PostToPresent)
	t.Vote = max(c.Vote, t.Vote)
	if c.PhoneFPS > 0 {
		t.PhoneFPS = append(t.PhoneFPS, c.PhoneFPS)
	}
}

func (t Totals) clone() Totals {
	t.Whole = t.Whole.Clone()
	t.PhoneFPS = slices.Clip(t.PhoneFPS)
	t.RateTimes = slices.Clone(t.RateTimes)
	return t
}

// Totals adds up the followed layer's surfaces.
func (s *Set) Totals() *Totals {
	t := &Totals{}
	for _, sf := range s.followed() {
		t.Whole.Merge(&sf.Whole)
		t.add(&sample.Counts{Counters: sf.Counters, PostToAcquire: sf.PostToAcquire, PostToPresent: sf.PostToPresent, Vote: sf.Vote})
		t.PhoneFPS = append(t.PhoneFPS, sf.PhoneFPS...)
		for _, r := range sf.RateTimes {
			t.RateTimes.Add(r.Period, r.Time)
		}
	}
	return t
}

// InSegments adds up the frames that were tallied in some segments as they came.
func (s *Set) InSegments(numbers []int) (t frames.Tally) {
	for _, sf := range s.followed() {
		for _, i := range numbers {
			if part := sf.segments[i]; part != nil {
				t.Merge(part)
			}
		}
	}
	return t
}

// Histories are the followed layer's frames over time.
func (s *Set) Histories() (out []timeline.History) {
	for _, sf := range s.followed() {
		out = append(out, sf.history.View())
	}
	return out
}

// RateTime is how long a refresh period held.
type RateTime struct{ Period, Time time.Duration }

// RateTimes has one RateTime for each refresh period.
type RateTimes []RateTime

// Add adds time to a refresh period. It ignores a period of 0, which is unknown.
func (r *RateTimes) Add(period, d time.Duration) {
	if period == 0 || d <= 0 {
		return
	}
	i := slices.IndexFunc(*r, func(t RateTime) bool { return t.Period == period })
	if i < 0 {
		i = len(*r)
		*r = append(*r, RateTime{Period: period})
	}
	(*r)[i].Time += d
}
