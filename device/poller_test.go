package device_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/verdict"
)

func hitchEvery(every int) sim.Pace {
	return func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%every == 0 {
			return 4
		}
		return 1
	}
}

// With -v it prints the accuracy table of docs/performance.md.
func TestAccuracy(t *testing.T) {
	for _, hz := range []float64{60, 90, 120, 144, 165} {
		for name, pace := range map[string]sim.Pace{"steady": sim.Every(1), "hitches": hitchEvery(40)} {
			o := game(hz, pace).run(t)
			t.Logf("%3.0f Hz %-7s truth %7.2f  averageFPS %7.2f  timestats %7.2f  exact %7.2f",
				hz, name, o.fps(), *o.Timestats.DeviceAvgFPS, o.Timestats.AvgFPS, o.Exact.AvgFPS)
			if o.Exact.Frames != o.frames() || o.Timestats.Frames != o.frames() || len(o.Warnings)+len(o.Gaps) > 0 || o.counting {
				t.Errorf("%v Hz: %d and %d frames of %d; %q %v", hz, o.Exact.Frames, o.Timestats.Frames, o.frames(), o.Warnings, o.Gaps)
			}
			near(t, "exact average", o.Exact.AvgFPS, o.fps(), 0.002)
			near(t, "timestats average", o.Timestats.AvgFPS, o.fps(), 0.001*o.fps())
		}
	}
}

func TestEveryAndroidVersion(t *testing.T) {
	for android := 9; android <= 16; android++ {
		tr := game(144, hitchEvery(40))
		tr.phone.Android, tr.poll.HistogramsOnly = android, true
		o := tr.run(t)
		if o.Timestats.Frames != o.frames() || o.Exact != nil || *o.Device.Android != fmt.Sprint(android) || o.count("--latency ") > 0 {
			t.Errorf("Android %d: %d frames of %d, exact %v", android, o.Timestats.Frames, o.frames(), o.Exact)
		}
		near(t, "average", o.Timestats.AvgFPS, o.fps(), 0.001*o.fps())
		if (o.Causes.DroppedFrames != nil) != (android == 10 || android == 11 || android >= 15) || o.Causes.Blame != nil {
			t.Errorf("Android %d: %+v", android, o.Causes)
		}
	}
}

func TestTooOldAndroid(t *testing.T) {
	tr := game(60, sim.Every(1))
	tr.phone.Android = 8
	if o := tr.run(t); o.err == nil || o.took > sec {
		t.Errorf("error %v after %v", o.err, o.took)
	}
}

func TestRowsFromBeforeTheRunAreSkipped(t *testing.T) {
	tr := game(60, sim.Every(1))
	tr.phone.Layers[0].Start = -5*sec + 5*ms
	o := tr.run(t)
	near(t, "exact frames", float64(o.Exact.Frames), float64(o.frames()), 1)

	tr.phone.Layers[0].Stop = 200 * ms // its rows now say little of the phone's clock
	o = tr.run(t)
	near(t, "exact frames of a layer that stopped", float64(o.Exact.Frames), float64(o.frames()), 4)
}

func TestShortRing(t *testing.T) {
	tr := game(165, sim.Every(1))
	tr.phone.LatencyRows, tr.phone.Layers[0].Start = 63, 1010*ms
	o := tr.run(t)
	o.wantsSteady(t, 25) // the ring has turned over before the first poll finds the layer
	if len(o.Gaps) > 0 {
		t.Errorf("gaps: %v", o.Gaps)
	}
}

func TestLongIntervalStillKeepsUpWithTheRing(t *testing.T) {
	tr := game(120, sim.Every(1))
	tr.poll.Interval, tr.phone.Layers[0].Start = 4*sec, 3500*ms
	tr.run(t).wantsSteady(t, 0)
}

func TestPhoneWithoutTimestamps(t *testing.T) {
	tr := game(90, sim.Every(1))
	tr.phone.LatencyRows = 0
	o := tr.run(t)
	o.wantsSteady(t, 0)
	o.wantsWarning(t, "no timestamps")
	if o.Exact != nil || o.count("--latency") > 7 {
		t.Errorf("exact %v after %d reads", o.Exact, o.count("--latency"))
	}
}

func TestANewLayerWhoseRowsComeLateKeepsItsTimestamps(t *testing.T) {
	tr := game(60, sim.Every(6))
	tr.phone.RowsAfter = 32
	o := tr.run(t)
	if o.Exact == nil || strings.Contains(fmt.Sprint(o.Warnings), "no timestamps") {
		t.Fatal(o.Warnings)
	}
	if o.Exact.Frames != o.frames() {
		t.Errorf("%d frames of %d", o.Exact.Frames, o.frames())
	}
}

