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
	target  frames.Target
	periods []time.Duration

	finder explain.StretchFinder

	// worded are the finder's finished stretches, as a summary gives them.
	worded   []cause.SlowStretch
	wordedBy clockLimits

	hitches      cause.HitchTally
	hitchesUntil time.Duration
	allSlow      bool
}

// clockLimits says which the phone has ever shown. Where one is hidden, a stretch's words allow for heat.
type clockLimits struct{ cpu, gpu bool }

// ChangedAt drops what was found, if news of that time comes after the time was judged.
func (c *TroubleCache) ChangedAt(at time.Duration) {
	if c.finder.Reached() > max(at-time.Second, 0) {
		*c = TroubleCache{}
	}
}

// MarkersChanged notes that a stretch may now lie in a segment of another name.
func (c *TroubleCache) MarkersChanged() { c.worded = nil }

// Clone returns a cache that goes on by itself.
func (c TroubleCache) Clone() TroubleCache {
	c.finder = c.finder.Clone()
	c.worded = slices.Clip(c.worded)
	c.hitches = c.hitches.Clone()
	return c
}

// update finds the trouble of the whole run. It also tells the timeline where the slow stretches are.
func (c *TroubleCache) update(t *timeline.Timeline, metrics *frames.Metrics) trouble {
	if c.target != t.Pacing.Target || !slices.Equal(c.periods, t.Pacing.Periods()) {
		*c = TroubleCache{target: t.Pacing.Target, periods: t.Pacing.Periods()}
	}
	stretches := c.slowStretches(t)

	// A run may be so slow that no second has enough frames for a stretch.
	allSlow := len(stretches) == 0 && metrics.TooSlow(t.Pacing.Target.FPS) && metrics.Elapsed() >= explain.ShortestStretch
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
	}
	settled := c.finder.Reached() - explain.LookAhead - time.Second
	if settled > max(c.hitchesUntil, 0) {
		t.AddHitches(span.Of(c.hitchesUntil, settled), &c.hitches)
		c.hitchesUntil = settled
	}

	all := c.hitches.Clone()
	t.AddHitches(span.Of(c.hitchesUntil, span.All.To), &all)
	for i := range all.Longest { // a marker may have been named since
		hitch := &all.Longest[i]
		hitch.Segment = t.Markers.SegmentAt(hitch.Span().Middle())
	}
	return all
}
