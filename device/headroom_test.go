package device_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/compare"
	"frametop/stats/cost"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// capped is a game at 60 FPS whose work is given at the top clocks.
type capped struct {
	mainMs, workerMs, gpuMs float64
	machine                 sim.Machine
	values                  string // that it logs
}

func (c capped) run(t *testing.T, seed uint64) summary.Summary {
	t.Helper()
	of := func(millis float64) time.Duration { return time.Duration(millis * float64(ms)) }
	cfg := sim.Game(nil)
	cfg.Seed = seed
	cfg.Machine = c.machine
	cfg.Values = func(time.Duration) string { return c.values }
	cfg.Layers[0].Play(time.Hour, sim.Scene{Pace: sim.Every(1), Cost: func(at, _ time.Duration) sim.Work {
		limit, gpuClock := 1.0, 1.0
		if c.machine.Limit != nil {
			limit = c.machine.Limit(at)
		}
		if c.machine.GPUClock != nil {
			gpuClock = c.machine.GPUClock(at)
		}
		gpu := of(c.gpuMs / gpuClock)
		return sim.Work{Main: of(c.mainMs / limit), Render: of(3 / limit), Worker: of(c.workerMs), GPU: gpu, Fence: gpu}
	}})
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 10 * sec, LogMarkers: true}}.run(t).Summary
}

func always(share float64) func(time.Duration) float64 {
	return func(time.Duration) float64 { return share }
}

func TestTheCostOfAFrameIsAtTheClocksLimit(t *testing.T) {
	for _, clock := range []float64{1, 0.6} {
		f := capped{mainMs: 8, gpuMs: 6, machine: sim.Machine{Clock: always(clock), GPUClock: always(clock)}}.run(t, 1).FrameCost
		near(t, "main", maybe.Value(f.Ms(cost.Main)), 8, 0.2)
		near(t, "render", maybe.Value(f.Ms(cost.Render)), 3, 0.2)
		near(t, "GPU", maybe.Value(f.Ms(cost.GPU)), 6, 0.3)
		near(t, "headroom", maybe.Value(f.Headroom()), 52, 1.5)
	}
}

func TestAHeadroomCheckIsRightOrCannotTell(t *testing.T) {
	hiddenClock := sim.Machine{Clock: always(0.5), Denied: []string{"cpufreq"}}
	for name, c := range map[string]struct {
		game capped
		want gate.Outcome
	}{
		"light":                             {capped{mainMs: 8, gpuMs: 6}, gate.Pass},
		"a heavy main thread":               {capped{mainMs: 14.5, gpuMs: 6}, gate.Fail},
		"a heavy GPU":                       {capped{mainMs: 8, gpuMs: 14.5}, gate.Fail},
		"light, beside workers that spin":   {capped{mainMs: 8, gpuMs: 6, machine: sim.Machine{Spinners: 2}}, gate.Pass},
		"a heavy worker, on a smaller core": {capped{mainMs: 8, workerMs: 14.5, gpuMs: 6}, gate.CannotTell},
		"a heavy thread of no known name": {
			capped{mainMs: 8, workerMs: 15, gpuMs: 6, machine: sim.Machine{Renamed: map[string]string{"Job.Worker 0": "Physics"}}}, gate.CannotTell,
		},
		"a main thread that spins":              {capped{mainMs: 30, gpuMs: 6}, gate.CannotTell},
		"light at a hidden clock":               {capped{mainMs: 4, gpuMs: 6, machine: hiddenClock}, gate.Pass},
		"heavy, or only slowed":                 {capped{mainMs: 6.9, gpuMs: 6, machine: hiddenClock}, gate.CannotTell},
		"no GPU counter, and short fences":      {capped{mainMs: 8, gpuMs: 6, machine: sim.Machine{GPU: sim.NoCounter}}, gate.Pass},
		"no GPU counter, and long fences":       {capped{mainMs: 8, gpuMs: 15, machine: sim.Machine{GPU: sim.NoCounter}}, gate.CannotTell},
		"heavy only under a limit on its clock": {capped{mainMs: 7.3, gpuMs: 6, machine: sim.Machine{Limit: always(0.5)}}, gate.Fail},
		"threads that cannot be read":           {capped{mainMs: 8, gpuMs: 6, machine: sim.Machine{Denied: []string{"/task/"}}}, gate.Fail},
	} {
		conditions, err := gate.Parse("headroom_percent>=20")
		if err != nil {
			t.Fatal(err)
		}
		if v := (gate.Rule{Require: conditions}).Judge(new(c.game.run(t, 1)))[0]; v.Outcome() != c.want {
			t.Errorf("%s: %v, want %s", name, v, c.want)
		}
	}
}

