package device_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// This file grades random games as studios ship them. Each game's right grade follows from how it was made.

// flaw is what is wrong with a random game.
type flaw string

const (
	noFlaw       flaw = "none"
	oneSpike     flaw = "one spike"
	cappedFilm   flaw = "a cutscene at 30 FPS"
	stutter      flaw = "stutter"
	unpaced      flaw = "unpaced frames"
	offTheGrid   flaw = "a cap that does not divide the display's rate"
	heavyScene   flaw = "a heavy scene"
	pacedDown    flaw = "a heavy scene, paced to a lower rate"
	throttled    flaw = "throttling"
	alwaysBehind flaw = "too heavy throughout"
)

var flaws = []flaw{
	noFlaw, noFlaw, noFlaw, noFlaw, oneSpike, cappedFilm, stutter, unpaced, offTheGrid, heavyScene, pacedDown, throttled, alwaysBehind,
}

func (f flaw) rightGrade() summary.Grade {
	switch f {
	case noFlaw:
		return summary.Good
	case oneSpike, cappedFilm:
		return summary.MostlyGood
	default:
		return summary.NeedsWork
	}
}

func (f flaw) holdsGameBack() bool {
	return slices.Contains([]flaw{heavyScene, pacedDown, throttled, alwaysBehind}, f)
}

