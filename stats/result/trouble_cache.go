package result

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/timeline"
)

// SettleTime is how long after a moment all its frames and readings are usually in.
const SettleTime = 10 * time.Second

// TroubleCache keeps a live run's slow stretches and hitches up to a moment ago, so that a snapshot need not go through the whole run.
// It is dropped when anything that it went by changes, so it never alters a result. The zero value has found nothing.
type TroubleCache struct {
	// What all of it went by.
	figuresTarget frames.Target
	periods       []time.Duration

	rates explain.RateFinder
	againstTarget
}

// againstTarget is what depends on the verdict's target too.
type againstTarget struct {
	target frames.Target
	finder explain.StretchFinder

	// worded are the finder's finished stretches, as a summary gives them.
	worded   []cause.SlowStretch
	wordedBy clockLimits

	hitches      cause.HitchTally
	hitchesUntil time.Duration
	allSlow      bool

	play playCount
}

// playStep is short, since each snapshot counts the time after the last whole step anew.
const playStep = 10 * time.Second

// playCount is the frames and the hitches of the play, up to a whole number of steps. The zero value has none.
type playCount struct {
	until   time.Duration
	times   span.Set // of the play up to there
	basis   frames.Basis
	frames  *frames.Tally // copies of the cache share it, so it is replaced and never changed
	hitches cause.HitchTally
}

// clockLimits says which the phone has ever shown. Where one is hidden, a stretch's words allow for heat.
type clockLimits struct{ cpu, gpu bool }

// ChangedAt drops what was found, if news of that time comes after the time was judged.
func (c *TroubleCache) ChangedAt(at time.Duration) {
	if max(c.finder.Reached(), c.rates.Reached()) > max(at-time.Second, 0) {
		*c = TroubleCache{}
	}
}

// HitchesChangedAt is ChangedAt for news of a hitch that ends at a time, which leaves the slow stretches as they are.
func (c *TroubleCache) HitchesChangedAt(at time.Duration) {
	if c.hitchesUntil > at-frames.PauseLimit/2 { // a hitch is counted by its middle
		c.hitchesUntil = 0
	}
}

// MarkersChanged notes that a stretch may now lie in a segment of another name.
func (c *TroubleCache) MarkersChanged() { c.worded = nil }

// Clone returns a cache that goes on by itself.
func (c TroubleCache) Clone() TroubleCache {
	c.rates = c.rates.Clone()
	c.play.hitches = c.play.hitches.Clone()
	c.finder = c.finder.Clone()
	c.worded = slices.Clip(c.worded)
	c.hitches = c.hitches.Clone()
	return c
}

// findRates must come before findTrouble, while the timeline still has the target of the figures.
func (c *TroubleCache) findRates(t *timeline.Timeline) explain.Rates {
	if c.figuresTarget != t.FiguresTarget || !slices.Equal(c.periods, t.Pacing.Periods()) {
		*c = TroubleCache{figuresTarget: t.FiguresTarget, periods: t.Pacing.Periods()}
	}
	inputs := t.CauseInputs()
	c.rates.Advance(inputs, t.End-SettleTime)
	return c.rates.Rates(inputs, t.Latest()+frames.CountingLag)
}

// findTrouble finds that of the whole run. It also tells the timeline where the slow stretches are.
func (c *TroubleCache) findTrouble(t *timeline.Timeline, metrics *frames.Metrics) trouble {
	if c.target != t.Pacing.Target {
		c.againstTarget = againstTarget{target: t.Pacing.Target}
	}
	stretches := c.slowStretches(t)

	// A run may be so slow that no second has enough frames for a stretch.
	const crawlingMs = 1000 / (2 * explain.FewestForRate)
	crawls := metrics.Rated() && metrics.UsualMs > crawlingMs && metrics.Elapsed() >= explain.ShortestStretch
	allSlow := len(stretches) == 0 && crawls
	if allSlow {
		t.Slow = span.Set{span.All}
	}
	hitches := c.tallyHitches(t, allSlow)
	return trouble{stretches: stretches, longest: append([]cause.Hitch{}, hitches.Longest...), hitches: hitches, inOrder: true}
}

