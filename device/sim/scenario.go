package sim

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// The app on the simulated phone, and its layers.
const (
	Package     = "com.example.game"
	AppUID      = 10217
	GameLayer   = "SurfaceView[" + Package + "/" + Package + ".MainActivity](BLAST)#214"
	windowLayer = "VRI-" + Package + "/" + Package + ".MainActivity#209"
)

const fullRing = 127

// Game is a 60 Hz Android 15 phone on which a game is already drawing, beside the status bar.
func Game(pace Pace) Config {
	return Config{
		Android: 15, LatencyRows: fullRing, Hz: Steady(60), Thermal: func(time.Duration) int { return 0 },
		Layers: []Layer{
			{Name: GameLayer, Start: -3 * time.Second, Pace: pace},
			{Name: "VRI-StatusBar#88", Start: -time.Second, Pace: Every(60)},
			{Name: windowLayer, Start: 100 * time.Millisecond, Stop: 400 * time.Millisecond, Pace: Every(4)},
		},
	}
}

// Steady is a refresh rate that never changes.
func Steady(hz float64) func(time.Duration) float64 { return func(time.Duration) float64 { return hz } }

// hitches misses two or three refreshes about once in the given number of frames.
func hitches(every int) Pace {
	due := 0
	return func(n int, _, _ time.Duration, r *rand.Rand) int {
		if n < due {
			return 1
		}
		due = n + every*3/4 + r.IntN(every/2)
		return 3 + r.IntN(2)
	}
}

// working is a game whose frames take the given work, give or take a tenth, and are shown at the next refresh.
func working(work func(at time.Duration) time.Duration) Pace {
	var carried time.Duration
	return func(_ int, at, period time.Duration, r *rand.Rand) int {
		total := carried + time.Duration(float64(work(at))*(0.9+0.2*r.Float64()))
		vsyncs := max(1, total/period)
		carried = max(0, total-vsyncs*period)
		return int(vsyncs)
	}
}

func constant(work time.Duration) Pace {
	return working(func(time.Duration) time.Duration { return work })
}

func costing(cost Cost, pace Pace) Config {
	cfg := Game(pace)
	cfg.Layers[0].Cost = cost
	return cfg
}

func throttling() Config {
	work := func(at time.Duration) time.Duration {
		return 15*time.Millisecond + min(max(at-time.Second, 0), 3*time.Second)/270
	}
	cfg := costing(MainBusy, working(work))
	cfg.Thermal = func(at time.Duration) int { return min(int(at/(4*time.Second)), 3) }
	cfg.Machine = Machine{Unplugged: true, GrowMB: 2, Limit: func(at time.Duration) float64 { return float64(work(0)) / float64(work(at)) }}
	return cfg
}

// capped is a flawless game at 30 FPS, which is Unity's default on Android. Its work takes under half of each frame.
func capped() Config {
	cfg := costing(func(_, _ time.Duration) Work {
		return Work{Main: 14 * millisecond, Render: 7 * millisecond, GPU: 12 * millisecond, Fence: 11 * millisecond}
	}, Every(4))
	cfg.Hz = Steady(120)
	return cfg
}

func crash() Config {
	cfg := Game(Every(1))
	cfg.Layers[0].Stop = 4 * time.Second
	cfg.Layers[0].Exit = NativeCrash
	return cfg
}

func refreshSwitch() Config {
	cfg := Game(Every(1))
	cfg.Hz = func(at time.Duration) float64 { return []float64{120, 60}[at/(3*time.Second)%2] }
	return cfg
}

func noTimestamps() Config {
	cfg := Game(hitches(40))
	cfg.Android = 14
	cfg.LatencyRows = 0
	return cfg
}

func toolkitApp() Config {
	cfg := Game(nil)
	cfg.Layers = []Layer{{Name: windowLayer, Start: -3 * time.Second, Pace: hitches(40), Toolkit: true}, cfg.Layers[1]}
	return cfg
}

var scenarios = []struct {
	name   string
	config func() Config
}{
	{"tour", tour},
	{"smooth", func() Config { return Game(Every(1)) }},
	{"load-bound", func() Config { return costing(MainBusy, constant(22222*time.Microsecond)) }},
	{"stutter", func() Config { return costing(whenLate(compiling()), hitches(40)) }},
	{"locked", func() Config { return Game(Every(2)) }},
	{"slow", func() Config { return costing(GPUBusy, constant(61*time.Millisecond)) }},
	{"throttling", throttling},
	{"refresh-switch", refreshSwitch},
	{"no-timestamps", noTimestamps},
	{"causes", toolkitApp},
	{"cpu-bound", func() Config { return costing(MainBusy, constant(29*time.Millisecond)) }},
	{"gpu-bound", func() Config { return costing(GPUBusy, constant(26*time.Millisecond)) }},
	{"crash", crash},
	{"capped", capped},
}

// Scenarios lists the demo's scenarios, the default first.
func Scenarios() (names []string) {
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	return names
}

// Scenario returns a demo. Its Config serves one Phone.
func Scenario(name string, seed uint64) (Config, error) {
	for _, s := range scenarios {
		if s.name == name {
			cfg := s.config()
			cfg.Seed = seed
			cfg.Launch = func(int) []Layer { return s.config().Layers }
			return cfg, nil
		}
	}
	return Config{}, fmt.Errorf("unknown scenario %q; the scenarios are %s", name, strings.Join(Scenarios(), ", "))
}
