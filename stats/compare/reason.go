package compare

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/threads"
)

// This file words the second half of a headline, which says why the frames changed.

// majority returns the answer that over half of the runs give, or the zero value if there is none.
func majority[T comparable](runs []Entry, answerOf func(*summary.Summary) T) T {
	votes := map[T]int{}
	for i := range runs {
		votes[answerOf(&runs[i].Summary)]++
	}
	for answer, count := range votes {
		if 2*count > len(runs) {
			return answer
		}
	}
	var none T
	return none
}

// bottleneck is what held the frame rate down in a slow stretch. The zero value means that none was found.
type bottleneck struct {
	bound     cause.Cause
	thread    string
	throttled bool
}

// mainBottleneck returns the bottleneck that held a run back for longest.
func mainBottleneck(s *summary.Summary) bottleneck {
	var longest bottleneck
	seconds := map[bottleneck]float64{}
	for _, stretch := range s.SlowStretches {
		if stretch.Bound == cause.Unknown {
			continue
		}
		b := bottleneck{bound: stretch.Bound, thread: maybe.Value(stretch.Thread), throttled: stretch.Throttled}
		seconds[b] += stretch.DurationS
		if seconds[b] > seconds[longest] {
			longest = b
		}
	}
	return longest
}

// speedReason says why the average frame time moved, or returns "". It goes by the bottleneck that the slower side's runs found.
func (s *Segment) speedReason(movement Movement) string {
	const notableGPUPoints = 5 // a smaller change of the GPU's load is not worth quoting
	slowerName := "new"
	slowerRuns, fasterRuns := s.counted.New, s.counted.Base
	if movement == Improved {
		slowerName = "base"
		slowerRuns, fasterRuns = fasterRuns, slowerRuns
	}
	found := majority(slowerRuns, mainBottleneck)
	gpu := Find(s.Changes, "gpu_percent.mean")
	switch {
	case found.throttled && !majority(fasterRuns, mainBottleneck).throttled:
		return fmt.Sprintf("Heat had lowered the clocks in the %s runs.", slowerName)
	case found.bound == cause.GPU && gpu.Delta != nil && math.Abs(*gpu.Delta) >= notableGPUPoints:
		return fmt.Sprintf("The GPU is %.0f%% busy, %s from %.0f%%.", gpu.New.Median, upOrDown(*gpu.Delta), gpu.Base.Median)
	case found.bound == cause.GPU:
		return fmt.Sprintf("The GPU holds the %s build back.", slowerName)
	case movement == Worsened && found.bound == cause.Starved:
		return found.thread + " waits for a core."
	case movement == Worsened && found.bound == cause.Waiting:
		return "No thread or GPU is overworked: look for a frame rate cap or a lock."
	}
	if reason := s.threadReason(found, movement); reason != "" {
		return reason
	}
	return s.hitchReason(movement)
}

func upOrDown(delta float64) string {
	if delta > 0 {
		return "up"
	}
	return "down"
}

// threadReason names a thread whose CPU time accounts for the change of the average frame time, or returns "".
// The thread must be the bottleneck that the runs found. If they found none, it must look like one.
func (s *Segment) threadReason(found bottleneck, movement Movement) string {
	const leastShareOfChange = 0.5
	frameDelta := *Find(s.Changes, "avg_ms").Delta
	for _, thread := range s.Threads {
		delta := thread.NewMs - thread.BaseMs
		accountsForChange := delta/frameDelta >= leastShareOfChange
		isBottleneck := thread.Name == found.thread || found.bound == "" && s.looksLikeBottleneck(thread, movement)
		if accountsForChange && isBottleneck {
			decimals := decimalsFor(delta)
			return fmt.Sprintf("%s needs %.*f ms a frame, %s from %.*f.",
				thread.Name, decimals, thread.NewMs, upOrDown(delta), decimals, thread.BaseMs)
		}
	}
	return ""
}

// looksLikeBottleneck reports whether a thread's load suggests that it sets the frame rate of the slower side.
func (s *Segment) looksLikeBottleneck(thread Cost, movement Movement) bool {
	const (
		busyShare      = 0.6 // of a core
		fullGPUPercent = 85  // from here on the GPU is the likelier bottleneck
	)
	gpu := Find(s.Changes, "gpu_percent.mean")
	gpuIsFull := gpu.Delta != nil && max(gpu.Base.Median, gpu.New.Median) >= fullGPUPercent
	if gpuIsFull || !s.makesFrames(thread.Name) {
		return false
	}
	average := Find(s.Changes, "avg_ms")
	slowerShare := thread.NewMs / average.New.Median
	fasterShare := thread.BaseMs / average.Base.Median
	if movement == Improved {
		slowerShare, fasterShare = fasterShare, slowerShare
	}
	// A thread that never rests may only be spinning while it waits.
	isBusy := slowerShare >= busyShare && slowerShare < threads.NeverSleeps
	return isBusy && slowerShare > fasterShare
}

// makesFrames reports whether most runs of each side found a thread to be their main or their render thread.
func (s *Segment) makesFrames(name string) bool {
	hasRole := func(run *summary.Summary) bool {
		return slices.ContainsFunc(run.Threads, func(t cause.Thread) bool { return t.Label() == name && t.Role != nil })
	}
	return majority(s.counted.Base, hasRole) && majority(s.counted.New, hasRole)
}

// hitchReason names a new kind of hitch that goes with a change for the worse, or returns "".
func (s *Segment) hitchReason(movement Movement) string {
	if movement != Worsened {
		return ""
	}
	hitch := s.newHitch()
	if hitch == nil {
		return ""
	}
	return fmt.Sprintf("A new kind of hitch: %s.", hitch.Brief())
}

// hitchKind is what two hitches share if they have the same explanation.
type hitchKind struct {
	cause  cause.Cause
	thread string
	work   engine.WorkKind
}

func kindOf(h cause.Hitch) hitchKind {
	return hitchKind{cause: h.Cause, thread: maybe.Value(h.Thread), work: maybe.Value(h.Work)}
}

// longestHitchKind returns the zero value for a run without hitches.
func longestHitchKind(s *summary.Summary) hitchKind {
	if len(s.Hitches) == 0 {
		return hitchKind{}
	}
	return kindOf(s.Hitches[0])
}

// newHitch returns an example of the kind of hitch that is the longest in most new runs.
// It returns nil if nothing explains that kind, or if a base run has one too that is over half as long.
func (s *Segment) newHitch() *cause.Hitch {
	kind := majority(s.counted.New, longestHitchKind)
	unexplained := kind.cause == cause.Unknown && kind.work == ""
	if kind.cause == "" || unexplained {
		return nil
	}
	var example cause.Hitch
	for _, run := range s.counted.New {
		if longestHitchKind(&run.Summary) == kind {
			example = run.Summary.Hitches[0]
		}
	}
	isAlike := func(h cause.Hitch) bool { return kindOf(h) == kind && h.Ms > example.Ms/2 }
	for _, run := range s.counted.Base {
		if slices.ContainsFunc(run.Summary.Hitches, isAlike) {
			return nil
		}
	}
	return &example
}
