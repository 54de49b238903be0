package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/stack"
	"frametop/stats/summary"
)

// Sampler is the call stack sampling of a trace.
type Sampler struct {
	Processes []int32 // those that have a sample with a stack
	// Profileable says, for the packages that the trace lists, whether Android lets them be sampled.
	Profileable map[string]bool
	// Read visits the samples of some processes. It works out the calls only of those whose time is wanted, and returns warnings.
	Read func(pids []int32, wanted func(at time.Duration) bool, visit func(s stack.Sample, hasStack bool)) ([]string, error)
}

// samples is what is kept of a trace's.
type samples struct {
	janky            []stack.Sample
	inHitch          [][]stack.Sample
	byThread         map[int32]int // over the whole trace
	withStack, blind int
	span             span.Span
	period           time.Duration
	warnings         []string
}

// mostSamples is hours of nothing but janky frames.
const mostSamples = 1_000_000

func (s *samples) read(from *Sampler, pids []int32, janky, hitches []span.Span) (err error) {
	s.inHitch, s.byThread = make([][]stack.Sample, len(hitches)), map[int32]int{}
	if from == nil || len(pids) == 0 {
		return nil
	}
	inJanky, inAny, each := newWindows(janky), newWindows(slices.Concat(janky, hitches)), newWindows(hitches)
	kept, last := 0, map[int32]time.Duration{}
	var gaps []time.Duration
	s.warnings, err = from.Read(pids, func(at time.Duration) bool { return kept < mostSamples && inAny.holds(at) }, func(sample stack.Sample, hasStack bool) {
		s.span = span.Of(min(cmp.Or(s.span.From, sample.At), sample.At), max(s.span.To, sample.At))
		s.period = cmp.Or(sample.Period, s.period)
		if before, seen := last[sample.Thread]; seen && s.period == 0 && sample.At > before && len(gaps) < mostSamples {
			gaps = append(gaps, sample.At-before)
		}
		last[sample.Thread] = sample.At
		s.byThread[sample.Thread]++
		if hasStack {
			s.withStack++
		} else {
			s.blind++
		}
		if kept >= mostSamples || !inAny.holds(sample.At) {
			return
		}
		kept++
		if hasStack && inJanky.holds(sample.At) {
			s.janky = append(s.janky, sample)
		}
		each.overlaps(span.Of(sample.At, sample.At+1), func(i int, _ time.Duration) { s.inHitch[i] = append(s.inHitch[i], sample) })
	})
	// A thread that runs on is sampled once a period, and none more often.
	if s.period == 0 && len(gaps) > 0 {
		slices.Sort(gaps)
		s.period = gaps[len(gaps)/4]
	}
	for i := range s.janky {
		s.janky[i].Period = cmp.Or(s.janky[i].Period, s.period)
	}
	if kept >= mostSamples {
		s.warnings = append(s.warnings, fmt.Sprintf("Call stacks are of the first %d samples in janky frames.", mostSamples))
	}
	return err
}

// rankSamples returns the clusters, or else the reason why there are none.
func (b *blamer) rankSamples(anyJanky bool, warn func(string)) (_ []stack.Cluster, _ *summary.SampleCounts, whyNot string) {
	s := &b.samples
	for _, w := range s.warnings {
		warn(w)
	}
	switch {
	case b.Sampler == nil:
		return nil, nil, "frametop trace --stacks samples them"
	case len(b.pids) == 0 && len(b.Sampler.Processes) > 0:
		return nil, nil, stacksNeedAProcess
	case s.withStack == 0:
		whyNot = b.whyNoSamples()
		warn("There are no call stacks: " + whyNot + ".")
		return nil, nil, whyNot
	case 4*s.blind > s.withStack:
		warn(fmt.Sprintf("The phone could not read the stack of %d of the app's %d samples.", s.blind, s.blind+s.withStack))
	}
	const leavesListed = 5
	clusters := stack.Rank(s.janky, b.thread)
	switch {
	case !anyJanky:
		whyNot = noJankyFrame
	case len(clusters) == 0:
		whyNot = "no thread of the app was running when janky frames were sampled"
	}
	return clusters, &summary.SampleCounts{All: s.withStack, Janky: len(s.janky), Leaves: stack.Leaves(clusters, leavesListed)}, whyNot
}

func (b *blamer) whyNoSamples() string {
	pkg, _, _ := strings.Cut(cmp.Or(b.pkg, sample.Identify(b.shown.name).Package), ":")
	switch allowed, listed := b.Sampler.Profileable[pkg]; {
	case allowed:
		return "the app may be sampled, but none of its stacks was; it did not run, or this phone's sampler does not work"
	case listed:
		return NotProfileable
	}
	return "none of the app's was sampled; unless it is debuggable, " + profileableAdvice
}

// NotProfileable is why a release build has no call stacks.
const NotProfileable = "the app is not profileable; " + profileableAdvice
