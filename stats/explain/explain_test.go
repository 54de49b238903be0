package explain

import (
	"slices"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/units"
)

const (
	ms     = time.Millisecond
	period = time.Second / 60
)

// slowGame is at 30 FPS against 60 throughout. It has a reading of the threads for each second.
func slowGame(seconds int, threads func(second int) []sample.ThreadLoad) *Inputs {
	in := &Inputs{
		Readings:   &series.Store{},
		TargetFPS:  60,
		Fences:     func(_, _, _ time.Duration) *Fences { return &Fences{MeanMs: 2} },
		SceneStart: func(time.Duration) time.Duration { return 0 },
		LongFrames: func(_, _, _ time.Duration) []LongFrame { return nil },
		Frames: func(from, to time.Duration) FrameSum {
			s := (to - from).Seconds()
			return FrameSum{Count: 30 * s, Ms: 1000 * s, UsualMs: 1000.0 / 30, Period: period}
		},
	}
	for n := range seconds {
		at := time.Duration(n) * time.Second
		in.Log.Add(&sample.Load{From: at, To: at + time.Second, Elapsed: time.Second, Threads: threads(n)}, 0)
	}
	var finder roleFinder
	for n := range seconds {
		finder.observe(new(in.cutWindow(time.Duration(n) * time.Second)))
	}
	in.Log = in.Log.WithRates(Rates{roles: finder.history})
	return in
}

// always gives the same threads for each second.
func always(threads ...sample.ThreadLoad) func(int) []sample.ThreadLoad {
	return func(int) []sample.ThreadLoad { return threads }
}

// ran is a thread's second on the fastest core, at its limit.
func ran(tid int32, name string, ranMs, waitedMs float64) sample.ThreadLoad {
	return sample.ThreadLoad{
		TID: tid, Name: name, CPU: units.FromMillis(ranMs), Waited: units.FromMillis(waitedMs), HasWaited: true, Clock: 100, Cluster: 100,
	}
}

func TestNowNamesTheMainAndTheRenderThreadBeforeBusierOnes(t *testing.T) {
	in := slowGame(2, always(ran(1, "Job.Worker 0", 600, 0), ran(2, "UnityGfxDeviceW", 500, 0), ran(3, "UnityMain", 400, 0)))
	var asked []time.Duration
	in.Frames = func(from, _ time.Duration) FrameSum {
		asked = append(asked, from)
		return FrameSum{Count: 60, Ms: 1000, UsualMs: 16.7, Period: period}
	}
	now := in.Now(2300*ms, &cause.SlowStretch{Bound: cause.GPU})
	names := coll.Map(now.Threads, func(n Need) string { return n.Name })
	if !slices.Equal(names, []string{"UnityMain", "UnityGfxDeviceW"}) || now.Slow || now.Bound != cause.Unknown {
		t.Errorf("%+v", now)
	}
	if asked[0] != time.Second {
		t.Errorf("the frames are from %v, and not of the last reading", asked)
	}
}
