package timeline

import (
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// parts undoes frames.Polled.Pack.
func (s *Batch) parts() iter.Seq[*frames.Polled] {
	return func(yield func(*frames.Polled) bool) {
		rest := []byte(s.Packed)
		next := func() int64 {
			v, n := binary.Varint(rest)
			rest = rest[n:]
			return v
		}
		for len(rest) > 0 {
			p := frames.Polled{Period: time.Duration(next())}
			for b := next(); b >= 0; b = next() {
				if b == int64(frames.NumBuckets) {
					p.Timed = append(p.Timed, time.Duration(next()))
				} else {
					p.Intervals[b] = int(next())
				}
			}
			if !yield(&p) {
				return
			}
		}
	}
}

// exactIn visits the exact frames of a set of times, in runs. follows says that a run begins where the last one ended.
func (h *History) exactIn(set span.Set, visit func(start, period time.Duration, frames []time.Duration, follows bool)) {
	var run []time.Duration
	reached := span.All.From
	for _, within := range set {
		for _, spans := range [][]Batch{h.exact, h.newest} {
			spans = endingAfter(spans, within.From)
			for i := 0; i < len(spans) && spans[i].From < within.To; i++ {
				var taken span.Span
				run = run[:0]
				for end, d := range spans[i].unpack() {
					if middle := end - d/2; middle >= within.From && middle < within.To {
						if len(run) == 0 {
							taken.From = end - d
						}
						run, taken.To = append(run, d), end
					}
				}
				if len(run) > 0 {
					// The phone's clock is mapped onto ours by estimate, so batches need not touch exactly.
					gapless := len(h.Covered.Touching(span.Of(reached-1, taken.From+1))) == 1 && taken.From-reached < frames.CountingLag
					visit(taken.From, spans[i].Period, run, gapless)
					reached = taken.To
				}
			}
		}
	}
}

func (h *History) pollsIn(set span.Set, visit func(*Batch)) {
	for _, within := range set {
		polls := endingAfter(h.Polls, within.From)
		for i := 0; i < len(polls) && polls[i].From < within.To; i++ {
			if (span.Set{within}).Holds(span.Of(polls[i].From, polls[i].To)) {
				visit(&polls[i])
			}
		}
	}
}

// cutDoubt is how far a poll's frames may lie from where it is placed, or a marker from its true time.
const cutDoubt = 200 * time.Millisecond

// tallyPolls adds the polled frames of a span. Each frame belongs to one side of any cut.
func (h *History) tallyPolls(within span.Span, into *frames.Tally) {
	afterStart, afterEnd := h.sideOf(within.From), h.sideOf(within.To)
	polls := endingAfter(h.Polls, within.From-cutDoubt)
	for i := 0; i < len(polls) && polls[i].From < within.To+cutDoubt; i++ {
		inside := func(b frames.Bucket) bool { return afterStart(&polls[i], b) && !afterEnd(&polls[i], b) }
		for part := range polls[i].parts() {
			for b, n := range &part.Intervals {
				if n > 0 && !inside(frames.Bucket(b)) {
					part.Intervals[b] = 0
				}
			}
			if !inside(frames.OpenBucket) {
				part.Timed = nil
			}
			into.AddPolled(part)
		}
	}
}

// sideOf returns a test of whether a poll's frames in a bucket came after a cut. A poll at the cut holds frames of both scenes:
// those of a length that only one of them has go to that one, and the rest go by the poll's middle.
func (h *History) sideOf(cut time.Duration) func(*Batch, frames.Bucket) bool {
	first := len(h.Polls) - len(endingAfter(h.Polls, cut-cutDoubt))
	end := first
	for end < len(h.Polls) && h.Polls[end].From < cut+cutDoubt {
		end++
	}
	var before, after frames.Histogram
	for i, into := range map[int]*frames.Histogram{first - 1: &before, end: &after} {
		if i >= 0 && i < len(h.Polls) {
			for part := range h.Polls[i].parts() {
				into.Add(&part.Intervals)
			}
		}
	}
	has := func(h *frames.Histogram, b frames.Bucket) bool {
		return h[max(b-1, 0)]+h[b]+h[min(b+1, frames.OpenBucket)] > 0
	}
	return func(poll *Batch, b frames.Bucket) bool {
		if poll.To > cut-cutDoubt && poll.From < cut+cutDoubt && has(&before, b) != has(&after, b) {
			return has(&after, b)
		}
		return (poll.From+poll.To)/2 >= cut
	}
}

// openEnded lets a set that reaches an end of the run take in the frames that are placed a moment beyond it.
func (t *Timeline) openEnded(set span.Set) span.Set {
	const beyond = time.Hour
	set = slices.Clone(set)
	if n := len(set); n > 0 {
		if set[0].From <= 0 {
			set[0].From = -beyond
		}
		if set[n-1].To >= t.End-time.Millisecond {
			set[n-1].To = t.End + beyond
		}
	}
	return set
}

// FiguresWithin has only exact figures where the timestamps are complete: a poll cannot be split,
// and would put a long frame near the cut on the wrong side of it.
func (t *Timeline) FiguresWithin(set span.Set) frames.Figures {
	figures, _ := t.tallyWithin(set).Figures(t.Pacing.Target)
	return figures
}

func (t *Timeline) tallyWithin(set span.Set) *frames.Tally {
	set = t.openEnded(set)
	var sum frames.Tally
	complete := t.Basis == frames.Exact
	for i := range t.Surfaces {
		var last frames.Last
		t.Surfaces[i].exactIn(set, func(_, period time.Duration, run []time.Duration, follows bool) {
			if !follows {
				last = frames.Last{}
			}
			sum.AddRun(period, run, last.Follow(run))
		})
		complete = complete && !slices.ContainsFunc(set, t.Surfaces[i].needsPolls)
	}
	for i := 0; i < len(t.Surfaces) && !complete; i++ {
		for _, within := range set {
			t.Surfaces[i].tallyPolls(within, &sum)
		}
	}
	return &sum
}

// Only returns the timeline without the frames outside a set of times.
func (t Timeline) Only(set span.Set) Timeline {
	set = t.openEnded(set)
	whole := t.Surfaces
	t.Surfaces = make([]History, len(whole))
	for i := range whole {
		part := &t.Surfaces[i]
		whole[i].exactIn(set, func(start, period time.Duration, frames []time.Duration, _ bool) {
			part.AddExact(start, period, frames)
		})
		whole[i].pollsIn(set, func(poll *Batch) { part.AddPoll(*poll) })
		part.Covered = whole[i].Covered
	}
	return t
}

// FiguresBetween is FiguresWithin for one stretch of time.
func (t *Timeline) FiguresBetween(from, to time.Duration) frames.Figures {
	return t.FiguresWithin(span.Set{span.Of(from, to)})
}
