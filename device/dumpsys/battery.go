package dumpsys

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"frametop/stats/maybe"
)

// Battery is the output of `dumpsys battery`. What the phone does not give is nil.
type Battery struct {
	Celsius, Volts *float64
	Amps           *float64 // only some makers print it
	Percent        *int
	CapacityMAh    *float64 // when full, by the charge that is left and its share
	Powered        *bool    // from outside, so that the current is not the phone's draw
	// Frozen says that someone has faked the state, and it no longer changes.
	Frozen bool
	// Placeholder says that the values are those which Android makes up for a board without a gauge.
	Placeholder bool
}

// ParseBattery reads Android's fields, and the current where Samsung or OPPO add it.
func ParseBattery(text []byte) (out Battery) {
	b := pairs(text)
	out.Frozen = bytes.Contains(text, []byte("UPDATES STOPPED"))
	absent := b["present"] == "false"
	madeUp := b["level"] == "42" && b["temperature"] == "424" && ParseVoltage([]byte(b["voltage"])) == nil
	out.Placeholder = madeUp && !absent
	if out.Frozen || madeUp || absent { // a TV box or a board prints placeholders
		return out
	}
	if tenths := between(b["temperature"], -500, 1500); tenths != nil && *tenths != 0 {
		out.Celsius = new(float64(*tenths) / 10)
	}
	out.Volts = ParseVoltage([]byte(b["voltage"]))
	if scale := between(cmp.Or(b["scale"], "100"), 1, 1e6); scale != nil {
		if level := between(b["level"], 0, *scale); level != nil {
			out.Percent = new(100 * *level / *scale)
		}
	}
	if left := between(b["Charge counter"], 1, 1e8); left != nil && maybe.Value(out.Percent) >= 10 {
		mAh := float64(*left)
		if mAh > 30_000 { // most makers give µAh
			mAh /= 1000
		}
		out.CapacityMAh = new(100 * mAh / float64(*out.Percent))
	}
	for _, supply := range []string{"AC", "USB", "Wireless", "Dock"} {
		if on, err := strconv.ParseBool(b[supply+" powered"]); err == nil && (on || out.Powered == nil) {
			out.Powered = &on
		}
	}
	out.Amps = ParseCurrent([]byte(cmp.Or(b["current now"], b["Battery current "])))
	return out
}

// ParseCurrent reads a battery's current as amperes. Makers differ in sign and unit, so it takes the size alone,
// and under 10,000 as mA: no game runs on 10 mA, or on 10 A. A phone without a gauge says 0.
func ParseCurrent(text []byte) *float64 {
	n := between(string(bytes.TrimSpace(text)), -2e7, 2e7)
	if n == nil || *n == 0 {
		return nil
	}
	size := math.Abs(float64(*n))
	if size < 10_000 {
		return new(size / 1e3)
	}
	return new(size / 1e6)
}

// ParseVoltage reads a battery's voltage, which makers give in mV or µV. Whole volts are too coarse, and give nil.
func ParseVoltage(text []byte) *float64 {
	for _, perVolt := range []int{1e3, 1e6} {
		if n := between(string(bytes.TrimSpace(text)), 5*perVolt/2, 10*perVolt); n != nil {
			return new(float64(*n) / float64(perVolt))
		}
	}
	return nil
}