func TestTimestampsResumeAfterAnIdleSpellWithoutRows(t *testing.T) {
	tr := game(60, func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n == 100 {
			return 180
		}
		return 1
	})
	var last []byte
	tr.phone.Tamper = func(args []string, out []byte) []byte {
		if rows, _, _ := bytes.Cut(out, []byte("\t9223372036854775807")); slices.Contains(args, sim.GameLayer) {
			rows = rows[:bytes.LastIndexByte(rows, '\n')]
			if bytes.Equal(rows, last) {
				return []byte("16666667\n") // other layers have filled the ring
			}
			last = rows
		}
		return out
	}
	if o := tr.run(t); o.Exact.Frames != o.frames() {
		t.Errorf("%d frames of %d; %q", o.Exact.Frames, o.frames(), o.Warnings)
	}
}

func TestVendorsAdditionsAreSkipped(t *testing.T) {
	tr := game(60, sim.Every(1))
	tr.phone.Tamper = func(args []string, out []byte) []byte {
		if !slices.Contains(args, "--timestats") {
			return out
		}
		return append(out, "avg nan, max 0, min 0\nvendor histogram is as below:\n0ms=0 35ms=4\n"...)
	}
	tr.run(t).wantsSteady(t, 0)
}

func TestRefreshSwitchIsNoJank(t *testing.T) {
	for _, c := range []struct {
		android int
		every   time.Duration
	}{{11, 2700 * ms}, {15, 2700 * ms}, {15, 3 * sec}, {15, 2995 * ms}} { // the last two switch just as a poll is made
		tr, android := game(0, sim.Every(1)), c.android
		tr.phone.Android, tr.phone.Layers[0].Start = android, 1253*ms
		tr.phone.Hz = func(at time.Duration) float64 { return []float64{120, 60}[at/c.every%2] }
		o := tr.run(t)
		o.wantsSteady(t, 0)
		if rates := o.Conditions.RefreshRates; len(rates) != 2 || rates[0].Seconds+rates[1].Seconds != 10 {
			t.Errorf("Android %d: %v", android, rates)
		}
	}
}

// costliestPhone needs a command for its GPU's time, and one for its current.
func costliestPhone(poll device.Config) trial {
	cfg := sim.Game(sim.Every(1))
	cfg.Machine = sim.Machine{GPU: sim.GPUWork, Unplugged: true}
	poll.Interval = 500 * ms
	poll.Duration = 2 * time.Minute
	return trial{phone: cfg, poll: poll}
}

// processesPerSecond counts each command but the sampler's, which starts no process.
func (o outcome) processesPerSecond() float64 {
	return float64(len(o.commands)-o.count("frametop_read")) / *o.DurationS
}

func TestCommandBudget(t *testing.T) {
	for _, c := range []struct {
		name      string
		poll      device.Config
		stages    bool
		perSecond float64
	}{
		{"default", device.Config{}, false, 5},
		{"with stages", device.Config{}, true, 5},
		{"frames only", device.Config{FramesOnly: true}, false, 5},
		{"histograms only", device.Config{HistogramsOnly: true}, false, 3},
	} {
		tr := costliestPhone(c.poll)
		tr.phone.Layers[0].Toolkit = c.stages
		if c.stages {
			tr.at = map[time.Duration]func(*sim.Phone, *device.Poller){ms: func(_ *sim.Phone, p *device.Poller) { p.EnableStages() }}
		}
		o := tr.run(t)
		rate := o.processesPerSecond()
		t.Logf("%s: %.2f processes a second", c.name, rate)
		if rate > c.perSecond || (o.count("gfxinfo") > 0) != c.stages || o.count("latency-clear")+o.count("dumpsys -t 2 meminfo") > 0 {
			t.Errorf("%s: %.2f commands a second", c.name, rate)
		}
		if reads := o.count("/proc/stat") > 0; reads == (c.poll.FramesOnly || c.poll.HistogramsOnly) || reads != (o.Threads != nil) || reads != (o.Series[series.Power] != nil) {
			t.Errorf("%s: /proc is read: %v; threads %v", c.name, reads, o.Threads)
		}
	}
}

