package result

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// This file finds the verdict's target and the trouble in a run whose frames are at hand.

// beforeStart is earlier than any frame. One can be placed a moment before the run began.
const beforeStart = -time.Hour

func (d *timelineData) findTrouble(cache *TroubleCache, aim *verdict.Target) {
	t := &d.Timeline
	metrics, basis := d.Counted.Best()
	notPlay := timeOf(findNotPlay(t.Markers, d.away, nil, t.End), basis)
	play := span.Set{span.Of(beforeStart, span.All.To)}.Minus(notPlay)
	if metrics != nil && !t.Empty() {
		d.rates = cache.findRates(t)
		t.Threads = t.Threads.WithRates(d.rates)
	}
	if aim == nil {
		aim = new(d.targetOf(play))
	}
	d.aim = *aim
	t.Pacing.Target.FPS = d.aim.FPS
	if len(notPlay) > 0 { // the hitches are counted for the whole run, and again for its play
		forget := t.Remember()
		defer forget()
	}

	switch {
	case metrics == nil:
	case t.Empty():
		d.whole = d.troubleOfDump(metrics, basis)
	default:
		d.whole = cache.findTrouble(t, metrics)
		d.whole.holds = d.rates.Holds
		d.whole.listed = d.listedStretches()
	}
	if metrics == nil || t.Empty() || len(notPlay) == 0 {
		return
	}
	var tally *frames.Tally
	d.play = d.stretchesIn(play)
	d.play.hitches, tally = cache.countPlay(t, play)
	d.playFigures, _ = tally.Figures(t.FiguresTarget)
}

func (d *timelineData) targetOf(play span.Set) verdict.Target {
	own := d.Counted.Pacing.Target
	metrics, _ := d.Counted.Best()
	switch {
	case own.Given:
		return verdict.Target{FPS: own.FPS, From: summary.FromFlag}
	case d.Voted:
		return verdict.Target{FPS: own.FPS, From: summary.FromVote}
	case metrics == nil || !d.Timeline.Empty():
		return verdict.Assume(d.rates, play)
	}
	slow := d.stretchOfDump(metrics, frames.DefaultTargetFPS)
	heldBack := len(slow) > 0 && slow[0].Bound.HasCulprit()
	return verdict.AssumeOfDump(d.Counted.distribution, 1000/metrics.UsualMs, heldBack)
}

// verdictTarget lets a part of the run aim lower than the whole only if its work would fit the whole's target.
// Otherwise it may be the part that is too heavy.
func (d *timelineData) verdictTarget(play *scope) verdict.Target {
	if play.whole || play.playOfWhole || d.Timeline.Empty() {
		return d.aim
	}
	own := d.targetOf(play.measured)
	if own.FPS < d.aim.FPS && !own.WouldReach(d.aim.FPS) {
		return d.aim
	}
	return own
}

func (d *timelineData) aimingAt(target verdict.Target) data {
	if target.FPS == d.aim.FPS {
		return d
	}
	return newTimelineData(d.Measured, d.away, &TroubleCache{}, &target)
}

// stretchOfDump takes a slow dump for one slow stretch. It is nil if the dump says nothing of the GPU.
func (d *timelineData) stretchOfDump(metrics *frames.Metrics, targetFPS float64) []cause.SlowStretch {
	waits := &d.PostToAcquire
	if waits.Total() == 0 {
		return nil
	}
	if !metrics.TooSlow(targetFPS) {
		return []cause.SlowStretch{}
	}
	all := explain.FrameSum{Count: float64(metrics.Frames), Ms: metrics.ElapsedMs(), UsualMs: metrics.UsualMs}
	if rates := d.Counted.distribution.Rates; len(rates) == 1 {
		all.Period = rates[0].Period
	}
	stretch := explain.StretchOfDump(all, waits.LabelSum()/float64(waits.Total()), targetFPS)
	return []cause.SlowStretch{stretch.ForSummary(&d.Timeline.Readings, nil)}
}

func (d *timelineData) troubleOfDump(metrics *frames.Metrics, basis frames.Basis) trouble {
	stretches := d.stretchOfDump(metrics, d.aim.FPS)
	buckets := bucketJudge{metrics: metrics, distribution: d.Counted.distribution, pacing: d.Timeline.Pacing, stretches: stretches}
	listed := d.stretchOfDump(metrics, max(d.aim.FPS, d.Timeline.FiguresTarget.FPS))
	return trouble{stretches: stretches, listed: listed, hitches: buckets.tally(), basis: basis}
}

