package device_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// A signal is a value that a game logs.
type signal func(at time.Duration) float64

// stepped holds each value for a time of its own, which next gives with the value.
func stepped(length time.Duration, next func() (float64, time.Duration)) signal {
	const grain = 100 * ms
	var values []float64
	for time.Duration(len(values))*grain <= length+sec {
		value, lasts := next()
		for range max(lasts/grain, 1) {
			values = append(values, value)
		}
	}
	return func(at time.Duration) float64 { return values[min(max(int(at/grain), 0), len(values)-1)] }
}

// crowd goes up and down between 0 and 200: in waves, in steps or at random.
func crowd(r *rand.Rand, length time.Duration) signal {
	switch r.IntN(3) {
	case 0:
		wave := func(period, phase float64) signal {
			return func(at time.Duration) float64 { return math.Sin(2*math.Pi*at.Seconds()/period + phase) }
		}
		long, short := wave(10+15*r.Float64(), 7*r.Float64()), wave(4+6*r.Float64(), 7*r.Float64())
		return func(at time.Duration) float64 { return math.Round(100 + 70*long(at) + 30*short(at)) }
	case 1:
		return stepped(length, func() (float64, time.Duration) { return float64(r.IntN(200)), time.Duration(1000+r.IntN(4000)) * ms })
	}
	value := 120.0
	return stepped(length, func() (float64, time.Duration) {
		value = min(max(value+math.Round(25*r.NormFloat64()), 0), 200)
		return value, 500 * ms
	})
}

// logging has a game log some values four times a second.
func logging(tr *trial, values map[string]signal) {
	tr.poll.LogMarkers = true
	tr.phone.Values = func(at time.Duration) string {
		var line strings.Builder
		for name, value := range values {
			fmt.Fprintf(&line, "%s=%g ", name, value(at))
		}
		return line.String()
	}
}

// gameWithValues logs 32 values. One of them drives the main thread or the GPU, or else none does.
// Others change with the scenes, which have no markers, or drift as the phone warms up and lowers its limit.
func gameWithValues(seed uint64) (_ trial, driver string) {
	const length = 70 * sec
	r := rand.New(rand.NewPCG(seed, 33))
	load, onGPU := crowd(r, length), r.IntN(3) == 0
	sceneLength := time.Duration(6+r.IntN(15)) * sec
	byScene := func(most float64) signal {
		return stepped(length, func() (float64, time.Duration) { return most * r.Float64(), sceneLength })
	}
	values := map[string]signal{
		"coins":  func(at time.Duration) float64 { return 3 * at.Seconds() },
		"warmth": func(at time.Duration) float64 { return 30 + min(at.Seconds(), 50)/5 + math.Sin(at.Seconds()) },
		"flag":   func(at time.Duration) float64 { return float64(at / sceneLength % 2) },
	}
	sceneMs := byScene(3)
	switch r.IntN(4) {
	case 0: // only the scenes change the work
		load, sceneMs = func(time.Duration) float64 { return 60 }, byScene(22)
	case 1: // the game does not log what does
	default:
		driver = "enemies"
		values[driver] = load
	}
	for n := len(values); n < series.MostValues; n++ {
		values[fmt.Sprint("v", n)] = []func() signal{func() signal { return crowd(r, length) }, func() signal { return byScene(100) }}[n%2]()
	}

	lowestLimit := []float64{1, 1, 0.7}[r.IntN(3)]
	limit := func(at time.Duration) float64 { return max(1-at.Seconds()/100, lowestLimit) }
	needs := func(at time.Duration) (mainMs, gpuMs float64) {
		if heavy := 5 + sceneMs(at) + 0.11*load(at); !onGPU {
			return heavy / limit(at), 6
		}
		return 6 / limit(at), 5 + sceneMs(at) + 0.11*load(at)
	}
	frameMs := func(at time.Duration) float64 {
		mainMs, gpuMs := needs(at)
		return max(mainMs, gpuMs, 1000.0/60)
	}
	clock := func(at time.Duration) float64 {
		mainMs, _ := needs(at.Truncate(sec / 2))
		return governed(mainMs, frameMs(at), 0.7)
	}
	var carried float64
	cfg := sim.Game(func(_ int, at, _ time.Duration, _ *rand.Rand) int {
		total := carried + frameMs(at)*60/1000
		carried = total - math.Floor(total+0.01)
		return int(total + 0.01)
	})
	cfg.Seed = seed
	cfg.Machine = sim.Machine{Limit: limit, Clock: clock}
	cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
		mainMs, gpuMs := needs(at)
		of := func(millis float64) time.Duration { return time.Duration(millis / frameMs(at) * float64(length)) }
		w := sim.Work{Main: of(mainMs), Render: of(3), GPU: of(gpuMs), Fence: of(gpuMs)}
		if gpuMs > 1000.0/60 {
			w.Fence = of(1.6 * gpuMs)
		}
		return w
	}
	cfg.Delay = lateReplies(seed)
	tr := trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: length}}
	logging(&tr, values)
	return tr, driver
}

// With -v it prints the figures of docs/performance.md.
func TestWhatSlowEpisodesFollow(t *testing.T) {
	var driven, named, all, wrong int
	for seed := range uint64(120) {
		tr, driver := gameWithValues(seed)
		for _, e := range tr.run(t).Verdict.Episodes {
			if e.Kind != summary.SlowEpisode || !maybe.Value(e.Cause).HasCulprit() || !strings.Contains(e.Text, "-bound") {
				continue
			}
			all++
			said := maybe.Value(e.Follows)
			if driver != "" {
				driven++
			}
			if said != "" && said == driver {
				named++
			}
			if said != "" && said != driver {
				wrong++
				t.Logf("seed %d: %s", seed, e.Text)
			}
		}
	}
	t.Logf("the true value is named in %d of %d slow episodes, and a false one in %d of %d", named, driven, wrong, all)
	if named < driven*80/100 || 100*wrong >= all {
		t.Fail()
	}
}

