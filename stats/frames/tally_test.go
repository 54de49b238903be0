package frames_test

import (
	"reflect"
	"testing"
	"time"

	"frametop/stats/frames"
)

func TestTimestampsArePreferredUnlessTheyMissedFrames(t *testing.T) {
	for _, c := range []struct {
		name    string
		counted buckets
		stamped []time.Duration
		want    frames.Basis
	}{
		{name: "only timestats", counted: buckets{16: 1000}, want: frames.Timestats},
		{name: "only timestamps", stamped: repeat(5, hz60), want: frames.Exact},
		{name: "99% covered", counted: buckets{16: 1000}, stamped: repeat(990, hz60), want: frames.Exact},
		{name: "under 99% covered", counted: buckets{16: 1000}, stamped: repeat(989, hz60), want: frames.Timestats},
		{name: "the worst frame is missed", counted: buckets{16: 1000, 66: 1}, stamped: repeat(1000, hz60), want: frames.Timestats},
		{
			name:    "one of two spikes is missed",
			counted: buckets{16: 1000, 300: 2},
			stamped: append(repeat(1000, hz60), 283*ms),
			want:    frames.Timestats,
		},
		{
			name:    "a spike lies on the edge of two buckets",
			counted: buckets{16: 1000, 300: 1},
			stamped: append(repeat(1000, hz60), 250*ms),
			want:    frames.Exact,
		},
	} {
		var tally frames.Tally
		tally.AddPolled(&frames.Polled{Period: hz60, Intervals: c.counted.histogram()})
		tally.AddExact(hz60, c.stamped...)
		figures, _ := tally.Figures(defaultTarget)
		equal(t, c.name, *figures.Basis, c.want)
	}
}

func TestNoFramesGiveNoFigures(t *testing.T) {
	figures, _ := new(frames.Tally).Figures(defaultTarget)
	equal(t, "figures", figures, frames.Figures{})
}

// addFrames gives a tally some frames of every kind.
func addFrames(tally *frames.Tally, period time.Duration) {
	lengths := append(repeat(50, period), 200*ms)
	tally.AddRun(period, lengths, new(frames.Last).Follow(lengths))
	tally.AddPolled(&frames.Polled{Period: period, Intervals: buckets{16: 50}.histogram(), Timed: millis(2000)})
}

func sameFigures(t *testing.T, got, want *frames.Tally) {
	t.Helper()
	gotFigures, _ := got.Figures(defaultTarget)
	wantFigures, _ := want.Figures(defaultTarget)
	for _, basis := range []frames.Basis{frames.Exact, frames.Timestats} {
		if !reflect.DeepEqual(gotFigures.In(basis), wantFigures.In(basis)) {
			t.Errorf("%s: got %+v\nwant %+v", basis, gotFigures.In(basis), wantFigures.In(basis))
		}
	}
}

func TestMergingEqualsCountingTogether(t *testing.T) {
	var merged, together frames.Tally
	for _, period := range []time.Duration{hz60, hz120, hz60} {
		var part frames.Tally
		addFrames(&part, period)
		merged.Merge(&part)
		addFrames(&together, period)
	}
	sameFigures(t, &merged, &together)
}

func TestACloneIsIndependent(t *testing.T) {
	var original, want frames.Tally
	addFrames(&original, hz60)
	addFrames(&want, hz60)
	clone := original.Clone()
	addFrames(&original, hz60)
	sameFigures(t, &clone, &want)
}
