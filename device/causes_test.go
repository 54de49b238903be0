package device_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

func named(kind string, thread *string) string {
	if thread == nil {
		return kind
	}
	return kind + " " + *thread
}

func (o outcome) bounds() (out []string) {
	for _, s := range o.SlowStretches {
		bound := named(string(s.Bound), s.Thread)
		if s.Throttled {
			bound += " throttled"
		}
		out = append(out, bound)
	}
	return out
}

func (o outcome) spikes() (out []string) {
	for _, h := range o.Hitches {
		if h.Ms > 100 {
			out = append(out, fmt.Sprintf("%.0f %s", h.AtS, named(string(h.Cause), h.Thread)))
		}
	}
	slices.Sort(out)
	return out
}

func demo(t *testing.T, name string, length time.Duration) trial {
	t.Helper()
	cfg, err := sim.Scenario(name, 1)
	if err != nil {
		t.Fatal(err)
	}
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: length}}
}

func TestTourHasEachCause(t *testing.T) {
	for _, counter := range []sim.GPUCounter{sim.SamsungCounter, sim.AdrenoCounter, sim.GPUWork, sim.NoCounter} {
		tr := demo(t, "tour", 80*sec)
		tr.phone.Machine.GPU = counter
		o := tr.run(t)
		if got := strings.Join(o.bounds(), ", "); got != "cpu UnityMain, gpu, waiting, cpu UnityMain throttled" {
			t.Errorf("counter %v: %+v", counter, o.SlowStretches)
		}
		if got := strings.Join(o.spikes(), ", "); got != "38 busy UnityMain, 43 busy Loading.Preload, 48 waiting, 53 gpu, 66 busy Loading.Preload" {
			t.Errorf("counter %v: %s", counter, got)
		}
		for i, want := range [][2]float64{{8, 8}, {20, 6}, {29, 5}, {71, 6}} {
			near(t, "start", o.SlowStretches[i].StartS, want[0], 0.3)
			near(t, "length", o.SlowStretches[i].DurationS, want[1], 0.3)
		}
		if o.Causes.Blame != nil || len(o.Hitches) != 17 || !strings.Contains(o.Hitches[3].Evidence, "major faults rose by 500") {
			t.Errorf("blame %v, hitches %+v", o.Causes.Blame, o.Hitches)
		}
	}
}

// scripted is a game at 60 FPS that is slow from 6 s to 14 s.
func scripted(machine sim.Machine, slow sim.Pace, cost sim.Cost) trial {
	cfg := sim.Game(nil)
	cfg.Machine = machine
	cfg.Layers[0].Play(time.Hour, sim.Scene{Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{From: 6 * sec, Pace: slow, Cost: cost}, sim.Scene{From: 14 * sec, Pace: sim.Every(1), Cost: sim.Light})
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 20 * sec}}
}

func whileSlow(share float64) func(time.Duration) float64 {
	return func(at time.Duration) float64 {
		if at >= 6*sec && at < 14*sec {
			return share
		}
		return 1
	}
}

func TestBoundsThatCouldMislead(t *testing.T) {
	fixed := func(w sim.Work) sim.Cost { return func(_, _ time.Duration) sim.Work { return w } }
	for name, c := range map[string]struct {
		machine sim.Machine
		cost    sim.Cost
		want    string
	}{
		"a cap, on a clock that has slowed to fit": {sim.Machine{Clock: whileSlow(0.3)}, sim.Light, "waiting"},
		"a cap, beside a thread that always spins": {sim.Machine{Background: 0.97}, sim.Light, "waiting"},
		"a cap, on a slowed clock that is hidden":  {sim.Machine{Clock: whileSlow(0.35), Denied: []string{"cpufreq"}}, sim.Light, "unknown"},
		"a cap, with the threads hidden":           {sim.Machine{Denied: []string{"/task/"}}, sim.Light, "unknown"},
		"the main thread, beside one that spins":   {sim.Machine{Background: 0.97}, sim.MainBusy, "cpu UnityMain"},
		"the main thread, just missing a refresh":  {sim.Machine{}, fixed(sim.Work{Main: 18 * ms, GPU: 5 * ms, Fence: 5 * ms}), "cpu UnityMain"},
		"the render thread":                        {sim.Machine{}, fixed(sim.Work{Main: 9 * ms, Render: 31 * ms, Fence: 5 * ms}), "cpu UnityGfxDeviceW"},
		"a power mode, without heat":               {sim.Machine{Limit: whileSlow(0.5)}, sim.MainBusy, "cpu UnityMain"},
		"the GPU, with a thread that spins for it": {sim.Machine{}, fixed(sim.Work{Main: 32 * ms, GPU: 33 * ms, Fence: 55 * ms}), "gpu"},
		"the GPU nearly full":                      {sim.Machine{}, fixed(sim.Work{Main: 7 * ms, GPU: 26 * ms, Fence: 27 * ms}), "unknown"},
		"fences between the thresholds":            {sim.Machine{GPU: sim.NoCounter}, fixed(sim.Work{Main: 7 * ms, Fence: 25 * ms}), "unknown"},
		"long fences beside an idle counter":       {sim.Machine{}, fixed(sim.Work{Main: 7 * ms, GPU: 5 * ms, Fence: 50 * ms}), "unknown"},
	} {
		if o := scripted(c.machine, sim.Every(2), c.cost).run(t); strings.Join(o.bounds(), ", ") != c.want {
			t.Errorf("%s: %+v", name, o.SlowStretches)
		}
	}
}

