package frames_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/units"
)

// The histogram is the example in Android's guide to frame rates.
func TestGuideHistogram(t *testing.T) {
	m := ofBuckets(0, buckets{16: 850, 33: 100, 50: 35, 66: 10, 102: 5})
	near(t, "average", m.AvgFPS, 48.98, 0.005)
	near(t, "P90", *m.P90FPS, 30.3, 0.005)
	near(t, "P99", *m.P99FPS, 15.15, 0.005)
	equal(t, "janky", m.JankyFrames, 150)
	equal(t, "below the target", m.BelowTargetPercent, 15)
	equal(t, "slow at 20", m.Slow20Percent, 1.5)
	equal(t, "slow at 30", m.Slow30Percent, 5)
	near(t, "1% low", *m.Low1AvgFPS, 12, 0.001)               // five at 100 ms and five at 66.7
	near(t, "hitch rate", m.HitchMsPerS, 3750/20.41667, 0.01) // 225 periods over 20.4 s
}

func TestSlowAndFrozenFramesGoByAndroidsLimits(t *testing.T) {
	m := ofTimes(millis(34.9, 35, 50.9, 51, 700, 700.1))
	equal(t, "slow at 30", m.Slow30Frames, 5)
	equal(t, "slow at 20", m.Slow20Frames, 3)
	equal(t, "frozen", m.FrozenFrames, 1)
}

func TestSlowSessionIsMoreThanAQuarter(t *testing.T) {
	atLimit := ofBuckets(hz60, buckets{16: 75, 54: 25})
	equal(t, "25% at 20 FPS", atLimit.SlowSession20FPS, false)
	equal(t, "25% at 30 FPS", atLimit.SlowSession30FPS, false)
	over := ofBuckets(hz60, buckets{34: 74, 50: 26})
	equal(t, "0% at 20 FPS", over.SlowSession20FPS, false)
	equal(t, "26% at 30 FPS", over.SlowSession30FPS, true)
	equal(t, "26% at 20 FPS", ofBuckets(hz60, buckets{16: 74, 54: 26}).SlowSession20FPS, true)
}

func TestPercentilesNeedEnoughFrames(t *testing.T) {
	for _, n := range []int{1, 9, 10, 99, 100, 999, 1000} {
		m := ofTimes(repeat(n, hz60))
		equal(t, "has a median", m.P50Ms != nil, true)
		equal(t, "has P90", m.P90Ms != nil, n >= 10)
		equal(t, "has P99", m.P99Ms != nil, n >= 100)
		equal(t, "has a 1% low", m.Low1AvgFPS != nil, n >= 100)
		equal(t, "has P99.9", m.P999Ms != nil, n >= 1000)
		equal(t, "has a 0.1% low", m.Low01AvgFPS != nil, n >= 1000)
	}
}

func TestPercentilesAreOrderedAndTrue(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		lengths := make([]time.Duration, 1000+r.IntN(4000))
		var counts frames.Histogram
		for i := range lengths {
			lengths[i] = time.Duration(min(4000+r.ExpFloat64()*float64(1000+seed*3000), 4e6)) * time.Microsecond
			counts[frames.BucketOf(lengths[i])]++
		}
		var tally frames.Tally
		tally.AddPolled(&frames.Polled{Period: hz60, Intervals: counts})
		tally.AddExact(hz60, lengths...)
		figures, _ := tally.Figures(defaultTarget)
		exact := figures.In(frames.Exact)
		bucketed := figures.In(frames.Timestats)

		for _, m := range []*frames.Metrics{exact, bucketed} {
			order := []float64{m.MinMs, *m.P1Ms, *m.P25Ms, *m.P50Ms, *m.P75Ms, *m.P90Ms, *m.P99Ms, *m.P999Ms, m.MaxMs}
			if !slices.IsSorted(order) {
				t.Fatalf("seed %d: out of order: %v", seed, order)
			}
		}
		if exact.Histogram != counts || exact.Slow20Frames != bucketed.Slow20Frames || exact.Slow30Frames != bucketed.Slow30Frames {
			t.Fatalf("seed %d: the two bases sort frames differently", seed)
		}
		slices.Sort(lengths)
		for permille, got := range map[int]*float64{500: exact.P50Ms, 900: exact.P90Ms, 990: exact.P99Ms, 999: exact.P999Ms} {
			rank := (len(lengths)*permille + 999) / 1000
			near(t, "percentile", *got, units.Millis(lengths[rank-1]), 0.005)
		}
	}
}

