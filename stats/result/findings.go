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

// Findings keeps a live run's slow stretches and hitches up to a moment ago, so that a snapshot need not go through the whole run.
// It is dropped when anything that it went by changes, so it never alters a result. The zero value has found nothing.
type Findings struct {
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
func (f *Findings) ChangedAt(at time.Duration) {
	if f.finder.Reached() > max(at-time.Second, 0) {
		*f = Findings{}
	}
}

// MarkersChanged notes that a stretch may now lie in a segment of another name.
func (f *Findings) MarkersChanged() { f.worded = nil }

// Clone returns findings that go on by themselves.
func (f Findings) Clone() Findings {
	f.finder = f.finder.Clone()
	f.worded = slices.Clip(f.worded)
	f.hitches = f.hitches.Clone()
	return f
}

// update finds the trouble of the whole run. It also tells the timeline where the slow stretches are.
func (f *Findings) update(t *timeline.Timeline, metrics *frames.Metrics) trouble {
	if f.target != t.Pacing.Target || !slices.Equal(f.periods, t.Pacing.Periods()) {
		*f = Findings{target: t.Pacing.Target, periods: t.Pacing.Periods()}
	}
	stretches := f.slowStretches(t)

	// A run may be so slow that no second has enough frames for a stretch.
	allSlow := len(stretches) == 0 && metrics.TooSlow(t.Pacing.Target.FPS) && metrics.Elapsed() >= explain.ShortestStretch
	if allSlow {
		t.Slow = span.Set{span.All}
	}
	hitches := f.tallyHitches(t, allSlow)
	return trouble{stretches: stretches, longest: append([]cause.Hitch{}, hitches.Longest...), hitches: hitches, inOrder: true}
}

func (f *Findings) slowStretches(t *timeline.Timeline) []cause.SlowStretch {
	inputs := t.CauseInputs()
	f.finder.Advance(inputs, t.End-SettleTime)
	finished := f.finder.Done()
	open := f.finder.Pending(inputs, t.Latest()+frames.CountingLag)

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
	if f.wordedBy != limits {
		f.wordedBy = limits
		f.worded = nil
	}
	f.worded = appendWorded(f.worded, finished[len(f.worded):], t)
	all := append(make([]cause.SlowStretch, 0, len(t.Slow)), f.worded...)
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
func (f *Findings) tallyHitches(t *timeline.Timeline, allSlow bool) cause.HitchTally {
	if f.allSlow != allSlow || f.hitchesUntil == 0 {
		f.hitches = cause.HitchTally{}
		f.hitchesUntil = span.All.From
		f.allSlow = allSlow
	}
	settled := f.finder.Reached() - explain.LookAhead - time.Second
	if settled > max(f.hitchesUntil, 0) {
		t.AddHitches(span.Of(f.hitchesUntil, settled), &f.hitches)
		f.hitchesUntil = settled
	}

	all := f.hitches.Clone()
	t.AddHitches(span.Of(f.hitchesUntil, span.All.To), &all)
	for i := range all.Longest { // a marker may have been named since
		hitch := &all.Longest[i]
		hitch.Segment = t.Markers.SegmentAt(hitch.Span().Middle())
	}
	return all
}
