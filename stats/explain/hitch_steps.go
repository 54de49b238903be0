package explain

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
)

// bySteps explains a hitch from the samples of the main and the render thread. It needs enough calm samples around the hitch.
func (in *Inputs) bySteps(f LongFrame) (cause.Finding, bool) {
	const (
		reach      = LookAhead - time.Second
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

	threads := []threadRises{c.risesOf(watched.main, func(p *stepPoint) sample.ThreadTimes { return p.main })}
	if watched.render.TID != watched.main.TID {
		threads = append(threads, c.risesOf(watched.render, func(p *stepPoint) sample.ThreadTimes { return p.render }))
	}
	found, slept := judgeRises(threads, f, lateByOthers)
	if slept {
		found = in.whileAsleep(f, watched)
	}
	for _, t := range threads {
		found.Threads = append(found.Threads, t.states(f.Length))
	}
	return found, true
}

// rivalShare is the part of the largest rise from which another rise is about as likely a cause.
const rivalShare = 0.7

// judgeRises blames a rise that is large enough and stands alone. threads has the main thread first.
// slept says that no counter rose, so that the cause lies with none of these threads.
func judgeRises(threads []threadRises, f LongFrame, lateByOthers time.Duration) (_ cause.Finding, slept bool) {
	const leastLateness = 4 * time.Millisecond
	late := f.lateness()
	if late < leastLateness {
		return unknown(cause.ReadyInTime), false
	}

	suspects := rankSuspects(threads)
	first, next := suspects[0], suspects[1]
	if first.extra >= late/2+lateByOthers && first.extra > first.noise {
		found := first.finding(f)
		if next.rivals(first.rise) {
			found.Cause = cause.Unknown
			found.Rival = new(next.finding(f))
		}
		return found, false
	}

	main := threads[0]
	mayBeOfAnotherHitch := first.extra >= late/2
	ranAndWaited := max(main.ran.extra, 0)+max(main.waited.extra, 0) >= late*6/10
	tooNoisy := slices.ContainsFunc(threads, func(t threadRises) bool { return t.ran.noise > late })
	if mayBeOfAnotherHitch || ranAndWaited || tooNoisy {
		return unknown(cause.TimesUnclear), false
	}
	return cause.Finding{}, true
}

func (r rise) rivals(larger rise) bool { return float64(r.extra) >= rivalShare*float64(larger.extra) }

// suspect is one counter of one thread.
type suspect struct {
	rise
	thread string
	waited bool // it counts waiting for a core, and not running
}

func (s suspect) finding(f LongFrame) cause.Finding {
	extra := min(s.extra, f.Length)
	if s.waited {
		return cause.Finding{Cause: cause.Starved, Witness: cause.WaitedForCore, Thread: s.thread, Time: extra}
	}
	return cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: s.thread, Time: extra}
}

// rankSuspects returns at least two, with the largest rise first.
func rankSuspects(threads []threadRises) []suspect {
	suspects := make([]suspect, 0, 2*len(threads))
	for _, t := range threads {
		suspects = append(suspects, suspect{rise: t.ran, thread: t.name})
	}
	for _, t := range threads {
		suspects = append(suspects, suspect{rise: t.waited, thread: t.name, waited: true})
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.extra, a.extra) })

	// What keeps the main thread from a core often keeps the render thread from one too. That is one cause, and no rivalry.
	if bothWaited := suspects[0].waited && suspects[1].waited; bothWaited {
		main, render := threads[0], threads[1]
		if main.waited.rivals(render.waited) {
			return slices.Replace(suspects, 0, 2, suspect{rise: main.waited, thread: main.name, waited: true})
		}
	}
	return suspects
}
