package device_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/cause"
)

// A hardGame is as unkind as a phone. Its frame times follow from its work, and the truth from which part is slowest.
type hardGame struct {
	r      *rand.Rand
	hz     float64
	engine [4]string
	scenes []hardScene
}

// hardScene has the work of a frame in ms, at the top clocks.
type hardScene struct {
	from, to                           time.Duration
	main, render, worker, gpu, starved float64
	capMs                              float64
	cpuLimit, gpuLimit                 float64
	paced                              bool // each frame waits for a refresh
	cause                              string
}

var engines = [][4]string{
	{"UnityMain", "UnityGfxDeviceW", "Loading.Preload", "Job.Worker "},
	{"GameThread", "RHIThread", "FAsyncLoading", "TaskGraphNP "},
	{"UnityMain", "UnityMultiRende", "UnityPreload", "Worker Thread"},
	{"Thread-4", "Thread-5", "Thread-6", "pool-1-thread-"},
}

func (g *hardGame) between(lo, hi float64) float64 { return lo + (hi-lo)*g.r.Float64() }

// scene draws the next one. hot says that the phone is warm enough to lower its limits.
func (g *hardGame) scene(slow, hot bool) hardScene {
	s := hardScene{main: g.between(4, 10), render: g.between(2, 6), worker: g.between(0, 4), gpu: g.between(4, 11), capMs: 1000.0 / 60, cpuLimit: 1, gpuLimit: 1}
	if hot && g.r.IntN(2) == 0 { // a limit that costs no frame
		s.cpuLimit = 0.9
	}
	if !slow {
		return s
	}
	heavy := g.between(21, 45)
	s.paced = g.r.IntN(2) == 0
	switch kind := g.r.IntN(9); {
	case kind == 0:
		s.render, s.cause = heavy, "cpu "+g.engine[1]
	case kind == 1:
		s.worker, s.cause = heavy, "cpu "+g.engine[3]+"0"
	case kind == 2:
		s.gpu, s.main, s.paced, s.cause = heavy, g.between(5, 0.9*heavy), false, "gpu"
	case kind == 3:
		s.capMs, s.cause = []float64{1000.0 / 30, 50}[g.r.IntN(4)/3], "waiting"
	case kind == 4:
		s.starved, s.cause = heavy-s.main, "starved "+g.engine[0]
	case kind == 5 && hot:
		s.main, s.cpuLimit, s.cause = g.between(13, 15), g.between(0.4, 0.6), "cpu "+g.engine[0]+" throttled"
	case kind == 6 && hot:
		s.gpu, s.gpuLimit, s.paced, s.cause = g.between(13, 15), g.between(0.4, 0.6), false, "gpu throttled"
	case kind == 7:
		s.gpu, s.paced, s.cause = heavy, false, "gpu"
	default:
		s.main, s.gpu, s.cause = heavy, g.between(4, 0.6*heavy), "cpu "+g.engine[0]
	}
	return s
}

func (g *hardGame) at(at time.Duration) *hardScene {
	return &g.scenes[max(sort.Search(len(g.scenes), func(i int) bool { return g.scenes[i].from > at })-1, 0)]
}

func (s *hardScene) cpuMs() float64 {
	return max(s.main/s.cpuLimit+s.starved, s.render/s.cpuLimit, s.worker/s.cpuLimit)
}

func (s *hardScene) frameMs(hz float64) float64 {
	ms := max(s.cpuMs(), s.gpu/s.gpuLimit, s.capMs)
	if s.paced {
		return math.Ceil(ms*hz/1000-0.01) * 1000 / hz
	}
	return ms
}

// governed is the clock at which work fills so much of the frame.
func governed(workMs, frameMs, fill float64) float64 { return min(max(workMs/frameMs/fill, 0.3), 1) }

func (g *hardGame) cpuClock(at time.Duration) float64 {
	s := g.at(at)
	if s.starved > 0 || s.cpuMs() > s.capMs {
		return 1
	}
	return governed(s.cpuMs(), s.frameMs(g.hz), 0.8)
}

func (g *hardGame) gpuClock(at time.Duration) float64 {
	s := g.at(at)
	return governed(s.gpu/s.gpuLimit, s.frameMs(g.hz), 0.88)
}

