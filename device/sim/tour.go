package sim

import (
	"math/rand/v2"
	"sort"
	"time"
)

// Scene is a part of a game.
type Scene struct {
	Name string // empty to go on with the one before
	From time.Duration
	Pace Pace
	Cost Cost
	// Spike, if set, is the number of refreshes that the scene's first frame takes. Cost is then that frame's alone.
	Spike int
}

// Play makes a layer go through scenes, which are in order and begin with one at 0. After lap they start again.
func (l *Layer) Play(lap time.Duration, scenes ...Scene) {
	current, entered := -1, false
	l.Pace = func(n int, at, period time.Duration, r *rand.Rand) int {
		i := sort.Search(len(scenes), func(i int) bool { return scenes[i].From > max(at, 0)%lap }) - 1
		current, entered = i, i != current
		if entered && scenes[i].Spike > 0 {
			return scenes[i].Spike
		}
		return scenes[i].Pace(n, at, period, r)
	}
	l.Log = func() string {
		if !entered || scenes[current].Name == "" {
			return ""
		}
		return "frametop: " + scenes[current].Name
	}
	l.Cost = func(at, length time.Duration) Work {
		if s := scenes[current]; entered || s.Spike == 0 {
			return s.Cost(at, length)
		}
		return Light(at, length)
	}
}

// tour is a Unity game with a slow stretch and a spike of each kind. Like most games, it gives Android nothing to lay blame by.
func tour() Config {
	const s, lap = time.Second, 80 * time.Second
	often, rare, smooth := hitches(70), hitches(300), Every(1)
	stutter := func(n int, at, period time.Duration, r *rand.Rand) int {
		if n%170 == 0 {
			return 2
		}
		return often(n, at, period, r)
	}
	cfg := Game(nil)
	cfg.Layers[0].Start = 250 * time.Millisecond
	cfg.Layers[0].Play(lap,
		Scene{"menu", 0, stutter, whenLate(compiling()), 0},
		Scene{"crowd", 8 * s, constant(27 * millisecond), MainBusy, 0},
		Scene{"road", 16 * s, rare, whenLate(MainBusy), 0},
		Scene{"fog", 20 * s, constant(24 * millisecond), GPUBusy, 0},
		Scene{"road", 26 * s, smooth, Light, 0},
		Scene{"cutscene", 29 * s, Every(2), Light, 0},
		Scene{"town", 34 * s, smooth, Light, 0},
		Scene{"", 38 * s, smooth, MainBusy, 18},
		Scene{"", 43 * s, smooth, LoaderBusy, 24},
		Scene{"", 48 * s, smooth, Paging, 15},
		Scene{"", 53 * s, smooth, GPUBusy, 12},
		Scene{"", 57 * s, rare, whenLate(MainBusy), 0},
		Scene{"boss", 66 * s, smooth, LoaderBusy, 50},
		Scene{"", 71 * s, constant(23 * millisecond), MainBusy, 0},
		Scene{"", 77 * s, smooth, Light, 0},
	)
	cfg.Layers = append(cfg.Layers, Layer{Name: "VRI-Splash Screen " + Package + "#205", Stop: 250 * time.Millisecond, Pace: Every(1)})
	cfg.Machine = Machine{
		Unplugged: true, GrowMB: 6,
		SkinC: func(at time.Duration) float64 { return 31 + 6*min(at.Seconds()/70, 1) },
		Limit: func(at time.Duration) float64 {
			if at%lap >= 71*s && at%lap < 77*s {
				return 0.6
			}
			return 1
		},
	}
	cfg.Thermal = func(at time.Duration) int { return min(int(at/(68*s)), 1) }
	return cfg
}
