package explain

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/series"
)

// heatOf says what part heat had in a stretch. A power mode lowers clock limits too, but on a cool phone.
func heatOf(s Stretch, readings *series.Store) cause.Heat {
	bound := s.Finding.Bound
	limit := readings.Track(series.CPULimit)
	if bound == cause.GPU {
		limit = readings.Track(series.GPULimit)
	}
	if s.Finding.LimitPercent > 0 {
		if wasWarm(readings, lastFall(limit, s.Span)) {
			return cause.Throttled
		}
		return cause.PowerMode
	}
	clockMatters := bound != cause.Waiting && bound != cause.Starved
	if clockMatters && !limit.Measured() && wasWarm(readings, s.From) {
		return cause.LimitUnknown
	}
	return cause.NoHeat
}

// lastFall is when a clock limit last fell before a stretch ended. If it did not, it is the earliest time that was looked at.
func lastFall(limit *series.Track, stretch span.Span) time.Duration {
	const reach = 10 * time.Minute // on either side of the stretch's start
	from := max(stretch.From-reach, 0)
	fell := from
	var previous float64
	for step := range limit.Spans(from, min(stretch.To, stretch.From+reach)) {
		if step.Value < previous {
			fell = step.From
		}
		previous = step.Value
	}
	return fell
}

// wasWarm reports whether the phone was warm enough to slow itself, about a time.
func wasWarm(readings *series.Store, at time.Duration) bool {
	const (
		readEvery    = 5 * time.Second // how old a temperature may be
		nearSevere   = 0.85            // Android's thermal headroom, where 1 is severe throttling
		warmSkinC    = 37
		warmBatteryC = 38
		// Every phone warms in a game, so a rise counts only if it is large, and ends near a warm skin.
		risenToC, risenByC = 35, 6
	)
	highest := func(name series.Name) *float64 {
		return readings.Track(name).Figures(max(at-readEvery, 0), at+readEvery).Get(series.Max)
	}
	if maybe.Value(highest(series.ThermalStatus)) > 0 || maybe.Value(highest(series.Headroom)) >= nearSevere {
		return true
	}
	skin := highest(series.SkinC)
	if skin == nil {
		return maybe.Value(highest(series.BatteryC)) >= warmBatteryC
	}
	if *skin >= warmSkinC {
		return true
	}
	first := readings.Track(series.SkinC).Figures(0, readEvery)
	return first != nil && *skin > risenToC && *skin-first.Start > risenByC
}
