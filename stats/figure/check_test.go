package figure_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/figure"
	"frametop/stats/series"
	"frametop/stats/summary"
)

var nothingAllowed = figure.Allowances{}

func TestARunWithoutHangsIsCheckedAsItWasMeasured(t *testing.T) {
	s := fromTimestamps(append(repeat(1500, hz60), 2*time.Second))
	for _, f := range frameFigures(t) {
		value := *f.Of(figure.Best(s))
		equal(t, f.Name, check(t, f.Name, s, nothingAllowed), figure.Checked{Value: value, Worst: value})
	}
}

// A frame of just over 5 s is a pause, and in no figure. A check must still count it, or a freeze could pass by growing.
func TestAPauseIsCheckedAsAFrameOfItsLength(t *testing.T) {
	const pause = 5010 * time.Millisecond
	for _, n := range []int{130, 1250} {
		withFrame := fromTimestamps(slices.Insert(repeat(n, hz60), n/2, pause))
		withPause := fromTimestamps(repeat(n, hz60))
		withPause.Pauses = []summary.Interval{{StartS: 1, DurationS: pause.Seconds()}}

		for _, f := range frameFigures(t) {
			want := f.Of(figure.Best(withFrame))
			if want == nil || f.Worse == series.NeitherWorse {
				continue
			}
			// The margin allows for a percentile, of which a check knows only the bucket.
			if got := check(t, f.Name, withPause, nothingAllowed).Value; math.Abs(got-*want) > 0.03**want {
				t.Errorf("%s of %d frames is %v with the pause, and %v with the frame: see its row's worst", f.Name, n, got, *want)
			}
		}
	}
}

func TestPausesMoveAPercentileToASlowerFrame(t *testing.T) {
	lengths := append(repeat(90, hz60), repeat(10, 4*hz60)...)
	for _, c := range []struct {
		name   string
		run    *summary.Summary
		pauses int
		want   float64
	}{
		{name: "the end of its bucket, within the longest frame", run: fromTimestamps(lengths), pauses: 1, want: 66.667},
		{name: "the label of its bucket", run: fromTimestats(lengths), pauses: 1, want: 66},
		{name: "a pause itself", run: fromTimestamps(lengths), pauses: 12, want: 8000},
	} {
		c.run.Pauses = slices.Repeat([]summary.Interval{{DurationS: 8}}, c.pauses)
		equal(t, c.name, check(t, "p90_ms", c.run, nothingAllowed).Value, c.want)
		equal(t, c.name+", as a rate", math.Round(check(t, "p90_fps", c.run, nothingAllowed).Value), math.Round(1000/c.want))
	}
}

func TestAllowancesLeaveHangsOut(t *testing.T) {
	s := fromTimestamps(repeat(600, hz60))
	s.Pauses = []summary.Interval{{StartS: 1, DurationS: 6}}
	s.OpenFrame = &summary.Interval{StartS: 16, DurationS: 2}
	for _, c := range []struct {
		allowed                        figure.Allowances
		longestMs, frozen, jankyFrames float64
		hangs                          figure.Hangs
	}{
		{allowed: nothingAllowed, longestMs: 6000, frozen: 2, jankyFrames: 2, hangs: figure.Hangs{Pauses: 1, OpenFrame: true}},
		{allowed: figure.Allowances{MissingTime: true}, longestMs: 6000, frozen: 2, hangs: figure.Hangs{Pauses: 1, OpenFrame: true}},
		{allowed: figure.Allowances{Pauses: true}, longestMs: 2000, frozen: 1, hangs: figure.Hangs{OpenFrame: true}},
		{allowed: figure.Allowances{OpenFrame: true}, longestMs: 6000, frozen: 1, jankyFrames: 1, hangs: figure.Hangs{Pauses: 1}},
		{allowed: figure.Allowances{Pauses: true, OpenFrame: true}, longestMs: 16.667},
	} {
		equal(t, "max_ms", check(t, "max_ms", s, c.allowed), figure.Checked{Value: c.longestMs, Worst: c.longestMs, Hangs: c.hangs})
		equal(t, "frozen_frames", check(t, "frozen_frames", s, c.allowed).Value, c.frozen)
		equal(t, "janky_frames", check(t, "janky_frames", s, c.allowed).Value, c.jankyFrames)
	}
}

func TestAHangAtTheEndThatIsAlsoAPauseCountsOnce(t *testing.T) {
	s := fromTimestamps(repeat(600, hz60))
	s.Pauses = []summary.Interval{{StartS: 10, DurationS: 8}}
	s.OpenFrame = &summary.Interval{StartS: 10.1, DurationS: 7.5}
	equal(t, "frozen_frames", check(t, "frozen_frames", s, nothingAllowed).Value, 1)
}

