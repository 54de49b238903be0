package explain

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/units"
)

const period = time.Second / 60

func one(v float64) mean { return mean{v, 1} }

func TestTheGPUIsFullOnlyIfItsWitnessesAgree(t *testing.T) {
	for name, c := range map[string]struct {
		busy, clock, fenceMs mean
		want                 level
	}{
		"nothing was read":              {want: unmeasured},
		"flat out, without fences":      {one(95), one(100), mean{}, full},
		"busy at a low clock":           {one(95), one(30), mean{}, far},
		"flat out, but no frame waits":  {one(95), one(100), one(20), near},
		"frames wait for an idle GPU":   {one(30), mean{}, one(50), near},
		"frames wait, with no counter":  {mean{}, mean{}, one(50), full},
		"short fences, with no counter": {mean{}, mean{}, one(2), far},
	} {
		e := evidence{budgetMs: 16.7, periodMs: 16.7, frameMs: one(33.3), gpuPercent: c.busy, gpuClock: c.clock, fenceMs: c.fenceMs}
		if got := e.gpuLevel(); got != c.want {
			t.Errorf("%s: level %d, want %d", name, got, c.want)
		}
	}
	for fenceMs, want := range map[float64]cause.Cause{60: cause.GPU, 23: cause.Unknown} {
		if got := StretchOfDump(FrameSum{Count: 300, Ms: 10_000, UsualMs: 33.3}, fenceMs); got.Bound != want {
			t.Errorf("a dump with fences of %v ms: %+v", fenceMs, got)
		}
	}
}

func TestALoweredLimitCountsIfItIsAllThatMissesTheBudget(t *testing.T) {
	for fenceMs, want := range map[float64]bool{18: true, 25: false} {
		e := evidence{budgetMs: 16.7, frameMs: one(25), fenceMs: one(fenceMs), limitPercent: one(90)}
		if e.limitCosts(cause.GPU) != want {
			t.Errorf("a GPU that needs %v ms: want %v", fenceMs, want)
		}
	}
}

func TestAnUnknownBoundSaysWhatWasSeen(t *testing.T) {
	for want, e := range map[string]evidence{
		"neither the threads nor the GPU were read.":                                            {},
		"threads were not read; the GPU is 90% busy at 40% of its clock.":                       {gpuPercent: one(90), gpuClock: one(40)},
		"Job.Worker is always busy, but frames may not wait for it; the GPU was not read.":      {busiest: "Job.Worker", threadMs: one(33)},
		"A and B need 12 and 10 ms a frame, too long if they take turns; the GPU was not read.": {busiest: "A", second: "B", threadMs: one(12), neededMs: one(12), secondMs: one(10)},
	} {
		e.budgetMs, e.frameMs = 16.7, one(33.3)
		if got := (cause.SlowStretch{Bound: cause.Unknown, Evidence: e.sentence(cause.Unknown)}); got.Why() != "Cause not known: "+want || got.Brief() != "cause not known" {
			t.Errorf("%q (%s), want %q", got.Why(), got.Brief(), want)
		}
	}
}

func TestAHitchIsBlamedOnlyOnARiseThatStandsAlone(t *testing.T) {
	two := &watched{[2]int32{1, 2}, [2]string{"Main", "Render"}}
	for name, c := range map[string]struct {
		extra   [4]float64 // what the two ran, and what they waited for a core
		threads *watched
		handoff *sample.Handoff
		want    string
	}{
		"one ran":                  {[4]float64{30}, two, nil, "Main busy"},
		"both ran":                 {[4]float64{30, 28}, two, nil, "unknown"},
		"one thread does both":     {[4]float64{30, 30}, &watched{[2]int32{1, 1}, [2]string{"Main", "Main"}}, nil, "Main busy"},
		"both waited for a core":   {[4]float64{0, 0, 28, 30}, two, nil, "starved"},
		"it was ready in time":     {[4]float64{30}, two, &sample.Handoff{Own: 2 * period}, "unknown"},
		"no other thread was read": {[4]float64{}, two, nil, "unknown"},
	} {
		var all [4]rise
		for i, extra := range c.extra {
			all[i] = rise{extra: extra, margin: 3}
		}
		stall := LongFrame{From: time.Second, To: time.Second + 3*period, Length: 3 * period, Pace: period, Period: period, Handoff: c.handoff}
		if got := new(Inputs).judgeRises(all, c.threads, stall, 0); got.Brief() != c.want {
			t.Errorf("%s: %s (%s), want %s", name, got.Brief(), got.Evidence, c.want)
		}
	}
}

func TestSamplesThatBreakOffLaterStillHoldAHitch(t *testing.T) {
	var log Log
	second := func(n time.Duration, w *sample.Watched) {
		log.Add(&sample.Load{From: n * time.Second, To: (n + 1) * time.Second, Elapsed: time.Second, Watched: w}, 0)
	}
	second(0, &sample.Watched{Steps: sample.Steps("").Append(sample.Step{Length: time.Second})})
	second(1, nil)
	if points, _ := log.points(span.Of(time.Second/4, time.Second/2), 3*time.Second); len(points) != 2 {
		t.Error(points)
	}
}

