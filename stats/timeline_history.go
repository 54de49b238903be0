package stats

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"sort"
	"time"
)

// These bound what must be unpacked to reach one frame, or to go through a run second by second.
const (
	maxSpanFrames = 256
	maxSpanLength = 10 * time.Second
)

// span is a batch of frames: those of one poll, or a run of exact ones.
type span struct {
	from, to time.Duration
	worst    time.Duration
	period   time.Duration
	elapsed  time.Duration // of a poll: its frames' summed time
	spiked   time.Duration // and that of its spikes
	// Of exact frames: each one's difference from the period, as a varint of microseconds. Of a poll: what polled.pack writes.
	packed string
	frames int32
	spikes uint16
	polled bool
	// Of a poll: the mean and the longest post2acquire, or -1.
	fenceMs, worstFenceMs float32
}

// count32 keeps a span small: a long run has several for each second.
func count32(n int) int32 { return int32(min(n, math.MaxInt32)) } //nolint:gosec // it is bounded right here

func (s *span) length() time.Duration { return s.to - s.from }

// unpack yields the end and the length of each exact frame.
func (s *span) unpack() iter.Seq2[time.Duration, time.Duration] {
	return func(yield func(end, length time.Duration) bool) {
		at := s.from
		for rest := []byte(s.packed); len(rest) > 0; {
			us, n := binary.Varint(rest)
			d := s.period.Round(time.Microsecond) + time.Duration(us)*time.Microsecond
			at, rest = at+d, rest[n:]
			if !yield(at, d) {
				return
			}
		}
	}
}

// history is one surface's frames in time order. Its spans never change once appended,
// so a Timeline may read them while the session goes on.
type history struct {
	polls, exact []span
	newest       []span // the exact span that can still grow, if any; it is replaced, not changed
	// The longest frames of each resolution, longest first; of a poll only its worst. They are replaced, not changed.
	longestExact, longestPolled []longFrame
	covered                     stretches // where the exact frames are complete
}

func (h history) view() history {
	h.covered = slices.Clone(h.covered)
	return h
}

// longFrame is a frame that may be among a run's worst hitches.
type longFrame struct {
	stretch      // the frame itself, or its poll
	time, period time.Duration
	polled       bool
}

// longestKept leaves room for those that turn out not to be janky, or to be known from the other resolution.
const longestKept = 40

func keepIfLong(list []longFrame, f longFrame) []longFrame {
	if f.time <= f.period*5/4 || len(list) == longestKept && f.time <= list[longestKept-1].time {
		return list
	}
	at := sort.Search(len(list), func(i int) bool { return list[i].time < f.time })
	return slices.Insert(slices.Clone(list[:min(len(list), longestKept-1)]), at, f)
}

func (h *history) addPoll(p span) {
	if n := len(h.polls); n > 0 {
		p.to = max(p.to, h.polls[n-1].to)
	}
	h.polls = append(h.polls, p)
	h.longestPolled = keepIfLong(h.longestPolled, longFrame{stretch{p.from, p.to}, p.worst, p.period, true})
}

// addExact returns the end of the last frame.
func (h *history) addExact(start, period time.Duration, intervals []time.Duration) time.Duration {
	s := span{from: start, to: start, period: period, frames: count32(len(intervals))}
	if len(h.newest) == 1 && h.newest[0].to == start && h.newest[0].period == period && h.newest[0].frames+s.frames <= maxSpanFrames &&
		h.newest[0].length() < maxSpanLength {
		s = h.newest[0]
		s.frames += count32(len(intervals))
	} else {
		h.exact = append(h.exact, h.newest...)
	}
	packed := append(make([]byte, 0, maxSpanFrames*binary.MaxVarintLen32), s.packed...)
	for _, d := range intervals {
		d = d.Round(time.Microsecond)
		packed = binary.AppendVarint(packed, (d - period.Round(time.Microsecond)).Microseconds())
		h.longestExact = keepIfLong(h.longestExact, longFrame{stretch{s.to, s.to + d}, d, period, false})
		s.to, s.worst = s.to+d, max(s.worst, d)
	}
	s.packed = string(packed)
	h.newest = []span{s}
	return s.to
}

func (h *history) exactEnd() (time.Duration, bool) {
	if len(h.covered) == 0 {
		return 0, false
	}
	return h.covered[len(h.covered)-1].to, true
}

func (h *history) cover(s stretch, afterGap bool) {
	if afterGap || len(h.covered) == 0 {
		h.covered = append(h.covered, s)
		return
	}
	h.covered[len(h.covered)-1].to = s.to
}

// covers reports whether there are timestamps for the whole time of a poll, which then need not be drawn.
func (h *history) covers(p *span) bool {
	// A poll's place in time is an estimate.
	const slack = 150 * time.Millisecond
	i := sort.Search(len(h.covered), func(i int) bool { return h.covered[i].to+slack >= p.to })
	return i < len(h.covered) && h.covered[i].from-slack <= p.from
}

func endingAfter(spans []span, at time.Duration) []span {
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].to > at }):]
}

// within yields the exact spans that touch the stretch, and the polls that stand in where they are missing.
func (h *history) within(s stretch, yield func(*span)) {
	for _, spans := range [][]span{h.exact, h.newest, h.polls} {
		spans = endingAfter(spans, s.from)
		for i := 0; i < len(spans) && spans[i].from < s.to; i++ {
			if !spans[i].polled || !h.covers(&spans[i]) {
				yield(&spans[i])
			}
		}
	}
}

func framesOf(spans []*span) (n int) {
	for _, s := range spans {
		n += int(s.frames)
	}
	return n
}

func pointersTo(lists ...[]span) (out []*span) {
	for _, list := range lists {
		for i := range list {
			out = append(out, &list[i])
		}
	}
	return out
}

// exactWithin counts the exact frames that end within a stretch.
func (h *history) exactWithin(s stretch) (n int) {
	for _, spans := range [][]span{h.exact, h.newest} {
		spans = endingAfter(spans, s.from)
		for i := 0; i < len(spans) && spans[i].from < s.to; i++ {
			for end := range spans[i].unpack() {
				if end > s.from && end <= s.to {
					n++
				}
			}
		}
	}
	return n
}

// partition returns spans that hold as many frames as the figures of a basis do.
// A poll's place in time is an estimate, so the frames that timestamps missed are shared out among the polls that lack some.
func (h *history) partition(basis Basis) []*span {
	exact, polls := pointersTo(h.exact, h.newest), pointersTo(h.polls)
	if basis == Exact {
		return exact
	}
	missed := framesOf(polls) - framesOf(exact)
	var lacking []*span
	for _, p := range polls {
		if h.covers(p) {
			continue
		}
		if rest := int(p.frames) - h.exactWithin(stretch{p.from, p.to}); rest > 0 {
			lacking = append(lacking, p.shrunk(rest))
		}
	}
	estimate := framesOf(lacking)
	if missed <= 0 || estimate == 0 {
		return polls
	}
	seen, given := 0, 0
	for _, p := range lacking {
		seen += int(p.frames)
		if share := int(math.Round(float64(missed)*float64(seen)/float64(estimate))) - given; share > 0 {
			exact, given = append(exact, p.shrunk(share)), given+share
		}
	}
	return exact
}

// shrunk returns a poll with another number of frames, of the same mean length.
func (s span) shrunk(frames int) *span {
	s.elapsed, s.frames = time.Duration(float64(s.elapsed)*float64(frames)/float64(s.frames)), count32(frames)
	return &s
}
