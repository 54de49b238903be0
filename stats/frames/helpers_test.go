package frames_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/units"
)

const (
	ms    = time.Millisecond
	hz60  = time.Second / 60
	hz120 = time.Second / 120
)

var defaultTarget = frames.ChooseTarget(0, 0)

// buckets maps labels to counts.
type buckets map[int]int

func (b buckets) histogram() (h frames.Histogram) {
	for label, n := range b {
		h[frames.BucketOf(time.Duration(label)*ms)] = n
	}
	return h
}

// ofBuckets measures frames from timestats. A period of 0 is unknown.
func ofBuckets(period time.Duration, b buckets) *frames.TimestatsMetrics {
	polled := frames.Polled{Period: period, Intervals: b.histogram()}
	if period == 0 {
		polled.Period = frames.DefaultPeriod
		polled.Assumed = true
	}
	var tally frames.Tally
	tally.AddPolled(&polled)
	figures, _ := tally.Figures(defaultTarget)
	return figures.Timestats
}

// ofTimes measures one unbroken run of frames from timestamps, at 60 Hz.
func ofTimes(lengths []time.Duration) *frames.ExactMetrics {
	var tally frames.Tally
	var last frames.Last
	tally.AddRun(hz60, lengths, last.Follow(lengths))
	figures, _ := tally.Figures(defaultTarget)
	return figures.Exact
}

func repeat(n int, length time.Duration) []time.Duration {
	return slices.Repeat([]time.Duration{length}, n)
}

func millis(all ...float64) (lengths []time.Duration) {
	for _, each := range all {
		lengths = append(lengths, units.FromMillis(each))
	}
	return lengths
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > tolerance {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}
