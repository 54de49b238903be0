package trace

import (
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/session"
)

// analysis makes the passes over a trace that say what the app did in its janky frames.
type analysis struct {
	*Trace
	layer *followed
	read  Reader
	pkg   string
	pids  []int32 // of the app. Each is also the id of that process's first thread.

	// The passes fill in the rest.
	appNotShown bool         // the display's frames stand in, and may be another app's
	slices      []*SliceTree // one for each process
	samples     callSamples
	schedule    *Schedule // nil if the trace has no scheduler events
	frameMakers []int32   // the main and the render thread, as far as the schedule shows them
}

// hitch is one that the trace is searched for.
type hitch struct {
	index    int           // among those, as the slices and the samples number them
	interval span.Span     // from the previous frame
	onScreen span.Span     // the same without any rest
	work     span.Span     // when the app worked on it
	pace     time.Duration // of the frames around it
	frame    *Frame        // nil without the app's own frames
	runTime  time.Duration // its end on the run's clock
}

func (h hitch) length() time.Duration { return h.onScreen.Length() }

// findCauses searches the trace. It gives the session the causes of its hitches, and returns those of the run as a whole.
func (a *analysis) findCauses(played *session.Session) (rankings, error) {
	line := played.Snapshot().Timeline
	judge := lateFrames{followed: a.layer, pacing: line.Pacing, paceOfHitch: line.PaceOfHitch()}
	janky := judge.janky()
	hitches := judge.hitches()
	if err := a.readPasses(janky, hitches); err != nil {
		return rankings{}, err
	}

	found := sample.Sample{Traced: &sample.Traced{}}
	for _, h := range hitches {
		found.Traced.Hitches = append(found.Traced.Hitches, sample.TracedHitch{End: h.runTime, Length: h.length(), Finding: a.explain(h)})
	}
	found.Events = coll.Map(a.sampleWarnings(), sample.Warning)
	played.Add(found)
	return a.rank(len(janky) > 0), nil
}

// readPasses reads the slices, the call stacks and the scheduler's events, and keeps those of the janky frames and the hitches.
func (a *analysis) readPasses(janky []span.Span, hitches []hitch) error {
	work := coll.Map(hitches, func(h hitch) span.Span { return h.work })
	if len(janky)+len(work) > 0 {
		for _, pid := range a.pids {
			tree := newSliceTree(janky, work)
			if err := a.read.Slices(pid, tree); err != nil {
				return err
			}
			a.slices = append(a.slices, tree)
		}
	}
	if err := a.samples.read(a.Sampler, a.pids, janky, work); err != nil {
		return err
	}
	// The threads of an app that does not draw would be found asleep in each hitch, and be blamed for it.
	if !a.Scheduled || len(hitches) == 0 || len(a.pids) == 0 || a.appNotShown {
		return nil
	}
	intervals := coll.Map(hitches, func(h hitch) span.Span { return h.interval })
	a.schedule = newSchedule(slices.Concat(work, intervals))
	if err := a.read.Schedule(a.schedule); err != nil {
		return err
	}
	a.schedule.finish()
	a.frameMakers = a.findFrameMakers(hitches)
	return nil
}

// lateFrames picks the late frames of a layer, as its session judges them.
type lateFrames struct {
	*followed
	pacing      frames.Pacing
	paceOfHitch func(end, length, period time.Duration) time.Duration
}

// hitchPace is the pace around an interval that is a hitch, and 0 for any other.
func (l lateFrames) hitchPace(i int) time.Duration {
	if l.frameTime(i) > frames.PauseLimit {
		return 0
	}
	return l.paceOfHitch(l.runTime(i), l.frameTime(i), l.period(i))
}

// janky returns the times of the janky frames.
func (l lateFrames) janky() []span.Span {
	var janky []span.Span
	if l.ownFrames {
		for _, f := range l.frames {
			if f.Jank.janky() && f.ended() {
				janky = append(janky, span.Of(f.Start, f.End))
			}
		}
		return janky
	}
	// FrameTimeline cannot tell that a game's buffer was late, so long intervals stand in.
	for i := 1; i < len(l.presented); i++ {
		length := l.frameTime(i)
		isLate := length > l.pacing.JankLimit(l.period(i)) || l.hitchPace(i) > 0
		if isLate && length <= frames.PauseLimit && !l.inHole(i) {
			janky = append(janky, l.interval(i))
		}
	}
	return janky
}

// hitches returns the longest hitches, in order of time.
func (l lateFrames) hitches() []hitch {
	intervals := l.longest(func(i int) time.Duration {
		if l.hitchPace(i) == 0 {
			return 0
		}
		return l.frameTime(i)
	})
	hitches := make([]hitch, len(intervals))
	for n, i := range intervals {
		p := l.presented[i]
		hitches[n] = hitch{
			index:    n,
			interval: l.interval(i),
			onScreen: span.Of(p.at-l.frameTime(i), p.at),
			work:     l.workTime(i),
			pace:     l.hitchPace(i),
			frame:    p.frame,
			runTime:  l.runTime(i),
		}
	}
	return hitches
}
