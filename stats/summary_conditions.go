package stats

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/series"
)

// Conditions are what the figures were measured under.
type Conditions struct {
	MeasuredAt    string        `json:"measured_at"` // the place in the pipeline
	RefreshRates  []RefreshTime `json:"refresh_rates"`
	FrameRateVote *float64      `json:"frame_rate_vote"`
	GameMode      *string       `json:"game_mode"`
	ThermalStatus *Trend        `json:"thermal_status"`
	BatteryC      *Trend        `json:"battery_temperature_c"`
	BatteryLevel  *Trend        `json:"battery_level_percent"`
	Charging      *bool         `json:"charging"` // at any time
}

// RefreshTime is how long one refresh rate held.
type RefreshTime struct {
	Hz      float64 `json:"hz"`
	Seconds float64 `json:"seconds"`
}

// Trend is a reading over the run.
type Trend struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	Max   float64 `json:"max"`
}

// ThermalName is Android's word for a thermal status.
func ThermalName(status int) string {
	names := []string{"none", "light", "moderate", "severe", "critical", "emergency", "shutdown"}
	return names[min(max(status, 0), len(names)-1)]
}

type rateTime struct{ period, time time.Duration }

type rateTimes []rateTime

func (r *rateTimes) add(period, d time.Duration) {
	if period == 0 || d <= 0 {
		return
	}
	i := slices.IndexFunc(*r, func(t rateTime) bool { return t.period == period })
	if i < 0 {
		i, *r = len(*r), append(*r, rateTime{period: period})
	}
	(*r)[i].time += d
}

func (c *Conditions) noteTrends(figures func(series.Name) *series.Figures) {
	trend := func(name series.Name) *Trend {
		if f := figures(name); f != nil {
			return &Trend{f.Start, f.End, f.Max}
		}
		return nil
	}
	c.ThermalStatus, c.BatteryC, c.BatteryLevel = trend(series.ThermalStatus), trend(series.BatteryC), trend(series.BatteryPercent)
}

// conditions also returns the refresh rate that held longest.
func (s *Session) conditions(total *surface) (c Conditions, refreshHz *float64) {
	figures := func(name series.Name) *series.Figures { return s.readings.Track(name).Figures(0, s.readingsEnd()) }
	c.noteTrends(figures)
	if charging := figures(series.Charging); charging != nil {
		c.Charging = new(charging.Max > 0)
	}
	c.MeasuredAt = "presentation on the display, as SurfaceFlinger reports it"
	if s.opts.Source == FromGfxinfo {
		c.MeasuredAt = "rendering in the app's UI toolkit, before presentation"
	}
	c.FrameRateVote, c.GameMode = optional(total.vote), optional(total.gameMode)

	// A live run reads the display's rate as it goes. A file only says at which rate each frame came.
	times := total.rateTimes
	if s.opts.Source.live() {
		times = slices.Clone(s.rateTimes)
	}
	slices.SortStableFunc(times, func(a, b rateTime) int { return cmp.Compare(b.time, a.time) })
	for _, t := range times {
		c.RefreshRates = append(c.RefreshRates, RefreshTime{Hertz(t.period), seconds(t.time)})
	}
	// Most frames of an excerpt may have come at a rate that it does not name.
	if len(times) > 0 && (s.opts.Source.live() || !total.whole.assumed) {
		refreshHz = &c.RefreshRates[0].Hz
	}
	return c, refreshHz
}