func TestNowNamesTheMainAndTheRenderThreadBeforeBusierOnes(t *testing.T) {
	r := Inputs{Readings: &series.Store{}, TargetFPS: 60, Fences: func(_, _, _ time.Duration) *Fences { return nil }}
	var asked []time.Duration
	r.Frames = func(from, _ time.Duration) FrameSum {
		asked = append(asked, from)
		return FrameSum{Count: 60, Ms: 1000, UsualMs: 16.7, Period: period}
	}
	load := &sample.Load{From: time.Second, To: 2 * time.Second, Elapsed: time.Second}
	for i, name := range []string{"Job.Worker 0", "UnityGfxDeviceW", "UnityMain"} {
		load.Threads = append(load.Threads, sample.ThreadLoad{TID: int32(i + 1), Name: name, CPU: time.Duration(600-100*i) * time.Millisecond})
	}
	r.Log.Add(load, 0)
	now := r.Now(2300*time.Millisecond, &cause.SlowStretch{Bound: cause.GPU})
	var names []string
	for _, need := range now.Threads {
		names = append(names, need.Name)
	}
	if strings.Join(names, " ") != "UnityMain UnityGfxDeviceW" || now.Slow || now.Bound != cause.Unknown || asked[0] != load.From {
		t.Errorf("%+v, of the frames from %v", now, asked)
	}
}

func TestAScreenshotIsSuspectedWhereNothingWasOverworked(t *testing.T) {
	for why, want := range map[cause.Cause]string{cause.Unknown: "screenshot?", cause.Waiting: "screenshot?", cause.Busy: "busy"} {
		if h := (cause.Hitch{Cause: why, Screenshot: true}); h.Brief() != want || (h.Advice() == "") == why.HasCulprit() {
			t.Errorf("%s: %s, %q", why, h.Brief(), h.Advice())
		}
	}
}

// slowRun is at 30 FPS against 60 throughout, with a reading of the threads for each second.
func slowRun(seconds int, threads func(second int) []sample.ThreadLoad) *Inputs {
	r := &Inputs{
		Readings: &series.Store{}, TargetFPS: 60, Fences: func(_, _, _ time.Duration) *Fences { return &Fences{MeanMs: 2} },
		Scene: func(time.Duration) time.Duration { return 0 }, LongFrames: func(_, _, _ time.Duration) []LongFrame { return nil },
		Frames: func(from, to time.Duration) FrameSum {
			s := (to - from).Seconds()
			return FrameSum{Count: 30 * s, Ms: 1000 * s, UsualMs: 1000.0 / 30, Period: period}
		},
	}
	for n := range seconds {
		at := time.Duration(n) * time.Second
		r.Log.Add(&sample.Load{From: at, To: at + time.Second, Elapsed: time.Second, Threads: threads(n)}, 0)
	}
	return r
}

func ran(tid int32, name string, ms, waitedMs float64) sample.ThreadLoad {
	return sample.ThreadLoad{TID: tid, Name: name, CPU: units.FromMillis(ms), Waited: units.FromMillis(waitedMs), HasWaited: true, Clock: 100, Cluster: 100}
}

