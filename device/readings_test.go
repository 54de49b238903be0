package device_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/series"
)

func steadyGame(length time.Duration) trial {
	return trial{phone: sim.Game(sim.Every(1)), poll: device.Config{Interval: 500 * ms, Duration: length}}
}

func TestReadingsOfASteadyGame(t *testing.T) {
	for _, counter := range []sim.GPUCounter{sim.SamsungCounter, sim.AdrenoCounter, sim.GPUWork} {
		tr := steadyGame(40 * sec)
		tr.phone.Machine = sim.Machine{GPU: counter, Unplugged: true, GrowMB: 60, Limit: func(time.Duration) float64 { return 0.8 }}
		o := tr.run(t)
		for name, want := range map[series.Name][2]float64{
			series.BusiestThread: {42, 1}, series.GameCPU: {(42 + 22 + 4) / 8.0, 0.2}, series.GPU: {40, 2}, series.CPUClock: {2400, 1},
			series.CPULimit: {80, 0}, series.RSS: {820, 2}, series.Swap: {2, 0}, series.Power: {3.84, 0.2}, series.Headroom: {0.7, 0.001},
			series.Heap: {572, 2}, series.FileMemory: {250, 0}, series.GPUMemory: {300, 0},
		} {
			if o.Series[name] == nil {
				t.Fatalf("counter %v: no %s: %s", counter, name, o.SeriesNotMeasured[name])
			}
			near(t, string(name), o.Series[name].Mean, want[0], want[1])
		}
		if asked := o.count("--gpumem"); asked > 10 {
			t.Errorf("counter %v: the GPU's service was asked %d times", counter, asked)
		}
		if top := o.Threads[0]; top.Name != "UnityMain" || *o.Crashes != 0 || o.Exits == nil || len(o.SlowStretches)+len(o.Hitches) > 0 {
			t.Errorf("%+v; %v, %v, %v", o.Threads, o.Exits, o.SlowStretches, o.Hitches)
		}
	}
}

func TestCurrentOfAPhoneWhoseBatteryCommandIsTooOld(t *testing.T) {
	tr := steadyGame(20 * sec)
	tr.phone.Android, tr.phone.Machine = 13, sim.Machine{Unplugged: true}
	tr.phone.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "/sys/class/power_supply/battery/current_now") {
			return []byte("-500000\n")
		}
		return out
	}
	o := tr.run(t)
	if power := o.Series[series.Power]; power == nil || power.Mean != 2 || o.count("battery get") != 1 {
		t.Errorf("power %+v (%s), after %d tries of the command", power, o.SeriesNotMeasured[series.Power], o.count("battery get"))
	}
}