func TestKeepStatsCountsFromTheFirstDump(t *testing.T) {
	for _, alreadyOn := range []bool{false, true} {
		tr := game(60, sim.Every(1))
		tr.poll.KeepStats = true
		if alreadyOn {
			tr.phone.Tamper = func(args []string, out []byte) []byte {
				if !slices.Contains(args, "-dump") {
					return out
				}
				return fmt.Appendf(nil, "statsStart = 5\n%s\nlayerName = %s\nuid = 1\ngameMode = Old\ntotalFrames = 900\n"+
					"present2present histogram is as below:\n1000ms=900\n", out, sim.GameLayer)
			}
		}
		o := tr.run(t)
		if o.count("-clear")+o.count("-disable") > 0 || !o.counting || o.Timestats.Frames != o.frames() {
			t.Errorf("already on %v: %d frames of %d; commands %q", alreadyOn, o.Timestats.Frames, o.frames(), o.commands[:3])
		}
	}
}

func TestWarmupIsLeftOut(t *testing.T) {
	tr := game(60, func(_ int, at, _ time.Duration, _ *rand.Rand) int {
		if at < 3*sec {
			return 6
		}
		return 1
	})
	tr.phone.Layers[0].Stop, tr.poll.Warmup, tr.poll.Duration = 0, 3200*ms, 4*sec
	o := tr.run(t)
	if *o.DurationS != 4 || o.Exact.MaxMs > 17 || o.Timestats.MaxMs > 17 || len(o.Warnings) > 0 {
		t.Errorf("%v s, longest %v ms, %q", *o.DurationS, o.Exact.MaxMs, o.Warnings)
	}
	near(t, "frames", float64(o.Exact.Frames), 240, 1)
}

func TestMarkerSplitsBothResolutionsAtTheSameFrame(t *testing.T) {
	tr := game(60, sim.Every(1))
	tr.at = map[time.Duration]func(*sim.Phone, *device.Poller){
		4230 * ms: func(_ *sim.Phone, p *device.Poller) { p.Send(sample.Event{Kind: sample.EventMarker}) },
	}
	segments := tr.run(t).Segments
	if len(segments) != 2 || segments[1].StartS != 4.23 || segments[0].Exact.Frames != 178 || segments[0].Timestats.Frames != 178 {
		t.Errorf("%+v", segments)
	}
}

func TestStagesAreReadOnceAskedFor(t *testing.T) {
	tr := game(120, hitchEvery(40))
	tr.phone.Layers[0].Toolkit = true
	tr.at = map[time.Duration]func(*sim.Phone, *device.Poller){ms: func(_ *sim.Phone, p *device.Poller) { p.EnableStages() }}
	o := tr.run(t)
	if o.Stages.Frames != len(o.truth) || *o.Stages.OverDeadline != o.Exact.JankyFrames || o.count("reset") > 0 {
		t.Errorf("%d rendered of %d, %d late of %d", o.Stages.Frames, len(o.truth), *o.Stages.OverDeadline, o.Exact.JankyFrames)
	}
}

func TestScenarios(t *testing.T) {
	want := map[string]summary.Diagnosis{
		"tour": verdict.Stutter, "smooth": verdict.Smooth, "load-bound": verdict.LoadBound, "stutter": verdict.Stutter, "locked": verdict.Locked,
		"slow": verdict.LoadBound, "throttling": verdict.Throttling, "refresh-switch": verdict.Smooth, "no-timestamps": verdict.Stutter, "causes": verdict.Stutter,
		"cpu-bound": verdict.LoadBound, "gpu-bound": verdict.LoadBound, "crash": verdict.Crashed, "capped": verdict.Locked,
	}
	for _, name := range sim.Scenarios() {
		for seed := range uint64(5) {
			cfg, err := sim.Scenario(name, seed)
			if err != nil {
				t.Fatal(err)
			}
			o := trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 5 * sec}}.run(t)
			if m, _ := o.Best(); !slices.Contains(o.Diagnosis, want[name]) || m.SlowSession20FPS != (name == "slow") {
				t.Errorf("%s, seed %d, after 5 s: %v", name, seed, o.Diagnosis)
			}
		}
	}
}

func TestFrameRateVoteSetsTheTarget(t *testing.T) {
	for _, c := range []struct {
		vote, target float64
		diagnosis    string
	}{{30, 30, "[smooth]"}, {0, 60, "[locked]"}, {43.1, 60, "[locked]"}} {
		tr := game(60, sim.Every(2))
		tr.phone.Layers[0].Vote, tr.phone.Layers[0].Stop = c.vote, 0
		o := tr.run(t)
		if *o.TargetFPS != c.target || fmt.Sprint(o.Diagnosis) != c.diagnosis {
			t.Errorf("vote %v: target %v, diagnosis %v", c.vote, *o.TargetFPS, o.Diagnosis)
		}
		if vote := o.Conditions.FrameRateVote; (vote == nil) != (c.vote == 0) || vote != nil && *vote != c.vote || *o.Conditions.GameMode != "Standard" {
			t.Errorf("vote %v: %+v", c.vote, o.Conditions)
		}
	}
}
