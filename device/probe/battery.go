package probe

import (
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

type battery struct{ pace }

func (b *battery) Read(ctx context.Context, sh Shell, _ Game) (series.Reading, error) {
	r := series.Reading{At: sh.Now()}
	out, err := askService(ctx, sh, "battery")
	if err != nil {
		return r, err
	}
	got, why := dumpsys.ParseReading(nil, out), complaint(out, "the phone reports no battery")
	series.AddOr(&r, series.BatteryC, got.BatteryC, why)
	series.AddOr(&r, series.BatteryPercent, got.BatteryLevel, why)
	if got.Charging != nil {
		r.Add(series.Charging, map[bool]float64{true: 1}[*got.Charging])
	}
	b.note(&r)
	return r, nil
}
