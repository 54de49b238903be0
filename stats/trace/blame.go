package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/stack"
	"frametop/stats/summary"
)

// blamer makes the passes over a trace that say what the app did in its janky frames.
type blamer struct {
	*Trace
	shown *shown
	read  Reader
	pids  []int32
	pkg   string

	slices   []*Stacks // one for each process
	samples  samples
	schedule *Schedule // nil if the trace has no scheduler events
	makers   []int32   // the threads that make frames
}

// mostSearched bounds the hitches and the rests that a trace is searched for, longest first.
const mostSearched = 200

// longest returns the numbers of the longest intervals that are of interest, in order of time.
func (s *shown) longest(length func(i int) time.Duration) (out []int) {
	for i := 1; i < len(s.list); i++ {
		if length(i) > 0 && !s.inHole(s.interval(i)) {
			out = append(out, i)
		}
	}
	slices.SortStableFunc(out, func(a, b int) int { return cmp.Compare(length(b), length(a)) })
	out = out[:min(len(out), mostSearched)]
	slices.Sort(out)
	return out
}

// checkRests takes back a rest in which the app was too busy to ask for a frame. A game that draws into a TextureView has no rests at all.
func (b *blamer) checkRests() error {
	const felt = 50 * time.Millisecond
	s := b.shown
	rests := s.longest(func(i int) time.Duration { return s.list[i].rest - felt })
	if len(rests) == 0 || len(b.pids) == 0 {
		return nil
	}
	idle := make([]span.Span, len(rests))
	for n, i := range rests {
		idle[n] = s.idleBefore(i)
	}
	stacks := newStacks(nil, idle)
	if err := b.read.Slices(b.pids[0], stacks); err != nil {
		return err
	}
	if b.hasEngine() {
		for i := range s.list {
			s.list[i].rest = 0
		}
	}
	for n, i := range rests {
		if slices.ContainsFunc(stacks.longestIn(n), func(l longSlice) bool { return l.thread == b.pids[0] && l.worst > idle[n].Length()/2 }) {
			s.list[i].rest = 0
		}
	}
	return nil
}

// traceCauses is what the passes found.
type traceCauses struct {
	jankStacks   []summary.JankStack
	callStacks   []stack.Cluster
	counts       *summary.SampleCounts
	noSlices     string
	noCallStacks string
	stacksIn     func(span.Set) []stack.Cluster
}

func (c *traceCauses) addTo(counters *result.Counters) {
	to := &counters.Causes
	to.JankStacks = c.jankStacks
	to.Samples = c.counts
	to.NotMeasured.JankStacks = c.noSlices
	to.NotMeasured.CallStacks = c.noCallStacks
	if c.callStacks != nil {
		counters.CallStacks = c.stacksIn
	}
}