// A thread with twice the work at half the rate is as busy as before, just as a bystander is.
func TestWorkThatGrowsToFitTheFrameIsNoCap(t *testing.T) {
	for name, c := range map[string]struct {
		work func(part time.Duration) sim.Work
		want string
	}{
		"the main thread": {func(part time.Duration) sim.Work { return sim.Work{Main: part, Render: 3 * ms, Fence: 5 * ms} }, "cpu UnityMain"},
		"a loader":        {func(part time.Duration) sim.Work { return sim.Work{Main: 5 * ms, Loader: part, Fence: 5 * ms} }, "unknown"},
	} {
		cost := func(_, length time.Duration) sim.Work { return c.work(length * 84 / 100) }
		cfg := sim.Game(nil)
		cfg.Layers[0].Play(time.Hour, sim.Scene{Pace: sim.Every(1), Cost: cost}, sim.Scene{From: 6 * sec, Pace: sim.Every(2), Cost: cost})
		o := trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 14 * sec}}.run(t)
		if strings.Join(o.bounds(), ", ") != c.want || o.Verdict.Grade != summary.NeedsWork {
			t.Errorf("%s: %s %+v", name, o.Verdict.Headline, o.SlowStretches)
		}
	}
}

func TestAFullFrameIsNoCapBesideACapOfTheSameRate(t *testing.T) {
	for name, cost := range map[string]sim.Cost{"cpu": sim.MainBusy, "gpu": sim.GPUBusy} {
		cfg := sim.Game(nil)
		cfg.Layers[0].Play(time.Hour, sim.Scene{Pace: sim.Every(1), Cost: sim.Light},
			sim.Scene{From: 6 * sec, Pace: sim.Every(2), Cost: cost}, sim.Scene{From: 12 * sec, Pace: sim.Every(2), Cost: sim.Light})
		o := trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 24 * sec}}.run(t)
		if first := o.Verdict.Episodes[0]; string(maybe.Value(first.Cause)) != name || maybe.Value(first.LostS) < 2.5 {
			t.Errorf("%s: %s", name, first.Text)
		}
	}
}

// episode is a slow stretch or a spike whose cause is known.
type episode struct {
	from, to time.Duration
	cause    string
}

// randomGame has scenes of 4 to 9 s, and the phone's replies are often late.
func randomGame(seed uint64, length time.Duration) (tr trial, spikes []episode) {
	var slow []episode
	r := rand.New(rand.NewPCG(seed, 12))
	hz := []float64{60, 60, 90, 120}[r.IntN(4)]
	renderBusy := func(at, length time.Duration) sim.Work {
		w := sim.Light(at, length)
		w.Render = length * 94 / 100
		return w
	}
	costs := map[string]sim.Cost{
		"cpu UnityMain": sim.MainBusy, "cpu UnityGfxDeviceW": renderBusy, "gpu": sim.GPUBusy, "waiting": sim.Light,
		"busy UnityMain": sim.MainBusy, "busy UnityGfxDeviceW": renderBusy, "busy Loading.Preload": sim.LoaderBusy,
	}
	onTarget := sim.Every(int(hz / 60))
	scenes := []sim.Scene{{Pace: onTarget, Cost: sim.Light}}
	for at, last := 4*sec, ""; at < length-10*sec; {
		end := at + 4*sec + time.Duration(r.Int64N(int64(5*sec)))
		switch bound := []string{"cpu UnityMain", "cpu UnityGfxDeviceW", "gpu", "waiting"}[r.IntN(4)]; {
		case r.IntN(2) == 0 && bound != last:
			scenes = append(scenes, sim.Scene{From: at, Pace: sim.Every(int(math.Ceil(hz * (0.024 + 0.025*r.Float64())))), Cost: costs[bound]})
			slow, last = append(slow, episode{at, end, bound}), bound
		default:
			kind := []string{"busy UnityMain", "busy UnityGfxDeviceW", "busy Loading.Preload", "gpu", "waiting"}[r.IntN(5)]
			long, middle := 155*ms+time.Duration(r.ExpFloat64()*float64(150*ms)), (at+end)/2
			scenes = append(scenes, sim.Scene{From: at, Pace: onTarget, Cost: sim.Light},
				sim.Scene{From: middle, Pace: onTarget, Cost: costs[kind], Spike: int(math.Ceil(long.Seconds() * hz))})
			spikes, last = append(spikes, episode{middle, middle + long, kind}), ""
		}
		at = end
		scenes = append(scenes, sim.Scene{From: at, Pace: onTarget, Cost: sim.Light})
	}
	cfg := sim.Game(nil)
	cfg.Seed, cfg.Hz, cfg.LatencyRows = seed, sim.Steady(hz), []int{127, 127, 127, 0}[r.IntN(4)]
	cfg.Layers[0].Play(time.Hour, scenes...)
	cfg.Machine = sim.Machine{GPU: sim.GPUCounter(r.IntN(4)), Background: []float64{0, 0.1, 0.3, 0.9}[r.IntN(4)]}
	cfg.Machine.Clock = func(at time.Duration) float64 { // a capped game gets a slow clock
		if slices.ContainsFunc(slow, func(e episode) bool { return e.cause == "waiting" && at > e.from && at < e.to }) {
			return 0.45
		}
		return 1
	}
	cfg.Delay = lateReplies(seed)
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: length}}, spikes
}