// listedStretches are those of a summary: what is slow against the verdict's target, or against that of the figures.
// So the time at an assumed cap is among them. A display that falls from 120 to 60 Hz is not.
func (d *timelineData) listedStretches() []cause.SlowStretch {
	t := &d.Timeline
	ownFPS := t.FiguresTarget.FPS
	if d.aim.FPS >= ownFPS {
		isInvented := func(s cause.SlowStretch) bool {
			return d.aim.FPS > ownFPS && s.DisplayHz != nil && !frames.FallsShort(s.AvgFPS, ownFPS)
		}
		if !slices.ContainsFunc(d.whole.stretches, isInvented) { // which spares each snapshot a copy
			return d.whole.stretches
		}
		return coll.Without(d.whole.stretches, isInvented)
	}
	listed := slices.Clone(d.whole.stretches)
	atCap := coll.Without(d.rates.Holds, func(h *explain.Hold) bool { return h.FPS != d.aim.FPS })
	for _, hold := range explain.JoinHolds(atCap) {
		for _, during := range (span.Set{hold.Span}).Minus(t.Slow) {
			if during.Length() >= explain.ShortestStretch {
				stretch := explain.Stretch{Span: during, FPS: hold.FPS, Finding: hold.Load.Needs()}
				listed = append(listed, stretch.ForSummary(&t.Readings, t.Markers.SegmentAt(during.Middle())))
			}
		}
	}
	slices.SortStableFunc(listed, func(a, b cause.SlowStretch) int { return cmp.Compare(a.StartS, b.StartS) })
	return listed
}

func (d *timelineData) trouble(sc *scope, _ frames.Figures) trouble {
	switch {
	case sc.whole:
		return d.whole
	case sc.playOfWhole:
		return d.play
	}
	part := d.stretchesIn(sc.measured)
	part.hitches = *d.Timeline.HitchesIn(sc.measured)
	part.longest = append([]cause.Hitch{}, part.hitches.Longest...)
	part.listed = d.clipWithRates(d.whole.listed, sc.measured)
	return part
}

// stretchesIn is the trouble of some times, without their hitches.
func (d *timelineData) stretchesIn(times span.Set) trouble {
	holds := make([]*explain.Hold, 0, len(d.rates.Holds)+len(times))
	for _, hold := range d.rates.Holds {
		for _, within := range times.Touching(hold.Span) {
			part := hold
			if clipped := within.Clip(hold.Span); clipped != hold.Span {
				part = new(*hold)
				part.Span = clipped
			}
			holds = append(holds, part)
		}
	}
	return trouble{stretches: d.clipWithRates(d.whole.stretches, times), holds: holds, inOrder: true}
}

// clipWithRates is clipStretches, and gives what is left of a stretch its own rate.
func (d *timelineData) clipWithRates(all []cause.SlowStretch, to span.Set) []cause.SlowStretch {
	clipped := clipStretches(all, to, d.Timeline.Markers)
	for i := range clipped {
		stretch := &clipped[i]
		during := stretch.Span()
		// A long frame that ends just inside a stretch may belong to the scene before.
		near := span.Of(during.From-time.Second, during.To+time.Second)
		if clearOfCuts := to.Overlap(near) == near.Length(); clearOfCuts {
			continue
		}
		own := d.Timeline.Only(span.Set{near}.Intersect(to))
		if drawn := own.Frames(during.From, during.To); drawn.Ms > 0 {
			stretch.AvgFPS = units.Round(1000*drawn.Count/drawn.Ms, 1)
		}
	}
	return clipped
}

// clipStretches cuts slow stretches down to some times. It drops what is left of one that only just reaches into them.
func clipStretches(all []cause.SlowStretch, to span.Set, markers timeline.Markers) []cause.SlowStretch {
	clipped := slices.Grow(all[:0:0], len(all)) // nil stays nil
	for _, stretch := range all {
		whole := stretch.Span()
		for _, within := range to.Touching(whole) {
			part := within.Clip(whole)
			if part == whole {
				clipped = append(clipped, stretch)
				continue
			}
			if part.Length() < min(time.Second, whole.Length()) {
				continue
			}
			stretch.StartS = units.Round(part.From.Seconds(), 1)
			stretch.DurationS = units.Round(part.Length().Seconds(), 1)
			stretch.Segment = markers.SegmentAt(part.Middle())
			clipped = append(clipped, stretch)
		}
	}
	return clipped
}
