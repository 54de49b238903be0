package layer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/layer"
	"frametop/stats/sample"
)

func TestListHasTheLikeliestGameFirstAndEachLayersLiveRate(t *testing.T) {
	r := newRun(t)
	r.draw(5*time.Second, statusBar, splash, window, game)
	for range 4 {
		r.poll(block(game, buckets{33: 15}), block(statusBar, buckets{16: 30}))
	}
	var got []string
	for _, l := range r.List(r.now) {
		got = append(got, fmt.Sprint(l.Name, " ", l.Frames, l.LiveFPS, l.Followed))
	}
	want := []string{game + " 360 30 true", window + " 300 0 false", splash + " 300 0 false", statusBar + " 420 60 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestALayerAtOneFrameASecondIsNotSilent(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(time.Second)
	equal(t, "silence after 1 s", r.Silence(r.now).Round(ms), 0)
	r.draw(2 * time.Second)
	equal(t, "silence after 3 s", r.Silence(r.now).Round(ms), 3*time.Second)
	equal(t, "silent", r.Watch().Silent, true)
}

func TestSurfacesPastTheLimitAreRefused(t *testing.T) {
	poll := &sample.Poll{}
	for i := range sample.MaxLayers + 2 {
		poll.Layers = append(poll.Layers, block(fmt.Sprintf("a.b/c%d", i), buckets{16: 1}))
	}
	added := layer.NewSet(sample.Options{}).Add(&sample.Sample{Poll: poll}, layer.Moment{})
	equal(t, "refused", added.Refused, 2)
}

func TestFramesAreTalliedInTheirSegment(t *testing.T) {
	r := newRun(t)
	for segment, length := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		r.now.Segment = segment
		r.draw(length, game)
	}
	tally := r.InSegments([]int{0, 2})
	equal(t, "frames", tally.Timestats().All.Count(), 300)
}

func TestAResetDropsTheCountsAndKeepsTheChoice(t *testing.T) {
	r := newRun(t)
	r.draw(10*time.Second, game)
	r.reset(false)
	r.draw(time.Second, game, video)
	r.wantFollowed(game, 60)
	wantAbsences(r, frames.Timestats, r.course())
}

func TestTimestampsFromBeforeAResetAreDropped(t *testing.T) {
	r := newRun(t)
	r.draw(time.Second, game)
	r.reset(false)
	r.stamp(sample.Presents{Start: -300 * ms, Intervals: []time.Duration{200 * ms, 100 * ms, 20 * ms, 20 * ms}})
	equal(t, "frames", r.figures().Exact.Frames, 2)
	equal(t, "longest", r.figures().Exact.MaxMs, 20)
}

func TestFramesAcrossAGapAreNotNeighbours(t *testing.T) {
	r := newRunWith(t, sample.Options{Source: sample.FromLatency})
	r.stamp(sample.Presents{Intervals: []time.Duration{hz60, hz60, hz60}})
	r.stamp(sample.Presents{Intervals: []time.Duration{200 * ms, 200 * ms}, AfterGap: true})
	equal(t, "PerfDog's janks", *r.figures().Exact.PerfDogJank, 0)
	equal(t, "change from frame to frame", *r.figures().Exact.FrameDeltaMs, 0)
}

func TestACloneIsIndependent(t *testing.T) {
	original := newRun(t)
	original.draw(time.Second, game)
	clone := &run{Set: original.Clone(0), t: t, now: original.now}

	original.draw(time.Second, game)
	original.draw(time.Second, recreated)
	clone.draw(pollInterval, game)

	original.wantFollowed(recreated, 180)
	clone.wantFollowed(game, 90)
	inSegment := clone.InSegments([]int{0})
	equal(t, "the clone's frames in its segment", inSegment.Timestats().All.Count(), 90)
}

func TestTheLastFewFramesOfALayerCameAtTheStartOfTheirPoll(t *testing.T) {
	r := newRun(t)
	r.draw(time.Second, game)
	r.poll(block(game, buckets{16: 6}))
	r.draw(1500 * ms)
	equal(t, "silence", r.Silence(r.now).Round(ms), 1900*ms)
}
