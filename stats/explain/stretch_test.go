package explain

import (
	"fmt"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/series"
)

func one(v float64) mean { return weighted(v, 1) }

func TestTheGPUIsFullOnlyIfItsWitnessesAgree(t *testing.T) {
	for name, c := range map[string]struct {
		busy, clock, fenceMs mean
		want                 level
	}{
		"nothing was read":              {want: levelUnknown},
		"flat out, without fences":      {busy: one(95), clock: one(100), want: levelFull},
		"busy at a low clock":           {busy: one(95), clock: one(30), want: levelFar},
		"flat out, but no frame waits":  {busy: one(95), clock: one(100), fenceMs: one(20), want: levelNear},
		"frames wait for an idle GPU":   {busy: one(30), fenceMs: one(50), want: levelNear},
		"frames wait, with no counter":  {fenceMs: one(50), want: levelFull},
		"short fences, with no counter": {fenceMs: one(2), want: levelFar},
	} {
		u := usage{budgetMs: 16.7, periodMs: 16.7, frameMs: one(33.3), gpuPercent: c.busy, gpuClockPercent: c.clock, fenceMs: c.fenceMs}
		if got := u.gpuLevel(); got != c.want {
			t.Errorf("%s: level %d, want %d", name, got, c.want)
		}
	}
	for fenceMs, want := range map[float64]cause.Cause{60: cause.GPU, 23: cause.Unknown} {
		if got := StretchOfDump(FrameSum{Count: 300, Ms: 10_000, UsualMs: 33.3}, fenceMs, 60); got.Finding.Bound != want {
			t.Errorf("a dump with fences of %v ms: %+v", fenceMs, got)
		}
	}
}

func TestALoweredLimitCountsIfItIsAllThatMissesTheBudget(t *testing.T) {
	for fenceMs, want := range map[float64]bool{18: true, 25: false} {
		u := usage{budgetMs: 16.7, frameMs: one(25), fenceMs: one(fenceMs), limitPercent: one(90)}
		if u.limitCostsFrames(cause.GPU) != want {
			t.Errorf("a GPU that needs %v ms: want %v", fenceMs, want)
		}
	}
}

func TestAnUnknownBoundSaysWhatWasSeen(t *testing.T) {
	needs := func(name string, neededMs float64) threadUsage {
		return threadUsage{name: name, ranMs: one(neededMs), neededMs: one(neededMs)}
	}
	for want, u := range map[cause.StretchWitness]usage{
		cause.NothingRead:         {},
		cause.OnlyGPURead:         {gpuPercent: one(90), gpuClockPercent: one(40)},
		cause.ThreadMaySpin:       {busiest: needs("Job.Worker", 33)},
		cause.ThreadsMayTakeTurns: {busiest: needs("A", 12), second: needs("B", 10)},
		cause.NothingFull:         {busiest: needs("A", 14)},
	} {
		u.budgetMs = 16.7
		u.frameMs = one(33.3)
		if got := u.finding(cause.Unknown); got.Witness != want {
			t.Errorf("%+v, want witness %d", got, want)
		}
	}
}

