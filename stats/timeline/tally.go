package timeline

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// HitchesIn sums up the hitches of a part of the run.
func (t *Timeline) HitchesIn(part span.Set) *cause.HitchTally {
	var tally cause.HitchTally
	for _, within := range t.openEnded(part) {
		t.AddHitches(within, &tally)
	}
	tally.Finish()
	return &tally
}

// AddHitches adds the hitches and the uneven frames whose middle lies in a span. They are judged as in the whole run.
func (t *Timeline) AddHitches(within span.Span, into *cause.HitchTally) {
	t.addHitches(t.newJudge(), within, into)
}

// FeltBetween counts the hitches that a player feels between two times, and the pauses. It is quick, since it looks for no causes.
func (t *Timeline) FeltBetween(from, to time.Duration) int {
	j := t.newJudge()
	j.onlyCounts = true
	var tally cause.HitchTally
	for _, within := range t.openEnded(span.Set{span.Of(from, to)}) {
		t.addHitches(j, within, &tally)
	}
	tally.Finish()
	count := tally.FeltOrFrozen()
	for _, mark := range t.Marks[firstAfter(t.Marks, from-1):] {
		if mark.From >= to {
			break
		}
		if mark.Kind == MarkPause {
			count++
		}
	}
	return count
}

func (t *Timeline) addHitches(j *judge, within span.Span, into *cause.HitchTally) {
	type surfaceBatch struct {
		*Batch
		surface *History
	}
	var batches []surfaceBatch
	for i := range t.Surfaces {
		surface := &t.Surfaces[i]
		surface.visitBest(within, func(b *Batch) {
			if b.mayHaveLongFrame() {
				batches = append(batches, surfaceBatch{Batch: b, surface: surface})
			}
		})
	}
	slices.SortStableFunc(batches, func(a, b surfaceBatch) int { return byStartOfBatch(a.Batch, b.Batch) })

	for _, b := range batches {
		if !b.Polled {
			j.tallyExact(b.Batch, within, into)
		} else if contains(within, b.span().Middle()) {
			j.tallyPoll(b.surface, b.Batch, into)
		}
	}
}

// mayHaveLongFrame is false for a batch whose frames all took one refresh.
func (b *Batch) mayHaveLongFrame() bool {
	// A phone may state a longer period than its display has. A frame of that length then takes several refreshes.
	periodInDoubt := b.Period > frames.DefaultPeriod*5/4
	return b.Worst > b.Period*5/4 || periodInDoubt
}

func (j *judge) tallyExact(b *Batch, within span.Span, into *cause.HitchTally) {
	period := j.Pacing.Period(b.Period)
	var previous time.Duration
	for end, length := range b.exactFrames() {
		if mayBeHitch(length, period) && contains(within, end-length/2) {
			f := j.longExact(end, length, b.Period)
			baseline, isHitch := j.baseline(f)
			longerThanPrevious := previous > 0 && length > previous+period/2
			if isHitch {
				into.Add(j.explain(f, baseline.Pace), baseline)
			} else if longerThanPrevious {
				into.Uneven.Add(1, end, previous, length, baseline)
			}
		}
		previous = length
	}
}

// tallyPoll leaves out the frames that have timestamps too, since tallyExact counts those.
func (j *judge) tallyPoll(surface *History, poll *Batch, into *cause.HitchTally) {
	const margin = time.Second // the two sources place a frame a little differently
	var stamped frames.Histogram
	surface.visitExactIn(span.Set{span.Of(poll.From-margin, poll.To+margin)}, func(series exactSeries) {
		for _, length := range series.lengths {
			stamped[frames.BucketOf(length)]++
		}
	})

	baseline, _ := j.baseline(j.longPolled(poll.span(), poll.Worst, poll.Period))
	for _, bin := range slices.Backward(j.binsOf(poll)) {
		f := j.longPolled(poll.span(), bin.Time, poll.Period)
		count := bin.Count - countNear(&stamped, frames.BucketOf(bin.Time))
		if count > 0 && j.isHitch(f) {
			into.AddPolled(j.explain(f, baseline.Pace), count, baseline)
		}
	}

	// A poll's frames have no order. Two lengths in one poll may be only a change of scene, unless the next poll has both too.
	later := endingAfter(surface.Polls, poll.To)
	if len(later) == 0 || stamped.Total() > 0 {
		return
	}
	pairs, short := j.unevenPairs(poll, baseline.Pace)
	nextPairs, _ := j.unevenPairs(&later[0], baseline.Pace)
	if count := min(pairs, nextPairs); count > 0 {
		into.Uneven.Add(count, poll.To, short, baseline.Pace, baseline)
	}
}

// binsOf lists a poll's frames by length, shortest first.
func (t *Timeline) binsOf(poll *Batch) frames.Bins {
	var tally frames.Tally
	for part := range poll.polledParts() {
		part.Period = t.Pacing.Period(part.Period)
		tally.AddPolled(part)
	}
	return tally.Timestats().All
}

// unevenPairs counts how often a poll's frames can have gone from a shorter length to a pace. It also returns that shorter length.
func (t *Timeline) unevenPairs(poll *Batch, pace time.Duration) (pairs int, short time.Duration) {
	halfPeriod := t.Pacing.Period(poll.Period) / 2
	var shorter, onPace int
	for _, bin := range t.binsOf(poll) {
		if bin.Time < pace-halfPeriod {
			shorter += bin.Count
			short = bin.Time
		} else if bin.Time < pace+halfPeriod {
			onPace += bin.Count
		}
	}
	return min(onPace, shorter), short
}
