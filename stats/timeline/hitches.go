package timeline

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
)

// Explain returns the cause of a bar of the timeline. It is false for a bar that is no hitch.
func (t *Timeline) Explain(bar Frame) (cause.Hitch, bool) {
	if bar.Time == 0 {
		return cause.Hitch{}, false
	}
	j := t.newJudge()
	f := t.longBar(bar)
	baseline, isHitch := j.baseline(f)
	if !isHitch {
		return cause.Hitch{}, false
	}
	return j.explain(f, baseline.Pace), true
}

// WorstHitch is nil if the longest frame of a span is no hitch.
func (t *Timeline) WorstHitch(within span.Span) *cause.Hitch {
	var worst Frame
	t.visitBatches(within, func(b *Batch) {
		if b.Worst <= worst.Time {
			return
		}
		for bar := range t.barsOf(b) {
			if bar.Time > worst.Time && (span.Set{within}).Holds(bar.Span()) {
				worst = bar
			}
		}
	})
	if h, isHitch := t.Explain(worst); isHitch {
		return &h
	}
	return nil
}

// Direction is a way along the timeline.
type Direction int

// The directions.
const (
	Earlier Direction = -1
	Later   Direction = 1
)

// NextHitch finds the nearest hitch of the play beyond a time.
// It searches ever wider spans, so that a hitch nearby is found quickly in a long run.
func (t *Timeline) NextHitch(at time.Duration, dir Direction) (next Frame, found bool) {
	const firstReach, growth = 10 * time.Second, 4
	j := t.newJudge()
	distance := func(bar Frame) time.Duration { return (bar.At - at) * time.Duration(dir) }
	consider := func(b *Batch) {
		for bar := range t.barsOf(b) {
			nearer := distance(bar) > 0 && (!found || distance(bar) < distance(next))
			if nearer && mayBeHitch(bar.Time, bar.Period) && !t.IsLeftOut(bar) && j.isHitch(t.longBar(bar)) {
				next, found = bar, true
			}
		}
	}
	reach := span.Of(0, firstReach) // as distances from at
	for !found && reach.From <= t.Latest()+at.Abs() {
		if dir == Later {
			t.visitBatches(span.Of(at+reach.From, at+reach.To), consider)
		} else {
			t.visitBatches(span.Of(at-reach.To, at-reach.From), consider)
		}
		reach = span.Of(reach.To, growth*reach.To)
	}
	return next, found
}

// PaceOfHitch returns a function for exact frames. It gives the pace around a hitch, and 0 for any other frame.
func (t *Timeline) PaceOfHitch() func(end, length, period time.Duration) time.Duration {
	j := t.newJudge()
	return func(end, length, period time.Duration) time.Duration {
		if !mayBeHitch(length, period) {
			return 0
		}
		if baseline, isHitch := j.baseline(t.longExact(end, length, period)); isHitch {
			return baseline.Pace
		}
		return 0
	}
}

// FrameOf returns the bar of a hitch. It takes the worst frame that ends about when the hitch does, since a summary's times are rounded.
func (t *Timeline) FrameOf(h cause.Hitch) Frame {
	return t.Columns(h.Span().Middle(), h.Length()*3/4, 1)[0]
}
