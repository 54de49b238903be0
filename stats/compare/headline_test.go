package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"frametop/stats/cause"
	"frametop/stats/gate"
	"frametop/stats/series"
	"frametop/stats/summary"
)

func runOf(avgMs float64, changes ...func(*summary.Summary)) []Entry {
	runs := exactRuns(avgMs)
	runs[0].Summary.Series = series.Set{}
	for _, change := range changes {
		change(&runs[0].Summary)
	}
	return runs
}

func gpuBusy(v float64) func(*summary.Summary) {
	return func(s *summary.Summary) {
		s.Series[series.GPU] = &series.Figures{Mean: v, Min: v, Max: v, Start: v, End: v}
	}
}

func heldBy(bound cause.Cause) func(*summary.Summary) {
	return func(s *summary.Summary) {
		s.SlowStretches = []cause.SlowStretch{{DurationS: 3, AvgFPS: 30, Bound: bound}}
	}
}

func hitch(ms float64, thread string) func(*summary.Summary) {
	return func(s *summary.Summary) {
		s.Exact.MaxMs, s.Hitches = ms, []cause.Hitch{{Ms: ms, Cause: cause.Busy, Thread: &thread}}
	}
}

func TestHeadlineOfOneRunAgainstOne(t *testing.T) {
	for _, c := range []struct {
		base, next []Entry
		want       string
	}{
		{runOf(20), runOf(20.4), "No large change: 50.0 to 49.0 FPS. A small one takes more runs to tell."},
		{runOf(20), runOf(21), "Slower: 50.0 to 47.6 FPS."},
		{runOf(20), runOf(25, heldBy(cause.GPU)), "Slower: 50 to 40 FPS. The GPU holds the new build back."},
		{runOf(25, heldBy(cause.GPU)), runOf(20), "Faster: 40 to 50 FPS. The GPU holds the base build back."},
		{runOf(25, gpuBusy(40)), runOf(20, gpuBusy(50)), "Faster: 40 to 50 FPS."},
		{runOf(20, hitch(60, "Main")), runOf(20, hitch(100, "Loader")), "No large change: 50.0 to 50.0 FPS. A small one takes more runs to tell."},
		{runOf(20, hitch(60, "Main")), runOf(20, hitch(300, "Loader")), "Less smooth: longest frame 60 to 300 ms. A new kind of hitch: Loader busy."},
		{runOf(20, hitch(300, "Main")), runOf(20, hitch(60, "Loader")), "Smoother: longest frame 300 to 60 ms."},
	} {
		if got := mustCompare(t, c.base, c.next, "avg_fps=50%").Headline; got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}

func TestAnIdlerGPUInASlowerGameIsNoGain(t *testing.T) {
	c := mustCompare(t, slices.Repeat(runOf(20, gpuBusy(80)), 3), slices.Repeat(runOf(40, gpuBusy(40)), 3), "avg_fps=3%")
	if got := Find(c.Changes, "gpu_percent.mean").Outcome; got != CannotTell {
		t.Error(got)
	}
}

func TestALoneRunBorrowsTheOtherSidesScatter(t *testing.T) {
	noisy := exactRuns(16, 18, 20, 22, 24)
	for _, sides := range [][2][]Entry{{runOf(20), noisy}, {noisy, runOf(20)}} {
		if got := mustCompare(t, sides[0], sides[1], "avg_ms=3%").Limits[0]; got.Outcome() != gate.CannotTell {
			t.Error(got)
		}
	}
}

func TestARunThatTheUserPickedCountsThoughItIsIncomplete(t *testing.T) {
	next := runOf(25, func(s *summary.Summary) { s.MissingPercent = new(30.0) })
	for unattended, want := range map[bool]int{false: 1, true: 0} {
		if got := (Options{Unattended: unattended}).Sound(next); len(got) != want {
			t.Errorf("unattended %v: %d runs count", unattended, len(got))
		}
	}
}

func TestAFigureWithALimitIsListed(t *testing.T) {
	c := mustCompare(t, runOf(20), runOf(25), "usual_ms=3%")
	if Find(c.Changes, "usual_ms").Base == nil || !strings.Contains(fmt.Sprint(c.Warnings), "Too few runs (1 and 1)") {
		t.Error(c.Changes, c.Warnings)
	}
}
