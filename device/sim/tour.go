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
	current := -1
	entered := false // The latest frame is the first of its scene.
	l.Pace = func(n int, at, period time.Duration, r *rand.Rand) int {
		i := sort.Search(len(scenes), func(i int) bool { return scenes[i].From > max(at, 0)%lap }) - 1
		entered = i != current
		current = i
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

// tour is a Unity game with a slow stretch and a spike of each kind, a load and an advert.
// Like most games, it gives Android nothing to lay blame by.
func tour() Config {
	const s, lap = time.Second, 100 * time.Second
	often := hitches(70)
	rare := hitches(300)
	smooth := Every(1)
	stutter := func(n int, at, period time.Duration, r *rand.Rand) int {
		if n%170 == 0 {
			return 2
		}
		return often(n, at, period, r)
	}
	// A load draws its spinner between stalls of up to half a second.
	stalling := func(n int, _, _ time.Duration, r *rand.Rand) int {
		if n%12 == 0 {
			return 10 + r.IntN(20)
		}
		return 1
	}
	cfg := Game(nil)
	cfg.Layers[0].Start = 250 * time.Millisecond
	cfg.Layers[0].Play(lap,
		Scene{Name: "menu", Pace: stutter, Cost: whenLate(compiling())},
		Scene{Name: "crowd", From: 8 * s, Pace: constant(27 * millisecond), Cost: MainBusy},
		Scene{Name: "road", From: 16 * s, Pace: rare, Cost: whenLate(MainBusy)},
		Scene{Name: "fog", From: 20 * s, Pace: constant(24 * millisecond), Cost: GPUBusy},
		Scene{Name: "road", From: 26 * s, Pace: smooth, Cost: Light},
		Scene{Name: "cutscene", From: 29 * s, Pace: Every(2), Cost: Light},
		Scene{Name: "town", From: 34 * s, Pace: smooth, Cost: Light},
		Scene{From: 38 * s, Pace: smooth, Cost: MainBusy, Spike: 18},
		Scene{From: 43 * s, Pace: smooth, Cost: LoaderBusy, Spike: 24},
		Scene{From: 48 * s, Pace: smooth, Cost: Paging, Spike: 15},
		Scene{From: 53 * s, Pace: smooth, Cost: GPUBusy, Spike: 12},
		Scene{From: 57 * s, Pace: rare, Cost: whenLate(MainBusy)},
		Scene{Name: "boss", From: 66 * s, Pace: smooth, Cost: LoaderBusy, Spike: 50},
		Scene{From: 71 * s, Pace: constant(23 * millisecond), Cost: MainBusy},
		Scene{From: 77 * s, Pace: smooth, Cost: Light},
		Scene{Name: "loading", From: 81 * s, Pace: stalling, Cost: LoaderBusy},
		Scene{Name: "harbour", From: 85 * s, Pace: smooth, Cost: Light},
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
	cfg.Values = func(at time.Duration) string { return tourValues(max(at, 0) % lap) }
	cfg.Thermal = func(at time.Duration) int { return min(int(at/(68*s)), 1) }
	return cfg.WithAdvert(Advert{At: 90 * s, Length: 6 * s}) // only in the first lap
}
