package dumpsys

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/sample"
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
func ParsePhone(getprop, wmSize []byte) sample.Phone {
	props, size := pairs(getprop), pairs(wmSize)
	prop := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(props["["+name+"]"], "["), "]")
	}
	sdk, _ := strconv.Atoi(prop("ro.build.version.sdk"))
	return sample.Phone{
		Manufacturer: prop("ro.product.manufacturer"),
		Model:        prop("ro.product.model"),
		Android:      prop("ro.build.version.release"),
		SDK:          sdk,
		Resolution:   cmp.Or(size["Override size"], size["Physical size"]),
		Serial:       ownSerial(prop("ro.serialno")),
		SoC:          cmp.Or(prop("ro.soc.model"), prop("ro.board.platform")), // the first is from Android 12
	}
}

// ownSerial drops the serials that many devices share.
func ownSerial(serial string) string {
	if serial == "unknown" || serial == "0123456789ABCDEF" || strings.HasPrefix(serial, "EMULATOR") {
		return ""
	}
	return serial
}

var (
	versionName = regexp.MustCompile(`(?m)^\s*versionName=(.*?)\r?$`)
	versionCode = regexp.MustCompile(`(?m)^\s*versionCode=(\d+)`)
)

// ParseApp reads the output of `dumpsys package PKG`. An updated system app is listed twice, the installed build first.
func ParseApp(text []byte, pkg string) sample.App {
	app := sample.App{Package: pkg}
	_, text, _ = bytes.Cut(text, []byte("Package ["+pkg+"]"))
	if m := versionName.FindSubmatch(text); m != nil && string(m[1]) != "null" {
		app.VersionName = new(string(m[1]))
	}
	if m := versionCode.FindSubmatch(text); m != nil {
		app.VersionCode = between(string(m[1]), 0, math.MaxInt)
	}
	return app
}

var packageRow = regexp.MustCompile(`(?m)^package:([\w.]+)\b.* uid:(\d+)`)

// ParseOwners reads the output of `cmd package list packages -U`.
func ParseOwners(text []byte) (out []sample.Owner) {
	for _, m := range packageRow.FindAllSubmatch(text, -1) {
		if uid, _, ok := leadingCount(m[2]); ok {
			out = append(out, sample.Owner{UID: uid, Package: string(m[1])})
		}
	}
	return out
}

// ParseProcessNames picks an app's processes from the output of `ps -A -o NAME`.
func ParseProcessNames(text []byte, pkg string) (out []string) {
	for _, line := range lines(text) {
		if name := string(line); sample.OwnsProcess(pkg, name) && !slices.Contains(out, name) {
			out = append(out, name)
		}
	}
	return out
}

// SamplerStarts reads from the output of `getprop` whether Perfetto's sampler of call stacks can start.
func SamplerStarts(getprop []byte) bool {
	props := pairs(getprop)
	return props["[sys.init.perf_lsm_hooks]"] == "[1]" || props["[persist.traced_perf.enable]"] == "[1]"
}
