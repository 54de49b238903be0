package timeline

import (
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// History is one surface's frames in order of time, from both sources: the polls of timestats, and exact timestamps.
// Its batches never change once they are appended, so a Timeline may read them while the session goes on.
type History struct {
	Polls   []Batch
	Covered span.Set // where the exact frames are complete

	exact    []Batch
	newest   []Batch // the exact batch that can still grow, if any. It is replaced, and never changed.
	handoffs []handoff
}

// handoff is the sample.Handoff of the frame that was shown at a time, kept small.
type handoff struct {
	shown                  time.Duration
	beforeMs, ownMs, gpuMs float32
}

// View returns the history as it stands, for a Timeline to read.
func (h History) View() History {
	h.Covered = slices.Clone(h.Covered)
	return h
}

// Clone returns a history that can grow by itself.
func (h History) Clone() History {
	h.Polls = slices.Clip(h.Polls)
	h.exact = slices.Clip(h.exact)
	h.handoffs = slices.Clip(h.handoffs)
	return h.View()
}

// AddPoll appends a poll.
func (h *History) AddPoll(poll Batch) {
	if n := len(h.Polls); n > 0 {
		poll.To = max(poll.To, h.Polls[n-1].To)
	}
	h.Polls = append(h.Polls, poll)
}

// AddExact appends consecutive exact frames, and returns the end of the last. offset is their Batch.Offset.
func (h *History) AddExact(start, offset, period time.Duration, lengths []time.Duration) time.Duration {
	batch := Batch{From: start, To: start, Offset: offset, Period: period}
	if h.newestCanTake(start, period, len(lengths)) {
		batch = h.newest[0]
	} else {
		h.exact = append(h.exact, h.newest...)
	}
	batch.appendExact(lengths)
	h.newest = []Batch{batch}
	return batch.To
}

func (h *History) newestCanTake(start, period time.Duration, count int) bool {
	if len(h.newest) == 0 {
		return false
	}
	newest := &h.newest[0]
	continues := newest.To == start && newest.Period == period
	hasRoom := int(newest.Frames)+count <= MaxBatchFrames && newest.length() < MaxBatchLength
	return continues && hasRoom
}

// AddHandoff says when the frame that was shown at a time was ready. Frames must come in order.
func (h *History) AddHandoff(shown time.Duration, of sample.Handoff) {
	h.handoffs = append(h.handoffs, handoff{
		shown:    shown,
		beforeMs: float32(units.Millis(of.Before)),
		ownMs:    float32(units.Millis(of.Own)),
		gpuMs:    float32(units.Millis(of.GPU)),
	})
}

// handoffAt is nil unless the frame that was shown at a time has one.
func (h *History) handoffAt(shown time.Duration) *sample.Handoff {
	const slack = time.Millisecond // frame times are rounded
	i := sort.Search(len(h.handoffs), func(i int) bool { return h.handoffs[i].shown > shown-slack })
	if i == len(h.handoffs) || h.handoffs[i].shown >= shown+slack {
		return nil
	}
	kept := h.handoffs[i]
	return &sample.Handoff{
		Before: units.FromMillis(float64(kept.beforeMs)),
		Own:    units.FromMillis(float64(kept.ownMs)),
		GPU:    units.FromMillis(float64(kept.gpuMs)),
	}
}

// Cover notes that the exact frames of a span are complete. Without a gap before it, so are those since the last such span.
func (h *History) Cover(s span.Span, afterGap bool) {
	if afterGap || len(h.Covered) == 0 {
		h.Covered = append(h.Covered, s)
		return
	}
	h.Covered[len(h.Covered)-1].To = s.To
}

// ExactEnd is the end of the last exact frame, if there is one.
func (h *History) ExactEnd() (time.Duration, bool) {
	if len(h.Covered) == 0 {
		return 0, false
	}
	return h.Covered[len(h.Covered)-1].To, true
}

// Polled sums up the frames of the polls that end within a span.
func (h *History) Polled(within span.Span) frames.Sum {
	var all frames.Sum
	polls := endingAfter(h.Polls, within.From)
	for i := 0; i < len(polls) && polls[i].To <= within.To; i++ {
		all.Merge(frames.Sum{Frames: int(polls[i].Frames), Ms: units.Millis(polls[i].Elapsed)})
	}
	return all
}

// LatestFPS is the rate of the last poll, or 0.
func (h *History) LatestFPS() float64 {
	if n := len(h.Polls); n > 0 && h.Polls[n-1].Elapsed > 0 {
		return float64(h.Polls[n-1].Frames) / h.Polls[n-1].Elapsed.Seconds()
	}
	return 0
}

// covers reports whether there are timestamps for the whole time of a poll, so that the poll is not needed.
func (h *History) covers(poll *Batch) bool {
	const slack = 150 * time.Millisecond // a poll's place in time is an estimate
	i := sort.Search(len(h.Covered), func(i int) bool { return h.Covered[i].To+slack >= poll.To })
	return i < len(h.Covered) && h.Covered[i].From-slack <= poll.From
}

// needsPolls reports whether timestamps are missing for some of the frames in a span.
func (h *History) needsPolls(within span.Span) bool {
	polls := overlapping(h.Polls, within)
	for i := range polls {
		if !h.covers(&polls[i]) {
			return true
		}
	}
	return false
}

// visitExact visits the batches of exact frames that overlap a span, in order.
func (h *History) visitExact(within span.Span, visit func(*Batch)) {
	for _, list := range [...][]Batch{h.exact, h.newest} {
		batches := overlapping(list, within)
		for i := range batches {
			visit(&batches[i])
		}
	}
}

// visitBest visits the exact batches that overlap a span, and then the polls that stand in where timestamps are missing.
func (h *History) visitBest(within span.Span, visit func(*Batch)) {
	h.visitExact(within, visit)
	polls := overlapping(h.Polls, within)
	for i := range polls {
		if !h.covers(&polls[i]) {
			visit(&polls[i])
		}
	}
}

// countExact counts the exact frames that end within a span.
func (h *History) countExact(within span.Span) int {
	count := 0
	h.visitExact(within, func(b *Batch) {
		for end := range b.exactFrames() {
			if end > within.From && end <= within.To {
				count++
			}
		}
	})
	return count
}

// partition returns batches that hold each frame once, and so as many frames as the figures of a basis count.
func (h *History) partition(basis frames.Basis) []*Batch {
	batches := pointersTo(h.exact, h.newest)
	if basis == frames.Exact {
		return batches
	}
	polls := pointersTo(h.Polls)
	missed := countFrames(polls) - countFrames(batches) // by the timestamps

	var lacking []*Batch // each with only the frames that seem to have no timestamp
	for _, poll := range polls {
		if h.covers(poll) {
			continue
		}
		if rest := int(poll.Frames) - h.countExact(poll.span()); rest > 0 {
			lacking = append(lacking, poll.withFrames(rest))
		}
	}
	estimated := countFrames(lacking)
	if missed <= 0 || estimated == 0 {
		return polls
	}

	// A poll's place in time is an estimate, so those numbers are scaled to add up to the frames that were really missed.
	var seen, given int
	for _, poll := range lacking {
		seen += int(poll.Frames)
		due := int(math.Round(float64(missed) * float64(seen) / float64(estimated)))
		if due > given {
			batches = append(batches, poll.withFrames(due-given))
			given = due
		}
	}
	return batches
}

func countFrames(batches []*Batch) int {
	count := 0
	for _, b := range batches {
		count += int(b.Frames)
	}
	return count
}

func pointersTo(lists ...[]Batch) []*Batch {
	var pointers []*Batch
	for _, list := range lists {
		for i := range list {
			pointers = append(pointers, &list[i])
		}
	}
	return pointers
}
