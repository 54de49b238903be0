package stats

import (
	"encoding/binary"
	"iter"
	"slices"
	"time"
)

// pack writes a poll's frames as varints: the period, then pairs of bucket and count.
// A frame whose length the polls gave is the pair of NumBuckets and that length. A -1 ends it.
func (p *polled) pack() string {
	out := make([]byte, 0, 64)
	put := func(values ...int64) {
		for _, v := range values {
			out = binary.AppendVarint(out, v)
		}
	}
	put(int64(p.period))
	for b, n := range &p.intervals {
		if n > 0 {
			put(int64(b), int64(n))
		}
	}
	for _, d := range p.timed {
		put(int64(NumBuckets), int64(d))
	}
	put(-1)
	return string(out)
}

// parts undoes polled.pack.
func (s *span) parts() iter.Seq[*polled] {
	return func(yield func(*polled) bool) {
		rest := []byte(s.packed)
		next := func() int64 {
			v, n := binary.Varint(rest)
			rest = rest[n:]
			return v
		}
		for len(rest) > 0 {
			p := polled{period: time.Duration(next())}
			for b := next(); b >= 0; b = next() {
				if b == int64(NumBuckets) {
					p.timed = append(p.timed, time.Duration(next()))
				} else {
					p.intervals[b] = int(next())
				}
			}
			if !yield(&p) {
				return
			}
		}
	}
}

// exactIn visits the exact frames of a set of times, in runs. follows says that a run begins where the last one ended.
func (h *history) exactIn(set stretches, visit func(start, period time.Duration, frames []time.Duration, follows bool)) {
	var frames []time.Duration
	reached := everything.from
	for _, within := range set {
		for _, spans := range [][]span{h.exact, h.newest} {
			spans = endingAfter(spans, within.from)
			for i := 0; i < len(spans) && spans[i].from < within.to; i++ {
				var taken stretch
				frames = frames[:0]
				for end, d := range spans[i].unpack() {
					if middle := end - d/2; middle >= within.from && middle < within.to {
						if len(frames) == 0 {
							taken.from = end - d
						}
						frames, taken.to = append(frames, d), end
					}
				}
				if len(frames) > 0 {
					// The phone's clock is mapped onto ours by estimate, so spans need not touch exactly.
					gapless := len(h.covered.touching(stretch{reached - 1, taken.from + 1})) == 1 && taken.from-reached < ledgerSlack
					visit(taken.from, spans[i].period, frames, gapless)
					reached = taken.to
				}
			}
		}
	}
}

func (h *history) pollsIn(set stretches, visit func(*span)) {
	for _, within := range set {
		polls := endingAfter(h.polls, within.from)
		for i := 0; i < len(polls) && polls[i].from < within.to; i++ {
			if (stretches{within}).holds(stretch{polls[i].from, polls[i].to}) {
				visit(&polls[i])
			}
		}
	}
}

// openEnded lets a set that reaches an end of the run take in the frames that are placed a moment beyond it.
func (t *Timeline) openEnded(set stretches) stretches {
	const beyond = time.Hour
	set = slices.Clone(set)
	if n := len(set); n > 0 {
		if set[0].from <= 0 {
			set[0].from = -beyond
		}
		if set[n-1].to >= t.End-time.Millisecond {
			set[n-1].to = t.End + beyond
		}
	}
	return set
}

// figuresWithin has only exact figures where the timestamps are complete: a poll cannot be split,
// and would put a long frame near the cut on the wrong side of it.
func (t *Timeline) figuresWithin(set stretches) Figures {
	set = t.openEnded(set)
	var sum tally
	complete := t.basis == Exact
	for i := range t.surfaces {
		var last lastFrames
		t.surfaces[i].exactIn(set, func(_, period time.Duration, frames []time.Duration, follows bool) {
			if !follows {
				last = lastFrames{}
			}
			sum.addExact(period, frames...)
			sum.order.add(last.follow(frames))
		})
		complete = complete && !slices.ContainsFunc(set, t.surfaces[i].needsPolls)
	}
	for i := 0; i < len(t.surfaces) && !complete; i++ {
		t.surfaces[i].pollsIn(set, func(poll *span) {
			for part := range poll.parts() {
				sum.addPolled(part)
			}
		})
	}
	figures, _ := sum.figures(t.pacing.target)
	return figures
}

// only returns the timeline without the frames outside a set of times.
func (t Timeline) only(set stretches) Timeline {
	set = t.openEnded(set)
	whole := t.surfaces
	t.surfaces = make([]history, len(whole))
	for i := range whole {
		part := &t.surfaces[i]
		whole[i].exactIn(set, func(start, period time.Duration, frames []time.Duration, _ bool) {
			part.addExact(start, period, frames)
		})
		whole[i].pollsIn(set, func(poll *span) { part.addPoll(*poll) })
		part.covered = whole[i].covered
	}
	return t
}