type score struct {
	all, right, wrong int
	falseWaits        int // the worst kind: it sends the owner to look for a cap or a lock
	misses            map[string]int
}

func (s *score) add(got, want string) {
	s.all++
	if got == want {
		s.right++
		return
	}
	if s.misses == nil {
		s.misses = map[string]int{}
	}
	s.misses[fmt.Sprintf("%s for %s", cmp.Or(got, "none"), want)]++
	if got != "" && got != "unknown" {
		s.wrong++
	}
	if got == "waiting" {
		s.falseWaits++
	}
}

// scoreSpikes adds each spike of a random game.
func scoreSpikes(o outcome, long []episode, spikes *score) {
	for _, e := range long {
		got := ""
		if i := slices.IndexFunc(o.Hitches, func(h cause.Hitch) bool { return h.Ms > 100 && math.Abs(h.AtS-e.from.Seconds()) < 1.5 }); i >= 0 {
			got = named(string(o.Hitches[i].Cause), o.Hitches[i].Thread)
		}
		spikes.add(got, e.cause)
	}
}

// With -v it prints the figures of docs/performance.md.
func TestCausesOfRandomSpikes(t *testing.T) {
	var spikes score
	for seed := range uint64(20) {
		tr, long := randomGame(seed, 150*sec)
		scoreSpikes(tr.run(t), long, &spikes)
	}
	spikes.good(t, "spikes", 95)
}

func TestWatchingARunDoesNotChangeItsCauses(t *testing.T) {
	for seed := range uint64(3) {
		tr, _ := randomGame(seed, 90*sec)
		tr.at = map[time.Duration]func(*sim.Phone, *device.Poller){
			30 * sec: func(p *sim.Phone, _ *device.Poller) { p.SetUnplugged(true) },
			45 * sec: func(p *sim.Phone, _ *device.Poller) { p.SetUnplugged(false) },
			60 * sec: func(_ *sim.Phone, p *device.Poller) { p.Send(sample.Event{Kind: sample.EventMarker}) },
		}
		watched := session.New(sample.Options{Source: sample.FromSimulator})
		tr.each = func(s sample.Sample) {
			watched.Add(s)
			watched.Snapshot()
		}
		o := tr.run(t)
		if run, _ := watched.Report(); len(o.SlowStretches) == 0 || !reflect.DeepEqual(run.Summary, o.Summary) {
			t.Errorf("watched %+v\nunwatched %+v", run.Summary.SlowStretches, o.SlowStretches)
		}
	}
}

// lateReplies gives each shell its own dice, so that their order does not matter.
func lateReplies(seed uint64) func([]string) time.Duration {
	var mu sync.Mutex
	dice := map[bool]*rand.Rand{true: rand.New(rand.NewPCG(seed, 1)), false: rand.New(rand.NewPCG(seed, 2))}
	return func(args []string) time.Duration {
		mu.Lock()
		defer mu.Unlock()
		r := dice[slices.Contains(args, "SurfaceFlinger")]
		return time.Duration(float64([]time.Duration{30 * ms, 600 * ms}[r.IntN(20)/19]) * r.Float64())
	}
}

// good wants a share of true causes, under 1% of false ones, and no false wait.
func (s *score) good(t *testing.T, name string, percent float64) {
	t.Helper()
	right, wrong := 100*float64(s.right)/float64(s.all), 100*float64(s.wrong)/float64(s.all)
	t.Logf("%d %s: %.1f%% true, %.1f%% false", s.all, name, right, wrong)
	if !(right >= percent && wrong < 1) || s.falseWaits > 0 {
		t.Error(strings.ReplaceAll(fmt.Sprint(s.misses), ":", "="))
	}
}
