package dumpsys

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"frametop/stats"
)

// pairs reads "key: value" lines. Where a key repeats, the first stands.
func pairs(text []byte) map[string]string {
	out := map[string]string{}
	for _, line := range lines(text) {
		if key, value, ok := bytes.Cut(line, []byte(":")); ok && out[string(key)] == "" {
			out[string(key)] = string(bytes.TrimSpace(value))
		}
	}
	return out
}

func between(value string, lo, hi int) *int {
	if n, err := strconv.Atoi(value); err == nil && n >= lo && n <= hi {
		return &n
	}
	return nil
}

// ParsePhone reads the output of `getprop` and `wm size`.
func ParsePhone(getprop, wmSize []byte) stats.Phone {
	props, size := pairs(getprop), pairs(wmSize)
	prop := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(props["["+name+"]"], "["), "]")
	}
	sdk, _ := strconv.Atoi(prop("ro.build.version.sdk"))
	return stats.Phone{
		Manufacturer: prop("ro.product.manufacturer"),
		Model:        prop("ro.product.model"),
		Android:      prop("ro.build.version.release"),
		SDK:          sdk,
		Resolution:   cmp.Or(size["Override size"], size["Physical size"]),
	}
}

// ParseReading reads the output of `dumpsys thermalservice` and `dumpsys battery`.
func ParseReading(thermal, battery []byte) stats.Reading {
	b := pairs(battery)
	t := pairs(thermal)
	r := stats.Reading{Thermal: between(t["Thermal Status"], 0, 6), SkinC: skinC(thermal)}
	// The status is worked out from the skin sensor, and stays 0 without one. A developer can also fake it.
	if r.Thermal != nil && (*r.Thermal == 0 && (r.SkinC == nil || t["HAL Ready"] == "false") || t["IsStatusOverride"] == "true") {
		r.Thermal = nil
	}
	if b["present"] == "false" { // a TV box or a board prints placeholders
		return r
	}
	if tenths := between(b["temperature"], -500, 1500); tenths != nil {
		r.BatteryC = new(float64(*tenths) / 10)
	}
	if scale := between(cmp.Or(b["scale"], "100"), 1, 1e6); scale != nil {
		if level := between(b["level"], 0, *scale); level != nil {
			r.BatteryLevel = new(100 * *level / *scale)
		}
	}
	for _, supply := range []string{"AC", "USB", "Wireless", "Dock"} {
		if on, err := strconv.ParseBool(b[supply+" powered"]); err == nil && (on || r.Charging == nil) {
			r.Charging = &on
		}
	}
	return r
}

var skinRow = regexp.MustCompile(`^Temperature\{mValue=([\d.]+), mType=3,`)

// skinC is the hottest skin sensor's. It passes over the cached list, which comes first and can be far off.
func skinC(thermal []byte) (hottest *float64) {
	_, current, _ := bytes.Cut(thermal, []byte("Current temperatures from HAL:"))
	for _, line := range lines(current) {
		if m := skinRow.FindSubmatch(line); m != nil {
			if c, err := strconv.ParseFloat(string(m[1]), 64); err == nil && c > 0 && c < 150 && (hottest == nil || c > *hottest) {
				hottest = &c
			}
		}
	}
	return hottest
}

var packageRow = regexp.MustCompile(`(?m)^package:([\w.]+)\b.* uid:(\d+)`)

// ParseOwners reads the output of `cmd package list packages -U`.
func ParseOwners(text []byte) (out []stats.Owner) {
	for _, m := range packageRow.FindAllSubmatch(text, -1) {
		if uid, _, ok := leadingCount(m[2]); ok {
			out = append(out, stats.Owner{UID: uid, Package: string(m[1])})
		}
	}
	return out
}

// ParseProcessNames picks an app's processes from the output of `ps -A -o NAME`.
func ParseProcessNames(text []byte, pkg string) (out []string) {
	for _, line := range lines(text) {
		if name := string(line); stats.OwnsProcess(pkg, name) && !slices.Contains(out, name) {
			out = append(out, name)
		}
	}
	return out
}
