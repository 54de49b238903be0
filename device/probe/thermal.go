package probe

import (
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

type thermal struct {
	pace
	skinOnly bool
}

func (t *thermal) Read(ctx context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	out, err := askService(ctx, sh, "thermalservice")
	if err != nil {
		return r, err
	}
	got, noSensor := dumpsys.ParseThermal(out), complaint(out, "the phone lists no such sensor")
	series.AddOr(&r.Reading, series.ThermalStatus, got.Status, complaint(out, "no skin sensor stands behind the phone's status, or it was overridden"))
	series.AddOr(&r.Reading, series.SkinC, got.SkinC, noSensor)
	if !t.skinOnly {
		series.AddOr(&r.Reading, series.CPUC, got.CPUC, noSensor)
		series.AddOr(&r.Reading, series.GPUC, got.GPUC, noSensor)
		series.AddOr(&r.Reading, series.Headroom, got.Headroom, complaint(out, "the phone gives no skin sensor with a threshold"))
	}
	t.note(&r)
	return r, nil
}
