package stats

import (
	"fmt"
	"time"

	"frametop/stats/series"
)

// warmedBy is the rise in temperature, in °C, that counts as heating up.
const warmedBy = 5

// throttledBy is how many times longer frames must have become.
const throttledBy = 1.1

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

func (r *rise) size() float64 { return round(r.peak-r.first, 1) }

func (h *heating) add(at time.Duration, value func(series.Name) *float64) {
	h.status.add(value(series.ThermalStatus))
	h.skin.add(value(series.SkinC))
	h.battery.add(value(series.BatteryC))
	if !h.began && h.evidence() != "" {
		h.began, h.at = true, at
	}
}

// evidence says how the phone has heated up, or is empty.
func (h *heating) evidence() string {
	switch {
	case h.status.size() > 0:
		return "the thermal status rose to " + ThermalName(int(h.status.peak))
	case h.skin.size() >= warmedBy:
		return fmt.Sprintf("the phone's skin warmed by %.0f °C", h.skin.size())
	case h.battery.size() >= warmedBy:
		return fmt.Sprintf("the battery warmed by %.0f °C", h.battery.size())
	}
	return ""
}

// slowdown is the usual frame time at the start and at the end of a run in which the phone heated up.
type slowdown struct {
	firstMs, lastMs float64
	heat            string
}

// slowdown sets the last third against the first third, or the first minute if that is shorter.
// A phone can throttle within that minute, so the start as it was when the heat came counts too.
func (s *Session) slowdown(l *layer) slowdown {
	drawn := stretch{from: s.now}
	for _, sf := range l.surfaces {
		if polls := sf.history.polls; len(polls) > 0 {
			drawn = stretch{min(drawn.from, polls[0].from), max(drawn.to, polls[len(polls)-1].to)}
		}
	}
	if !s.heating.began || drawn.length() <= 0 {
		return slowdown{}
	}
	opening := func(until time.Duration) float64 {
		return usualMs(l.polled(stretch{drawn.from, drawn.from + min((until-drawn.from)/3, time.Minute)}))
	}
	first := opening(drawn.to)
	if cool := opening(min(s.heating.at, drawn.to)); cool > 0 {
		first = min(first, cool)
	}
	return slowdown{first, usualMs(l.polled(stretch{drawn.to - drawn.length()/3, drawn.to})), s.heating.evidence()}
}
