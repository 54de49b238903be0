package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
)

func TestOnlySystemUIGivesNoReport(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(4, bar)
	if _, err := s.Report(); !offers(err, bar) {
		t.Errorf("the error should name the layer: %v", err)
	}
}

func TestUsersChoiceSticksAndHasItsHistory(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(6, game, bar)
	s.event(sample.EventFollow, bar)
	s.draw(20, game)
	s.wants(t, bar, 180)
	s.event(sample.EventFollow, "")
	s.draw(1, game)
	s.wants(t, game, 810)
}

func TestFilter(t *testing.T) {
	s := newScript(sample.Options{Filter: sample.Filter{Layer: "statusbar"}})
	s.draw(2, game, bar)
	s.wants(t, bar, 60)

	s = newScript(sample.Options{Filter: sample.Filter{Package: "org.kit"}})
	s.draw(2, game, bar)
	if _, err := s.Report(); !offers(err, game) || !offers(err, bar) {
		t.Errorf("the error should name the layers: %v", err)
	}
}

func TestSilenceThenPause(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(10, game)
	s.draw(6)
	if snap := s.Snapshot(); snap.Silence != 3*time.Second || snap.Summary.Layers[0].LiveFPS != 0 {
		t.Errorf("after 3 s of nothing: silence %v", snap.Silence)
	}
	s.poll(map[string]buckets{game: {16: 20, 1000: 1}})
	s.draw(20)
	s.poll(map[string]buckets{game: {16: 20, 1000: 1}})
	sum := mustReport(t, s.Session)
	if sum.Timestats.FrozenFrames != 1 || len(sum.Pauses) != 1 {
		t.Fatalf("3 s is a freeze and 10 s a pause; got %d frozen, pauses %v", sum.Timestats.FrozenFrames, sum.Pauses)
	}
	near(t, "pause", sum.Pauses[0].DurationS, 10, 0.5)
}

func TestRecentIsTheLastFiveSeconds(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(20, game)
	for range 10 {
		s.poll(map[string]buckets{game: {33: 15}})
	}
	snap := s.Snapshot()
	near(t, "recent", snap.Timeline.CauseInputs().Now(snap.Timeline.Latest(), nil).FPS, 30, 0.001)
	near(t, "whole", snap.Summary.Timestats.AvgFPS, 50, 0.001)
}

func TestMarkersSplitAndResetStartsAgain(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(4, game)
	s.event(sample.EventMarker, "")
	s.poll(map[string]buckets{game: {33: 15}})
	s.event(sample.EventName, "boss fight")
	s.event(sample.EventMarker, "")
	s.draw(2, game)
	var got []string
	for _, seg := range mustReport(t, s.Session).Segments {
		got = append(got, fmt.Sprint(seg.Name, " ", seg.StartS, " ", seg.DurationS, " ", seg.Timestats.AvgFPS))
	}
	if want := []string{"start 0 2 60", "boss fight 2 0.5 30", "marker 2 2.5 1 60"}; !slices.Equal(got, want) {
		t.Errorf("segments %q, want %q", got, want)
	}

	s.event(sample.EventReset, "")
	s.draw(2, game)
	s.wants(t, game, 60)
	if sum := mustReport(t, s.Session); *sum.DurationS != 1 || len(sum.Segments) != 0 {
		t.Errorf("after a reset: %v s, %d segments", *sum.DurationS, len(sum.Segments))
	}
}

func TestMissingReadingsAreNil(t *testing.T) {
	s := newScript(sample.Options{})
	s.read(readings{series.BatteryC: 31.5})
	s.draw(2, game)
	sum := mustReport(t, s.Session)
	if c := sum.Conditions; c.ThermalStatus != nil || c.Charging != nil || c.FrameRateVote != nil || c.BatteryC.Max != 31.5 {
		t.Errorf("%+v", c)
	}
	if sum.Exact != nil || sum.Causes.Blame != nil || sum.Causes.DroppedFrames != nil || sum.Causes.NotMeasured.Blame == "" {
		t.Errorf("%+v", sum.Causes)
	}
}

func TestLayerLimit(t *testing.T) {
	p := &sample.Poll{Layers: make([]sample.Counts, sample.MaxLayers+1)}
	for i := range p.Layers {
		p.Layers[i].Surface, p.Layers[i].Intervals[16] = fmt.Sprintf("a.b/c%d", i), 1
	}
	s := New(sample.Options{})
	s.Add(sample.Sample{Poll: p})
	if sum := mustReport(t, s); len(sum.Layers) != sample.MaxLayers || !strings.Contains(sum.Warnings[0].String(), "More than 10000 layers") {
		t.Errorf("%d layers, warnings %q", len(sum.Layers), sum.Warnings)
	}
}

func TestMarksStayInOrderAndSnapshotsStayAsTheyWere(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(4, game)
	s.event(sample.EventMarker, "")
	before := s.Snapshot().Timeline.Marks
	s.event(sample.EventName, "boss")
	s.Add(sample.Sample{At: s.at, Events: []sample.Event{{Kind: sample.EventGap, Since: time.Second, Text: "gap"}}})
	s.draw(12)
	if got := fmt.Sprint(before, s.Snapshot().Timeline.Marks); got != "[{3 2s 2s marker 1}] [{2 1s 2s gap} {3 2s 2s boss} {1 2s 8s pause}]" {
		t.Error(got)
	}
}

func BenchmarkSnapshotAfterRefreshSwitches(b *testing.B) {
	for _, length := range []time.Duration{time.Minute, 8 * time.Hour} {
		s := New(sample.Options{Source: sample.FromPhone})
		for at := 500 * ms; at <= length; at += 500 * ms {
			period := []time.Duration{hz60, hz120}[at/(3*time.Second)%2]
			c := sample.Counts{Surface: game, Period: period}
			c.Intervals[frames.BucketOf(period)] = int(500 * ms / period)
			s.Add(sample.Sample{At: at, Period: period, Poll: &sample.Poll{Layers: []sample.Counts{c}}})
		}
		b.Run(length.String(), func(b *testing.B) {
			for b.Loop() {
				s.Snapshot()
			}
		})
	}
}

// offers reports whether an error names a layer as one that could be followed.
func offers(err error, layer string) bool {
	noFrames, ok := errors.AsType[*NoFramesError](err)
	return ok && strings.Contains(strings.Join(noFrames.Others(), ""), layer)
}
