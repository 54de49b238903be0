package session

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

func TestBucketOfCutsDownThenTakesTheNextLabel(t *testing.T) {
	for us, label := range map[time.Duration]int{
		0: 0, 16_999: 16, 17_000: 17, 34_999: 34, 35_000: 36, 49_000: 50, 50_999: 50, 51_000: 54,
		150_999: 150, 151_000: 200, 950_999: 950, 951_000: 1000, 60_000_000: 1000,
	} {
		if got := frames.BucketOf(us * time.Microsecond).Label(); got != label {
			t.Errorf("%d µs is in bucket %d, want %d", us, got, label)
		}
	}
}

func TestGuideHistogram(t *testing.T) {
	m := ofBuckets(t, 0, buckets{16: 850, 33: 100, 50: 35, 66: 10, 102: 5}).Timestats
	near(t, "average", m.AvgFPS, 48.98, 0.005)
	near(t, "P90", *m.P90FPS, 30.3, 0.005)
	near(t, "P99", *m.P99FPS, 15.15, 0.005)
	near(t, "janky", float64(m.JankyFrames), 150, 0)
	near(t, "slow at 20", m.Slow20Percent, 1.5, 0)
	near(t, "slow at 30", m.Slow30Percent, 5, 0)
	near(t, "1% low", *m.Low1AvgFPS, 12, 0.001)               // five at 100 ms and five at 66.7
	near(t, "hitch rate", m.HitchMsPerS, 3750/20.41667, 0.01) // 225 periods over 20.4 s
}

func TestDiagnosis(t *testing.T) {
	for name, c := range map[string]struct {
		period time.Duration
		frames buckets
		want   []summary.Diagnosis
		advice string
	}{
		"guide: optimised":    {0, buckets{16: 880, 17: 100, 19: 20}, []summary.Diagnosis{verdict.Smooth}, "Smooth"},
		"guide: bound":        {0, buckets{21: 700, 22: 150, 25: 100, 26: 50}, []summary.Diagnosis{verdict.LoadBound}, "45 FPS for 22 s"},
		"guide: unstable":     {0, buckets{14: 500, 16: 380, 22: 105, 66: 15}, []summary.Diagnosis{verdict.Stutter}, "15 hitches"},
		"bound under vsync":   {hz60, buckets{16: 667, 33: 333}, []summary.Diagnosis{verdict.Uneven, verdict.LoadBound}, "Cause not known"},
		"steady 30":           {hz120, buckets{33: 1000}, []summary.Diagnosis{verdict.Locked}, "steady 30 FPS"},
		"one freeze":          {hz60, buckets{16: 2000, 750: 1}, []summary.Diagnosis{verdict.Freezes}, "A freeze"},
		"700 is not frozen":   {hz60, buckets{16: 2000, 700: 1}, []summary.Diagnosis{verdict.Stutter}, "A hitch"},
		"long ones pull down": {hz60, buckets{16: 920, 66: 80}, []summary.Diagnosis{verdict.Stutter, verdict.LoadBound}, "80 hitches"},
		"all spikes are none": {hz60, buckets{16: 60, 134: 140}, []summary.Diagnosis{verdict.Uneven, verdict.LoadBound}, "Cause not known"},
		"too few for smooth":  {hz60, buckets{16: 50}, []summary.Diagnosis{}, "Too few"},
		"too few for a rate":  {hz60, buckets{33: 2}, []summary.Diagnosis{}, "Too few"},
	} {
		s := ofBuckets(t, c.period, c.frames)
		if !slices.Equal(s.Diagnosis, c.want) || !strings.Contains(strings.Join(s.Advice, " "), c.advice) {
			t.Errorf("%s: %v %q, want %v with %q", name, s.Diagnosis, s.Advice, c.want, c.advice)
		}
	}
}

