package sample

import (
	"encoding/binary"
	"iter"
	"math"
	"time"

	"frametop/stats/engine"
)

// Tick is the resolution of CPU time where the kernel has no schedstat.
const Tick = 10 * time.Millisecond

// A Load lists the threads that ran for at least Listed, up to MaxThreads of them, and the busiest few in any case.
const (
	Listed     = 3 * Tick
	MaxThreads = 24
)

// Load is what the game's process did between two readings.
type Load struct {
	From, To time.Duration // on the run's clock, by estimate
	Doubt    time.Duration // of that estimate
	Elapsed  time.Duration // by the phone's own clock
	CPU      time.Duration // of all threads, those that have ended too
	Faults   int           // major ones, which wait for storage
	Threads  []ThreadLoad  // the busiest first
	Watched  *Watched
}

// ThreadLoad is one thread's part of a Load.
type ThreadLoad struct {
	TID  int32
	Name string
	CPU  time.Duration
	// Clock is the clock of the cluster that it last ran on, in percent of that cluster's limit.
	// Cluster is that limit, in percent of the fastest cluster's, and Limit in percent of its own top. Each is 0 if unknown.
	Clock, Cluster, Limit uint8
	// Waited is the time for which it was ready to run and had no core, if HasWaited says that this was read.
	Waited    time.Duration
	HasWaited bool
}

// Watched is what the main thread and the render thread did, in steps of a few frames. The two may be one.
type Watched struct {
	TIDs  [2]int32
	Names [2]string
	From  time.Duration
	Steps Steps
}

// Step is the time from one sample of those threads to the next.
type Step struct {
	Length      time.Duration // in whole ms
	Ran, Waited [2]time.Duration
}

// StepGrain is the resolution of a Step's counters.
const StepGrain = time.Millisecond / 2

// Steps are packed, since a long run has half a million, and a recording holds them as they are.
// Each is five unsigned varints: the ms that passed, then in StepGrain what the two threads ran, and what they waited.
type Steps string

// And appends a step.
//
//nolint:gosec // none is negative
func (s Steps) And(step Step) Steps {
	out := binary.AppendUvarint([]byte(s), uint64(step.Length.Milliseconds()))
	for _, d := range [...]time.Duration{step.Ran[0], step.Ran[1], step.Waited[0], step.Waited[1]} {
		out = binary.AppendUvarint(out, uint64(d/StepGrain))
	}
	return Steps(out)
}

// All stops at a step that is damaged.
func (s Steps) All() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for rest := []byte(s); len(rest) > 0; {
			var v [5]time.Duration
			for i := range v {
				x, n := binary.Uvarint(rest)
				if n <= 0 || x > math.MaxInt32 {
					return
				}
				v[i], rest = time.Duration(x), rest[n:]
			}
			if !yield(Step{v[0] * time.Millisecond, [2]time.Duration{v[1] * StepGrain, v[2] * StepGrain}, [2]time.Duration{v[3] * StepGrain, v[4] * StepGrain}}) {
				return
			}
		}
	}
}

// Handoff says when a frame that came late was ready, which is some refreshes before it was shown.
type Handoff struct {
	Frame       int           // in Presents.Intervals
	Before, Own time.Duration // from being ready to being shown: of the frame before it, and of itself
	GPU         time.Duration // from being queued, or from when the frame before was ready, until it was ready
}

// Work is what the game's log says that it did. Nothing else of the log is kept, since it may hold secrets.
type Work struct {
	End, Length time.Duration // the length is 0 if the line gives none
	Kind        engine.WorkKind
	Name        string // of the shader or the map
}
