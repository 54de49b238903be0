package probe

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

// capture reads a real phone's output. Those files are other people's, so they are not in the repository.
func capture(t *testing.T, name string) []byte {
	t.Helper()
	dir := os.Getenv("FRAMETOP_CAPTURES")
	if dir == "" {
		t.Skip("FRAMETOP_CAPTURES is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "load", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func shown[T int | float64 | bool](values ...*T) (out string) {
	for _, v := range values {
		if v == nil {
			out += " -"
		} else if f, is := any(*v).(float64); is {
			out += fmt.Sprint(" ", math.Round(1000*f)/1000)
		} else {
			out += fmt.Sprint(" ", *v)
		}
	}
	return out
}

func TestRealCoresAndProcess(t *testing.T) {
	var all cores
	var r Result
	own := &process{pid: 18078}
	game := processes{all: []*process{own}}
	for i, name := range []string{"cpu/a15-stat-0s.txt", "cpu/a15-stat-29s.txt"} {
		text := capture(t, name)
		c := &contents{uptime: time.Duration(i) * 27776 * time.Millisecond, byPath: map[string][]byte{
			coresFile: text, own.file("stat"): text, own.file("task/*/stat"): text, own.file("status"): capture(t, "memory/pixel-a10-status.txt"),
		}}
		r = Result{}
		game.read(c, all.read(c, &r.Reading), &clusters{}, &r)
	}
	var got []string
	for _, p := range r.Points {
		got = append(got, fmt.Sprintf("%s%s=%v", strings.TrimSuffix(string(p.Name), "_percent"), p.Instance, p.Value))
	}
	same(t, strings.ReplaceAll(strings.Join(got, " "), "system_", ""), "cpu=35.6 cpu0=43 cpu1=32 cpu2=33 cpu3=32 cpu4=31 cpu5=32 cpu6=40 cpu7=42 "+
		"rss_mb=90.6 swap_mb=6.3 game_cpu=7 major_faults_per_s=28 busiest_thread=56")
	same(t, fmt.Sprint(own.last.name, own.last.start, r.Load.Faults, r.Load.CPU), "evermore.oda.qa37715336 783 15.56s")
}

func TestRealThreads(t *testing.T) {
	first, second := parseTasks(capture(t, "cpu/threads-stat-1.txt")), parseTasks(capture(t, "cpu/threads-stat-2.txt"))
	before, names := map[int32]task{}, map[string]int{}
	for _, task := range first {
		before[task.id] = task
	}
	for _, task := range second {
		names[task.name]++
	}
	top := listed(since(second, before), 4*time.Second)
	same(t, fmt.Sprint(len(first), len(second), names["mali-utility-wo"], names["JITWorker"], top[:2]), "42 43 4 1 [21637 mqt_js 3.12s 21455 com.example 240ms]")
}

func TestRealClocks(t *testing.T) {
	var got []string
	xiaomi := strings.Split(string(capture(t, "cpu/xiaomi-time-in-state-4-policies.txt")), "cpu")[1:]
	for _, text := range append(xiaomi, string(capture(t, "cpu/mtk-time-in-state.txt"))) {
		r, _ := parseResidency([]byte(text))
		got = append(got, fmt.Sprintf("%.1f", r.kHzTicks/r.ticks/1000))
	}
	same(t, strings.Join(got, " "), "957.5 834.9 627.9 798.6 1272.8")
}

func TestRealGPUAndMemory(t *testing.T) {
	for name, want := range map[string]string{
		"a15-gpu_busy-98.txt": "98 true", "a15-gpu_busy-100.txt": "100 true", "a15-ls-sys-kernel-gpu.txt": "0 false", "mtk-gpuwork-unavailable.txt": "0 false",
	} {
		same(t, fmt.Sprint(parsePercent(capture(t, "gpu/"+name))), want)
	}
	for _, name := range []string{"gpu/mtk-gpuwork-unavailable.txt", "gpu/mtk-dumpsys-gpu-head.txt"} {
		same(t, fmt.Sprint(parseGPUWork(capture(t, name), 2713)), "0s false")
	}
	same(t, fmt.Sprint(namedNumber(capture(t, "memory/a15-proc-meminfo.txt"), "MemAvailable")), "728212 true")
	for _, name := range []string{"memory/a15-meminfo-unity.txt", "memory/mtk-meminfo-wide.txt"} { // dumpsys meminfo, which is never asked for
		same(t, fmt.Sprint(namedNumber(capture(t, name), "VmRSS")), "0 false")
	}
}

func TestRealBatteriesAndHeat(t *testing.T) {
	for name, want := range map[string]string{
		"a15-charging-head.txt": " true 99 4.378 25.7 0.587", "oneplus-ace5-charging.txt": " true 87 4.402 32.5 1.589", "aosp-full-no-current.txt": " true 100 4.418 28 -",
	} {
		b := dumpsys.ParseBattery(capture(t, "battery/"+name))
		same(t, shown(b.Powered)+shown(b.Percent)+shown(b.Volts, b.Celsius, b.Amps), want)
	}
	for name, want := range map[string]string{
		"a15-status0.txt": " 0 28.3 30.9 - 0.543", "pixel6a-status2.txt": " 2 43.1 - - 0.937", "qualcomm-no-skin.txt": " - - 35.8 34.7 -",
	} {
		var r series.Reading
		h := dumpsys.ParseThermal(capture(t, "thermal/"+name))
		series.AddOr(&r, series.SkinC, h.SkinC, "")
		series.AddOr(&r, series.CPUC, h.CPUC, "")
		series.AddOr(&r, series.GPUC, h.GPUC, "")
		same(t, shown(h.Status)+shown(r.Value(series.SkinC), r.Value(series.CPUC), r.Value(series.GPUC), h.Headroom), want)
	}
}
