package session

import (
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// warmedBy is the rise in temperature, in °C, that counts as heating up.
const warmedBy = 5

// heating notices when the phone begins to heat up.
type heating struct {
	status, skin, battery rise
	began                 bool
	at                    time.Duration
}

// rise is how far a reading has been above its first value.
type rise struct {
	known       bool
	first, peak float64
}

func (r *rise) add(v *float64) {
	switch {
	case v == nil:
	case r.known:
		r.peak = max(r.peak, *v)
	default:
		*r = rise{true, *v, *v}
	}
}

func (r *rise) size() float64 { return units.Round(r.peak-r.first, 1) }

func (h *heating) add(at time.Duration, value func(series.Name) *float64) {
	h.status.add(value(series.ThermalStatus))
	h.skin.add(value(series.SkinC))
	h.battery.add(value(series.BatteryC))
	if !h.began && h.warming().Sign != "" {
		h.began, h.at = true, at
	}
}

// warming has no Sign until the phone has heated up.
func (h *heating) warming() verdict.Warming {
	switch {
	case h.status.size() > 0:
		return verdict.Warming{Sign: series.ThermalStatus, Value: h.status.peak}
	case h.skin.size() >= warmedBy:
		return verdict.Warming{Sign: series.SkinC, Value: h.skin.size()}
	case h.battery.size() >= warmedBy:
		return verdict.Warming{Sign: series.BatteryC, Value: h.battery.size()}
	}
	return verdict.Warming{}
}

// slowdown sets the last third against the first third, or the first minute if that is shorter.
// A phone can throttle within that minute, so the start as it was when the heat came counts too.
func (h *heating) slowdown(t *timeline.Timeline) verdict.Slowdown {
	drawn := span.Span{From: t.End}
	for _, sf := range t.Surfaces {
		if polls := sf.Polls; len(polls) > 0 {
			drawn = span.Of(min(drawn.From, polls[0].From), max(drawn.To, polls[len(polls)-1].To))
		}
	}
	if !h.began || drawn.Length() <= 0 {
		return verdict.Slowdown{}
	}
	usualMs := func(from, to time.Duration) float64 {
		var all, spikes frames.Sum
		for i := range t.Surfaces {
			t.Surfaces[i].AddPolled(span.Of(from, to), &all, &spikes)
		}
		return frames.UsualMs(all, spikes)
	}
	opening := func(until time.Duration) float64 {
		return usualMs(drawn.From, drawn.From+min((until-drawn.From)/3, time.Minute))
	}
	first := opening(drawn.To)
	if cool := opening(min(h.at, drawn.To)); cool > 0 {
		first = min(first, cool)
	}
	return verdict.Slowdown{FirstMs: first, LastMs: usualMs(drawn.To-drawn.Length()/3, drawn.To), HeatedAt: h.at, Warming: h.warming()}
}