func TestHangsAreNamedOnlyIfTheyChangedTheFigure(t *testing.T) {
	s := fromTimestamps(append(repeat(600, hz60), 3*time.Second))
	s.OpenFrame = &summary.Interval{StartS: 13, DurationS: 1}
	equal(t, "max_ms", check(t, "max_ms", s, nothingAllowed), figure.Checked{Value: 3000, Worst: 3000})
}

func TestHangsSayWhatWouldAllowThem(t *testing.T) {
	for hangs, want := range map[figure.Hangs]string{
		{Pauses: 2}:                  "pauses<=2",
		{OpenFrame: true}:            "open_frames<=1",
		{Pauses: 1, OpenFrame: true}: "pauses<=1,open_frames<=1",
	} {
		equal(t, hangs.String(), hangs.AllowedBy(), want)
	}
}

func TestAnUnboundedFrameMayHaveTakenAllTheUnexplainedTime(t *testing.T) {
	s := fromTimestats(append(repeat(600, hz60), 4*time.Second))
	s.DurationS = new(14.0)

	// The other frames took 10 s. The dump's clock adds a second of doubt, and the bucket 49 ms.
	longest := check(t, "max_ms", s, nothingAllowed)
	equal(t, "max_ms", longest.Value, 1000)
	equal(t, "max_ms at worst", math.Round(longest.Worst), 5049)
	equal(t, "avg_fps at worst", check(t, "avg_fps", s, nothingAllowed).Worst, 39.936)
	equal(t, "frozen_frames at worst", check(t, "frozen_frames", s, nothingAllowed).Worst, 1)
	equal(t, "p99_ms at worst", check(t, "p99_ms", s, nothingAllowed).Worst, 16)

	for name, duration := range map[string]*float64{"unknown": nil, "shorter than the frames": new(5.0)} {
		s.DurationS = duration
		equal(t, "max_ms at worst if the run's length is "+name, check(t, "max_ms", s, nothingAllowed).Worst, math.Inf(1))
	}
}

func TestAPercentileAmongUnboundedFramesGrowsWithThem(t *testing.T) {
	s := fromTimestats(append(repeat(60, hz60), repeat(10, time.Second)...))
	s.DurationS = new(12.0)
	c := check(t, "p90_ms", s, nothingAllowed)
	equal(t, "p90_ms", c.Value, 1000)
	equal(t, "p90_ms at worst, in tens", math.Round(c.Worst/10), 349)
}

func TestTheLengthOfASceneThatWasCutShortIsALowerBound(t *testing.T) {
	s := &summary.Summary{DurationS: new(12.0)}
	equal(t, "whole", check(t, figure.Length, s, nothingAllowed), figure.Checked{Value: 12, Worst: 12})
	s.CutShort = true
	equal(t, "cut short", check(t, figure.Length, s, nothingAllowed), figure.Checked{Value: 12, Worst: math.Inf(1), AtLeast: true})
}

func TestTimeToThrottleWithoutASoak(t *testing.T) {
	const name = "soak.throttled_after_s"
	s := &summary.Summary{DurationS: new(90.0), SlowStretches: []cause.SlowStretch{}}
	_, measured := figure.MustLookup(name).Check(figure.Best(s), nothingAllowed)
	equal(t, "measured without a temperature", measured, false)

	s.Series = series.Set{series.SkinC: {Max: 35}}
	equal(t, "never throttled", check(t, name, s, nothingAllowed), figure.Checked{Value: 90, Worst: math.Inf(1), AtLeast: true})

	s.SlowStretches = make([]cause.SlowStretch, 1)
	s.SlowStretches[0].StartS = 40
	s.SlowStretches[0].Throttled = true
	equal(t, "throttled", check(t, name, s, nothingAllowed), figure.Checked{Value: 40, Worst: 40})
}

func TestAPauseAddsToTheWorstCaseOfUnboundedFrames(t *testing.T) {
	s := fromTimestats(append(repeat(600, hz60), 4*time.Second))
	s.DurationS = new(20.0)
	s.Pauses = []summary.Interval{{StartS: 1, DurationS: 6}}
	longest := check(t, "max_ms", s, nothingAllowed)
	equal(t, "max_ms", longest.Value, 6000)
	equal(t, "max_ms at worst", math.Round(longest.Worst), 11049)
}

func TestTimestampsLeaveNoFrameUnbounded(t *testing.T) {
	lengths := append(repeat(600, hz60), 4*time.Second)
	s := fromTimestamps(lengths)
	s.Timestats = fromTimestats(lengths).Timestats
	equal(t, "max_ms", check(t, "max_ms", s, nothingAllowed), figure.Checked{Value: 4000, Worst: 4000})
}
