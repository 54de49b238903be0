package result_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

func TestALongerFrameNeverImprovesTheGrade(t *testing.T) {
	best := map[summary.Grade]int{summary.Good: 2, summary.MostlyGood: 1}
	gradeOf := func(refreshes []int) summary.Grade {
		var length time.Duration
		for _, n := range refreshes {
			length += time.Duration(n) * time.Second / 60
		}
		run := runOf(t, samplesOf(scene{"level", length, refreshes}))
		return summarize(t, run, result.View{Target: frames.Target{FPS: 60, Given: true}}).Verdict.Grade
	}
	r := rand.New(rand.NewPCG(29, 1))
	seen := map[summary.Grade]bool{}
	for range 20 {
		refreshes := slices.Repeat([]int{1}, 1800)
		places := r.Perm(len(refreshes))[:1+r.IntN(12)]
		before := gradeOf(refreshes)
		for range 20 {
			refreshes[places[r.IntN(len(places))]] += 1 + r.IntN(2)
			after := gradeOf(refreshes)
			if best[after] > best[before] {
				t.Fatalf("%s became %s", before, after)
			}
			seen[after] = true
			before = after
		}
	}
	if len(seen) != 3 {
		t.Errorf("the grades were only %v", seen)
	}
}

// A live run counts its play minute by minute, and keeps what has settled.
func TestLookingAtARunChangesNothingOfItsPlay(t *testing.T) {
	hitching := append(slices.Repeat([]int{1}, 200), 4)
	samples := samplesOf(
		scene{"level", 50 * time.Second, hitching},
		scene{"loading", 15 * time.Second, []int{30, 3}},
		scene{"level", 90 * time.Second, hitching},
	)
	watched := session.New(sample.Options{Source: sample.FromLatency})
	for _, s := range samples {
		watched.Add(s)
		watched.Snapshot()
	}
	live, err := watched.Report()
	if err != nil {
		t.Fatal(err)
	}
	want := summarize(t, runOf(t, samples), result.View{}).Verdict
	if got := live.Summary.Verdict; asJSON(t, got) != asJSON(t, want) || got.Episodes[0].Count != 40 {
		t.Errorf("%s\nwant\n%s", asJSON(t, got), asJSON(t, want))
	}
}