func TestBoundOfASecond(t *testing.T) {
	for name, c := range map[string]struct {
		threads func(int) []sample.ThreadLoad
		want    string
	}{
		"time to spare":                          {always(ran(1, "UnityMain", 200, 0)), "waiting "},
		"close to the budget":                    {always(ran(1, "UnityMain", 420, 0)), "unknown "},
		"starved, beside one that is near":       {always(ran(2, "UnityGfxDeviceW", 420, 0), ran(1, "UnityMain", 200, 500)), "starved UnityMain"},
		"one thread of no known name":            {always(ran(1, "A", 990, 0)), "cpu A"},
		"one that is full, of no known name":     {always(ran(1, "UnityMain", 200, 0), ran(2, "A", 820, 0)), "unknown "},
		"two that are full, and not in turn":     {always(ran(1, "A", 900, 0), ran(2, "B", 880, 0), ran(3, "C", 150, 0)), "unknown "},
		"one that spins under an inherited name": {always(ran(2, "UnityMain", 950, 0), ran(1, "UnityMain", 200, 0)), "unknown "},
		"two that may both spin":                 {always(ran(1, "A", 990, 0), ran(2, "B", 990, 0)), "unknown "},
	} {
		w := slowGame(1, c.threads).windowAt(0, hints{})
		if got := fmt.Sprint(w.bound, " ", w.thread); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAStretchEndsWhereItsCauseChanged(t *testing.T) {
	for sceneStart, want := range map[time.Duration]string{
		0:         "UnityMain 0.0 4.3, UnityGfxDeviceW 4.3 9.5, ",
		4600 * ms: "UnityMain 0.0 4.6, UnityGfxDeviceW 4.6 9.5, ",
	} {
		in := slowGame(9, func(second int) []sample.ThreadLoad {
			main := []float64{900, 900, 900, 900, 340, 100, 100, 100, 100}[second]
			return []sample.ThreadLoad{ran(1, "UnityMain", main, 0), ran(2, "UnityGfxDeviceW", 1000-main, 0)}
		})
		in.SceneStart = func(at time.Duration) time.Duration {
			if at < 4*time.Second {
				return 0
			}
			return sceneStart
		}
		got := ""
		for _, s := range (StretchFinder{}).Pending(in, 9500*ms) {
			got += fmt.Sprintf("%s %.1f %.1f, ", s.Finding.Thread.Name, s.From.Seconds(), s.To.Seconds())
		}
		if got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestAGPUCounterThatLagsDoesNotHideAFullGPU(t *testing.T) {
	for name, c := range map[string]struct {
		over        time.Duration
		first, next float64
		want        cause.Cause
	}{
		"it is a second late":        {over: time.Second, first: 40, next: 99, want: cause.GPU},
		"it is a mean of two scenes": {over: 5 * time.Second, first: 60, next: 60, want: cause.GPU},
		"it disagrees":               {over: time.Second, first: 40, next: 40, want: cause.Unknown},
	} {
		in := slowGame(1, always(ran(1, "UnityMain", 200, 0)))
		in.Fences = func(_, _, _ time.Duration) *Fences { return &Fences{MeanMs: 50} }
		for i, busy := range []float64{c.first, c.next} {
			reading := series.Reading{At: time.Duration(i+1) * time.Second, Over: c.over}
			reading.Add(series.GPU, busy)
			in.Readings.Add(reading, 0)
		}
		if got := in.windowAt(0, hints{}).bound; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestALimitThatLiftsForAMomentDoesNotSplitAStretch(t *testing.T) {
	in := slowGame(8, func(second int) []sample.ThreadLoad {
		main := ran(1, "UnityMain", 950, 0)
		main.Limit = []uint8{50, 50, 100}[second%3]
		return []sample.ThreadLoad{main}
	})
	got := StretchFinder{}.Pending(in, 8*time.Second)
	if len(got) != 1 || got[0].Finding.LimitPercent < 50 || got[0].Finding.LimitPercent > 85 {
		t.Errorf("%+v", got)
	}
}

func TestTheFirstReadingsOfAGameJoinTheStretchThatFollows(t *testing.T) {
	in := slowGame(8, func(second int) []sample.ThreadLoad {
		if second < 2 {
			return []sample.ThreadLoad{ran(1, "UnityMain", 420, 0)}
		}
		return []sample.ThreadLoad{ran(1, "UnityMain", 950, 0)}
	})
	got := StretchFinder{}.Pending(in, 8*time.Second)
	if len(got) != 1 || got[0].Finding.Bound != cause.CPU || got[0].From != 0 {
		t.Errorf("%+v", got)
	}
}

func TestALimitedClockIsHeatOnlyOnAWarmPhone(t *testing.T) {
	for _, c := range []struct {
		limitPercent, skinC float64
		want                cause.Heat
	}{
		{limitPercent: 60, skinC: 40, want: cause.Throttled},
		{limitPercent: 60, skinC: 30, want: cause.PowerMode},
		{skinC: 40, want: cause.LimitUnknown},
		{skinC: 30, want: cause.NoHeat},
	} {
		reading := series.Reading{At: time.Second}
		reading.Add(series.SkinC, c.skinC)
		var readings series.Store
		readings.Add(reading, 0)
		found := cause.StretchFinding{Bound: cause.CPU, LimitPercent: c.limitPercent}
		s := Stretch{Span: span.Of(time.Second, 5*time.Second), Finding: found}
		if got := heatOf(s, &readings); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestWaitingNeedsTheThreadsToAddUp(t *testing.T) {
	for processMs, want := range map[float32]cause.Cause{210: cause.Waiting, 1000: cause.Unknown} {
		in := slowGame(1, always(ran(1, "UnityMain", 200, 0)))
		in.Log.readings[0].cpuMs = processMs
		if w := in.windowAt(0, hints{}); w.bound != want {
			t.Errorf("a process that ran for %v ms: %s", processMs, w.bound)
		}
	}
}

func TestAClockThatStaysLowIsNamed(t *testing.T) {
	for ranMs, want := range map[float64]string{960: "cpu 30", 630: "waiting 0"} {
		main := ran(1, "UnityMain", ranMs, 0)
		main.Clock = 30
		w := slowGame(1, always(main)).windowAt(0, hints{})
		if got := fmt.Sprintf("%s %.0f", w.bound, w.finding(w.bound).LowClockPercent); got != want {
			t.Errorf("a thread that ran for %v ms: %q, want %q", ranMs, got, want)
		}
	}
}
