// Package stack clusters the call stacks that were sampled from a game's threads.
package stack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/coll"
)

// Call is one level of a call stack.
type Call struct {
	Function string // empty in a stripped library
	File     string // of the library, without its folder
	Offset   uint64
}

func (c Call) String() string {
	if c.Function != "" {
		return c.Function
	}
	return fmt.Sprintf("%s+%#x", cmp.Or(c.File, "?"), c.Offset)
}

// unwindError begins the name that the phone gives to a call which it could not read.
const unwindError = "ERROR "

// isSystem holds for a call in the kernel or a standard library. Any work may end there, so it says little of whose work it is.
func (c Call) isSystem() bool {
	files := []string{"kernel", "libc.so", "libm.so", "libc++.so", "libc++_shared.so", "[vdso]"}
	return slices.Contains(files, c.File) || strings.HasPrefix(c.Function, unwindError)
}

// Sample says that a thread was running at a moment. It stands for Period of CPU time, which is 0 if the trace does not say.
type Sample struct {
	At, Period time.Duration
	Thread     int32
	Calls      []Call // innermost first; nil if the stack could not be read
}

// Cluster is the samples of one thread with one stack.
type Cluster struct {
	Thread  string   `json:"thread"`
	Lead    string   `json:"lead"`  // the few calls that tell it from the others, innermost first
	Stack   []string `json:"stack"` // innermost first
	Samples int      `json:"samples"`
	TotalMs float64  `json:"total_ms"`

	calls []Call
	draws bool
}

// Thread is what the caller knows of a thread.
type Thread struct {
	Name  string
	Draws bool // frames wait for it
}

// Separator stands between a call and its caller.
const Separator = " ‹ "

// Rank clusters samples, costliest first.
func Rank(samples []Sample, threadOf func(int32) Thread) []Cluster {
	const rivals = 20 // the clusters that a lead must tell apart: more than a report shows
	var clusters []Cluster
	indexOf := map[string]int{}
	ranges := offsetRanges(samples)
	for _, s := range samples {
		if len(s.Calls) == 0 {
			continue
		}
		thread := threadOf(s.Thread)
		names := namesOf(s.Calls)
		if name, scattered := ranges[siteOf(s)]; scattered {
			names[0] = name
		}
		key := thread.Name + keySeparator + strings.Join(names, keySeparator)
		i, known := indexOf[key]
		if !known {
			i = len(clusters)
			indexOf[key] = i
			clusters = append(clusters, Cluster{Thread: thread.Name, Stack: names, calls: s.Calls, draws: thread.Draws})
		}
		clusters[i].Samples++
		clusters[i].TotalMs += float64(s.Period.Microseconds()) / 1000
	}
	slices.SortStableFunc(clusters, func(a, b Cluster) int { return cmp.Compare(b.weight(), a.weight()) })
	for i := range clusters {
		clusters[i].Lead = clusters[i].leadAmong(clusters[:min(len(clusters), rivals)])
	}
	return clusters
}

// keySeparator joins names into the key of a map. No name has it.
const keySeparator = "\x00"

// weight favours a thread that draws. Any other may be busy all the time, and cost no frame.
func (c *Cluster) weight() int {
	const drawingFactor = 4
	if c.draws {
		return drawingFactor * c.Samples
	}
	return c.Samples
}

func namesOf(calls []Call) []string { return coll.Map(calls, Call.String) }

// site is nameless code of one library that was called from one place.
type site struct{ file, callers string }

// siteOf is the zero site unless a sample is in nameless code that has a caller.
func siteOf(s Sample) site {
	if len(s.Calls) < 2 || s.Calls[0].Function != "" {
		return site{}
	}
	return site{file: s.Calls[0].File, callers: strings.Join(namesOf(s.Calls[1:]), keySeparator)}
}