func TestValuesAreSeriesLikeAnyOther(t *testing.T) {
	tr := trial{phone: sim.Game(sim.Every(1)), poll: device.Config{Interval: 500 * ms, Duration: 10 * sec, LogMarkers: true}}
	tr.phone.Values = func(at time.Duration) string {
		if at > 6*sec { // they hold without being logged again
			return ""
		}
		return fmt.Sprintf("draws=%d, speed=−1,5e-4 user=ann@example.com a.b=1 big=1.234,5 nan=NaN", 100*(1+at/(5*sec)))
	}
	s := tr.run(t).Summary
	var names []string
	for _, def := range s.SeriesDefs[len(series.Builtin()):] {
		names = append(names, string(def.Name))
	}
	if got := strings.Join(names, " "); got != "game.draws game.speed" || s.Series["game.speed"].Mean != -1.5e-4 {
		t.Errorf("%s, %+v", got, s.Series["game.speed"])
	}
	near(t, "mean", s.Series["game.draws"].Mean, 150, 5)
	for condition, want := range map[string]gate.Outcome{
		"game.draws.max<=200": gate.Pass, "game.draws.end<200": gate.Fail, "game.never.max<=500": gate.Fail, "game.speed.min<0": gate.Pass,
	} {
		require, err := gate.Parse(condition)
		if err != nil {
			t.Fatal(err)
		}
		if v := (gate.Rule{Require: require}).Judge(&s)[0]; v.Outcome() != want {
			t.Error(v)
		}
	}
}

func TestTooManyValuesAreThinnedOutWithOneWarning(t *testing.T) {
	tr := trial{phone: sim.Game(sim.Every(1)), poll: device.Config{Interval: 500 * ms, Duration: 4 * sec, LogMarkers: true}}
	tr.phone.ValuesEvery = sec / 60
	tr.phone.Values = func(at time.Duration) (line string) {
		for n := range 40 {
			line += fmt.Sprintf("v%d=%d ", n, at/ms)
		}
		return line
	}
	var readings int
	tr.each = func(s sample.Sample) {
		for _, r := range s.Series {
			if r.Value("game.v0") != nil {
				readings++
			}
		}
	}
	s := tr.run(t).Summary
	names := len(s.SeriesDefs) - len(series.Builtin())
	const most = 41 + 1 // the last of each tenth of a second, and the very first, which is the lowest
	if warnings := strings.Count(fmt.Sprint(s.Warnings), "more values"); names != series.MostValues || readings < 30 || readings > most || warnings != 1 {
		t.Errorf("%d names, %d readings, %d warnings", names, readings, warnings)
	}
}

func TestAComparisonNamesAValueThatMovedWithTheWork(t *testing.T) {
	runsWith := func(mainMs float64, draws int) (runs []summary.Summary) {
		for seed := range uint64(3) {
			game := capped{mainMs: mainMs, values: fmt.Sprintf("draw_calls=%d coins=7 x=%d z=1", draws, 10*draws)}
			runs = append(runs, game.run(t, seed))
		}
		return runs
	}
	base := runsWith(8, 310)
	if got := compareMain(t, base, runsWith(12, 540)).Headline; !strings.HasSuffix(got, " draw_calls went from 310 to 540.") {
		t.Error(got)
	}
	if got := compareMain(t, base, runsWith(8, 540)).Headline; !strings.HasPrefix(got, "No significant change") {
		t.Error(got)
	}
}

func TestASpikeOfOneFrameIsKept(t *testing.T) {
	tr := trial{phone: sim.Game(sim.Every(1)), poll: device.Config{Interval: 500 * ms, Duration: 4 * sec, LogMarkers: true}}
	tr.phone.ValuesEvery = 10 * ms
	tr.phone.Values = func(at time.Duration) string {
		frame := int(at / (sec / 60))
		return cmp.Or(map[int]string{121: "draws=900", 123: "draws=7"}[frame], "draws=300")
	}
	if got := tr.run(t).Series["game.draws"]; got.Max != 900 || got.Min != 7 || got.End != 300 {
		t.Errorf("%+v", got)
	}
}

func TestAValueThatIsOutOfDateEnds(t *testing.T) {
	tr := trial{phone: sim.Game(sim.Every(1)), poll: device.Config{Interval: 500 * ms, Duration: 14 * sec, LogMarkers: true}}
	tr.phone.Values = func(at time.Duration) string {
		if at < 3*sec {
			return fmt.Sprintf("x=1 y=%d z=92 lives=3 speed=5 mass=123456789", at/sec)
		}
		return "speed=NaN mass=Infinity"
	}
	var readings series.Store
	tr.each = func(s sample.Sample) {
		for _, r := range s.Series {
			readings.Add(r, 0)
		}
	}
	run := tr.run(t)
	for name, holds := range map[string]bool{"x": false, "speed": false, "lives": true} {
		if got := readings.Track(series.OfValue(name)).At(12 * sec); (got != nil) != holds {
			t.Errorf("%s is %v", name, got)
		}
	}
	if axes, _ := readings.Axes(); axes.Along.Title != "y" {
		t.Errorf("the map goes by %s, which never moved", axes.Along.Title)
	}
	mass := run.Series["game.mass"]
	if mass.Min != 123456800 || mass.Max != series.LargestValue || strings.Count(fmt.Sprint(run.Warnings), "could not be read") != 1 {
		t.Errorf("%+v, %v", mass, run.Warnings)
	}
}