func TestWhatCannotBeReadHasAReasonAndIsLeftAlone(t *testing.T) {
	replacing := func(command, old, with string) func([]string, []byte) []byte {
		return func(args []string, out []byte) []byte {
			if slices.Contains(args, command) {
				return bytes.ReplaceAll(out, []byte(old), []byte(with))
			}
			return out
		}
	}
	const gpuBusy = "/sys/kernel/gpu/gpu_busy"
	for _, c := range []struct {
		machine       sim.Machine
		tamper        func([]string, []byte) []byte
		name          series.Name
		reason, asked string
	}{
		{sim.Machine{GPU: sim.NoCounter}, nil, series.GPU, "no GPU counter", "--gpuwork"},
		{sim.Machine{Denied: []string{gpuBusy}}, nil, series.GPU, "denies access to " + gpuBusy, "--gpuwork"},
		{sim.Machine{}, replacing("frametop_read", " %", "00 %"), series.GPU, "cannot be true", ""},
		{sim.Machine{GPU: sim.GPUWork}, replacing("--gpuwork", fmt.Sprint(sim.AppUID), "7"), series.GPU, "no GPU time for the game", "--gpuwork"},
		{sim.Machine{Denied: []string{"scaling_max_freq"}}, nil, series.CPULimit, "denies", "scaling_max_freq"},
		{sim.Machine{Denied: []string{"cpufreq"}}, nil, series.CPUClock, "denies", "cpufreq"},
		{sim.Machine{Denied: []string{"/status"}}, nil, series.RSS, "denies", "/status"},
		{sim.Machine{}, replacing("frametop_read", "RssAnon", "Other"), series.Heap, "kinds of memory", ""},
		{sim.Machine{}, replacing("--gpumem", "Proc ", "Proc 9"), series.GPUMemory, "no GPU memory for the game", "--gpumem"},
		{sim.Machine{}, replacing("--gpumem", "o", ""), series.GPUMemory, "takes Android 12", "--gpumem"},
		{sim.Machine{Denied: []string{"/proc/"}}, nil, series.SystemCPU, "/proc cannot be read", "/proc/stat"},
		{sim.Machine{}, replacing("ps", sim.Package, "other"), series.GameCPU, "process was not found", "ps -A"},
		{sim.Machine{}, nil, series.Power, "adb over Wi-Fi", "current_now"},
		{sim.Machine{Unplugged: true}, replacing("current_now", "-", "no "), series.Power, "does not give the battery's current", "current_now"},
		{sim.Machine{Unplugged: true}, replacing("battery", "state:", "state: (UPDATES STOPPED)"), series.Power, "faked", "current_now"},
	} {
		tr := steadyGame(time.Minute)
		tr.phone.Machine, tr.phone.Tamper = c.machine, c.tamper
		o := tr.run(t)
		if o.Series[c.name] != nil || !strings.Contains(o.SeriesNotMeasured[c.name], c.reason) || c.asked != "" && o.count(c.asked) > 8 {
			t.Errorf("%s is %+v, since %q, after %d tries; want %q", c.name, o.Series[c.name], o.SeriesNotMeasured[c.name], o.count(c.asked), c.reason)
		}
		if o.Exact.Frames < 3590 || len(o.Warnings) > 0 {
			t.Errorf("without %s: %d frames, %q", c.name, o.Exact.Frames, o.Warnings)
		}
	}
}

func TestGameInAChildProcess(t *testing.T) {
	tr := demo(t, "cpu-bound", 8*sec)
	tr.phone.Process = sim.Package + ":unity"
	if o := tr.run(t); fmt.Sprint(o.bounds()) != "[cpu UnityMain]" {
		t.Errorf("%+v", o.SlowStretches)
	}
}

func TestExitsAndTheNextProcess(t *testing.T) {
	for _, c := range []struct {
		android, number int
		want            sample.ExitReason
	}{
		{15, 1, sample.OwnExit}, {15, 3, sample.LowMemory}, {15, 4, sample.Crash}, {15, 5, sample.NativeCrash}, {15, 6, sample.ANR},
		{15, 10, sample.Stopped}, {15, 13, sample.Killed}, {10, 5, sample.NativeCrash}, {10, 10, sample.UnknownExit},
	} {
		tr := steadyGame(16 * sec)
		tr.phone.Android, tr.phone.Layers[0].Stop, tr.phone.Layers[0].Exit = c.android, 4*sec, c.number
		tr.phone.Layers = append(tr.phone.Layers,
			sim.Layer{Name: strings.Replace(sim.GameLayer, "#214", "#300", 1), Start: 8 * sec, Pace: sim.Every(2), Cost: sim.MainBusy})
		o := tr.run(t)
		if len(o.Exits) != 1 || math.Abs(o.Exits[0].AtS-4) > 0.05 || o.Exits[0].Reason != c.want || (*o.Crashes == 1) != (c.want != sample.OwnExit && c.want != sample.Stopped) {
			t.Errorf("Android %d, reason %d: %v", c.android, c.number, o.Exits)
		}
		if !slices.Contains(o.bounds(), "cpu UnityMain") || o.count("ps -A") > 8 {
			t.Errorf("after the restart: %+v, with %d searches", o.SlowStretches, o.count("ps -A"))
		}
	}
}

func TestCrashInTheLastSecond(t *testing.T) {
	if o := demo(t, "crash", 4900*ms).run(t); len(o.Exits) != 1 || o.Exits[0].Reason != sample.NativeCrash {
		t.Error(o.Exits)
	}
}
