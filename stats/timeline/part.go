package timeline

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// exactSeries is consecutive exact frames at one refresh rate.
type exactSeries struct {
	start, period time.Duration
	offset        time.Duration   // as in Batch.Offset
	lengths       []time.Duration // valid only during the visit
	continues     bool            // no frame lies between the previous series and this one
}

// visitExactIn visits the exact frames whose middle lies in a set of times.
func (h *History) visitExactIn(set span.Set, visit func(exactSeries)) {
	var lengths []time.Duration
	previousEnd := span.All.From
	for _, within := range set {
		h.visitExact(within, func(b *Batch) {
			var taken span.Span
			lengths = lengths[:0]
			for end, length := range b.exactFrames() {
				if !contains(within, end-length/2) {
					continue
				}
				if len(lengths) == 0 {
					taken.From = end - length
				}
				taken.To = end
				lengths = append(lengths, length)
			}
			if len(lengths) == 0 {
				return
			}
			// The phone's clock is mapped onto ours by estimate, so batches need not touch exactly.
			noGap := len(h.Covered.Touching(span.Of(previousEnd-1, taken.From+1))) == 1
			adjacent := taken.From-previousEnd < frames.CountingLag
			visit(exactSeries{start: taken.From, offset: b.Offset, period: b.Period, lengths: lengths, continues: noGap && adjacent})
			previousEnd = taken.To
		})
	}
}

// cutDoubt is how far a poll's frames may lie from where the poll is placed, or a marker from its true time.
const cutDoubt = 200 * time.Millisecond

// cut is a time at which a run is divided, such as a change of scene. It puts each polled frame on one of its sides.
type cut struct {
	at            time.Duration
	before, after frames.Histogram // of the nearest poll on either side that is clear of the cut
}

func (h *History) cutAt(at time.Duration) cut {
	c := cut{at: at}
	first := len(h.Polls) - len(endingAfter(h.Polls, at-cutDoubt))
	end := first + len(overlapping(h.Polls, c.doubt()))
	if first > 0 {
		for part := range h.Polls[first-1].polledParts() {
			c.before.Add(&part.Intervals)
		}
	}
	if end < len(h.Polls) {
		for part := range h.Polls[end].polledParts() {
			c.after.Add(&part.Intervals)
		}
	}
	return c
}

func (c *cut) doubt() span.Span { return span.Of(c.at-cutDoubt, c.at+cutDoubt) }

// isAfter reports whether a poll's frames in a bucket came after the cut. A poll at the cut holds frames of both scenes.
// Those of a length that only one scene has go to that scene, and the rest go by the poll's middle.
func (c *cut) isAfter(poll *Batch, bucket frames.Bucket) bool {
	if doubt := c.doubt(); poll.To > doubt.From && poll.From < doubt.To {
		seenBefore := countNear(&c.before, bucket) > 0
		seenAfter := countNear(&c.after, bucket) > 0
		if seenBefore != seenAfter {
			return seenAfter
		}
	}
	return poll.span().Middle() >= c.at
}

// tallyPolls adds the polled frames of a span.
func (h *History) tallyPolls(within span.Span, into *frames.Tally) {
	start, end := h.cutAt(within.From), h.cutAt(within.To)
	polls := overlapping(h.Polls, span.Of(within.From-cutDoubt, within.To+cutDoubt))
	for i := range polls {
		inside := func(bucket frames.Bucket) bool {
			return start.isAfter(&polls[i], bucket) && !end.isAfter(&polls[i], bucket)
		}
		for part := range polls[i].polledParts() {
			for bucket, count := range &part.Intervals {
				if count > 0 && !inside(frames.Bucket(bucket)) {
					part.Intervals[bucket] = 0
				}
			}
			if !inside(frames.OpenBucket) {
				part.Timed = nil
			}
			into.AddPolled(part)
		}
	}
}

// openEnded lets a set that reaches an end of the run take in the frames that are placed a moment beyond that end.
func (t *Timeline) openEnded(set span.Set) span.Set {
	const beyond = time.Hour
	if len(set) == 0 {
		return set
	}
	set = slices.Clone(set)
	if first := &set[0]; first.From <= 0 {
		first.From = -beyond
	}
	if last := &set[len(set)-1]; last.To >= t.End-time.Millisecond {
		last.To = t.End + beyond
	}
	return set
}

// FiguresWithin gives the figures of a part of the run. Where the timestamps are complete, it gives only exact figures:
// a poll cannot be split, and might put a long frame near a cut on the wrong side.
func (t *Timeline) FiguresWithin(set span.Set) frames.Figures {
	figures, _ := t.tallyWithin(set).Figures(t.FiguresTarget)
	return figures
}

// FiguresBetween is FiguresWithin for one span of time.
func (t *Timeline) FiguresBetween(from, to time.Duration) frames.Figures {
	return t.FiguresWithin(span.Set{span.Of(from, to)})
}

func (t *Timeline) tallyWithin(set span.Set) *frames.Tally {
	set = t.openEnded(set)
	lacksTimestamps := func(h History) bool { return slices.ContainsFunc(set, h.needsPolls) }
	var tally frames.Tally
	t.addFrames(set, t.Basis != frames.Exact || slices.ContainsFunc(t.Surfaces, lacksTimestamps), &tally)
	return &tally
}

// AddFrames counts the frames of some times in the basis of the whole run, so that a long time can be counted piece by piece.
func (t *Timeline) AddFrames(set span.Set, into *frames.Tally) {
	t.addFrames(set, t.Basis != frames.Exact, into)
}

func (t *Timeline) addFrames(set span.Set, withPolls bool, tally *frames.Tally) {
	for i := range t.Surfaces {
		var last frames.Last
		t.Surfaces[i].visitExactIn(set, func(series exactSeries) {
			if !series.continues {
				last = frames.Last{}
			}
			tally.AddRun(series.period, series.lengths, last.Follow(series.lengths))
		})
	}
	if !withPolls {
		return
	}
	for i := range t.Surfaces {
		for _, within := range set {
			t.Surfaces[i].tallyPolls(within, tally)
		}
	}
}

// Only returns the timeline without the frames outside a set of times.
func (t Timeline) Only(set span.Set) Timeline {
	set = t.openEnded(set)
	parts := make([]History, len(t.Surfaces))
	for i := range t.Surfaces {
		parts[i] = t.Surfaces[i].only(set)
	}
	t.Surfaces = parts
	return t
}

// only takes each frame and each poll by its middle.
func (h *History) only(set span.Set) History {
	part := History{Covered: h.Covered}
	h.visitExactIn(set, func(series exactSeries) { part.AddExact(series.start, series.offset, series.period, series.lengths) })
	for _, within := range set {
		for _, poll := range overlapping(h.Polls, within) {
			if contains(within, poll.span().Middle()) {
				part.AddPoll(poll)
			}
		}
	}
	return part
}
