package probe

import (
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

type thermal struct{ pace }

func (t *thermal) Read(ctx context.Context, sh Shell, _ Game) (series.Reading, error) {
	r := series.Reading{At: sh.Now()}
	out, err := askService(ctx, sh, "thermalservice")
	if err != nil {
		return r, err
	}
	got := dumpsys.ParseReading(out, nil)
	series.AddOr(&r, series.ThermalStatus, got.Thermal, complaint(out, "no skin sensor stands behind the phone's status, or it was overridden"))
	series.AddOr(&r, series.SkinC, got.SkinC, complaint(out, "the phone lists no such sensor"))
	t.note(&r)
	return r, nil
}