// explain also gives the session the causes of its hitches.
func (b *blamer) explain(played *session.Session) (c traceCauses, _ error) {
	s, t := b.shown, played.Snapshot().Timeline
	paceAt := t.PaceOfHitch()
	lengthOf := func(i int) time.Duration { return s.interval(i).Length() - s.list[i].rest }
	hitchPace := func(i int) time.Duration { return paceAt(s.runTime(i), lengthOf(i), s.periodAt(s.list[i].at)) }
	lateBy := func(i int) time.Duration {
		if length := lengthOf(i); length <= frames.PauseLimit && hitchPace(i) > 0 {
			return length
		}
		return 0
	}
	var janky []span.Span
	for _, f := range s.frames {
		if s.ownTimes && f.Jank.janky() && f.End > f.Start {
			janky = append(janky, span.Of(f.Start, f.End))
		}
	}
	// FrameTimeline cannot tell that a game's buffer was late, so long intervals stand in.
	for i := 1; i < len(s.list) && !s.ownTimes; i++ {
		if length := lengthOf(i); length <= frames.PauseLimit && (length > t.Pacing.JankLimit(s.periodAt(s.list[i].at)) || lateBy(i) > 0) && !s.inHole(s.interval(i)) {
			janky = append(janky, s.interval(i))
		}
	}
	hitches := s.longest(lateBy)
	work := make([]span.Span, len(hitches))
	for n, i := range hitches {
		work[n] = s.workOn(i)
	}
	for _, pid := range b.pids {
		if len(janky)+len(work) > 0 {
			b.slices = append(b.slices, newStacks(janky, work))
			if err := b.read.Slices(pid, b.slices[len(b.slices)-1]); err != nil {
				return c, err
			}
		}
	}
	if err := b.samples.read(b.Sampler, b.pids, janky, work); err != nil {
		return c, err
	}
	if b.Scheduled && len(hitches) > 0 && len(b.pids) > 0 {
		b.schedule = newSchedule(slices.Concat(work, coll.Map(hitches, s.interval)))
		if err := b.read.Schedule(b.schedule); err != nil {
			return c, err
		}
		b.schedule.finish()
		b.makers = b.frameMakers()
	}
	var traced []sample.TracedHitch
	for n, i := range hitches {
		traced = append(traced, sample.TracedHitch{End: s.runTime(i), Hitch: b.blame(n, work[n], lateBy(i), hitchPace(i), s.list[i])})
	}
	played.Add(sample.Sample{Traced: &sample.Traced{Hitches: traced}})
	c.stacksIn = func(set span.Set) []stack.Cluster {
		return stack.Rank(coll.Without(b.samples.janky, func(sample stack.Sample) bool { return !set.Holds(span.Of(sample.At-s.zero, sample.At-s.zero)) }), b.thread)
	}
	c.jankStacks, c.noSlices = b.rankSlices(len(janky) > 0)
	c.callStacks, c.counts, c.noCallStacks = b.rankSamples(len(janky) > 0, func(text string) { played.Add(sample.Sample{Events: []sample.Event{sample.Warning(text)}}) })
	return c, nil
}

// workOn is when the app worked on the frame that ends interval i. For a game that is known only to lie a little before the interval.
func (s *shown) workOn(i int) span.Span {
	whole := s.interval(i)
	if !s.ownTimes {
		return span.Of(whole.From-2*s.periodAt(whole.To), whole.To)
	}
	f, idle := s.list[i].frame, s.idleBefore(i)
	if s.list[i].rest > 0 || idle.From == 0 {
		return span.Of(idle.To, cmp.Or(f.End, whole.To))
	}
	return span.Of(idle.From, max(idle.From, cmp.Or(f.End, whole.To)))
}

// thread must not be asked before the slices are read.
func (b *blamer) thread(id int32) stack.Thread {
	name, main := b.Threads[id], slices.Contains(b.pids, id)
	draws := engine.RoleOf(name).Paces || main && b.shown.ownTimes || slices.ContainsFunc(b.slices, func(s *Stacks) bool { return s.draws(id, len(b.shown.list)) })
	if main && !engine.RoleOf(name).Engine { // its own name is the end of the package's
		name = engine.MainThread
	}
	return stack.Thread{Name: cause.Thread{Name: name, TID: id}.Label(), Draws: draws}
}

// rankSlices returns the ranking, or else the reason why there is none.
func (b *blamer) rankSlices(anyJanky bool) (_ []summary.JankStack, whyNot string) {
	const ofOthers = 3
	switch {
	case !anyJanky:
		return nil, noJankyFrame
	case len(b.pids) == 0:
		return nil, stacksNeedAProcess
	}
	byKind := map[bool][]summary.JankStack{}
	for _, s := range b.slices {
		s.rank(func(id int32, found summary.JankStack) {
			thread := b.thread(id)
			found.Thread = &thread.Name
			byKind[thread.Draws] = append(byKind[thread.Draws], found)
		})
	}
	for list := range maps.Values(byKind) {
		slices.SortStableFunc(list, func(a, b summary.JankStack) int { return cmp.Compare(b.TotalMs, a.TotalMs) })
	}
	drawing, others := byKind[true], byKind[false]
	ranked := slices.Concat(drawing[:min(len(drawing), stacksListed-min(len(others), ofOthers))], others)
	if len(ranked) == 0 {
		return nil, "no slice of the app overlaps a janky frame; was it traced, and is it profileable?"
	}
	return ranked[:min(len(ranked), stacksListed)], ""
}

const noJankyFrame = "no frame was janky"

const (
	stacksNeedAProcess = "the app's process is not known; it takes --package and a trace with a process list"
	profileableAdvice  = `it needs <profileable android:shell="true"/> inside <application> in AndroidManifest.xml`
)
