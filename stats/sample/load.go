package sample

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"time"

	"frametop/stats/engine"
	"frametop/stats/threads"
)

// Tick is the resolution of CPU time where the kernel has no schedstat.
const Tick = 10 * time.Millisecond

// A Load lists the threads that ran for at least ListedCPU, up to MaxThreads of them, and the busiest few in any case.
const (
	ListedCPU  = 3 * Tick
	MaxThreads = 24
)

// Load is what the game's process did between two readings.
type Load struct {
	Package  string        // of the app that was followed then; empty in an older recording
	From, To time.Duration // on the run's clock, by estimate
	Doubt    time.Duration // of that estimate
	Elapsed  time.Duration // by the phone's own clock
	CPU      time.Duration // of all threads, those that have ended too
	Unlisted time.Duration // of the threads that were read, and ran too little to be in Threads
	Faults   int           // major ones, which wait for storage
	Threads  []ThreadLoad  // the busiest first
	Watched  *Watched
}

// inheritedName reports whether an older thread has the same name. A thread has that of the one which started it, until it takes its own.
func (l *Load) inheritedName(t ThreadLoad) bool {
	return slices.ContainsFunc(l.Threads, func(other ThreadLoad) bool { return other.Name == t.Name && other.TID < t.TID })
}

// HintOf is what a name suggests of one of the threads. A name that was only inherited from a main or render thread says nothing.
func (l *Load) HintOf(t ThreadLoad, name string) engine.Hint {
	hint := engine.HintOf(name)
	if hint.MakesFrames && l.inheritedName(t) {
		return engine.Hint{}
	}
	return hint
}

// ThreadLoad is one thread's part of a Load.
type ThreadLoad struct {
	TID  int32
	Name string
	CPU  time.Duration
	// Clock is the clock of the cluster that it last ran on, in percent of that cluster's limit.
	// Cluster is that limit, in percent of the fastest cluster's, and Limit in percent of its own top. Each is 0 if unknown.
	Clock, Cluster, Limit uint8
	// Swing says how much the clock moved within the reading. It is by how many percent its harmonic mean lies under Clock.
	// The same work for each frame takes that much longer than at a steady clock.
	Swing uint8
	// Waited is the time for which it was ready to run and had no core, if HasWaited says that this was read.
	Waited    time.Duration
	HasWaited bool
	Wakings   int  // how often it got a core, or 0 if that was not read
	Young     bool // it began only a few readings ago
}

// Use is the same for package threads. elapsed is the time of the Load.
func (t ThreadLoad) Use(hint engine.Hint, elapsed time.Duration) threads.Use {
	limit := float64(cmp.Or(t.Limit, 100)) / 100
	return threads.Use{
		TID:         t.TID,
		Hint:        hint,
		Share:       min(t.CPU.Seconds()/elapsed.Seconds(), 1),
		Speed:       limit * float64(cmp.Or(t.Clock, 100)) / 100,
		Limit:       limit,
		WakingsPerS: float64(t.Wakings) / elapsed.Seconds(),
	}
}

// Watched is what the main thread and the render thread did, in steps of a few frames. The two may be one.
type Watched struct {
	Main, Render WatchedThread
	From         time.Duration
	Steps        Steps
}

// WatchedThread says which thread was watched.
type WatchedThread struct {
	TID  int32
	Name string
}

// Step is the time from one sample of those threads to the next.
type Step struct {
	Length       time.Duration // in whole ms
	Main, Render ThreadTimes
}

// ThreadTimes says how long a thread ran, and how long it was ready to run and waited for a core.
type ThreadTimes struct{ Ran, Waited time.Duration }

// StepGrain is the resolution of a Step's counters.
const StepGrain = time.Millisecond / 2

// Steps are packed, since a long run has half a million, and a recording holds them as they are.
// Each is five unsigned varints: the ms that passed, then in StepGrain what the two threads ran, and what they waited.
type Steps string

// Append appends a step.
//
//nolint:gosec // none is negative
func (s Steps) Append(step Step) Steps {
	out := binary.AppendUvarint([]byte(s), uint64(step.Length.Milliseconds()))
	for _, d := range [...]time.Duration{step.Main.Ran, step.Render.Ran, step.Main.Waited, step.Render.Waited} {
		out = binary.AppendUvarint(out, uint64(d/StepGrain))
	}
	return Steps(out)
}

// All yields the steps. It stops at one that is damaged.
func (s Steps) All() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		rest := []byte(s)
		damaged := false
		next := func(unit time.Duration) time.Duration {
			count, size := binary.Uvarint(rest)
			if size <= 0 || count > math.MaxInt32 {
				damaged = true
				return 0
			}
			rest = rest[size:]
			return time.Duration(count) * unit
		}
		for len(rest) > 0 {
			var step Step
			step.Length = next(time.Millisecond)
			step.Main.Ran = next(StepGrain)
			step.Render.Ran = next(StepGrain)
			step.Main.Waited = next(StepGrain)
			step.Render.Waited = next(StepGrain)
			if damaged || !yield(step) {
				return
			}
		}
	}
}

// Handoff says when a frame that came late was ready, which is some refreshes before it was shown.
type Handoff struct {
	Frame int // its index in Presents.Intervals
	// Own is the time from when the frame was ready until it was shown. Before is the same for the frame before it.
	Before, Own time.Duration
	// GPU is the time until the frame was ready, from when it was queued or from when the frame before was ready.
	GPU time.Duration
}

// Work is what the game's log says that it did. Nothing else of the log is kept, since it may hold secrets.
type Work struct {
	End, Length time.Duration // the length is 0 if the line gives none
	Kind        engine.WorkKind
	Name        string // of the shader or the map
}
