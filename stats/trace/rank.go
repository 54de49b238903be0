package trace

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/stack"
	"frametop/stats/summary"
)

// The rankings of slices and of call stacks over all janky frames, or the reasons why there are none.

const (
	noJankyFrame      = "no frame was janky"
	noKnownProcess    = "the app's process is not known; it takes --package and a trace with a process list"
	profileableAdvice = `it needs <profileable android:shell="true"/> inside <application> in AndroidManifest.xml`
)

// NotProfileable is why a release build has no call stacks.
const NotProfileable = "the app is not profileable; " + profileableAdvice

// rankings are what the passes found of all janky frames together.
type rankings struct {
	slices      []summary.JankStack
	whyNoSlices string

	callStacksIn    func(part span.Set) []stack.Cluster // nil without call stacks
	whyNoCallStacks string
	sampleCounts    *summary.SampleCounts
}

func (a *analysis) rank(anyJanky bool) rankings {
	var r rankings
	var clusters []stack.Cluster
	r.slices, r.whyNoSlices = a.rankSlices(anyJanky)
	clusters, r.whyNoCallStacks = a.rankSamples(anyJanky)
	r.sampleCounts = a.samples.counts(clusters)
	if clusters != nil {
		r.callStacksIn = a.rankSamplesIn
	}
	return r
}

func (r rankings) addTo(counters *result.Counters) {
	counters.CallStacks = r.callStacksIn
	to := &counters.Causes
	to.JankStacks = r.slices
	to.Samples = r.sampleCounts
	to.NotMeasured.JankStacks = r.whyNoSlices
	to.NotMeasured.CallStacks = r.whyNoCallStacks
}

// rankSlices returns the stacks of slices that overlap janky frames most. Those of threads that draw come first.
func (a *analysis) rankSlices(anyJanky bool) (_ []summary.JankStack, whyNone string) {
	const (
		listed        = 15
		keptForOthers = 3 // places in the list, for threads that do not draw
	)
	if !anyJanky {
		return nil, noJankyFrame
	}
	if len(a.pids) == 0 {
		return nil, noKnownProcess
	}
	var drawing, others []summary.JankStack
	for _, tree := range a.slices {
		tree.jankStacks(func(id int32, found summary.JankStack) {
			thread := a.describe(id)
			found.Thread = &thread.Name
			if thread.Draws {
				drawing = append(drawing, found)
			} else {
				others = append(others, found)
			}
		})
	}
	if len(drawing)+len(others) == 0 {
		return nil, "no slice of the app overlaps a janky frame; was it traced, and is it profileable?"
	}
	longestFirst := func(x, y summary.JankStack) int { return cmp.Compare(y.TotalMs, x.TotalMs) }
	slices.SortStableFunc(drawing, longestFirst)
	slices.SortStableFunc(others, longestFirst)
	roomForDrawing := listed - min(len(others), keptForOthers)
	ranked := slices.Concat(drawing[:min(len(drawing), roomForDrawing)], others)
	return ranked[:min(len(ranked), listed)], ""
}

// rankSamples clusters the call stacks of janky frames.
func (a *analysis) rankSamples(anyJanky bool) (_ []stack.Cluster, whyNone string) {
	switch {
	case a.Sampler == nil:
		return nil, "frametop trace --stacks samples them"
	case a.sampledUnknownProcess():
		return nil, noKnownProcess
	case a.samples.withStack == 0:
		return nil, a.whyNoSamples()
	case !anyJanky:
		return nil, noJankyFrame
	}
	clusters := stack.Rank(a.samples.janky, a.describe)
	if len(clusters) == 0 {
		return nil, "no thread of the app was running when janky frames were sampled"
	}
	return clusters, ""
}

// rankSamplesIn clusters the call stacks of the janky frames in a part of the run.
func (a *analysis) rankSamplesIn(part span.Set) []stack.Cluster {
	inPart := coll.Without(a.samples.janky, func(s stack.Sample) bool {
		at := s.At - a.layer.start
		return !part.Holds(span.Of(at, at))
	})
	return stack.Rank(inPart, a.describe)
}

// sampledUnknownProcess reports whether there are call stacks, but nothing says which of them are the app's.
func (a *analysis) sampledUnknownProcess() bool {
	return len(a.pids) == 0 && len(a.Sampler.Processes) > 0
}

// sampleWarnings says what went wrong with the call stacks, if they were asked for.
func (a *analysis) sampleWarnings() []string {
	s := &a.samples
	warnings := slices.Clone(s.warnings)
	switch {
	case a.Sampler == nil || a.sampledUnknownProcess():
	case s.withStack == 0:
		warnings = append(warnings, "There are no call stacks: "+a.whyNoSamples()+".")
	case 4*s.withoutStack > s.withStack:
		all := s.withoutStack + s.withStack
		warnings = append(warnings, fmt.Sprintf("The phone could not read the stack of %d of the app's %d samples.", s.withoutStack, all))
	}
	return warnings
}

func (a *analysis) whyNoSamples() string {
	pkg := packageOf(cmp.Or(a.pkg, sample.Identify(a.layer.name).Package))
	switch allowed, listed := a.Sampler.Profileable[pkg]; {
	case allowed:
		return "the app may be sampled, but none of its stacks was; it did not run, or this phone's sampler does not work"
	case listed:
		return NotProfileable
	}
	return "none of the app's was sampled; unless it is debuggable, " + profileableAdvice
}
