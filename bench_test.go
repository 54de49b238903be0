//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/ui/live"
)

// build returns the program as it is released, without the test binary's weight.
func build(b *testing.B) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "frametop")
	cmd := exec.CommandContext(b.Context(), "go", "build", "-o", path, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return path
}

// cpuShare includes the children that the process waited for, so adb's client but not its server.
func (p *process) cpuShare(over time.Duration) float64 {
	p.wantsExit(0)
	return 100 * float64(p.ProcessState.UserTime()+p.ProcessState.SystemTime()) / float64(over)
}

func BenchmarkHostCPU(b *testing.B) {
	program := build(b)
	b.Run("smooth", func(b *testing.B) { benchmarkHostCPU(b, program, sim.Game(sim.Every(1))) })
	b.Run("two hitches a second", func(b *testing.B) { benchmarkHostCPU(b, program, hitchingTwiceASecond()) })
}

// hitchingTwiceASecond has a frame of 50 ms in every 30 refreshes, for which its main thread is to blame.
func hitchingTwiceASecond() sim.Config {
	cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%28 == 0 {
			return 3
		}
		return 1
	})
	cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
		if length > 20*time.Millisecond {
			return sim.MainBusy(at, length)
		}
		return sim.Light(at, length)
	}
	return cfg
}

// The baseline, a headless run and the dashboard watch one phone at the same time.
func benchmarkHostCPU(b *testing.B, program string, cfg sim.Config) {
	b.Helper()
	const length = 40 * time.Second
	_, rig := plugIn(b, cfg)
	latency := "dumpsys SurfaceFlinger --latency " + shellescape.Quote(sim.GameLayer)
	frames := "adb shell dumpsys SurfaceFlinger --timestats -dump; adb shell " + shellescape.Quote(latency) + "; sleep 0.5; "
	load := "adb shell 'cat /proc/stat /proc/meminfo /proc/5007120/status /proc/5007120/stat /proc/5007120/task/*/stat'; "
	loop := "for i in $(seq " + strconv.Itoa(int(length.Seconds())) + "); do " + load + frames + frames + "done >/dev/null"
	for b.Loop() {
		headless := start(b, false, rig.Env, program, "--keep-stats", "--duration", length.String())
		dashboard := start(b, true, rig.Env, program, "--keep-stats", "--duration", length.String())
		baseline := start(b, false, rig.Env, "sh", "-c", loop).cpuShare(length)
		b.ReportMetric(baseline, "baseline-%CPU")
		b.ReportMetric(headless.cpuShare(length)/baseline, "headless/baseline")
		b.ReportMetric(dashboard.cpuShare(length)/baseline, "dashboard/baseline")
	}
}

func BenchmarkStartOnASilentTerminal(b *testing.B) {
	program := build(b)
	b.Run("version", func(b *testing.B) {
		for b.Loop() {
			start(b, true, nil, program, "--version").wantsExit(0)
		}
	})
	b.Run("first screen", func(b *testing.B) {
		for b.Loop() {
			p := start(b, true, nil, program, "--demo")
			p.await("Slow session")
			b.StopTimer()
			p.signal(syscall.SIGKILL)
			p.wantsExit(-1)
			b.StartTimer()
		}
	})
}

// simulate records a run that takes no real time, and returns it with its file.
func simulate(b *testing.B, hz float64, length time.Duration, scenario string) (*live.Monitor, os.FileInfo, string) {
	b.Helper()
	cfg, err := sim.Scenario(scenario, 1)
	if err != nil {
		b.Fatal(err)
	}
	cfg.Hz = sim.Steady(hz)
	file, err := os.Create(filepath.Join(b.TempDir(), "run.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	clock := &sim.Clock{}
	run, err := live.NewMonitor(sim.New(cfg, clock), device.Config{Interval: 500 * time.Millisecond, Duration: length, Clock: clock},
		sample.Options{Source: sample.FromSimulator}, file)
	if err != nil {
		b.Fatal(err)
	}
	if cfg.Layers[0].Toolkit {
		run.EnableStages()
	}
	if err := run.Measure(b.Context()); err != nil {
		b.Fatal(err)
	}
	info, err := file.Stat()
	if err != nil || file.Close() != nil {
		b.Fatal(err)
	}
	return run, info, file.Name()
}

func BenchmarkHourRecording(b *testing.B) {
	for _, scenario := range []string{"tour", "causes"} {
		b.Run(scenario, func(b *testing.B) {
			for b.Loop() {
				_, info, _ := simulate(b, 60, time.Hour, scenario)
				b.ReportMetric(float64(info.Size())/1e6, "MB/hour")
			}
		})
	}
}

// Run it by itself: the peak is that of the whole benchmark process, simulated phone included. Its time is the report's.
func BenchmarkEightHours(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("the unit of Maxrss varies")
	}
	program := build(b)
	live.KeepMemorySmall()
	run, _, path := simulate(b, 120, 8*time.Hour, "tour")
	var self syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &self); err != nil || run.State(true).Summary.Exact.Frames < 8*3600*80 {
		b.Fatal("the run is incomplete: ", err)
	}
	for b.Loop() {
		start(b, false, nil, program, "report", path).wantsExit(0)
		b.ReportMetric(float64(self.Maxrss)*1024/1e6, "live-peak-MB")
	}
}