func TestBucketCountsAsItsMultipleOfThePeriod(t *testing.T) {
	for _, c := range []struct {
		hz         time.Duration
		frames     buckets
		fps, phone float64
	}{
		{60, buckets{16: 100}, 60, 62.5},
		{90, buckets{11: 100}, 90, 90.909},
		{120, buckets{8: 100}, 120, 125},
		{144, buckets{6: 100}, 144, 166.667},
		{120, buckets{24: 50, 25: 50}, 40, 40.816},    // 25.0 ms lies on an edge
		{60, buckets{28: 50, 19: 50}, 41.667, 42.553}, // none: the middle
		{60, buckets{200: 100}, 5.682, 5},             // several: the middle
	} {
		m := ofBuckets(t, time.Second/c.hz, c.frames).Timestats
		near(t, "average", m.AvgFPS, c.fps, 0.001)
		near(t, "the phone's average", *m.DeviceAvgFPS, c.phone, 0.001)
		if r := m.AvgFPSRange; m.AvgFPS < r[0] || m.AvgFPS > r[1] {
			t.Errorf("%v lies outside its range %v", m.AvgFPS, *r)
		}
	}
}

func TestSlowSessionIsMoreThanAQuarter(t *testing.T) {
	at, over := ofBuckets(t, hz60, buckets{16: 75, 54: 25}).Timestats, ofBuckets(t, hz60, buckets{34: 74, 50: 26}).Timestats
	if at.SlowSession20FPS || at.SlowSession30FPS || over.SlowSession20FPS || !over.SlowSession30FPS {
		t.Errorf("at the limit: %+v\nover it at 30 FPS: %+v", at.Metrics, over.Metrics)
	}
}

func TestPercentilesNeedEnoughFrames(t *testing.T) {
	s := ofBuckets(t, hz60, buckets{16: 99})
	if m := s.Timestats; m.P90Ms == nil || m.P99Ms != nil || m.P999Ms != nil || m.Low1AvgFPS != nil {
		t.Errorf("99 frames give %+v", m.Metrics)
	}
	if !strings.Contains(s.Warnings[0].String(), "Too few frames") {
		t.Errorf("warnings: %q", s.Warnings)
	}
}

func TestPace(t *testing.T) {
	for name, c := range map[string]struct {
		target float64
		parts  []sample.Presents
		janky  int
	}{
		"steady 30":            {0, []sample.Presents{steady(hz60, 2*hz60, 200)}, 0},
		"30 against 60":        {60, []sample.Presents{steady(hz60, 2*hz60, 200)}, 200},
		"120 Hz then 60 Hz":    {0, []sample.Presents{steady(hz120, hz120, 400), steady(hz60, hz60, 100)}, 0},
		"drop within 120 Hz":   {0, []sample.Presents{steady(hz120, hz120, 400), steady(hz120, hz60, 100)}, 100},
		"never under a period": {120, []sample.Presents{steady(hz60, hz60, 200)}, 0},
	} {
		if got := mustReport(t, sessionOf(sample.Options{TargetFPS: c.target}, c.parts...)).Exact.JankyFrames; got != c.janky {
			t.Errorf("%s: %d janky, want %d", name, got, c.janky)
		}
	}
}

func TestExactIntervalOverFiveSecondsIsAPause(t *testing.T) {
	s := mustReport(t, sessionOf(sample.Options{}, sample.Presents{Period: hz60, Intervals: []time.Duration{hz60, 5 * time.Second, 8 * time.Second, hz60}}))
	if s.Exact.Frames != 3 || s.Exact.FrozenFrames != 1 || len(s.Pauses) != 1 || s.Pauses[0].DurationS != 8 {
		t.Errorf("%d frames, %d frozen, pauses %v", s.Exact.Frames, s.Exact.FrozenFrames, s.Pauses)
	}
}

func TestPercentilesAreOrderedAndTrue(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		intervals := make([]time.Duration, 1000+r.IntN(4000))
		var counts frames.Histogram
		for i := range intervals {
			intervals[i] = time.Duration(min(4000+r.ExpFloat64()*float64(1000+seed*3000), 4e6)) * time.Microsecond
			counts[frames.BucketOf(intervals[i])]++
		}
		s := New(sample.Options{})
		s.Add(sample.Sample{
			Poll:     &sample.Poll{Layers: []sample.Counts{{Surface: game, Period: hz60, Intervals: counts}}},
			Presents: []sample.Presents{{Surface: game, Period: hz60, Intervals: intervals}},
		})
		sum := mustReport(t, s)
		for _, m := range []*frames.Metrics{sum.In(frames.Exact), sum.In(frames.Timestats)} {
			if order := []float64{m.MinMs, *m.P1Ms, *m.P25Ms, *m.P50Ms, *m.P75Ms, *m.P90Ms, *m.P99Ms, *m.P999Ms, m.MaxMs}; !slices.IsSorted(order) {
				t.Fatalf("seed %d: out of order: %v", seed, order)
			}
		}
		if e, b := sum.Exact, sum.Timestats; e.Histogram != counts || e.Slow20Frames != b.Slow20Frames || e.Slow30Frames != b.Slow30Frames {
			t.Fatalf("seed %d: the resolutions sort frames differently", seed)
		}
		slices.Sort(intervals)
		for permille, got := range map[int]*float64{500: sum.Exact.P50Ms, 900: sum.Exact.P90Ms, 990: sum.Exact.P99Ms, 999: sum.Exact.P999Ms} {
			near(t, "percentile", *got, units.Millis(intervals[(len(intervals)*permille+999)/1000-1]), 0.005)
		}
	}
}

