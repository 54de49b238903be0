package timeline

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// These bound what must be unpacked to reach one frame, or to go through a run second by second.
const (
	MaxBatchFrames = 256
	MaxBatchLength = 10 * time.Second
)

// Batch is a batch of frames: those of one poll, or a run of exact ones.
type Batch struct {
	From, To time.Duration
	Worst    time.Duration
	Period   time.Duration
	Elapsed  time.Duration // of a poll: its frames' summed time
	Spiked   time.Duration // and that of its spikes
	// Of exact frames: each one's difference from the period, as a varint of microseconds. Of a poll: what frames.Polled.Pack writes.
	Packed string
	Frames int32
	Spikes uint16
	Polled bool
	// Of a poll: the mean and the longest post2acquire, or -1.
	FenceMs, WorstFenceMs float32
}

// Count32 keeps a batch small: a long run has several for each second.
func Count32(n int) int32 { return int32(min(n, math.MaxInt32)) } //nolint:gosec // it is bounded right here

func (s *Batch) length() time.Duration { return s.To - s.From }

// unpack yields the end and the length of each exact frame.
func (s *Batch) unpack() iter.Seq2[time.Duration, time.Duration] {
	return func(yield func(end, length time.Duration) bool) {
		at := s.From
		for rest := []byte(s.Packed); len(rest) > 0; {
			us, n := binary.Varint(rest)
			d := s.Period.Round(time.Microsecond) + time.Duration(us)*time.Microsecond
			at, rest = at+d, rest[n:]
			if !yield(at, d) {
				return
			}
		}
	}
}

// History is one surface's frames in time order. Its batches never change once appended,
// so a Timeline may read them while the session goes on.
type History struct {
	Polls, exact []Batch
	newest       []Batch // the exact batch that can still grow, if any; it is replaced, not changed
	handoffs     []handoff
	Covered      span.Set // where the exact frames are complete
}

// View returns the history as it stands, for a Timeline to read.
func (h History) View() History {
	h.Covered = slices.Clone(h.Covered)
	return h
}

// Clone returns a history that can grow by itself.
func (h History) Clone() History {
	h.Polls, h.exact, h.handoffs = slices.Clip(h.Polls), slices.Clip(h.exact), slices.Clip(h.handoffs)
	return h.View()
}

// AddPoll appends a poll.
func (h *History) AddPoll(p Batch) {
	if n := len(h.Polls); n > 0 {
		p.To = max(p.To, h.Polls[n-1].To)
	}
	h.Polls = append(h.Polls, p)
}

// AddExact returns the end of the last frame.
func (h *History) AddExact(start, period time.Duration, intervals []time.Duration) time.Duration {
	s := Batch{From: start, To: start, Period: period, Frames: Count32(len(intervals))}
	if len(h.newest) == 1 && h.newest[0].To == start && h.newest[0].Period == period && h.newest[0].Frames+s.Frames <= MaxBatchFrames &&
		h.newest[0].length() < MaxBatchLength {
		s = h.newest[0]
		s.Frames += Count32(len(intervals))
	} else {
		h.exact = append(h.exact, h.newest...)
	}
	packed := append(make([]byte, 0, MaxBatchFrames*binary.MaxVarintLen32), s.Packed...)
	for _, d := range intervals {
		d = d.Round(time.Microsecond)
		packed = binary.AppendVarint(packed, (d - period.Round(time.Microsecond)).Microseconds())
		s.To, s.Worst = s.To+d, max(s.Worst, d)
	}
	s.Packed = string(packed)
	h.newest = []Batch{s}
	return s.To
}

// ExactEnd is the end of the last exact frame, if there is one.
func (h *History) ExactEnd() (time.Duration, bool) {
	if len(h.Covered) == 0 {
		return 0, false
	}
	return h.Covered[len(h.Covered)-1].To, true
}

// Cover notes that the exact frames of a span are complete.
func (h *History) Cover(s span.Span, afterGap bool) {
	if afterGap || len(h.Covered) == 0 {
		h.Covered = append(h.Covered, s)
		return
	}
	h.Covered[len(h.Covered)-1].To = s.To
}

