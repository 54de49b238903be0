package explain

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/threads"
)

// bySteps explains a hitch from the samples of the main and the render thread. It needs enough calm samples around the hitch.
func (in *Inputs) bySteps(f LongFrame) (cause.Finding, bool) {
	const (
		reach      = LookAhead - time.Second
		nearby     = 700 * time.Millisecond
		fewestCalm = 4
	)
	if f.Polled {
		return cause.Finding{}, false
	}
	work := f.workTime()
	points, watched := in.Log.stepPoints(work, reach)
	if points == nil {
		return cause.Finding{}, false
	}
	interval := intervalAround(points, work)

	// Another hitch between the same two samples may own a part of any rise.
	var lateByOthers time.Duration
	var hitches []span.Span
	for _, other := range in.LongFrames(work.From-reach, work.To+reach, f.hitchLimit()) {
		other.Pace = f.Pace
		hitches = append(hitches, other.workTime())
		if other.To != f.To {
			overlap := interval.span().Clip(other.workTime()).Length()
			lateByOthers += max(min(other.lateness(), overlap), 0)
		}
	}
	onPace := max(interval.span().Length()-f.lateness()-lateByOthers, f.Pace)
	c := stepComparison{hitch: interval, calm: calmIntervals(points, onPace, span.Union(hitches)), onPace: onPace, pace: f.Pace}
	if len(c.calm) < fewestCalm {
		return cause.Finding{}, false
	}

	rises := c.risesOfBoth(watched)
	// The calm intervals disagree if the scene changes among them. Those next to the hitch may still be of one scene.
	if near := c.within(nearby); areTooNoisy(rises, f) && len(near.calm) >= fewestCalm {
		rises = near.risesOfBoth(watched)
	}

	roles := in.Log.roles.at(f.Middle())
	unusual, steady := withoutSteadyRunning(rises, roles, f)
	found, noRiseStandsOut := judgeRises(unusual, f, lateByOthers)
	if noRiseStandsOut {
		found = in.whileAsleep(f, watched, roles)
	}
	if noRiseStandsOut && steady != nil {
		found = besideSteadyThread(found, *steady, roles, f)
	}
	for _, t := range rises {
		if found.Cause == cause.Waiting && t.mayHaveRunOn(f) {
			found = lead(cause.BusyAsEver, t.name)
		}
	}
	for _, t := range rises {
		found.Threads = append(found.Threads, t.states(f.Length))
	}
	return found, true
}

// withoutSteadyRunning clears the rise of a thread that ran no more in the hitch than it does in any time of that length,
// unless frames were seen to wait for it. An audio mixer would look the same.
// steady is the first thread whose rise was cleared, if it may still be the cause.
func withoutSteadyRunning(rises []threadRises, roles threads.Roles, f LongFrame) (unusual []threadRises, steady *threadRises) {
	unusual = slices.Clone(rises)
	for i, t := range rises {
		usualRunTime := scaled(t.ran.perFrame, f.lateness(), f.Pace)
		isLarge := t.ran.extra >= f.lateness()/2 && t.ran.extra > t.ran.noise
		ranAsEver := t.ran.extra <= usualRunTime+t.ran.noise
		if !isLarge || !ranAsEver || roles.SeenInFrames(t.tid) {
			continue
		}
		unusual[i].ran = rise{}
		if steady == nil && roles.Standing(t.tid, engine.HintOf(t.name)) != threads.Bystander {
			steady = &rises[i]
		}
	}
	return unusual, steady
}

// besideSteadyThread weighs what was found of the other threads against a sampled one that ran throughout the hitch, as it always does.
// That thread is blamed only if it has an engine's name, and no other thread stood out.
func besideSteadyThread(found cause.Finding, steady threadRises, roles threads.Roles, f LongFrame) cause.Finding {
	ran := suspect{rise: steady.ran, thread: steady.name}.finding(f)
	isNamed := roles.Standing(steady.tid, engine.HintOf(steady.name)) == threads.InFrames
	switch {
	case found.Cause == cause.Busy && isNamed:
		ran.Cause = cause.Unknown
		ran.Rival = &cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: found.Thread, Time: found.Time}
		return ran
	case found.Cause == cause.Busy: // its words must not say that the steady thread slept
		return cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: found.Thread, Time: found.Time}
	case isNamed:
		return ran
	}
	return lead(cause.BusyAsEver, steady.name)
}

// rivalShare is the part of the largest rise from which another rise is about as likely a cause.
const rivalShare = 0.7

// judgeRises blames a rise that is large enough and stands alone. rises has the main thread first.
// If no rise stands out, the cause lies with none of these threads.
func judgeRises(rises []threadRises, f LongFrame, lateByOthers time.Duration) (_ cause.Finding, noRiseStandsOut bool) {
	const leastLateness = 4 * time.Millisecond
	late := f.lateness()
	if late < leastLateness {
		return unknown(cause.ReadyInTime), false
	}

	suspects := rankSuspects(rises)
	first, next := suspects[0], suspects[1]
	if first.extra >= late/2+lateByOthers && first.extra > first.noise {
		found := first.finding(f)
		if next.rivals(first.rise) {
			found.Cause = cause.Unknown
			found.Rival = new(next.finding(f))
		}
		return found, false
	}

	main := rises[0]
	mayBeOfAnotherHitch := first.extra >= late/2
	ranAndWaited := max(main.ran.extra, 0)+max(main.waited.extra, 0) >= late*6/10
	if mayBeOfAnotherHitch || ranAndWaited || areTooNoisy(rises, f) {
		return unknown(cause.TimesUnclear), false
	}
	return cause.Finding{}, true
}

func areTooNoisy(rises []threadRises, f LongFrame) bool {
	return slices.ContainsFunc(rises, func(t threadRises) bool { return t.ran.noise > f.lateness() })
}

// mayHaveRunOn holds for a thread that hardly ever sleeps, in a hitch that is too short for the samples to show that it did.
func (t threadRises) mayHaveRunOn(f LongFrame) bool {
	const shortHitch = 3 // times the pace
	hardlySleeps := float64(t.ran.perFrame) >= threads.WholeCore*float64(f.Pace)
	return hardlySleeps && f.Length <= shortHitch*f.Pace
}

func (r rise) rivals(larger rise) bool { return float64(r.extra) >= rivalShare*float64(larger.extra) }

// suspect is one counter of one thread.
type suspect struct {
	rise
	thread string
	waited bool // it counts waiting for a core, and not running
}

func (s suspect) finding(f LongFrame) cause.Finding {
	extra := min(s.extra, f.overPace())
	if s.waited {
		return cause.Finding{Cause: cause.Starved, Witness: cause.WaitedForCore, Thread: s.thread, Time: extra}
	}
	return cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: s.thread, Time: extra}
}

// rankSuspects returns at least two, with the largest rise first.
func rankSuspects(rises []threadRises) []suspect {
	suspects := make([]suspect, 0, 2*len(rises))
	for _, t := range rises {
		suspects = append(suspects, suspect{rise: t.ran, thread: t.name})
	}
	for _, t := range rises {
		suspects = append(suspects, suspect{rise: t.waited, thread: t.name, waited: true})
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.extra, a.extra) })

	// What keeps the main thread from a core often keeps the render thread from one too. That is one cause, and no rivalry.
	if bothWaited := suspects[0].waited && suspects[1].waited; bothWaited {
		main, render := rises[0], rises[1]
		if main.waited.rivals(render.waited) {
			return slices.Replace(suspects, 0, 2, suspect{rise: main.waited, thread: main.name, waited: true})
		}
	}
	return suspects
}
