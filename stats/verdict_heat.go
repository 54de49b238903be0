package stats

import (
	"fmt"
	"time"
)

// warmedBy is the rise in temperature, in °C, that counts as heating up.
const warmedBy = 5

// heating notices when the phone begins to heat up.
type heating struct {
	status, skin, battery *Trend
	began                 bool
	at                    time.Duration
}

func (h *heating) add(at time.Duration, r Reading) {
	h.status, h.skin, h.battery = extend(h.status, r.Thermal), extend(h.skin, r.SkinC), extend(h.battery, r.BatteryC)
	if !h.began && h.evidence() != "" {
		h.began, h.at = true, at
	}
}

// evidence says how the phone has heated up, or is empty.
func (h *heating) evidence() string {
	rise := func(t *Trend) float64 {
		if t == nil {
			return 0
		}
		return round(t.Max-t.Start, 1)
	}
	switch {
	case rise(h.status) > 0:
		return "the thermal status rose to " + ThermalName(int(h.status.Max))
	case rise(h.skin) >= warmedBy:
		return fmt.Sprintf("the phone's skin warmed by %.0f °C", rise(h.skin))
	case rise(h.battery) >= warmedBy:
		return fmt.Sprintf("the battery warmed by %.0f °C", rise(h.battery))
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
