package probe

import (
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

type thermal struct {
	schedule
	skinOnly bool
	battery  *battery
}

func (t *thermal) Read(ctx context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	out, err := askService(ctx, sh, "thermalservice")
	if err != nil {
		return r, err
	}
	got := dumpsys.ParseThermal(out)
	noSensor := complaint(out, "the phone lists no such sensor")
	noSkin := noSensor
	noStatus := complaint(out, "no skin sensor stands behind the phone's status, or it was overridden")
	noHeadroom := complaint(out, "the phone gives no skin sensor with a threshold")
	if t.skinIsPlaceholder(got) {
		// The status and the headroom are worked out from the skin's temperature, and so are no better.
		const reason = "the phone's skin sensor gives a placeholder, and not its temperature"
		got = dumpsys.Thermal{CPUC: got.CPUC, GPUC: got.GPUC}
		noSkin = reason
		noStatus = reason
		noHeadroom = reason
	}
	series.AddOr(&r.Reading, series.ThermalStatus, got.Status, noStatus)
	series.AddOr(&r.Reading, series.SkinC, got.SkinC, noSkin)
	if !t.skinOnly {
		series.AddOr(&r.Reading, series.CPUC, got.CPUC, noSensor)
		series.AddOr(&r.Reading, series.GPUC, got.GPUC, noSensor)
		series.AddOr(&r.Reading, series.Headroom, got.Headroom, noHeadroom)
	}
	t.record(&r)
	return r, nil
}

func (t *thermal) skinIsPlaceholder(got dumpsys.Thermal) bool {
	const maxBelowBatteryC = 12 // No phone's case is that much cooler than the battery that lies against it.
	if got.SkinC == nil {
		return got.Placeholder
	}
	return t.battery.celsius != nil && *got.SkinC < *t.battery.celsius-maxBelowBatteryC
}