// offsetRanges gives one name, such as libgame.so+0x10..0x90, to each site whose samples are scattered.
// A nameless function is sampled at many offsets, and would otherwise fall into as many clusters.
func offsetRanges(samples []Sample) map[site]string {
	const scattered = 4 // different offsets
	offsets := map[site][]uint64{}
	for _, s := range samples {
		if at := siteOf(s); at != (site{}) {
			offsets[at] = append(offsets[at], s.Calls[0].Offset)
		}
	}
	names := map[site]string{}
	for at, all := range offsets {
		slices.Sort(all)
		all = slices.Compact(all)
		if len(all) >= scattered {
			names[at] = fmt.Sprintf("%s..%#x", Call{File: at.file, Offset: all[0]}, all[len(all)-1])
		}
	}
	return names
}

// ownCalls is the stack from its innermost call that is not in a system library. It is the whole stack if there is no such call.
func (c *Cluster) ownCalls() []string {
	first := slices.IndexFunc(c.calls, func(call Call) bool { return !call.isSystem() })
	return c.Stack[max(first, 0):]
}

// leadAmong names the few calls that tell a cluster from some others.
func (c *Cluster) leadAmong(others []Cluster) string {
	const leadCalls = 3
	own := c.ownCalls()
	// The lead must reach the depth at which the most similar cluster of the thread first differs.
	differsAt := 0
	for i := range others {
		shared := sharedPrefix(own, others[i].ownCalls())
		if others[i].Thread == c.Thread && shared < len(own) {
			differsAt = max(differsAt, shared)
		}
	}
	lead := slices.Clone(own[:min(len(own), leadCalls)])
	if differsAt >= leadCalls {
		lead = []string{own[0], "…", own[differsAt]}
	}
	lead = slices.DeleteFunc(lead, func(name string) bool { return name != own[0] && startsThread(name) })
	if endsInSystem := len(own) < len(c.Stack); endsInSystem {
		lead[0] += " (in " + c.Stack[0] + ")"
	}
	return strings.Join(lead, Separator)
}

// sharedPrefix counts the names that two lists begin with alike.
func sharedPrefix(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// startsThread holds for the outermost calls of any thread, which say nothing of its work.
func startsThread(name string) bool {
	starts := []string{"__start_thread", "__pthread_start", "__libc_init", "_start"}
	return slices.Contains(starts, name) || strings.HasPrefix(name, unwindError)
}

// Hottest returns the longest stack that over half of the samples share, innermost first, and the few calls of it that tell most.
// It returns nil if they share no more than the start of a thread.
func Hottest(samples []Sample) (names []string, lead string) {
	samples = coll.Without(samples, func(s Sample) bool { return len(s.Calls) == 0 })
	half := len(samples) / 2
	var shared []Call
	for depth := 1; ; depth++ {
		samples = withCommonestCall(samples, depth)
		if len(samples) <= half {
			break
		}
		calls := samples[0].Calls
		shared = calls[len(calls)-depth:]
	}
	if !slices.ContainsFunc(shared, func(c Call) bool { return !startsThread(c.Function) }) {
		return nil, ""
	}
	cluster := Cluster{Stack: namesOf(shared), calls: shared}
	return cluster.Stack, cluster.leadAmong(nil)
}

// withCommonestCall returns the samples that have the commonest call at a depth. The outermost call has depth 1.
func withCommonestCall(samples []Sample, depth int) []Sample {
	byCall := map[string][]Sample{}
	var commonest []Sample
	for _, s := range samples {
		if len(s.Calls) < depth {
			continue
		}
		name := s.Calls[len(s.Calls)-depth].String()
		byCall[name] = append(byCall[name], s)
		if len(byCall[name]) > len(commonest) {
			commonest = byCall[name]
		}
	}
	return commonest
}

// Leaf is a function and the samples that were taken in its own code.
type Leaf struct {
	Function string `json:"function"`
	Samples  int    `json:"samples"`
}

// Leaves returns the n functions with the most samples in their own code.
func Leaves(clusters []Cluster, n int) []Leaf {
	counts := map[string]int{}
	for _, c := range clusters {
		counts[c.Stack[0]] += c.Samples
	}
	out := []Leaf{}
	for name, samples := range counts {
		out = append(out, Leaf{Function: name, Samples: samples})
	}
	slices.SortFunc(out, func(a, b Leaf) int {
		return cmp.Or(cmp.Compare(b.Samples, a.Samples), cmp.Compare(a.Function, b.Function))
	})
	return out[:min(len(out), n)]
}
