package dumpsys

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
)

// Battery is the output of `dumpsys battery`. What the phone does not give is nil.
type Battery struct {
	Celsius, Volts *float64
	Amps           *float64 // only some makers print it
	Percent        *int
	Powered        *bool // from outside, so that the current is not the phone's draw
	// Frozen says that someone has faked the state, and it no longer changes.
	Frozen bool
}

// ParseBattery reads Android's fields, and the current where Samsung or OPPO add it.
func ParseBattery(text []byte) (out Battery) {
	b := pairs(text)
	out.Frozen = bytes.Contains(text, []byte("UPDATES STOPPED"))
	if out.Frozen || b["present"] == "false" { // a TV box or a board prints placeholders
		return out
	}
	if tenths := between(b["temperature"], -500, 1500); tenths != nil {
		out.Celsius = new(float64(*tenths) / 10)
	}
	if mV := between(b["voltage"], 2500, 10_000); mV != nil {
		out.Volts = new(float64(*mV) / 1000)
	}
	if scale := between(cmp.Or(b["scale"], "100"), 1, 1e6); scale != nil {
		if level := between(b["level"], 0, *scale); level != nil {
			out.Percent = new(100 * *level / *scale)
		}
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
