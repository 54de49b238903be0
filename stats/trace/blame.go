package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// blamer makes the passes over a trace that say what the app did in its janky frames.
type blamer struct {
	*Trace
	shown      *shown
	readSlices SliceReader
	pids       []int32
	pkg        string

	slices  []*Stacks // one for each process
	samples samples
}

// longest returns the numbers of the longest intervals that are of interest, in order of time.
func (s *shown) longest(length func(i int) time.Duration) (out []int) {
	for i := 1; i < len(s.list); i++ {
		if length(i) > 0 && !s.inHole(s.interval(i)) {
			out = append(out, i)
		}
	}
	slices.SortStableFunc(out, func(a, b int) int { return cmp.Compare(length(b), length(a)) })
	out = out[:min(len(out), timeline.MostTraced)]
	slices.Sort(out)
	return out
}

// checkRests takes back a rest that the main thread spent in one slice: then it was too busy to ask for a frame.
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
	if err := b.readSlices(b.pids[0], stacks); err != nil {
		return err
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
}

func (c *traceCauses) addTo(run *result.Run) {
	const inSummary = 200
	to := &run.Summary.Causes
	to.JankStacks, to.CallStacks, to.Samples = c.jankStacks, c.callStacks[:min(len(c.callStacks), inSummary)], c.counts
	to.NotMeasured.JankStacks, to.NotMeasured.CallStacks, run.CallStacks = c.noSlices, c.noCallStacks, c.callStacks
}

// explain also gives the session the causes of its hitches.
func (b *blamer) explain(played *session.Session) (c traceCauses, _ error) {
	s, pacing := b.shown, played.Pacing()
	lateBy := func(i int) time.Duration {
		if length := s.interval(i).Length() - s.list[i].rest; length > pacing.JankLimit(s.periodAt(s.list[i].at)) && length <= frames.PauseLimit {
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
		if lateBy(i) > 0 && !s.inHole(s.interval(i)) {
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
			if err := b.readSlices(pid, b.slices[len(b.slices)-1]); err != nil {
				return c, err
			}
		}
	}
	if err := b.samples.read(b.Sampler, b.pids, janky, work); err != nil {
		return c, err
	}
	traced := []timeline.TracedHitch{}
	for n, i := range hitches {
		traced = append(traced, timeline.TracedHitch{End: s.list[i].at - s.zero, Hitch: b.blame(n, work[n], lateBy(i), s.list[i])})
	}
	played.Explain(traced)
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
	draws := cause.RoleOf(name).Paces || main && b.shown.ownTimes || slices.ContainsFunc(b.slices, func(s *Stacks) bool { return s.draws(id, len(b.shown.list)) })
	if main && !cause.RoleOf(name).Engine { // its own name is the end of the package's
		name = "main thread"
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
