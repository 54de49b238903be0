package explain

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/units"
)

// heatReadEvery is how old a temperature may be.
const heatReadEvery = 5 * time.Second

// warm reports whether the phone was warm enough to slow itself, about a time. Every phone warms in a game, so a rise alone says little.
func warm(readings *series.Store, at time.Duration) bool {
	const warmSkin, warmBattery, nearSevere, risenTo, risenBy = 37, 38, 0.85, 35, 5
	highest := func(name series.Name) *float64 {
		return readings.Track(name).Figures(max(at-heatReadEvery, 0), at+heatReadEvery).Get(series.Max)
	}
	skin := highest(series.SkinC)
	if maybe.Value(highest(series.ThermalStatus)) > 0 || maybe.Value(highest(series.Headroom)) >= nearSevere {
		return true
	}
	if skin == nil {
		return maybe.Value(highest(series.BatteryC)) >= warmBattery
	}
	first := readings.Track(series.SkinC).Figures(0, heatReadEvery)
	return *skin >= warmSkin || *skin > risenTo && first != nil && *skin-first.Start > risenBy+1
}

// lastFall is when a limit last fell before a stretch ended, as far back as is worth looking.
func lastFall(limit *series.Track, s Stretch) time.Duration {
	const reach = 10 * time.Minute
	at, was := max(s.From-reach, 0), 0.0
	for step := range limit.Spans(at, min(s.To, s.From+reach)) {
		if step.Value < was {
			at = step.From
		}
		was = step.Value
	}
	return at
}

// ForSummary gives a stretch its form in a summary, and says what part heat had in it. A power mode lowers limits too, on a cool phone.
func (s Stretch) ForSummary(readings *series.Store, segment *string) cause.SlowStretch {
	out := cause.SlowStretch{
		StartS: units.Round(s.From.Seconds(), 1), DurationS: units.Round((s.To - s.From).Seconds(), 1), AvgFPS: units.Round(s.FPS, 1),
		Segment: segment, Bound: s.Bound, Thread: maybe.Of(s.Thread), Evidence: s.Evidence,
	}
	part, limit := "CPU", readings.Track(series.CPULimit)
	if s.Bound == cause.GPU {
		part, limit = "GPU", readings.Track(series.GPULimit)
	}
	switch {
	case s.Limit > 0 && warm(readings, lastFall(limit, s)):
		out.Throttled, out.Evidence = true, out.Evidence+fmt.Sprintf(" Heat holds the %s's clock to %.0f%%.", part, s.Limit)
	case s.Limit > 0:
		out.Evidence += fmt.Sprintf(" The %s's clock is held to %.0f%%, as by a power mode.", part, s.Limit)
	case s.Bound != cause.Waiting && s.Bound != cause.Starved && !limit.Measured() && warm(readings, s.From):
		out.MayBeHeat, out.Evidence = true, out.Evidence+" The phone is warm, so heat may be slowing it."
	}
	return out
}