func (g *hardGame) cost(at, length time.Duration) sim.Work {
	s := g.at(at)
	// A frame's work is spread over its time, which differs from the mean.
	of := func(ms float64) time.Duration { return time.Duration(ms / s.frameMs(g.hz) * float64(length)) }
	w := sim.Work{Main: of(s.main / s.cpuLimit), Render: of(s.render / s.cpuLimit), Worker: of(s.worker / s.cpuLimit), Starved: of(s.starved), GPU: of(s.gpu / s.gpuLimit / g.gpuClock(at))}
	if w.Fence = w.GPU; strings.HasPrefix(s.cause, "gpu") {
		w.Fence = of(1.6 * s.gpu / s.gpuLimit)
	}
	return w
}

// hardTrial has scenes of 4 to 9 s, and may begin with a slow one.
func hardTrial(seed uint64, length time.Duration) (trial, []hardScene) {
	g := &hardGame{r: rand.New(rand.NewPCG(seed, 20))}
	g.hz, g.engine = []float64{60, 60, 90, 120}[g.r.IntN(4)], engines[g.r.IntN(len(engines))]
	startC := g.between(29, 40)
	skin := func(at time.Duration) float64 { return startC + 8*min(at.Seconds()/60, 1) }
	limits := g.r.IntN(3) > 0
	for at := time.Duration(0); at < length; {
		s := g.scene(g.r.IntN(3) > 0, limits && skin(at) > 38)
		s.from, s.to = at, at+time.Duration(g.between(4, 9)*float64(sec))
		g.scenes, at = append(g.scenes, s), s.to
	}
	var carried float64
	cfg := sim.Game(func(_ int, at, period time.Duration, r *rand.Rand) int {
		s, periodMs := g.at(at), float64(period)/float64(ms)
		total := carried + s.frameMs(g.hz)
		if s.cause != "" && s.cause != "waiting" && !s.paced {
			total += s.frameMs(g.hz) * 0.2 * (r.Float64() - 0.5)
		}
		vsyncs := max(1, int(total/periodMs+0.01))
		carried = max(0, total-float64(vsyncs)*periodMs)
		return vsyncs
	})
	cfg.Seed, cfg.Hz, cfg.LatencyRows, cfg.Layers[0].Cost = seed, sim.Steady(g.hz), []int{127, 127, 127, 0}[g.r.IntN(4)], g.cost
	cfg.Machine = sim.Machine{
		GPU: []sim.GPUCounter{sim.SamsungCounter, sim.SamsungCounter, sim.AdrenoCounter, sim.GPUWork, sim.NoCounter}[g.r.IntN(5)], Engine: g.engine,
		Background: []float64{0, 0.1, 0.3, 0.9}[g.r.IntN(4)], Spinners: []int{0, 0, 2, 3}[g.r.IntN(4)], NoSchedstat: g.r.IntN(10) == 0,
		Clock: g.cpuClock, GPUClock: g.gpuClock, SkinC: skin,
		Limit: func(at time.Duration) float64 { return g.at(at).cpuLimit }, GPULimit: func(at time.Duration) float64 { return g.at(at).gpuLimit },
	}
	cfg.Delay = lateReplies(seed)
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: length}}, g.scenes
}

// scoreBounds adds each slow second of a hard game.
func scoreBounds(o outcome, scenes []hardScene, seconds *score) {
	for _, s := range scenes {
		for middle := s.from + sec/2; s.cause != "" && middle <= min(s.to, hardLength)-sec/2; middle += sec {
			got := ""
			if i := slices.IndexFunc(o.SlowStretches, func(st cause.SlowStretch) bool {
				return middle.Seconds() >= st.StartS && middle.Seconds() < st.StartS+st.DurationS
			}); i >= 0 {
				got = o.bounds()[i]
				if s.cause == "gpu throttled" && o.SlowStretches[i].MayBeHeat { // only some phones show the GPU's limit
					got += " throttled"
				}
			}
			seconds.add(got, s.cause)
		}
	}
}

const hardLength = 90 * sec

// With -v it prints the figures of docs/performance.md.
func TestBoundsOfHardGames(t *testing.T) {
	var seconds score
	for seed := range uint64(60) {
		tr, scenes := hardTrial(seed, hardLength)
		scoreBounds(tr.run(t), scenes, &seconds)
	}
	seconds.good(t, "slow seconds", 90)
}