func (c *TroubleCache) slowStretches(t *timeline.Timeline) []cause.SlowStretch {
	inputs := t.CauseInputs()
	c.finder.Advance(inputs, t.End-SettleTime)
	finished := c.finder.Done()
	open := c.finder.Pending(inputs, t.Latest()+frames.CountingLag)

	t.Slow = make(span.Set, 0, len(finished)+len(open))
	t.SlowWithCulprit = nil
	for _, list := range [][]explain.Stretch{finished, open} {
		for i := range list {
			t.Slow = append(t.Slow, list[i].Reach)
			if list[i].Finding.Bound.HasCulprit() {
				t.SlowWithCulprit = append(t.SlowWithCulprit, list[i].Reach)
			}
		}
	}

	limits := clockLimits{cpu: t.Readings.Track(series.CPULimit).Measured(), gpu: t.Readings.Track(series.GPULimit).Measured()}
	if c.wordedBy != limits {
		c.wordedBy = limits
		c.worded = nil
	}
	c.worded = appendWorded(c.worded, finished[len(c.worded):], t)
	all := append(make([]cause.SlowStretch, 0, len(t.Slow)), c.worded...)
	return appendWorded(all, open, t)
}

func appendWorded(to []cause.SlowStretch, stretches []explain.Stretch, t *timeline.Timeline) []cause.SlowStretch {
	for _, stretch := range stretches {
		segment := t.Markers.SegmentAt(span.Of(stretch.From, stretch.To).Middle())
		to = append(to, stretch.ForSummary(&t.Readings, segment))
	}
	return to
}

// tallyHitches stays behind the stretches, since a hitch is judged by the readings that follow it too.
func (c *TroubleCache) tallyHitches(t *timeline.Timeline, allSlow bool) cause.HitchTally {
	if c.allSlow != allSlow || c.hitchesUntil == 0 {
		c.hitches = cause.HitchTally{}
		c.hitchesUntil = span.All.From
		c.allSlow = allSlow
		c.play = playCount{}
	}
	settled := c.settled()
	if settled > max(c.hitchesUntil, 0) {
		t.AddHitches(span.Of(c.hitchesUntil, settled), &c.hitches)
		c.hitchesUntil = settled
	}

	all := c.hitches.Clone()
	t.AddHitches(span.Of(c.hitchesUntil, span.All.To), &all)
	all.Finish()
	for i := range all.Longest { // a marker may have been named since
		hitch := &all.Longest[i]
		hitch.Segment = t.Markers.SegmentAt(hitch.Span().Middle())
	}
	return all
}

// settled is the time up to which no hitch can be judged otherwise any more.
func (c *TroubleCache) settled() time.Duration {
	return c.finder.Reached() - explain.LookAhead - time.Second
}

// countPlay counts the hitches and the frames of the play. It goes step by step, so it cuts a run at the same times
// however often it is called.
func (c *TroubleCache) countPlay(t *timeline.Timeline, play span.Set) (cause.HitchTally, *frames.Tally) {
	upTo := func(end time.Duration) span.Set { return play.Intersect(span.Set{span.Of(span.All.From, end)}) }
	if c.play.basis != t.Basis || !slices.Equal(c.play.times, upTo(c.play.until)) || c.play.until == 0 {
		c.play = playCount{basis: t.Basis, frames: &frames.Tally{}}
	}
	if settled := c.settled().Truncate(playStep); settled > c.play.until {
		c.play = c.play.extended(t, play, settled)
		c.play.times = upTo(settled)
	}
	all := c.play.extended(t, play, t.Latest().Truncate(playStep)+playStep)
	all.hitches.Finish()
	return all.hitches, all.frames
}

// extended returns a copy that has the play up to a later time too, which is a whole number of steps.
func (p playCount) extended(t *timeline.Timeline, play span.Set, until time.Duration) playCount {
	tally := &frames.Tally{}
	tally.Merge(p.frames)
	p.frames = tally
	p.hitches = p.hitches.Clone()
	for ; p.until < until; p.until += playStep {
		added := span.Of(p.until, p.until+playStep)
		if p.until == 0 {
			added.From = beforeStart
		}
		times := span.Set{added}.Intersect(play)
		t.AddFrames(times, p.frames)
		for _, within := range times {
			t.AddHitches(within, &p.hitches)
		}
	}
	return p
}