// studio makes one random game.
type studio struct {
	*rand.Rand
	flaw    flaw
	hz, cap float64
	usual   sim.Work
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func (s *studio) between(least, most float64) float64 { return least + (most-least)*s.Float64() }

func (s *studio) ofFrame(least, most float64) time.Duration {
	return time.Duration(s.between(least, most) * float64(units.FrameTimeAt(s.cap)))
}

func newStudio(seed uint64) *studio {
	s := &studio{Rand: rand.New(rand.NewPCG(seed, 29))}
	s.flaw = pick(s.Rand, flaws...)
	for s.cap == 0 || !s.ratesSuitFlaw() {
		s.hz = pick(s.Rand, 60.0, 60, 90, 120, 120, 144)
		s.cap = pick(s.Rand, 30.0, 30, 30, 40, 45, 48, 60, 60, 60, 72, 90, 120)
	}
	s.usual = sim.Work{Main: s.ofFrame(0.25, 0.7), GPU: s.ofFrame(0.25, 0.7)}
	s.usual.Render = s.usual.Main / 3
	s.usual.Fence = s.usual.GPU
	return s
}

func (s *studio) ratesSuitFlaw() bool {
	divides := math.Mod(s.hz, s.cap) == 0
	switch s.flaw {
	case offTheGrid:
		return !divides && s.cap < s.hz
	case cappedFilm:
		return divides && s.cap >= 60 && math.Mod(s.hz, 30) == 0
	case unpaced:
		return divides && s.cap < s.hz
	default:
		return divides
	}
}

// scene has frames that take their slowest part, give or take 6%, and at least the cap's time.
func (s *studio) scene(name string, from time.Duration, work sim.Work, fps float64) sim.Scene {
	var owed time.Duration
	pace := func(_ int, _, period time.Duration, r *rand.Rand) int {
		slowest := time.Duration(float64(max(work.Main, work.GPU)) * (1 + 0.06*r.NormFloat64()))
		owed += max(slowest, units.FrameTimeAt(fps))
		refreshes := max((owed+period/100)/period, 1)
		owed = max(owed-refreshes*period, 0)
		return int(refreshes)
	}
	return sim.Scene{Name: name, From: from, Pace: pace, Cost: func(_, _ time.Duration) sim.Work { return work }}
}

func (s *studio) play(name string, from time.Duration) sim.Scene {
	scene := s.scene(name, from, s.usual, s.cap)
	refreshes := int(s.hz / s.cap)
	switch s.flaw {
	case unpaced:
		early := 0
		scene.Pace = func(_ int, _, _ time.Duration, r *rand.Rand) int {
			before := early
			early = pick(r, 0, 0, 0, 1)
			return refreshes + before - early
		}
	case alwaysBehind:
		return s.scene(name, from, s.heavy(), s.cap)
	default:
	}
	return scene
}

// heavy is work that does not fit the cap's frames.
func (s *studio) heavy() sim.Work {
	work := s.usual
	if s.IntN(2) == 0 {
		work.Main = s.ofFrame(1.25, 1.9)
		return work
	}
	work.GPU = s.ofFrame(1.25, 1.9)
	work.Fence = work.GPU * 18 / 10
	return work
}

func (s *studio) spike(at, late time.Duration) []sim.Scene {
	refreshes := int(math.Ceil((units.FrameTimeAt(s.cap) + late).Seconds() * s.hz))
	return []sim.Scene{{From: at, Pace: sim.Every(refreshes), Cost: sim.MainBusy}, s.play("", at+late)}
}

// trouble is the scenes of the game's flaw, between two times.
func (s *studio) trouble(from, to time.Duration, machine *sim.Machine) (scenes []sim.Scene) {
	// A tenth of the play is at most 6 s.
	end := from + time.Duration(s.between(6, (to-from).Seconds())*float64(sec))
	name := pick(s.Rand, "", "boss")
	switch s.flaw {
	case oneSpike:
		return s.spike(from, 150*ms)
	case stutter:
		for at := from; at < to; at += 1500 * ms {
			scenes = append(scenes, s.spike(at, time.Duration(s.between(60, 120))*ms)...)
		}
		return scenes
	case cappedFilm:
		scenes = append(scenes, s.scene(name, from, s.usual, 30))
	case heavyScene:
		scenes = append(scenes, s.scene(name, from, s.heavy(), s.cap))
	case pacedDown:
		work := s.heavy()
		work.Fence = work.GPU
		refreshes := math.Ceil(1.1 * max(work.Main, work.GPU).Seconds() * s.hz)
		scenes = append(scenes, s.scene(name, from, work, s.hz/refreshes))
	case throttled:
		work := s.usual
		work.Main = s.ofFrame(1.3, 1.6)
		scenes = append(scenes, s.scene("", from, work, s.cap))
		machine.SkinC = func(time.Duration) float64 { return 41 }
		machine.Limit = func(at time.Duration) float64 {
			if at >= from && at < end {
				return 0.45
			}
			return 1
		}
	default:
		return nil
	}
	return append(scenes, s.play("", end))
}

// load is a loading screen of about 5 s that stalls twice.
func (s *studio) load(from time.Duration) []sim.Scene {
	slow := sim.Every(int(s.hz / 20))
	return []sim.Scene{
		{Name: pick(s.Rand, "loading", "Loading level 2"), From: from, Pace: slow, Cost: sim.LoaderBusy, Spike: int(s.hz * s.between(0.3, 1))},
		{From: from + 2*sec, Pace: slow, Cost: sim.LoaderBusy, Spike: int(s.hz * s.between(0.5, 2.5))},
		s.play("level", from+5*sec),
	}
}

// advert comes after the flaw. It may be short enough for a frozen frame, or last to the end of the run.
func (s *studio) advert() sim.Advert {
	activity := pick(s.Rand, sim.AdActivity, sim.AdActivity, sim.Home)
	return sim.Advert{
		At:         time.Duration(s.between(45, 50) * float64(sec)),
		Length:     time.Duration(s.between(3, 16) * float64(sec)),
		Activity:   activity,
		Video:      s.IntN(2) == 0 && activity != sim.Home,
		NewSurface: s.IntN(2) == 0,
	}
}

// machine has a governor that slows the clock to fit a light game, and now and then hides what it does.
func (s *studio) machine() sim.Machine {
	m := sim.Machine{GPU: sim.GPUCounter(s.IntN(4)), Background: pick(s.Rand, 0, 0.1, 0.3, 0.6)}
	if !s.flaw.holdsGameBack() && s.IntN(2) == 0 {
		clock := min(s.usual.Main.Seconds()*s.cap/0.7, 1)
		m.Clock = func(time.Duration) float64 { return clock }
	}
	if s.IntN(10) == 0 {
		m.Denied = []string{"cpufreq"}
	}
	return m
}

// trial is a minute: a level, perhaps a load, the flaw, and perhaps an advert.
func (s *studio) trial(seed uint64) trial {
	cfg := sim.Game(nil)
	cfg.Seed = seed
	cfg.Hz = sim.Steady(s.hz)
	cfg.LatencyRows = pick(s.Rand, 127, 127, 127, 0)
	cfg.Delay = lateReplies(seed)
	cfg.Machine = s.machine()

	scenes := []sim.Scene{s.play("level", 0)}
	if s.IntN(2) == 0 {
		scenes = append(scenes, s.load(time.Duration(s.between(2, 9)*float64(sec)))...)
	}
	scenes = append(scenes, s.trouble(18*sec, 42*sec, &cfg.Machine)...)
	cfg.Layers[0].Play(time.Hour, scenes...)
	if s.IntN(2) == 0 {
		cfg = cfg.WithAdvert(s.advert())
	}
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: time.Minute, LogMarkers: true}}
}

// With -v it prints the figures of docs/performance.md.
func TestGradesOfRandomGames(t *testing.T) {
	const games = 200
	var right, heldBack, heldBackButGood int
	for seed := range uint64(games) {
		s := newStudio(seed)
		verdict := s.trial(seed).run(t).Verdict
		if verdict.Grade == s.flaw.rightGrade() {
			right++
		} else {
			t.Logf("seed %d, %g FPS at %g Hz, %s: %s", seed, s.cap, s.hz, s.flaw, verdict.Headline)
		}
		if s.flaw.holdsGameBack() {
			heldBack++
			if verdict.Grade == summary.Good {
				heldBackButGood++
			}
		}
	}
	t.Logf("%d of %d games get the right grade; %d of the %d that are held back are good", right, games, heldBackButGood, heldBack)
	if 100*right < 95*games || heldBackButGood > 0 {
		t.Fail()
	}
}
