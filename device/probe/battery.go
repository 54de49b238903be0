package probe

import (
	"cmp"
	"context"

	"frametop/device/dumpsys"
	"frametop/stats/maybe"
	"frametop/stats/series"
)

// gauges are the commands that may give a fresh current. The one in the battery's dump, if any, is cached.
var gauges = []func(context.Context, Shell) ([]byte, error){
	func(ctx context.Context, sh Shell) ([]byte, error) {
		return sh.Run(ctx, "cmd", "battery", "get", "-f", "current_now")
	},
	func(ctx context.Context, sh Shell) ([]byte, error) { return supplyFile(ctx, sh, "current_now") },
}

func supplyFile(ctx context.Context, sh Shell, name string) ([]byte, error) {
	return readFile(ctx, sh, "/sys/class/power_supply/battery/"+name)
}

type battery struct {
	pace
	noPower bool
	gauge   int      // the first of the gauges that has not failed
	proven  bool     // it has given a current
	celsius *float64 // at the last reading
}

func (b *battery) Read(ctx context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	out, err := askService(ctx, sh, "battery")
	if err != nil {
		return r, err
	}
	got, why := dumpsys.ParseBattery(out), complaint(out, "the phone reports no battery")
	if got.Frozen {
		why = "the battery's state is faked; adb shell dumpsys battery reset ends that"
	}
	if got.Placeholder {
		why = "the phone's battery gives placeholders"
	}
	series.AddOr(&r.Reading, series.BatteryC, got.Celsius, why)
	series.AddOr(&r.Reading, series.BatteryPercent, got.Percent, why)
	if got.Powered != nil {
		r.Add(series.Charging, maybe.If[float64](*got.Powered, 1))
	}
	b.note(&r)
	if b.celsius = got.Celsius; got.Volts == nil && !b.noPower && got.Powered != nil && !*got.Powered { // some makers' dumps give whole volts
		if out, err = supplyFile(ctx, sh, "voltage_now"); err != nil {
			return r, err
		}
		got.Volts = dumpsys.ParseVoltage(out)
	}
	switch {
	case b.noPower:
	case got.Powered == nil || got.Volts == nil && !*got.Powered:
		if got.Percent != nil {
			why = "the phone does not give the battery's voltage and supply"
		}
		r.Lack(why, series.Power)
	case *got.Powered: // the gauge sees only what enters or leaves the battery
		r.Lack("the phone is plugged in; unplug it and use adb over Wi-Fi", series.Power)
	default:
		amps, err := b.current(ctx, sh)
		amps = cmp.Or(amps, got.Amps)
		if amps != nil {
			r.Add(series.Power, *amps**got.Volts)
			r.Add(series.Current, 1000**amps)
			if got.CapacityMAh != nil {
				r.Add(series.Capacity, *got.CapacityMAh)
			}
		} else {
			r.Lack("the phone does not give the battery's current", series.Power)
		}
		return r, err
	}
	return r, nil
}

func (b *battery) current(ctx context.Context, sh Shell) (*float64, error) {
	for ; b.gauge < len(gauges); b.gauge++ {
		out, err := gauges[b.gauge](ctx, sh)
		if amps := dumpsys.ParseCurrent(out); err != nil || amps != nil || b.proven {
			b.proven = b.proven || amps != nil
			return amps, err
		}
	}
	return nil, nil
}
