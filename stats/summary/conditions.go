package summary

import "frametop/stats/series"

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

// NoteTrends takes heat and battery from their series.
func (c *Conditions) NoteTrends(figures func(series.Name) *series.Figures) {
	trend := func(name series.Name) *Trend {
		if f := figures(name); f != nil {
			return &Trend{f.Start, f.End, f.Max}
		}
		return nil
	}
	c.ThermalStatus = trend(series.ThermalStatus)
	c.BatteryC = trend(series.BatteryC)
	c.BatteryLevel = trend(series.BatteryPercent)
}