func TestManyDifferentFrameTimes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	lengths := make([]time.Duration, 20_000)
	for i := range lengths {
		lengths[i] = time.Duration(1+r.IntN(400_000)) * time.Microsecond
	}
	m := ofTimes(lengths)
	slices.Sort(lengths)
	equal(t, "frames", m.Frames, 20_000)
	near(t, "P90", *m.P90Ms, units.Millis(lengths[17_999]), 0.005)
}

func TestLowsAreTheMeanOfTheSlowestFrames(t *testing.T) {
	m := ofTimes(append(repeat(1998, 10*ms), 100*ms, 300*ms))
	equal(t, "0.1% low", *m.Low01AvgFPS, 5)
	near(t, "1% low", *m.Low1AvgFPS, 1000.0/29, 0.001) // 18 frames of 10 ms, and those two
}

func TestTheUsualFrameLeavesOutSpikesUnlessMostFramesAreSpikes(t *testing.T) {
	few := ofTimes(append(repeat(98, 20*ms), 100*ms, 400*ms))
	equal(t, "spikes", few.SpikeFrames, 1)
	near(t, "usual frame", few.UsualMs, (98*20+100)/99.0, 0.001)

	most := ofTimes(append(repeat(30, 20*ms), repeat(70, 120*ms)...))
	equal(t, "spikes of a slow game", most.SpikeFrames, 0)
	equal(t, "usual frame of a slow game", most.UsualMs, 90)
}

func TestPerfDogJank(t *testing.T) {
	for _, c := range []struct {
		name            string
		lengths         []time.Duration
		janks, bigJanks int
	}{
		{name: "over two film frames", lengths: millis(16, 16, 16, 84), janks: 1},
		{name: "on that limit", lengths: millis(16, 16, 16, 83.35)},
		{name: "under twice the mean before", lengths: millis(60, 60, 60, 119)},
		{name: "too few frames before", lengths: millis(16, 16, 200)},
		{name: "on and over three film frames", lengths: millis(16, 16, 16, 125.02, 16, 16, 16, 126), janks: 2, bigJanks: 1},
	} {
		m := ofTimes(c.lengths)
		equal(t, c.name+": janks", *m.PerfDogJank, c.janks)
		equal(t, c.name+": big janks", *m.PerfDogBigJank, c.bigJanks)
	}
}

func TestASequenceContinuesFromOneBatchToTheNext(t *testing.T) {
	var tally frames.Tally
	var last frames.Last
	for _, batch := range [][]time.Duration{millis(20, 20), millis(20, 100, 40, 60, 60, 60, 20)} {
		tally.AddRun(hz60, batch, last.Follow(batch))
	}
	figures, _ := tally.Figures(defaultTarget)
	equal(t, "janks", *figures.Exact.PerfDogJank, 1)
	equal(t, "stutter", *figures.Exact.PerfDogStutterPercent, 25)
	equal(t, "change from frame to frame", *figures.Exact.FrameDeltaMs, 25) // the mean of 0, 0, 80, 60, 20, 0, 0 and 40
}

func TestGroupsAgreeWithTheCounts(t *testing.T) {
	var tally frames.Tally
	tally.AddPolled(&frames.Polled{Period: hz120, Intervals: buckets{8: 400, 16: 10}.histogram()})
	tally.AddPolled(&frames.Polled{Period: hz60, Intervals: buckets{16: 5, 33: 100, 66: 2}.histogram()})
	figures, _ := tally.Figures(defaultTarget)
	want := []frames.Group{
		{Bucket: frames.BucketOf(8 * ms), Frames: 400, Band: frames.OnPace},
		{Bucket: frames.BucketOf(16 * ms), Frames: 5, Band: frames.OnPace},
		{Bucket: frames.BucketOf(16 * ms), Frames: 10, Band: frames.Janky, Janky: true},
		{Bucket: frames.BucketOf(33 * ms), Frames: 100, Band: frames.OnPace, BelowTarget: true},
		{Bucket: frames.BucketOf(66 * ms), Frames: 2, Band: frames.Slow20, Janky: true, BelowTarget: true},
	}
	if got := figures.Timestats.Groups(); !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
