package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/compare"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// thirtyNights has five runs a night, with 0.7% of noise between nights and 1% between runs, and a tail that flips between two refreshes.
// slower gives each night's frame time as a share of the usual.
func thirtyNights(r *rand.Rand, slower func(night int) float64) (nights []Night) {
	noisy := func(v, share float64) float64 { return v * (1 + share*r.NormFloat64()) }
	for n := range 30 {
		night, level, memory := Night{Name: fmt.Sprint("night", n)}, noisy(20*slower(n), 0.007), noisy(800, 0.02)
		for range 5 {
			ms := noisy(level, 0.01)
			m := frames.Metrics{
				Frames: 1000, AvgMs: ms, AvgFPS: 1000 / ms, P90Ms: new(noisy(33.3, 0.001)),
				P99Ms:      new([]float64{33.3, 33.3, 50}[r.IntN(3)]),
				Low1AvgFPS: new(noisy(20, 0.1)), JankyPercent: r.ExpFloat64(), HitchMsPerS: 10 * r.ExpFloat64(),
				Rates: []frames.AtRate{{Hz: 60, PaceMs: 16.7}},
			}
			night.Runs = append(night.Runs, compare.Entry{Summary: summary.Summary{
				StartedAt: new(time.Date(2026, 1, 1+n, 2, 0, 0, 0, time.UTC)),
				Figures:   frames.Figures{Exact: &frames.ExactMetrics{Metrics: m}},
				Setup:     sample.Setup{LaunchMs: new(noisy(800, 0.08)), Tags: map[string]string{"commit": fmt.Sprint("c", n)}},
				Series:    series.Set{series.RSS: {Max: noisy(memory, 0.01)}}, MissingPercent: new(0.0),
			}})
		}
		nights = append(nights, night)
	}
	r.Shuffle(len(nights), func(i, j int) { nights[i], nights[j] = nights[j], nights[i] })
	return nights
}

// slowerBy returns an argument for thirtyNights, by which the nights from first to last take so many times as long.
func slowerBy(factor float64, first, last int) func(night int) float64 {
	return func(night int) float64 {
		if night >= first && night <= last {
			return factor
		}
		return 1
	}
}

func stepsIn(t *Trend, figure string) (at []string) {
	for _, s := range t.Steps {
		if s.Figure == figure {
			at = append(at, s.At)
		}
	}
	return at
}

func TestStepsAndNoise(t *testing.T) {
	const histories = 200
	r := rand.New(rand.NewPCG(1, 2))
	invented, placed := 0, 0
	for i := range histories {
		bad, from := -1, lasting+r.IntN(31-2*lasting)
		if i%2 == 0 {
			bad = r.IntN(30)
		}
		flat := slowerBy(1.3, bad, bad)
		if got := New(thirtyNights(r, flat), 0); len(got.Steps)+len(got.Drifts) > 0 {
			invented++
		}
		step := slowerBy(1.05, from, 29)
		got := New(thirtyNights(r, func(night int) float64 { return flat(night) * step(night) }), 0)
		if slices.Equal(stepsIn(got, "avg_ms"), []string{fmt.Sprint("night", from)}) {
			placed++
		}
	}
	t.Logf("of %d histories, %d flat ones show a change, and %d steps are placed right", histories, invented, placed)
	if invented >= histories*5/100 || placed < histories*95/100 {
		t.Fail()
	}
}

func TestAStepNamesItsNightAndADriftNone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	got := New(thirtyNights(r, slowerBy(1.2, 10, 17)), 0)
	if at := stepsIn(got, "avg_fps"); !slices.Equal(at, []string{"night10", "night18"}) {
		t.Fatal(at)
	}
	if s := got.Steps[0]; !s.Worse || got.Steps[1].Worse || s.Tags["commit"] != "c10" ||
		math.Abs(s.From-50) > 0.5 || math.Abs(s.To-41.7) > 0.5 {
		t.Errorf("%+v", got.Steps)
	}
	got = New(thirtyNights(r, func(night int) float64 { return 1 + 0.01*float64(night) }), 0)
	if len(got.Steps) > 0 || len(got.Drifts) != 2 || got.Drifts[1].To < 1.2*got.Drifts[1].From {
		t.Errorf("steps %+v, drifts %+v", got.Steps, got.Drifts)
	}
	if got := New(thirtyNights(r, slowerBy(1.2, 28, 29)), 0); len(got.Steps) > 0 {
		t.Errorf("two nights are a step: %+v", got.Steps)
	}
}

func inOrder(nights []Night) []Night {
	return slices.SortedFunc(slices.Values(nights),
		func(a, b Night) int { return a.Runs[0].Summary.StartedAt.Compare(*b.Runs[0].Summary.StartedAt) })
}

func TestCrashedLastNightNamesTheLastSoundOne(t *testing.T) {
	nights := inOrder(thirtyNights(rand.New(rand.NewPCG(3, 4)), func(int) float64 { return 1 }))
	for _, n := range nights[28:] {
		n.Runs[0].Summary.SetExits([]summary.Exit{{AtS: 3, Reason: sample.Crash}})
	}
	got := New(nights, 0)
	if len(got.Latest) != 1 || got.Latest[0].Figure != "crashes" || maybe.Value(got.Latest[0].LastGood) != "night27" ||
		!strings.Contains(got.Warnings[0], "1 of 5 runs left out") {
		t.Errorf("%+v, %q", got.Latest, got.Warnings)
	}
}

func TestAChangeTooSmallToFeelIsNoStep(t *testing.T) {
	for share, want := range map[float64]int{1.005: 0, 1.02: 1} {
		nights := inOrder(thirtyNights(rand.New(rand.NewPCG(3, 4)), func(int) float64 { return 1 }))
		for n := range nights {
			for _, run := range nights[n].Runs {
				m := &run.Summary.Exact.Metrics
				m.AvgMs = 20 * slowerBy(share, 15, 29)(n)
				m.AvgFPS = 1000 / m.AvgMs
			}
		}
		if got := stepsIn(New(nights, 0), "avg_ms"); len(got) != want {
			t.Errorf("%v times as slow: %q", share, got)
		}
	}
}

func TestAPhoneThatHasStoppedHasNoLastNight(t *testing.T) {
	nights := inOrder(thirtyNights(rand.New(rand.NewPCG(3, 4)), slowerBy(1.3, 26, 26)))
	if got := New(nights[:27], 0); len(got.Latest) == 0 || got.Phones[0].Stopped {
		t.Fatal("the slow night is not flagged while it is the last")
	}
	for _, n := range nights[27:] {
		for i := range n.Runs {
			n.Runs[i].Summary.Device.Serial = new("OTHER")
		}
	}
	if got := New(nights, 0); len(got.Latest) > 0 || !got.Phones[0].Stopped {
		t.Errorf("%+v", got.Latest)
	}
}

func TestALoadingScreenThatGrowsIsAStep(t *testing.T) {
	nights := inOrder(thirtyNights(rand.New(rand.NewPCG(3, 4)), func(int) float64 { return 1 }))
	for n, night := range nights {
		for i := range night.Runs {
			s := &night.Runs[i].Summary
			s.Figures = frames.Figures{}
			s.Part = &summary.Excerpt{Segment: new("loading")}
			s.DurationS = new(6.0)
			if n >= 15 {
				s.DurationS = new(9.0)
			}
		}
	}
	if got := stepsIn(New(nights, 0), "duration_s"); !slices.Equal(got, []string{"night15"}) {
		t.Error(got)
	}
}
