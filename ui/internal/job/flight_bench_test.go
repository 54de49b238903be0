//go:build linux

package job

import (
	"errors"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/ui/live"
)

// The simulated phone's traces are far smaller than a real one's, so the limit on disk is lowered until they reach it.
// Run it by itself: the peak of memory is that of the process, with the simulated phone.
func BenchmarkHourOfHitches(b *testing.B) {
	const mostBytes = 20e6
	live.KeepMemorySmall()
	for b.Loop() {
		b.Chdir(b.TempDir())
		cfg := sim.Game(func(n int, _, _ time.Duration, r *rand.Rand) int {
			if n%110 == 109 {
				return 7 + r.IntN(8)
			}
			return 1
		})
		cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
			if length > 20*time.Millisecond {
				return sim.MainBusy(at, length)
			}
			return sim.Light(at, length)
		}
		clock := &sim.Clock{}
		j, err := New(Plan{
			Phone:   sim.New(cfg, clock),
			Poll:    device.Config{Interval: 500 * time.Millisecond, Duration: time.Hour, Clock: clock},
			Options: sample.Options{Source: sample.FromSimulator, Filter: sample.Filter{Package: sim.Package}},
			Record:  "run.jsonl",
			Ring:    Ring{Over: 100 * time.Millisecond, Stacks: true, Dir: "kept", MostBytes: mostBytes},
		})
		if err != nil {
			b.Fatal(err)
		}
		ended := j.Finish(b.Context(), nil)
		recording, err := os.Stat("run.jsonl")
		var self syscall.Rusage
		if err := errors.Join(ended.Err(), err, syscall.Getrusage(syscall.RUSAGE_SELF, &self)); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(100*float64(bytesIn(b, "kept"))/mostBytes, "%-of-disk-limit")
		b.ReportMetric(float64(self.Maxrss)*1024/1e6, "peak-MB")
		b.ReportMetric(float64(recording.Size())/1e6, "recording-MB")
		b.ReportMetric(float64(ended.Summary.Verdict.Episodes[0].Count), "hitches-ranked-together")
	}
}
