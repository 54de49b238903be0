package frames_test

import (
	"reflect"
	"slices"
	"testing"

	"frametop/stats/frames"
)

// A new field of Metrics fails this if a recount gets it wrong. If no pace can change the field, it belongs in takeLengths.
func TestARecountGivesWhatTheFramesThemselvesWould(t *testing.T) {
	lengths := slices.Concat(repeat(1200, hz60), repeat(300, 2*hz60), repeat(30, 3*hz60), repeat(3, 8*hz60))
	saved := ofTimes(lengths).Metrics
	target := frames.ChooseTarget(30, 0)
	got := saved.Recount(defaultTarget.FPS, frames.CommonPacing(target, []*frames.Metrics{&saved}))

	var tally frames.Tally
	tally.AddRun(hz60, lengths, new(frames.Last).Follow(lengths))
	figures, _ := tally.Figures(target)
	want := figures.Exact.Metrics
	equal(t, "janky frames before", saved.JankyFrames, 333)
	equal(t, "janky frames after", got.JankyFrames, 33)

	near(t, "hitch rate", got.HitchMsPerS, want.HitchMsPerS, 0.01)
	for field := range reflect.TypeFor[frames.Metrics]().Fields() {
		if !field.IsExported() || field.Name == "HitchMsPerS" {
			continue
		}
		gotField := reflect.ValueOf(got).FieldByIndex(field.Index)
		wantField := reflect.ValueOf(want).FieldByIndex(field.Index)
		if !reflect.DeepEqual(gotField.Interface(), wantField.Interface()) {
			t.Errorf("%s = %v, want %v", field.Name, reflect.Indirect(gotField), reflect.Indirect(wantField))
		}
	}
}

func TestRunsAreComparedAtTheFastestOfTheirPaces(t *testing.T) {
	fast := ofTimes(repeat(100, hz60)).Metrics
	slow := ofTimes(repeat(100, 2*hz60)).Metrics
	pacing := frames.CommonPacing(defaultTarget, []*frames.Metrics{&slow, &fast})
	equal(t, "the slow run's janky frames by itself", slow.JankyFrames, 0)
	equal(t, "the slow run's janky frames", slow.Recount(defaultTarget.FPS, pacing).JankyFrames, 100)
	equal(t, "the fast run's janky frames", fast.Recount(defaultTarget.FPS, pacing).JankyFrames, 0)
}

func TestPoolingKeepsTheLengthOfLongFreezes(t *testing.T) {
	first := ofTimes(append(repeat(60, hz60), millis(4000, 2000)...)).Metrics
	second := ofTimes(repeat(60, hz60)).Metrics
	pooled := frames.Pooled(defaultTarget, &first, &second).Timestats
	equal(t, "frames", pooled.Frames, 122)
	equal(t, "longest", pooled.MaxMs, 4000)
	equal(t, "unbounded frames", *pooled.UnboundedFrames, 0)
	near(t, "average", pooled.AvgFPS, 122.0/8, 0.005)
}

func TestJoiningKeepsTheAverageAndTheLongestFrameExact(t *testing.T) {
	first := ofTimes(repeat(10, 20*ms)).Metrics
	second := ofTimes(repeat(10, 160*ms)).Metrics
	joined := frames.Joined(defaultTarget, &first, &second).Timestats
	equal(t, "average", joined.AvgMs, 90)
	equal(t, "longest", joined.MaxMs, 160)
}

func TestLooksCapped(t *testing.T) {
	equal(t, "half the refresh rate", ofBuckets(hz60, buckets{16: 20, 33: 60, 50: 20}).LooksCapped(30), true)
	equal(t, "a steady 45 FPS", ofBuckets(0, buckets{21: 30, 22: 70}).LooksCapped(45), true)
	equal(t, "45 FPS as a mix of 60 and 30", ofBuckets(hz60, buckets{16: 67, 33: 33}).LooksCapped(45), false)
}
