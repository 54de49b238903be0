package explain

import (
	"reflect"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/threads"
)

// hitchAt is a frame of three refreshes among frames of one.
func hitchAt(from time.Duration) LongFrame {
	return LongFrame{Span: span.Of(from, from+3*period), Length: 3 * period, Pace: period, Period: period}
}

func rose(name string, ran, waited time.Duration) threadRises {
	return threadRises{name: name, ran: rise{extra: ran, noise: 3 * ms}, waited: rise{extra: waited, noise: 3 * ms}}
}

func TestAHitchIsBlamedOnlyOnARiseThatStandsAlone(t *testing.T) {
	mainRan := cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: "Main", Time: 30 * ms}
	renderRan := cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: "Render", Time: 28 * ms}
	for name, c := range map[string]struct {
		threads []threadRises
		handoff *sample.Handoff
		want    cause.Finding
	}{
		"one ran":              {threads: []threadRises{rose("Main", 30*ms, 0), rose("Render", 0, 0)}, want: mainRan},
		"one thread does both": {threads: []threadRises{rose("Main", 30*ms, 0)}, want: mainRan},
		"both ran": {
			threads: []threadRises{rose("Main", 30*ms, 0), rose("Render", 28*ms, 0)},
			want:    cause.Finding{Cause: cause.Unknown, Witness: cause.RanLonger, Thread: "Main", Time: 30 * ms, Rival: &renderRan},
		},
		"both waited for a core": {
			threads: []threadRises{rose("Main", 0, 28*ms), rose("Render", 0, 30*ms)},
			want:    cause.Finding{Cause: cause.Starved, Witness: cause.WaitedForCore, Thread: "Main", Time: 28 * ms},
		},
		"it was ready in time": {
			threads: []threadRises{rose("Main", 30*ms, 0)}, handoff: &sample.Handoff{Own: 2 * period}, want: unknown(cause.ReadyInTime),
		},
		"it ran a little and waited a little": {threads: []threadRises{rose("Main", 11*ms, 11*ms)}, want: unknown(cause.TimesUnclear)},
		"both slept":                          {threads: []threadRises{rose("Main", 0, 0), rose("Render", 0, 0)}},
	} {
		f := hitchAt(time.Second)
		f.Handoff = c.handoff
		got, slept := judgeRises(c.threads, f, 0)
		if !reflect.DeepEqual(got, c.want) || slept != (c.want.Cause == "") {
			t.Errorf("%s: %+v, slept %v; want %+v", name, got, slept, c.want)
		}
	}
}

func TestSleepWithoutReadingsOfTheOtherThreadsHasNoCause(t *testing.T) {
	if got := new(Inputs).whileAsleep(hitchAt(time.Second), &watchedThreads{}, threads.Roles{}); got.Witness != cause.OtherThreadsUnclear {
		t.Errorf("%+v", got)
	}
}

func TestSamplesThatBreakOffLaterStillHoldAHitch(t *testing.T) {
	var log Log
	watched := &sample.Watched{Steps: sample.Steps("").Append(sample.Step{Length: time.Second})}
	log.Add(&sample.Load{To: time.Second, Elapsed: time.Second, Watched: watched}, 0)
	log.Add(&sample.Load{From: time.Second, To: 2 * time.Second, Elapsed: time.Second}, 0)
	if points, _ := log.stepPoints(span.Of(250*ms, 500*ms), 3*time.Second); len(points) != 2 {
		t.Error(points)
	}
}

func TestAThreadThatBurstsWithoutDelayingAFrameIsPassedOver(t *testing.T) {
	for bursts, want := range map[int]bool{1: false, 2: true} {
		in := slowGame(10, func(second int) []sample.ThreadLoad {
			if second < bursts {
				return []sample.ThreadLoad{ran(3, "Audio", 60, 0)}
			}
			return []sample.ThreadLoad{ran(3, "Audio", 5, 0)}
		})
		if in.burstsHarmlessly(3, hitchAt(6*time.Second)) != want {
			t.Errorf("after %d bursts: want %v", bursts, want)
		}
	}
}

func TestWorkOfAThreadThatHasEndedIsNoWait(t *testing.T) {
	spike := LongFrame{Span: span.Of(3300*ms, 3600*ms), Length: 300 * ms, Pace: 2 * period, Period: period}
	for extraMs, want := range map[float32]cause.Witness{0: cause.NoThreadBusy, 280: cause.BusyOnNoOneThread} {
		in := slowGame(7, always(ran(1, "UnityMain", 200, 0)))
		in.Log.readings[3].cpuMs = extraMs
		if got := in.Explain(spike); got.Witness != want {
			t.Errorf("with %v ms more in the process: %+v", extraMs, got)
		}
	}
}