func compareMain(t *testing.T, base, next []summary.Summary) *compare.Comparison {
	t.Helper()
	limits, err := gate.ParseLimits("main_ms=10%")
	if err != nil {
		t.Fatal(err)
	}
	options := compare.Options{Budget: gate.Budget{Flags: gate.Rule{Limits: limits}}}
	enter := func(runs []summary.Summary) (entries []compare.Entry) {
		for _, run := range runs {
			entry, err := options.Enter("run", new(result.Saved(run).Whole(result.WithoutOverview)))
			if err != nil {
				t.Fatal(err)
			}
			entries = append(entries, entry)
		}
		return entries
	}
	c, err := options.Compare(enter(base), enter(next))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestALimitOnTheMainThreadGoesByItsWork(t *testing.T) {
	hidden := []string{"cpufreq"}
	swinging := func(at time.Duration) float64 { return []float64{1, 0.35}[at/(500*ms)%2] }
	for name, c := range map[string]struct {
		base, next capped
		want       gate.Outcome
		headline   string
	}{
		"more work": {
			capped{mainMs: 11}, capped{mainMs: 14}, gate.Fail,
			"Still 60 FPS, but UnityMain needs 14 ms a frame, up from 11. Headroom is down to 16%.",
		},
		"less work":                     {capped{mainMs: 14}, capped{mainMs: 11}, gate.Pass, "Still 60 FPS, and UnityMain needs 11 ms a frame, down from 14."},
		"a lower clock":                 {capped{mainMs: 7}, capped{mainMs: 7, machine: sim.Machine{Clock: always(0.5)}}, gate.Pass, "No significant change"},
		"a lower limit":                 {capped{mainMs: 7}, capped{mainMs: 7, machine: sim.Machine{Limit: always(0.6)}}, gate.CannotTell, ""},
		"it spins":                      {capped{mainMs: 7}, capped{mainMs: 30}, gate.CannotTell, "Cannot tell: still 60 FPS, but main_ms goes from 7 to 17 ms"},
		"a clock that goes up and down": {capped{mainMs: 5}, capped{mainMs: 5, machine: sim.Machine{Clock: swinging}}, gate.CannotTell, ""},
		"a new worker": {
			capped{mainMs: 7}, capped{mainMs: 7, workerMs: 15, machine: sim.Machine{}}, gate.Pass, "Still 60 FPS. Headroom is down to 10%",
		},
		"more work, which a hidden clock makes up for": {
			capped{mainMs: 6, machine: sim.Machine{Clock: always(0.5), Denied: hidden}},
			capped{mainMs: 12, machine: sim.Machine{Denied: hidden}}, gate.CannotTell, "",
		},
	} {
		var base, next []summary.Summary
		for seed := range uint64(3) {
			base = append(base, c.base.run(t, seed))
			next = append(next, c.next.run(t, 10+seed))
		}
		got := compareMain(t, base, next)
		claimsMore := c.want == gate.CannotTell && strings.Contains(got.Headline, "needs")
		if v := got.Limits[0]; v.Outcome() != c.want || !strings.HasPrefix(got.Headline, c.headline) || claimsMore {
			t.Errorf("%s: %v: %s", name, v, got.Headline)
		}
	}
}

// With -v it prints the figures of docs/performance.md.
func TestErrorRatesOfALimitOnTheMainThread(t *testing.T) {
	const games, pool, runs, draws, noise = 8, 12, 5, 25, 0.03
	r := rand.New(rand.NewPCG(31, 1))
	var caught, falseAlarms, passed int
	for range games {
		mainMs := 5 + 6*r.Float64()
		// Each run has its own noise, and a governor that keeps the thread between 55% and 90% busy, and changes its mind.
		runsOf := func(mainMs float64, count int) (all []summary.Summary) {
			for range count {
				own := mainMs * (1 + noise*r.NormFloat64())
				fills := [...]float64{0.55 + 0.35*r.Float64(), 0.55 + 0.35*r.Float64(), 0.55 + 0.35*r.Float64()}
				clock := func(at time.Duration) float64 { return governed(own, 1000.0/60, fills[at/(1700*ms)%3]) }
				all = append(all, capped{mainMs: own, gpuMs: 7, machine: sim.Machine{Clock: clock}}.run(t, r.Uint64()))
			}
			return all
		}
		same, heavier := runsOf(mainMs, 2*pool), runsOf(1.2*mainMs, pool)
		for range draws {
			r.Shuffle(len(same), func(i, j int) { same[i], same[j] = same[j], same[i] })
			r.Shuffle(len(heavier), func(i, j int) { heavier[i], heavier[j] = heavier[j], heavier[i] })
			if compareMain(t, same[:runs], heavier[:runs]).Limits[0].Outcome() == gate.Fail {
				caught++
			}
			switch compareMain(t, same[:runs], same[runs:2*runs]).Limits[0].Outcome() {
			case gate.Fail:
				falseAlarms++
			case gate.Pass:
				passed++
			case gate.CannotTell, gate.NotChecked:
			}
		}
	}
	const all = games * draws
	t.Logf("of %d: a rise of 20%% fails in %d; the same build fails in %d, and passes in %d", all, caught, falseAlarms, passed)
	if caught < all*90/100 || falseAlarms > all*2/100 {
		t.Fail()
	}
}

func TestEachSceneHasItsCostAndItsHitches(t *testing.T) {
	tr := demo(t, "tour", 100*sec)
	tr.poll.LogMarkers = true
	s := tr.run(t).Summary
	var hitches float64
	for _, segment := range s.Segments {
		if metrics, _ := segment.Best(); metrics != nil {
			hitches += *segment.HitchesPerMin * metrics.Elapsed().Minutes()
		}
	}
	whole, _ := s.Best()
	near(t, "hitches", hitches, *s.HitchesPerMin*whole.Elapsed().Minutes(), 1.1)

	// A saved summary gives a scene's cost as the run did.
	var lightest, heaviest = math.Inf(1), 0.0
	for _, scene := range s.Scenes() {
		part, err := result.Saved(s).Summarize(result.View{Segment: scene.Name})
		if ms := scene.FrameCost.Ms(cost.Main); ms != nil && err == nil {
			near(t, scene.Name, maybe.Value(part.Summary.FrameCost.Ms(cost.Main)), *ms, 0.01)
			lightest = min(lightest, *ms)
			heaviest = max(heaviest, *ms)
		}
	}
	if lightest > 8 || heaviest < 20 {
		t.Errorf("the main thread needs from %v to %v ms", lightest, heaviest)
	}
}
