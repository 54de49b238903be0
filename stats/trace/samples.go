package trace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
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

// mostSamples bounds the samples that are kept. It is hours of nothing but janky frames.
const mostSamples = 1_000_000

// callSamples is what is kept of a trace's samples of call stacks.
type callSamples struct {
	janky   []stack.Sample   // those in janky frames that have a stack
	inHitch [][]stack.Sample // by the index of the hitch

	// The rest is of the whole trace.
	byThread                map[int32]int
	withStack, withoutStack int
	sampled                 span.Span     // from the first sample to the last
	period                  time.Duration // the CPU time that one sample stands for, or 0 if unknown
	warnings                []string
}

// read keeps the samples of some processes that lie in janky frames, or in the work on hitches. from may be nil.
func (s *callSamples) read(from *Sampler, pids []int32, janky, hitches []span.Span) error {
	s.inHitch = make([][]stack.Sample, len(hitches))
	s.byThread = map[int32]int{}
	if from == nil || len(pids) == 0 {
		return nil
	}
	jankyIndex := newSpanIndex(janky)
	hitchIndex := newSpanIndex(hitches)
	kept := 0
	wanted := func(at time.Duration) bool {
		return kept < mostSamples && (jankyIndex.holds(at) || hitchIndex.holds(at))
	}
	var spacing sampleSpacing
	var err error
	s.warnings, err = from.Read(pids, wanted, func(sample stack.Sample, hasStack bool) {
		s.count(sample, hasStack)
		if s.period == 0 {
			spacing.add(sample)
		}
		if !wanted(sample.At) {
			return
		}
		kept++
		if hasStack && jankyIndex.holds(sample.At) {
			s.janky = append(s.janky, sample)
		}
		hitchIndex.overlaps(span.Of(sample.At, sample.At+1), func(i int, _ time.Duration) {
			s.inHitch[i] = append(s.inHitch[i], sample)
		})
	})

	if s.period == 0 {
		s.period = spacing.period()
	}
	for i := range s.janky {
		s.janky[i].Period = cmp.Or(s.janky[i].Period, s.period)
	}
	if kept >= mostSamples {
		s.warnings = append(s.warnings, fmt.Sprintf("Call stacks are of the first %d samples in janky frames.", mostSamples))
	}
	return err
}

// count takes every sample, also one that is not kept.
func (s *callSamples) count(sample stack.Sample, hasStack bool) {
	if s.sampled.From == 0 || sample.At < s.sampled.From {
		s.sampled.From = sample.At
	}
	s.sampled.To = max(s.sampled.To, sample.At)
	s.period = cmp.Or(sample.Period, s.period)
	s.byThread[sample.Thread]++
	if hasStack {
		s.withStack++
	} else {
		s.withoutStack++
	}
}

// sampleSpacing infers the period of a trace that does not state it.
type sampleSpacing struct {
	last map[int32]time.Duration // by thread
	gaps []time.Duration
}

func (s *sampleSpacing) add(sample stack.Sample) {
	if s.last == nil {
		s.last = map[int32]time.Duration{}
	}
	if previous, seen := s.last[sample.Thread]; seen && sample.At > previous && len(s.gaps) < mostSamples {
		s.gaps = append(s.gaps, sample.At-previous)
	}
	s.last[sample.Thread] = sample.At
}

// period is the lower quartile of the gaps, or 0. A thread that keeps running is sampled once a period, and no thread more often.
func (s *sampleSpacing) period() time.Duration {
	if len(s.gaps) == 0 {
		return 0
	}
	slices.Sort(s.gaps)
	return s.gaps[len(s.gaps)/4]
}

// timeOf is the CPU time that some samples stand for.
func (s *callSamples) timeOf(samples int) time.Duration { return time.Duration(samples) * s.period }

// cover reports whether sampling was on throughout a time.
func (s *callSamples) cover(during span.Span) bool {
	return s.period > 0 && s.sampled.From < during.From && during.To < s.sampled.To
}

// ofThread returns a thread's samples during the work on a hitch.
func (s *callSamples) ofThread(h hitch, thread int32) []stack.Sample {
	return coll.Without(s.inHitch[h.index], func(sample stack.Sample) bool { return sample.Thread != thread })
}

// shareOutside is the share of a core that a thread takes, given how many samples it has outside a time.
func (s *callSamples) shareOutside(left span.Span, samples int) float64 {
	outside := max(s.sampled.Length()-left.Length(), time.Second)
	return min(float64(s.timeOf(samples))/float64(outside), 1)
}

// counts is nil if no stack was sampled.
func (s *callSamples) counts(clusters []stack.Cluster) *summary.SampleCounts {
	const leavesListed = 5
	if s.withStack == 0 {
		return nil
	}
	return &summary.SampleCounts{All: s.withStack, Janky: len(s.janky), Leaves: stack.Leaves(clusters, leavesListed)}
}
