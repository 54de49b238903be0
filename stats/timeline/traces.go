package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/stack"
)

// Traces is what the traces of a run have found. The zero value is for a run without any. Timelines share it, so it is never changed.
type Traces struct {
	hitches []tracedHitch // in order of time
	saves   []span.Span   // likewise
	// ofWholeRun says that one trace covered the whole run.
	ofWholeRun bool
	anyRemoved bool
}

type tracedHitch struct {
	*sample.TracedHitch
	end  time.Duration
	file string // of its excerpt, while that is kept
}

// With adds what one more trace has found, whose times count from origin.
func (t Traces) With(more *sample.Traced, origin time.Duration) Traces {
	excerpt := cmp.Or(more.Excerpt, &sample.Excerpt{})
	t.ofWholeRun = t.ofWholeRun || more.Excerpt == nil
	t.anyRemoved = t.anyRemoved || len(excerpt.Removed) > 0
	if excerpt.SavedTo > origin {
		t.saves = append(slices.Clip(t.saves), span.Of(excerpt.SavedFrom-origin, excerpt.SavedTo-origin))
	}
	t.hitches = slices.Clone(t.hitches)
	for _, h := range more.Hitches {
		if h.End >= origin { // an earlier one is from before a reset
			t.hitches = append(t.hitches, tracedHitch{TracedHitch: &h, end: h.End - origin, file: excerpt.File})
		}
	}
	for i := range t.hitches {
		if h := &t.hitches[i]; slices.Contains(excerpt.Removed, h.file) {
			h.file = ""
		}
	}
	slices.SortStableFunc(t.hitches, func(a, b tracedHitch) int { return cmp.Compare(a.end, b.end) })
	return t
}

// find is nil if no trace was searched for the frame of a length that ends at a time.
func (t Traces) find(end, length time.Duration) *tracedHitch {
	slack := length / 2 // frame times are rounded, so the two ends of a frame need not be equal
	i := sort.Search(len(t.hitches), func(i int) bool { return t.hitches[i].end > end-slack })
	for ; i < len(t.hitches) && t.hitches[i].end < end+slack; i++ {
		// A long hitch that no excerpt holds must not take the finding of a short one beside it.
		if h := &t.hitches[i]; (h.Length - length).Abs() <= slack {
			return h
		}
	}
	return nil
}

// wasSaving reports whether a save may have held up the frame that took a span.
func (t Traces) wasSaving(frame span.Span) bool {
	i := sort.Search(len(t.saves), func(i int) bool { return t.saves[i].To >= frame.From })
	return i < len(t.saves) && MayHaveHeldUp(t.saves[i].From, t.saves[i].To, frame.From)
}

// MayHaveHeldUp reports whether a save between two times can be why a frame that began at a third was late.
// A frame that was late already when the save began has another cause.
func MayHaveHeldUp(savedFrom, savedTo, frameBegan time.Duration) bool {
	const stillInTime = 50 * time.Millisecond
	return frameBegan <= savedTo && frameBegan+stillInTime >= savedFrom
}

// Kept is the number of frames that were hitches when they were searched, and whose excerpt is at hand.
func (t Traces) Kept() (count int) {
	for _, h := range t.hitches {
		if h.file != "" {
			count++
		}
	}
	return count
}

// KeptHitches is Traces.Kept without the frames that have since turned out to be the start of a slow stretch.
func (t *Timeline) KeptHitches() int {
	count := t.Traces.Kept()
	j := t.newJudge()
	for _, h := range t.Traces.hitches {
		nearSlow := len(t.Slow.Touching(span.Of(h.end-time.Second, h.end+time.Second))) > 0
		if h.file == "" || !nearSlow {
			continue
		}
		const slack = 4 * time.Millisecond // by which the two ends of one frame may differ
		if bar := t.Columns(h.end-slack, 2*slack, 1)[0]; !j.isHitch(t.longBar(bar)) {
			count--
		}
	}
	return count
}

// WithoutRemovedFiles returns hitches that name no excerpt which has been removed since they were explained.
func (t Traces) WithoutRemovedFiles(hitches []cause.Hitch) []cause.Hitch {
	if !t.anyRemoved {
		return hitches
	}
	hitches = slices.Clone(hitches)
	for i, h := range hitches {
		isKept := func(kept tracedHitch) bool { return kept.file == *h.Trace }
		if h.Trace != nil && !slices.ContainsFunc(t.hitches, isKept) {
			hitches[i].Trace = nil
		}
	}
	return hitches
}

// HasStacks reports whether any excerpt had call stacks.
func (t Traces) HasStacks() bool {
	return slices.ContainsFunc(t.hitches, func(h tracedHitch) bool { return len(h.Stacks) > 0 })
}

// StacksIn ranks the call stacks of the excerpts' hitches in a part of the run.
func (t Traces) StacksIn(part span.Set) []stack.Cluster {
	var all []stack.Cluster
	for _, h := range t.hitches {
		if part.Holds(span.Of(h.end-h.Length, h.end)) {
			all = append(all, h.Stacks...)
		}
	}
	return stack.Merge(all)
}

// joined joins what a trace found of a hitch, which may be nil, with what the readings beside it found.
// The trace knows better, but only the readings see the GPU and the game's log.
func (t Traces) joined(read cause.Finding, hitch *tracedHitch) cause.Finding {
	if hitch == nil {
		if read.Cause == cause.Unknown && t.ofWholeRun {
			return cause.Finding{Cause: cause.Unknown, Witness: cause.NotSearched, Threads: read.Threads}
		}
		return read
	}

	traced := hitch.Finding
	joined := traced
	onlyReadingsKnow := traced.Cause == cause.Unknown && read.Cause != cause.Unknown
	waitedForGPU := traced.Cause == cause.Waiting && read.Cause == cause.GPU
	if onlyReadingsKnow || waitedForGPU {
		joined = read
	}
	joined.Threads = traced.Threads
	if traced.Threads == nil {
		joined.Threads = read.Threads
	}
	joined.Work = traced.Work
	if traced.Work == "" && joined.Cause == read.Cause {
		joined.Work = read.Work
	}
	return joined
}
