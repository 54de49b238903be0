package probe

import (
	"cmp"
	"context"

	"frametop/device/dumpsys"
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
	schedule
	noPower    bool
	gauge      int      // the first of the gauges that has not failed
	gaugeWorks bool     // that gauge has given a current
	celsius    *float64 // at the last reading
}

func (b *battery) Read(ctx context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	out, err := askService(ctx, sh, "battery")
	if err != nil {
		return r, err
	}
	got := dumpsys.ParseBattery(out)
	why := complaint(out, "the phone reports no battery")
	if got.Frozen {
		why = "the battery's state is faked; adb shell dumpsys battery reset ends that"
	}
	if got.Placeholder {
		why = "the phone's battery gives placeholders"
	}
	series.AddOr(&r.Reading, series.BatteryC, got.Celsius, why)
	series.AddOr(&r.Reading, series.BatteryPercent, got.Percent, why)
	if got.Powered != nil {
		charging := 0.0
		if *got.Powered {
			charging = 1
		}
		r.Add(series.Charging, charging)
	}
	b.record(&r)
	b.celsius = got.Celsius
	if b.noPower {
		return r, nil
	}
	if got.Percent != nil {
		why = "the phone does not give the battery's voltage and supply"
	}
	err = b.readPower(ctx, sh, got, why, &r)
	return r, err
}

// readPower adds what the phone draws from its battery. why is the reason to give if the dump lacks the voltage or the supply.
func (b *battery) readPower(ctx context.Context, sh Shell, got dumpsys.Battery, why string, r *Result) error {
	if got.Powered == nil {
		r.Lack(why, series.Power)
		return nil
	}
	if *got.Powered { // The gauge sees only what enters or leaves the battery.
		r.Lack("the phone is plugged in; unplug it and use adb over Wi-Fi", series.Power)
		return nil
	}
	volts := got.Volts
	if volts == nil { // Some makers' dumps give whole volts, which is too coarse.
		out, err := supplyFile(ctx, sh, "voltage_now")
		if err != nil {
			return err
		}
		volts = dumpsys.ParseVoltage(out)
	}
	if volts == nil {
		r.Lack(why, series.Power)
		return nil
	}
	fresh, err := b.current(ctx, sh)
	amps := cmp.Or(fresh, got.Amps)
	if amps == nil {
		r.Lack("the phone does not give the battery's current", series.Power)
		return err
	}
	r.Add(series.Power, (*amps)*(*volts))
	r.Add(series.Current, 1000*(*amps))
	if got.CapacityMAh != nil {
		r.Add(series.Capacity, *got.CapacityMAh)
	}
	return err
}

// current tries the gauges in turn, and keeps to the first that gives a current.
func (b *battery) current(ctx context.Context, sh Shell) (*float64, error) {
	for ; b.gauge < len(gauges); b.gauge++ {
		out, err := gauges[b.gauge](ctx, sh)
		amps := dumpsys.ParseCurrent(out)
		if amps != nil {
			b.gaugeWorks = true
		}
		if err != nil || b.gaugeWorks {
			return amps, err
		}
	}
	return nil, nil
}
