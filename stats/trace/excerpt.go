package trace

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/stack"
	"frametop/stats/timeline"
)

// This file finds the causes of a live run's hitches in a few seconds of trace that were saved beside it.

// ExcerptOf says what an excerpt is searched for. Its times are on the clock of the Timeline.
type ExcerptOf struct {
	Timeline timeline.Timeline
	Package  string
	// After is the time up to which an earlier excerpt has been searched.
	After time.Duration
	// Over is the length from which a hitch is listed even if the excerpt says nothing of it.
	Over time.Duration
	// EndedAt is about when the excerpt ends. On a phone without timestamps, that places its frames.
	EndedAt time.Duration
}

// Searched is what an excerpt has to say.
type Searched struct {
	Hitches []sample.TracedHitch // of the play, in order of time
	// Until is the time up to which the run has now been searched.
	Until    time.Duration
	Warnings []string
}

// SearchExcerpt gives the hitches that the trace holds their causes. It reorders t.Display.
func (t *Trace) SearchExcerpt(run ExcerptOf, read Reader) (Searched, error) {
	slices.SortFunc(t.Display, func(a, b Frame) int { return cmp.Compare(a.Token, b.Token) })
	displayTimes := presentTimes(t.Display)
	if len(displayTimes) == 0 {
		return Searched{}, errors.New("it has no frames")
	}
	a := analysis{Trace: t, layer: t.follow(nil, displayTimes), read: read, pkg: run.Package, pids: t.gameProcesses(nil, run.Package)}
	hitches, until := a.layer.hitchesOf(&run)
	if err := a.readPasses(coll.Map(hitches, func(h hitch) span.Span { return h.interval }), hitches); err != nil {
		return Searched{}, err
	}

	found := Searched{Until: max(until, run.After), Warnings: a.sampleWarnings()}
	for _, h := range hitches {
		finding := a.explain(h)
		// A full ring loses its oldest events first, and keeps the frames for longer.
		mayBeLost := a.Overwritten || h.length() < run.Over
		if finding.Witness == cause.NothingTraced && mayBeLost {
			continue
		}
		found.Hitches = append(found.Hitches, sample.TracedHitch{End: h.runTime, Length: h.length(), Finding: finding, Stacks: a.stacksIn(h)})
	}
	return found, nil
}

func (a *analysis) stacksIn(h hitch) []stack.Cluster {
	during := coll.Without(a.samples.janky, func(s stack.Sample) bool { return s.At < h.interval.From || s.At >= h.interval.To })
	return stack.Lighten(stack.Rank(during, a.describe))
}

// hitchesOf returns the run's hitches that the trace holds and that were not searched before, and the end of the last frame that it holds.
func (l *followed) hitchesOf(run *ExcerptOf) (hitches []hitch, until time.Duration) {
	const (
		longestRing = 10 * time.Minute // that a ring's buffers can hold
		lead        = time.Second      // of frames before the first new hitch, which show its pace
		// The next ring holds what comes this late, with the frames that follow it.
		tail = 20 * time.Millisecond
	)
	recent := run.Timeline.Only(span.Set{span.Of(max(run.After-lead, run.EndedAt-longestRing), span.All.To)})
	hasTimestamps := recent.HasExactAfter(run.After)
	if hasTimestamps {
		l.presentLive(&recent, run.Timeline.PhoneClock(), span.Of(max(l.Began, l.displayTimes[0]), l.end))
	} else {
		for i := range l.presented {
			l.presented[i].drift = run.EndedAt - (l.end - l.start)
		}
	}
	for i := range l.presented {
		if p := l.presented[i]; p.at <= l.end-tail && p.rest != noFrame {
			until = l.runTime(i)
		}
	}

	late := lateFrames{followed: l, pacing: run.Timeline.Pacing, paceOfHitch: run.Timeline.PaceOfHitch()}
	for _, h := range late.hitches() {
		isNew := h.runTime > run.After && h.runTime <= until
		bar := timeline.Frame{At: h.runTime, Time: h.length()}
		isOfRun := true
		if !hasTimestamps {
			bar, isOfRun = polledBarOf(&recent, h)
		}
		if isNew && isOfRun && !run.Timeline.IsLeftOut(bar) {
			h.index = len(hitches)
			h.runTime = bar.At
			hitches = append(hitches, h)
		}
	}
	return hitches, until
}

// polledBarOf finds the one poll nearby whose longest frame is as long as a hitch of the display. With two, it could be either.
func polledBarOf(run *timeline.Timeline, h hitch) (bar timeline.Frame, found bool) {
	const reach = 1500 * time.Millisecond
	var fitting []timeline.Frame
	for f := range run.All() {
		if (f.At-h.runTime).Abs() <= reach && frames.BucketOf(f.Time) == frames.BucketOf(h.length()) {
			fitting = append(fitting, f)
		}
	}
	return cmp.Or(fitting...), len(fitting) == 1
}