// Each summary has the full overview of a run of ten minutes.
func BenchmarkTrendOfAThousandRuns(b *testing.B) {
	program := build(b)
	_, _, recording := simulate(b, 60, 10*time.Minute, "tour")
	summary, err := exec.CommandContext(b.Context(), program, "report", recording, "--format", "json").Output()
	args := []string{"trend"}
	for night := range 200 {
		args = append(args, filepath.Join(filepath.Dir(recording), strconv.Itoa(night)))
		err = errors.Join(err, os.Mkdir(args[night+1], 0o700))
		for run := range 5 {
			err = errors.Join(err, os.WriteFile(filepath.Join(args[night+1], strconv.Itoa(run)+".json"), summary, 0o600))
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		start(b, false, nil, program, args...).wantsExit(0)
		b.ReportMetric(float64(len(summary))/1e3, "kB/run")
	}
}

// The screen is 2400x1080, with enough detail for pictures of a real game's size.
func BenchmarkHourOfPictures(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("the unit of Maxrss varies")
	}
	screen := append(make([]byte, 0, 16+4*2400*1080), 0x60, 9, 0, 0, 0x38, 4, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
	for i := range 2400 * 1080 {
		shade := byte((i%2400/40 ^ i/2400/40) * 5 % 256) //nolint:gosec // it is under 256
		screen = append(screen, shade, shade/2, 200, 255)
	}
	live.KeepMemorySmall()
	for b.Loop() {
		cfg, clock := sim.Game(sim.Every(1)), &sim.Clock{}
		cfg.Tamper = func(args []string, out []byte) []byte {
			if args[0] == "screencap" {
				return screen
			}
			return out
		}
		polling := device.Config{Interval: time.Second / 2, Duration: time.Hour, Screenshots: 5 * time.Second, Clock: clock}
		run, _ := live.NewMonitor(sim.New(cfg, clock), polling, sample.Options{Source: sample.FromSimulator}, nil)
		var self syscall.Rusage
		if err := errors.Join(run.Measure(b.Context()), syscall.Getrusage(syscall.RUSAGE_SELF, &self)); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(self.Maxrss)*1024/1e6, "live-peak-MB")
		b.ReportMetric(float64(len(run.State(false).Timeline.Pictures[0].JPEG))/1e3, "kB/picture")
	}
}

// Run it by itself: the peak is that of the whole process, with the simulated phone.
func BenchmarkHourOfValues(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("the unit of Maxrss varies")
	}
	live.KeepMemorySmall()
	for b.Loop() {
		cfg, clock := sim.Game(sim.Every(1)), &sim.Clock{}
		r := rand.New(rand.NewPCG(1, 33))
		cfg.ValuesEvery = series.ValueEvery
		cfg.Values = func(time.Duration) (line string) {
			for n := range series.MostValues {
				line += fmt.Sprintf("v%d=%.1f ", n, 1000*r.Float64())
			}
			return line
		}
		file, err := os.Create(filepath.Join(b.TempDir(), "run.jsonl"))
		if err != nil {
			b.Fatal(err)
		}
		polling := device.Config{Interval: time.Second / 2, Duration: time.Hour, LogMarkers: true, Clock: clock}
		run, _ := live.NewMonitor(sim.New(cfg, clock), polling, sample.Options{Source: sample.FromSimulator}, file)
		measureErr := run.Measure(b.Context())
		report, reportErr := run.Report()
		info, statErr := file.Stat()
		var self syscall.Rusage
		if err := errors.Join(measureErr, reportErr, statErr, file.Close(), syscall.Getrusage(syscall.RUSAGE_SELF, &self)); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(report.Timeline.Readings.Values())), "values")
		b.ReportMetric(float64(self.Maxrss)*1024/1e6, "live-peak-MB")
		b.ReportMetric(float64(info.Size())/1e6, "MB/hour")
	}
}
