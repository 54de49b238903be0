package probe

import (
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

type thermal struct {
	pace
	skinOnly bool
	battery  *battery
}

func (t *thermal) Read(ctx context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	out, err := askService(ctx, sh, "thermalservice")
	if err != nil {
		return r, err
	}
	got, noSensor := dumpsys.ParseThermal(out), complaint(out, "the phone lists no such sensor")
	noSkin, noStatus, noHeadroom := noSensor, complaint(out, "no skin sensor stands behind the phone's status, or it was overridden"), complaint(out, "the phone gives no skin sensor with a threshold")
	const furthest = 12 // no case is that much cooler than the battery that lies against it
	if battery := t.battery.celsius; got.SkinC == nil && got.Placeholder || got.SkinC != nil && battery != nil && *got.SkinC < *battery-furthest {
		const invented = "the phone's skin sensor gives a placeholder, and not its temperature"
		got.SkinC, got.Status, got.Headroom, noSkin, noStatus, noHeadroom = nil, nil, nil, invented, invented, invented
	}
	series.AddOr(&r.Reading, series.ThermalStatus, got.Status, noStatus)
	series.AddOr(&r.Reading, series.SkinC, got.SkinC, noSkin)
	if !t.skinOnly {
		series.AddOr(&r.Reading, series.CPUC, got.CPUC, noSensor)
		series.AddOr(&r.Reading, series.GPUC, got.GPUC, noSensor)
		series.AddOr(&r.Reading, series.Headroom, got.Headroom, noHeadroom)
	}
	t.note(&r)
	return r, nil
}
