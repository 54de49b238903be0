package trace

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/stack"
	"frametop/stats/units"
	"frametop/stats/words"
)

// waitSlice matches the slices in which a thread is known to wait for another, or for a buffer.
var waitSlice = regexp.MustCompile(`(?i)wait|sleep|contention|dequeueBuffer|binder transaction|SwapBuffers|QueuePresent|AcquireNextImage`)

// blame names the cause of hitch n, whose frame was worked on in that stretch.
func (b *blamer) blame(n int, work span.Span, length, pace time.Duration, p presentation) cause.Hitch {
	shown := span.Of(p.at-length, p.at)
	h, measured := b.byStates(n, shown, work, pace)
	switch f := p.frame; {
	case h.Cause != "" && h.Cause.HasCulprit():
	case f != nil && f.Jank.janky() && !f.Jank.blamesApp() && work.Length() < length/2:
		h = cause.Hitch{Cause: cause.Unknown, Evidence: fmt.Sprintf("the app was on time; Android says %s.", f.Jank)}
	case !measured:
		h = b.bySlices(n, work, length)
	}
	if b.schedule != nil {
		h.Threads = b.statesIn(shown)
	}
	for _, name := range h.Stack {
		h.Work = cmp.Or(h.Work, maybe.Of(workIn(name)))
	}
	return h
}

var workSlices = map[engine.WorkKind]*regexp.Regexp{
	engine.ShaderCompile:     regexp.MustCompile(`Shader(\.|::)(CreateGPUProgram|Compile)|shader_compile|CreateGraphicsPipelines`),
	engine.GarbageCollection: regexp.MustCompile(`^GC\.Collect|^GC: Wait For|concurrent.*GC$`),
	engine.AssetUnload:       regexp.MustCompile(`UnloadUnusedAssets`),
	engine.LevelLoad:         regexp.MustCompile(`LoadMap$`),
}

func workIn(name string) engine.WorkKind {
	for _, kind := range slices.Sorted(maps.Keys(workSlices)) {
		if workSlices[kind].MatchString(name) {
			return kind
		}
	}
	return ""
}

// bySlices is for a time of which the trace has no scheduler events.
func (b *blamer) bySlices(n int, work span.Span, length time.Duration) cause.Hitch {
	runner, ran := b.busiest(n, work, length)
	drawing := b.drawingSlices(n)
	held, found := heldIn(drawing, length, false)
	onCPU, sampled := b.onCPU(n, held.thread, work, length)
	const enough = 8 // samples, for their lack to be no chance
	switch {
	case ran:
		return b.blameSamples(n, runner, length)
	case !found:
	case !sampled || onCPU > held.time*2/3:
		return b.blameSlice(cause.Busy, held, length, "%s spent %.0f ms in %s.")
	case onCPU < held.time/3 && held.time >= enough*b.samples.period:
		return b.blameSlice(cause.Waiting, held, length, "%s spent %.0f ms in %s, and hardly ran.")
	default:
		return b.blameSlice(cause.Unknown, held, length, "%s spent %.0f ms in %s, and may have been waiting there.")
	}
	if held, found := heldIn(drawing, length, true); found {
		return b.blameSlice(cause.Waiting, held, length, "%s spent %.0f ms in %s.")
	}
	if len(drawing) > 0 {
		return b.blameSlice(cause.Unknown, drawing[0], length, "no one slice accounts for it; %s spent %.0f ms in %s.")
	}
	if all := stack.Rank(b.samples.inHitch[n], b.thread); len(all) > 0 {
		return cause.Hitch{Cause: cause.Unknown, Thread: &all[0].Thread, Stack: all[0].Stack,
			Evidence: fmt.Sprintf("no one thread accounts for it; %s has %s in %s.", all[0].Thread, words.Plural(all[0].Samples, "sample"), all[0].Lead)}
	}
	if sampled {
		return cause.Hitch{Cause: cause.Unknown, Evidence: "no thread was sampled running, and none that draws has a slice then."}
	}
	return cause.Hitch{Cause: cause.Unknown, Evidence: "the trace has no slice or call stack of the app then; frametop trace --stacks samples what runs."}
}