func TestBasisAndDisagreement(t *testing.T) {
	for name, c := range map[string]struct {
		exact   sample.Presents
		basis   frames.Basis
		warning string
	}{
		"whole":       {steady(hz60, hz60, 1000), frames.Exact, ""},
		"99%":         {steady(hz60, hz60, 990), frames.Exact, ""},
		"under 99%":   {steady(hz60, hz60, 989), frames.Timestats, "cover 98.9%"},
		"more frames": {steady(hz60, hz60, 1100), frames.Exact, "1100 frames from timestamps"},
		"other times": {steady(hz60, 20*ms, 1000), frames.Exact, "50.0 FPS from timestamps"},
	} {
		s := New(sample.Options{})
		c.exact.Surface = game
		s.Add(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{{Surface: game, Period: hz60, Intervals: buckets{16: 1000}.histogram()}}}, Presents: []sample.Presents{c.exact}})
		sum := mustReport(t, s)
		if said := strings.Trim(fmt.Sprint(sum.Warnings), "[]"); *sum.Basis != c.basis || !strings.Contains(said, c.warning) || (said == "") != (c.warning == "") {
			t.Errorf("%s: basis %s, warnings %q", name, *sum.Basis, said)
		}
	}
}

func TestPeriodThatFitsTheFrames(t *testing.T) {
	for name, c := range map[string]struct {
		stated time.Duration
		frames buckets
		hz     float64
		janky  int
	}{
		"a cap of 30 on 60 Hz":    {30, buckets{33: 590, 50: 1}, 60, 1},
		"a cap of 30 on 120 Hz":   {30, buckets{33: 590, 42: 13}, 120, 13},
		"a cap of 40 on 120 Hz":   {30, buckets{24: 300, 25: 300, 33: 13}, 120, 13},
		"a cap of 45 on 90 Hz":    {60, buckets{22: 900, 33: 9}, 90, 9},
		"72 Hz":                   {60, buckets{13: 900, 27: 9}, 72, 9},
		"a true 30 Hz":            {30, buckets{33: 590, 66: 4}, 30, 4},
		"jitter":                  {60, buckets{14: 4, 15: 30, 16: 900, 17: 30, 19: 4}, 60, 0},
		"a switch of rate":        {60, buckets{8: 1, 16: 900, 25: 1}, 60, 1},
		"frames that fit nothing": {60, buckets{21: 700, 22: 150, 25: 100, 26: 50}, 60, 0},
	} {
		if m := ofBuckets(t, time.Second/c.stated, c.frames).Timestats; m.Rates[0].Hz != c.hz || m.JankyFrames != c.janky {
			t.Errorf("%s: %v Hz, %d janky", name, m.Rates[0].Hz, m.JankyFrames)
		}
	}
	near(t, "no rate, and faster than 60 Hz", ofBuckets(t, 0, buckets{11: 500}).Timestats.AvgFPS, 90, 0.001)
	near(t, "no rate, and slower", ofBuckets(t, 0, buckets{22: 500}).Timestats.Rates[0].Hz, 60, 0)
}

func TestManyDifferentFrameTimes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	intervals := make([]time.Duration, 20_000)
	for i := range intervals {
		intervals[i] = time.Duration(1+r.IntN(400_000)) * time.Microsecond
	}
	m := mustReport(t, sessionOf(sample.Options{}, sample.Presents{Period: hz60, Intervals: intervals})).Exact
	slices.Sort(intervals)
	near(t, "frames", float64(m.Frames), 20_000, 0)
	near(t, "P90", *m.P90Ms, units.Millis(intervals[17_999]), 0.005)
}
