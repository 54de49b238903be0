package session

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// ofBoth gives the same frames as a dump and as timestamps, which have jitter. periods maps lengths to counts.
func ofBoth(t *testing.T, opts sample.Options, hz time.Duration, periods map[time.Duration]int) [2]summary.Summary {
	t.Helper()
	period, r := time.Second/hz, rand.New(rand.NewPCG(1, 1))
	var intervals []time.Duration
	var counts frames.Histogram
	for _, length := range slices.Sorted(maps.Keys(periods)) {
		for range periods[length] {
			d := length*period + time.Duration(r.IntN(60)-30)*time.Microsecond
			intervals = append(intervals, d)
			counts[frames.BucketOf(d)]++
		}
	}
	r.Shuffle(len(intervals), func(i, j int) { intervals[i], intervals[j] = intervals[j], intervals[i] })
	exact := sessionOf(opts, sample.Presents{Period: period, Intervals: intervals})
	opts.Source = sample.FromTimestats
	dump := New(opts)
	dump.Add(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{{Surface: game, Period: period, Intervals: counts}}}})
	return [2]summary.Summary{mustReport(t, dump), mustReport(t, exact)}
}

func TestVerdictsFromHistogramsAndTimestamps(t *testing.T) {
	type periods = map[time.Duration]int
	for _, c := range []struct {
		hz                 time.Duration
		frames             periods
		janky, belowTarget int
		want, words        string
	}{
		{60, periods{1: 600, 2: 400}, 400, 400, "[uneven load-bound]", ""},
		{60, periods{1: 390, 2: 610}, 610, 610, "[uneven load-bound]", ""},
		{60, periods{1: 50, 2: 950}, 0, 950, "[locked]", ""},
		{60, periods{1: 120, 2: 760, 3: 120}, 120, 880, "[uneven locked]", ""},
		{120, periods{1: 450, 2: 550}, 550, 0, "[uneven load-bound]", ""}, // the target is assumed to be 90
		{120, periods{1: 105, 2: 790, 3: 105}, 105, 105, "[uneven]", ""},
		{60, periods{1: 1190, 18: 10}, 10, 10, "[stutter]", "10 hitches"},
		{60, periods{1: 699, 24: 1}, 1, 1, "[stutter]", ""},
		{60, periods{1: 35999, 9: 1}, 1, 1, "[smooth]", "A hitch of 1"},
		{60, periods{1: 124, 64: 1}, 1, 1, "[freezes]", ""},
		{30, periods{1: 300}, 0, 300, "[locked]", "steady 30 FPS"},
		{60, periods{1: 6000, 6: 10}, 10, 10, "[smooth]", "10 hitches"}, // 100 ms is no spike, whatever its jitter
	} {
		for _, s := range ofBoth(t, sample.Options{}, c.hz, c.frames) {
			m, basis := s.Best()
			if m.JankyFrames != c.janky || fmt.Sprint(s.Diagnosis) != c.want || !strings.Contains(s.Advice[0], c.words) ||
				m.BelowTargetPercent != units.Percent(c.belowTarget, m.Frames) {
				t.Errorf("%d Hz, %v, %s: %d janky, %v%% below target, %v %q", c.hz, c.frames, basis, m.JankyFrames, m.BelowTargetPercent, s.Diagnosis, s.Advice)
			}
		}
	}
}

func TestFramesOnTheLimitAreNotSplitByJitter(t *testing.T) {
	for _, s := range ofBoth(t, sample.Options{TargetFPS: 24}, 60, map[time.Duration]int{2: 500, 3: 500}) {
		if m, basis := s.Best(); m.JankyFrames != 0 || m.BelowTargetPercent != 0 {
			t.Errorf("24 FPS on a 60 Hz display, %s: %d janky, %v%% below target", basis, m.JankyFrames, m.BelowTargetPercent)
		}
	}
}

func TestRestsAreNeitherFramesNorPauses(t *testing.T) {
	frames := map[time.Duration]int{1: 300, 30: 3, 600: 1}
	for _, s := range ofBoth(t, sample.Options{IdleOver: 300 * ms}, 60, frames) {
		if m, basis := s.Best(); m.Frames != 300 || s.Rests.Count != 4 || len(s.Pauses)+len(s.Missing) > 0 || fmt.Sprint(s.Diagnosis) != "[smooth]" {
			t.Errorf("%s: %d frames, rests %+v, missing %v, %v", basis, m.Frames, s.Rests, s.Missing, s.Diagnosis)
		}
	}
	if advice := ofBoth(t, sample.Options{}, 60, frames)[1].Verdict.Episodes[1].Text; !strings.Contains(advice, "--idle-over") {
		t.Errorf("without the flag: %s", advice)
	}
}

func TestTargetIsTheHighestVoteIfItIsAUsualRate(t *testing.T) {
	for _, c := range []struct {
		votes []float64
		want  float64
	}{{[]float64{30}, 30}, {[]float64{120, 30}, 120}, {[]float64{29.97}, 29.97}, {[]float64{40, 43.1, 40}, 60}, {[]float64{0}, 60}} {
		s := New(sample.Options{})
		for _, vote := range c.votes {
			s.Add(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{{Surface: game, Intervals: buckets{16: 30}.histogram(), Vote: vote}}}})
		}
		if got := *mustReport(t, s).TargetFPS; got != c.want {
			t.Errorf("votes %v: target %v", c.votes, got)
		}
	}
}

func TestWaitForTheFirstFrame(t *testing.T) {
	for wait, want := range map[int]float64{19: 0, 24: 60} {
		s := newScript(sample.Options{})
		s.draw(wait)
		s.draw(40-wait, game)
		near(t, "missing", *mustReport(t, s.Session).MissingPercent, want, 0.01)
	}
}

// Timestats counts a frame only when the next one arrives, so after a freeze a short frame can come alone.
func TestFrameCountedLateLeavesNoHole(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(20, game)
	s.draw(5)
	s.poll(map[string]buckets{game: {16: 1}})
	s.poll(map[string]buckets{game: {16: 29, 1000: 1}})
	s.draw(20, game)
	sum := mustReport(t, s.Session)
	near(t, "the freeze", sum.Timestats.MaxMs, 3000, 20)
	near(t, "missing", *sum.MissingPercent, 0, 0)
}
