package timeline

import (
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// parts undoes polled.pack.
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
		t.Surfaces[i].pollsIn(set, func(poll *Batch) {
			for part := range poll.parts() {
				sum.AddPolled(part)
			}
		})
	}
	figures, _ := sum.Figures(t.Pacing.Target)
	return figures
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
