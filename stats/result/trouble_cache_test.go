package result_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/session"
)

// hotGame is slow at times, on a phone whose heat and clock limits are read late, seldom, or not until long after.
func hotGame(seed uint64) []sample.Sample {
	dice := rand.New(rand.NewPCG(seed, 27))
	var scenes []scene
	for i := range 8 {
		refreshes := [][]int{{1}, {2}, {1, 2}, append(slices.Repeat([]int{1}, 80), 9)}[dice.IntN(4)]
		scenes = append(scenes, scene{fmt.Sprint("scene ", i), time.Duration(3+dice.IntN(8)) * time.Second, refreshes})
	}
	samples := samplesOf(scenes...)

	limitFrom := time.Duration(dice.IntN(90)) * time.Second
	var nextLoad, nextHeat time.Duration
	for i := range samples {
		s := &samples[i]
		if s.At >= nextLoad+time.Second {
			main := sample.ThreadLoad{TID: 1, Name: "UnityMain", CPU: 950 * time.Millisecond}
			s.Load = &sample.Load{From: nextLoad, To: s.At, Elapsed: time.Second, CPU: main.CPU, Threads: []sample.ThreadLoad{main}}
			nextLoad = s.At
			if s.At > limitFrom && dice.IntN(4) > 0 {
				s.Series = append(s.Series, reading(s.At, series.CPULimit, float64(60+40*dice.IntN(2))))
			}
		}
		if s.At >= nextHeat {
			late := time.Duration(dice.IntN(8)) * time.Second
			s.Series = append(s.Series, reading(max(s.At-late, 0), series.SkinC, float64(30+10*dice.IntN(2))))
			nextHeat = s.At + time.Duration(8+dice.IntN(25))*time.Second
		}
	}
	return samples
}

func reading(at time.Duration, name series.Name, value float64) series.Reading {
	r := series.Reading{At: at}
	r.Add(name, value)
	return r
}

func TestWatchingARunNeverChangesItsResult(t *testing.T) {
	const samplesBetweenLooks = 45
	heatFindings := 0
	for seed := range uint64(60) {
		samples := hotGame(seed)
		watched := session.New(sample.Options{Source: sample.FromLatency})
		for i, s := range samples {
			watched.Add(s)
			if i%samplesBetweenLooks == 0 {
				watched.Snapshot()
			}
		}
		got, _ := watched.Report()
		want := summarize(t, runOf(t, samples), result.View{})
		if asJSON(t, got.Summary) != asJSON(t, want) {
			t.Fatalf("seed %d: watched\n%s\nunwatched\n%s", seed, asJSON(t, got.Summary.SlowStretches), asJSON(t, want.SlowStretches))
		}
		if slices.ContainsFunc(want.SlowStretches, func(s cause.SlowStretch) bool { return s.Throttled || s.MayBeHeat }) {
			heatFindings++
		}
	}
	if heatFindings < 20 {
		t.Errorf("only %d games had a finding on heat", heatFindings)
	}
}