func TestARiseMayBelongToAnotherHitch(t *testing.T) {
	first := hitchAt(3400 * ms)
	both := []LongFrame{first, hitchAt(first.To)}
	for hitches, want := range map[int]cause.Cause{1: cause.Busy, 2: cause.Unknown} {
		in := slowGame(7, always())
		in.LongFrames = func(_, _, _ time.Duration) []LongFrame { return both[:hitches] }
		for second := range in.Log.readings {
			r := &in.Log.readings[second]
			r.watched = &watchedThreads{main: sample.WatchedThread{TID: 1}, render: sample.WatchedThread{TID: 2}}
			r.stepsFrom = r.from
			for quarter := range 4 {
				step := sample.Step{Length: time.Second / 4}
				if second == 3 && quarter == 1 {
					step.Main.Ran = 30 * ms
				}
				r.steps = r.steps.Append(step)
			}
		}
		if got := in.Explain(first); got.Cause != want {
			t.Errorf("with %d hitches: %+v", hitches, got)
		}
	}
}

func TestLoggedWorkGivesACauseOnlyIfItsLengthFits(t *testing.T) {
	f := hitchAt(time.Second)
	for length, want := range map[time.Duration]cause.Witness{
		0:        cause.TooShortToRead,
		10 * ms:  cause.TooShortToRead,
		30 * ms:  cause.OnlyLoggedWork,
		900 * ms: cause.TooShortToRead,
	} {
		in := slowGame(0, always())
		in.Log.AddWork(sample.Work{End: f.To, Length: length, Kind: engine.ShaderCompile}, 0)
		if got := in.Explain(f); got.Witness != want {
			t.Errorf("work of %v: %+v", length, got)
		}
	}
}

func TestABurstIsOfAThreadThatHasAUsual(t *testing.T) {
	f := LongFrame{Span: span.Of(3400*ms, 3700*ms), Length: 300 * ms, Pace: period, Period: period}
	asleep := &watchedThreads{main: sample.WatchedThread{TID: 1}, render: sample.WatchedThread{TID: 1}}
	for name, c := range map[string]struct {
		ranMs [7]float64
		young bool
		want  cause.Witness
	}{
		"an old thread bursts":           {[7]float64{3: 280}, false, cause.RanWhileOtherSlept},
		"a new thread bursts":            {[7]float64{3: 280}, true, cause.BusyInSameSecond},
		"a new thread is evenly busy":    {[7]float64{3: 280, 280}, true, cause.NoThreadBusy},
		"a thread could have run anyway": {[7]float64{950, 950, 950, 950, 950, 950, 950}, false, cause.BusyAsEver},
	} {
		in := slowGame(7, func(second int) []sample.ThreadLoad {
			other := ran(2, "A", c.ranMs[second], 0)
			other.Young = c.young
			return []sample.ThreadLoad{ran(1, "UnityMain", 200, 0), other}
		})
		if got := in.whileAsleep(f, asleep, threads.Roles{}); got.Witness != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestNoThreadIsSaidToRunLongerThanTheFrameWasLate(t *testing.T) {
	f := hitchAt(time.Second)
	if got, _ := judgeRises([]threadRises{rose("Main", 67*ms, 0)}, f, 0); got.Cause != cause.Busy || got.Time != 2*period {
		t.Errorf("%+v", got)
	}
}

func TestAShortHitchOfAThreadThatHardlySleepsIsNoWait(t *testing.T) {
	for ranOfAQuarter, want := range map[time.Duration]cause.Cause{50 * ms: cause.Waiting, 245 * ms: cause.Unknown} {
		in := slowGame(7, always(ran(1, "UnityMain", 4*float64(ranOfAQuarter/ms), 0)))
		f := hitchAt(3400 * ms)
		in.LongFrames = func(_, _, _ time.Duration) []LongFrame { return []LongFrame{f} }
		for second := range in.Log.readings {
			r := &in.Log.readings[second]
			r.watched = &watchedThreads{main: sample.WatchedThread{TID: 1}, render: sample.WatchedThread{TID: 1}}
			r.stepsFrom = r.from
			for quarter := range 4 {
				step := sample.Step{Length: time.Second / 4, Main: sample.ThreadTimes{Ran: ranOfAQuarter}}
				if second == 3 && quarter == 1 { // as if it had slept for as long as the frame was late
					step.Main.Ran = scaled(ranOfAQuarter, step.Length-f.lateness(), step.Length)
				}
				r.steps = r.steps.Append(step)
			}
		}
		if got := in.Explain(f); got.Cause != want {
			t.Errorf("a thread that runs for %v in 250 ms: %+v", ranOfAQuarter, got)
		}
	}
}