// busiest finds a thread that ran for most of a hitch, beyond what it runs anyway.
func (b *blamer) busiest(n int, work span.Span, length time.Duration) (thread int32, found bool) {
	const fewest = 3
	s, counts := &b.samples, map[int32]int{}
	for _, sample := range s.inHitch[n] {
		counts[sample.Thread]++
	}
	var most time.Duration
	for _, id := range slices.Sorted(maps.Keys(counts)) {
		ran := time.Duration(counts[id]) * s.period
		usual := min(float64(s.byThread[id]-counts[id])*float64(s.period)/float64(max(s.span.Length()-work.Length(), time.Second)), 1)
		// The frames around the hitch had their share of the span. A thread that draws nothing would have run throughout.
		anyway, draws := work.Length(), b.thread(id).Draws
		if draws {
			anyway = max(work.Length()-length, 0)
		}
		extra := ran - time.Duration(usual*float64(anyway))
		if extra < max(length*6/10, fewest*s.period, 1) {
			continue
		}
		if draws {
			extra += length // it goes before any other
		}
		if extra > most {
			thread, found, most = id, true, extra
		}
	}
	return thread, found
}

func (b *blamer) samplesOf(n int, thread int32) []stack.Sample {
	return coll.Without(b.samples.inHitch[n], func(s stack.Sample) bool { return s.Thread != thread })
}

func (b *blamer) blameSamples(n int, id int32, length time.Duration) cause.Hitch {
	own, thread := b.samplesOf(n, id), b.thread(id).Name
	names, lead := stack.Hottest(own)
	evidence := fmt.Sprintf("%s ran for about %.0f ms", thread, units.Millis(min(time.Duration(len(own))*b.samples.period, length)))
	if lead != "" {
		evidence += ", mostly in " + lead
	}
	return cause.Hitch{Cause: cause.Busy, Thread: &thread, Stack: names, Evidence: evidence + "."}
}

// onCPU is how long a thread ran for a hitch's length, if sampling was on then. The frames before a game's hitch do not count.
func (b *blamer) onCPU(n int, thread int32, work span.Span, length time.Duration) (_ time.Duration, sampled bool) {
	s := &b.samples
	during := coll.Without(b.samplesOf(n, thread), func(sample stack.Sample) bool { return sample.At < work.To-length })
	return time.Duration(len(during)) * s.period, s.period > 0 && s.span.From < work.From && work.To < s.span.To
}

// drawingSlices returns the longest slice of each thread that draws, longest first.
func (b *blamer) drawingSlices(n int) (all []longSlice) {
	for _, s := range b.slices {
		all = append(all, coll.Without(s.longestIn(n), func(l longSlice) bool { return !b.thread(l.thread).Draws })...)
	}
	slices.SortFunc(all, func(a, b longSlice) int {
		return cmp.Or(cmp.Compare(b.worst, a.worst), cmp.Compare(a.thread, b.thread))
	})
	return all
}

// heldIn finds a slice that takes up over half of a hitch.
func heldIn(drawing []longSlice, length time.Duration, waiting bool) (longSlice, bool) {
	for _, l := range drawing {
		if l.worst > length/2 && waitSlice.MatchString(l.names[0]) == waiting {
			return l, true
		}
	}
	return longSlice{}, false
}

func (b *blamer) blameSlice(kind cause.Cause, l longSlice, length time.Duration, format string) cause.Hitch {
	thread := b.thread(l.thread).Name
	return cause.Hitch{Cause: kind, Thread: &thread, Stack: l.names,
		Evidence: fmt.Sprintf(format, thread, units.Millis(min(l.time, length)), l.lead())}
}
