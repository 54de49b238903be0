package frames_test

import (
	"encoding/json"
	"testing"
	"time"

	"frametop/stats/frames"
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

func TestEachBucketHoldsItsRange(t *testing.T) {
	for b := range frames.OpenBucket {
		lo, hi := b.Range()
		if frames.BucketOf(lo) != b || frames.BucketOf(hi-1) != b || frames.BucketOf(hi) != b+1 {
			t.Errorf("bucket %d has the range %v to %v", b.Label(), lo, hi)
		}
	}
}

func TestBucketCountsAsItsMultipleOfThePeriod(t *testing.T) {
	for _, c := range []struct {
		name          string
		hz            time.Duration
		frames        buckets
		fps, phoneFPS float64
	}{
		{name: "60 Hz", hz: 60, frames: buckets{16: 100}, fps: 60, phoneFPS: 62.5},
		{name: "90 Hz", hz: 90, frames: buckets{11: 100}, fps: 90, phoneFPS: 90.909},
		{name: "120 Hz", hz: 120, frames: buckets{8: 100}, fps: 120, phoneFPS: 125},
		{name: "144 Hz", hz: 144, frames: buckets{6: 100}, fps: 144, phoneFPS: 166.667},
		{name: "25.0 ms lies on an edge", hz: 120, frames: buckets{24: 50, 25: 50}, fps: 40, phoneFPS: 40.816},
		{name: "no multiple gives the middle", hz: 60, frames: buckets{28: 50, 19: 50}, fps: 41.667, phoneFPS: 42.553},
		{name: "several multiples give the middle", hz: 60, frames: buckets{200: 100}, fps: 5.682, phoneFPS: 5},
	} {
		m := ofBuckets(time.Second/c.hz, c.frames)
		near(t, c.name+": average", m.AvgFPS, c.fps, 0.001)
		near(t, c.name+": the phone's average", *m.DeviceAvgFPS, c.phoneFPS, 0.001)
		if r := m.AvgFPSRange; m.AvgFPS < r[0] || m.AvgFPS > r[1] {
			t.Errorf("%s: %v lies outside its range %v", c.name, m.AvgFPS, *r)
		}
	}
}

func TestAFrameOfTheOpenBucketCountsAsASecondUnlessItWasTimed(t *testing.T) {
	untimed := ofBuckets(hz60, buckets{16: 60, 1000: 1})
	equal(t, "untimed: average", untimed.AvgFPS, 30.5)
	equal(t, "untimed: unbounded frames", *untimed.UnboundedFrames, 1)
	equal(t, "untimed: lowest possible average", untimed.AvgFPSRange[0], 0)

	var tally frames.Tally
	tally.AddPolled(&frames.Polled{Period: hz60, Intervals: buckets{16: 60}.histogram(), Timed: millis(3000)})
	figures, _ := tally.Figures(defaultTarget)
	equal(t, "timed: average", figures.Timestats.AvgFPS, 15.25)
	equal(t, "timed: longest", figures.Timestats.MaxMs, 3000)
	equal(t, "timed: unbounded frames", *figures.Timestats.UnboundedFrames, 0)
}

func TestHistogramInJSON(t *testing.T) {
	want := buckets{8: 1, 16: 30, 1000: 2}.histogram()
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "JSON", string(data), `{"8":1,"16":30,"1000":2}`)

	var got frames.Histogram
	if err := json.Unmarshal(data, &got); err != nil || got != want {
		t.Errorf("read back as %v, %v", got, err)
	}
	for _, damaged := range []string{`{"35":1}`, `{"16":-1}`} {
		if json.Unmarshal([]byte(damaged), &got) == nil {
			t.Errorf("%s was accepted", damaged)
		}
	}
}

func TestAFrameTimeFromTimestatsIsWrittenAsItsBucket(t *testing.T) {
	equal(t, "exact", frames.Exact.FrameTime(16.667, 1), "16.7 ms")
	for length, want := range map[float64]string{16: "16 to 17 ms", 200: "151 to 201 ms", 1000: "951 ms or more", 2500: "about 2.5 s"} {
		equal(t, "timestats", frames.Timestats.FrameTime(length, 1), want)
	}
}
