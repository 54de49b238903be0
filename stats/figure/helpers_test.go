package figure_test

import (
	"slices"
	"testing"
	"time"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

const hz60 = time.Second / 60

func repeat(n int, length time.Duration) []time.Duration {
	return slices.Repeat([]time.Duration{length}, n)
}

// fromTimestamps is the summary of a run with the given frames at 60 Hz.
func fromTimestamps(lengths []time.Duration) *summary.Summary {
	var tally frames.Tally
	tally.AddRun(hz60, lengths, new(frames.Last).Follow(lengths))
	figures, _ := tally.Figures(frames.ChooseTarget(0, 0))
	return &summary.Summary{Source: sample.FromLatency, Figures: figures}
}

// fromTimestats is the summary of a saved dump that counted the given frames at 60 Hz.
func fromTimestats(lengths []time.Duration) *summary.Summary {
	polled := frames.Polled{Period: hz60}
	for _, d := range lengths {
		polled.Intervals[frames.BucketOf(d)]++
	}
	var tally frames.Tally
	tally.AddPolled(&polled)
	figures, _ := tally.Figures(frames.ChooseTarget(0, 0))
	return &summary.Summary{Source: sample.FromTimestats, Figures: figures}
}

func check(t *testing.T, name string, s *summary.Summary, allowed figure.Allowances) figure.Checked {
	t.Helper()
	c, measured := figure.MustLookup(name).Check(figure.Best(s), allowed)
	if !measured {
		t.Fatalf("%s was not measured", name)
	}
	return c
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}
