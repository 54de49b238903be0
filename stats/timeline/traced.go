package timeline

import (
	"sort"

	"frametop/stats/cause"
	"frametop/stats/explain"
)

// withTrace joins what the trace found of a hitch with what the readings beside it found.
// The trace knows better, but only the readings see the GPU and the game's log.
func (t *Timeline) withTrace(read cause.Finding, f explain.LongFrame) cause.Finding {
	traced, searched := t.tracedFinding(f)
	if !searched {
		if read.Cause == cause.Unknown {
			return cause.Finding{Cause: cause.Unknown, Witness: cause.NotSearched, Threads: read.Threads}
		}
		return read
	}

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

// tracedFinding is false if the trace was not searched for a frame.
func (t *Timeline) tracedFinding(f explain.LongFrame) (_ cause.Finding, searched bool) {
	hitches := t.Traced.Hitches
	slack := f.Length / 2 // frame times are rounded, so the two ends of a frame need not be equal
	i := sort.Search(len(hitches), func(i int) bool { return hitches[i].End > f.To-slack })
	if i == len(hitches) || hitches[i].End >= f.To+slack {
		return cause.Finding{}, false
	}
	return hitches[i].Finding, true
}