// covers reports whether there are timestamps for the whole time of a poll, which then need not be drawn.
func (h *History) covers(p *Batch) bool {
	// A poll's place in time is an estimate.
	const slack = 150 * time.Millisecond
	i := sort.Search(len(h.Covered), func(i int) bool { return h.Covered[i].To+slack >= p.To })
	return i < len(h.Covered) && h.Covered[i].From-slack <= p.From
}

func endingAfter(spans []Batch, at time.Duration) []Batch {
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].To > at }):]
}

// within yields the exact batches that touch the stretch, and the polls that stand in where they are missing.
func (h *History) within(s span.Span, yield func(*Batch)) {
	for _, spans := range [][]Batch{h.exact, h.newest, h.Polls} {
		spans = endingAfter(spans, s.From)
		for i := 0; i < len(spans) && spans[i].From < s.To; i++ {
			if !spans[i].Polled || !h.covers(&spans[i]) {
				yield(&spans[i])
			}
		}
	}
}

func framesOf(spans []*Batch) (n int) {
	for _, s := range spans {
		n += int(s.Frames)
	}
	return n
}

func pointersTo(lists ...[]Batch) (out []*Batch) {
	for _, list := range lists {
		for i := range list {
			out = append(out, &list[i])
		}
	}
	return out
}

// exactWithin counts the exact frames that end within a span.
func (h *History) exactWithin(s span.Span) (n int) {
	for _, spans := range [][]Batch{h.exact, h.newest} {
		spans = endingAfter(spans, s.From)
		for i := 0; i < len(spans) && spans[i].From < s.To; i++ {
			for end := range spans[i].unpack() {
				if end > s.From && end <= s.To {
					n++
				}
			}
		}
	}
	return n
}

// partition returns batches that hold as many frames as the figures of a basis do.
// A poll's place in time is an estimate, so the frames that timestamps missed are shared out among the polls that lack some.
func (h *History) partition(basis frames.Basis) []*Batch {
	exact, polls := pointersTo(h.exact, h.newest), pointersTo(h.Polls)
	if basis == frames.Exact {
		return exact
	}
	missed := framesOf(polls) - framesOf(exact)
	var lacking []*Batch
	for _, p := range polls {
		if h.covers(p) {
			continue
		}
		if rest := int(p.Frames) - h.exactWithin(span.Of(p.From, p.To)); rest > 0 {
			lacking = append(lacking, p.shrunk(rest))
		}
	}
	estimate := framesOf(lacking)
	if missed <= 0 || estimate == 0 {
		return polls
	}
	seen, given := 0, 0
	for _, p := range lacking {
		seen += int(p.Frames)
		if share := int(math.Round(float64(missed)*float64(seen)/float64(estimate))) - given; share > 0 {
			exact, given = append(exact, p.shrunk(share)), given+share
		}
	}
	return exact
}

// shrunk returns a poll with another number of frames, of the same mean length.
func (s Batch) shrunk(frames int) *Batch {
	s.Elapsed, s.Frames = time.Duration(float64(s.Elapsed)*float64(frames)/float64(s.Frames)), Count32(frames)
	return &s
}

// Polled sums up the frames of the polls that end within a span.
func (h *History) Polled(within span.Span) (all frames.Sum) {
	polls := endingAfter(h.Polls, within.From)
	for i := 0; i < len(polls) && polls[i].To <= within.To; i++ {
		all.Merge(frames.Sum{Frames: int(polls[i].Frames), Ms: units.Millis(polls[i].Elapsed)})
	}
	return all
}

// LatestFPS is that of the last poll, or 0.
func (h *History) LatestFPS() float64 {
	if n := len(h.Polls); n > 0 && h.Polls[n-1].Elapsed > 0 {
		return float64(h.Polls[n-1].Frames) / h.Polls[n-1].Elapsed.Seconds()
	}
	return 0
}

// handoff is a sample.Handoff of the frame that was shown at a time.
type handoff struct {
	shown            time.Duration
	before, own, gpu float32 // ms
}

// AddHandoff takes them in order of time.
func (h *History) AddHandoff(shown time.Duration, of sample.Handoff) {
	h.handoffs = append(h.handoffs, handoff{shown, float32(units.Millis(of.Before)), float32(units.Millis(of.Own)), float32(units.Millis(of.GPU))})
}