func TestBoundOfASecond(t *testing.T) {
	for name, c := range map[string]struct {
		threads []sample.ThreadLoad
		want    string
	}{
		"time to spare":                    {[]sample.ThreadLoad{ran(1, "UnityMain", 200, 0)}, "waiting "},
		"close to the budget":              {[]sample.ThreadLoad{ran(1, "UnityMain", 420, 0)}, "unknown "},
		"starved, beside one that is near": {[]sample.ThreadLoad{ran(2, "UnityGfxDeviceW", 420, 0), ran(1, "UnityMain", 200, 500)}, "starved UnityMain"},
		"one thread of no known name":      {[]sample.ThreadLoad{ran(1, "A", 990, 0)}, "cpu A"},
		"two that may both spin":           {[]sample.ThreadLoad{ran(1, "A", 990, 0), ran(2, "B", 990, 0)}, "unknown "},
	} {
		w := slowRun(1, func(int) []sample.ThreadLoad { return c.threads }).windowAt(0, before{})
		if got := fmt.Sprint(w.bound, " ", w.thread); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAStretchEndsWhereItsCauseChanged(t *testing.T) {
	for scene, want := range map[time.Duration]string{0: "UnityMain 0.0 4.3, UnityGfxDeviceW 4.3 9.5, ", 4600 * time.Millisecond: "UnityMain 0.0 4.6, UnityGfxDeviceW 4.6 9.5, "} {
		r := slowRun(9, func(second int) []sample.ThreadLoad {
			main := []float64{900, 900, 900, 900, 340, 100, 100, 100, 100}[second]
			return []sample.ThreadLoad{ran(1, "UnityMain", main, 0), ran(2, "UnityGfxDeviceW", 1000-main, 0)}
		})
		r.Scene = func(at time.Duration) time.Duration { return maybe.If(at >= 4*time.Second, scene) }
		got := ""
		for _, s := range (StretchFinder{}).Pending(r, 9500*time.Millisecond) {
			got += fmt.Sprintf("%s %.1f %.1f, ", s.Thread, s.From.Seconds(), s.To.Seconds())
		}
		if got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestAThreadThatBurstsWithoutDelayingAFrameIsPassedOver(t *testing.T) {
	for bursts, want := range map[int]bool{1: false, 2: true} {
		r := slowRun(10, func(second int) []sample.ThreadLoad {
			return []sample.ThreadLoad{ran(3, "Audio", maybe.Either[float64](second < bursts, 60, 5), 0)}
		})
		if r.burstsIdly(3, LongFrame{From: 6 * time.Second, To: 6050 * time.Millisecond, Period: period}) != want {
			t.Errorf("after %d bursts: want %v", bursts, want)
		}
	}
}

func TestAGPUCounterThatLagsDoesNotHideAFullGPU(t *testing.T) {
	for name, c := range map[string]struct {
		over        time.Duration
		first, next float64
		want        cause.Cause
	}{
		"it is a second late":        {time.Second, 40, 99, cause.GPU},
		"it is a mean of two scenes": {5 * time.Second, 60, 60, cause.GPU},
		"it disagrees":               {time.Second, 40, 40, cause.Unknown},
	} {
		r := slowRun(1, func(int) []sample.ThreadLoad { return []sample.ThreadLoad{ran(1, "UnityMain", 200, 0)} })
		r.Fences = func(_, _, _ time.Duration) *Fences { return &Fences{MeanMs: 50} }
		for i, busy := range []float64{c.first, c.next} {
			reading := series.Reading{At: time.Duration(i+1) * time.Second, Over: c.over}
			reading.Add(series.GPU, busy)
			r.Readings.Add(reading, 0)
		}
		if got := r.windowAt(0, before{}).bound; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestALimitThatLiftsForAMomentDoesNotSplitAStretch(t *testing.T) {
	r := slowRun(8, func(second int) []sample.ThreadLoad {
		main := ran(1, "UnityMain", 950, 0)
		main.Limit = maybe.Either[uint8](second%3 == 2, 100, 50)
		return []sample.ThreadLoad{main}
	})
	if got := (StretchFinder{}).Pending(r, 8*time.Second); len(got) != 1 || got[0].Limit < 50 || got[0].Limit > 85 {
		t.Errorf("%+v", got)
	}
}

func TestTheFirstReadingsOfAGameJoinTheStretchThatFollows(t *testing.T) {
	r := slowRun(8, func(second int) []sample.ThreadLoad {
		return []sample.ThreadLoad{ran(1, "UnityMain", maybe.Either[float64](second < 2, 420, 950), 0)}
	})
	if got := (StretchFinder{}).Pending(r, 8*time.Second); len(got) != 1 || got[0].Bound != cause.CPU || got[0].From != 0 {
		t.Errorf("%+v", got)
	}
}

func TestWorkOfAThreadThatHasEndedIsNoWait(t *testing.T) {
	stall := LongFrame{From: 3300 * time.Millisecond, To: 3600 * time.Millisecond, Length: 300 * time.Millisecond, Pace: 2 * period, Period: period}
	for extraMs, want := range map[float32]cause.Cause{0: cause.Waiting, 280: cause.Unknown} {
		r := slowRun(7, func(int) []sample.ThreadLoad { return []sample.ThreadLoad{ran(1, "UnityMain", 200, 0)} })
		r.Log.samples[3].cpuMs = extraMs
		if got := r.byReadings(stall); got.Cause != want {
			t.Errorf("with %v ms more in the process: %+v", extraMs, got)
		}
	}
}

func TestARiseMayBelongToAnotherLateFrame(t *testing.T) {
	stall := LongFrame{From: 3400 * time.Millisecond, To: 3450 * time.Millisecond, Length: 3 * period, Pace: period, Period: period}
	other := stall
	other.From, other.To = stall.To, stall.To+3*period
	for n, want := range map[int]cause.Cause{1: cause.Busy, 2: cause.Unknown} {
		r := slowRun(7, func(int) []sample.ThreadLoad { return nil })
		r.LongFrames = func(_, _, _ time.Duration) []LongFrame { return []LongFrame{stall, other}[:n] }
		for second := range r.Log.samples {
			s := &r.Log.samples[second]
			s.watched, s.stepsFrom = &watched{[2]int32{1, 2}, [2]string{"Main", "Render"}}, s.from
			for i := range 4 {
				extra := maybe.If(second == 3 && i == 1, 30*time.Millisecond)
				s.steps = s.steps.Append(sample.Step{Length: time.Second / 4, Main: sample.ThreadTimes{Ran: extra}})
			}
		}
		if got, _ := r.bySteps(stall); got.Cause != want {
			t.Errorf("with %d late frames: %+v", n, got)
		}
	}
}
