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

// isPlumbing holds for what any work may end in, and so says little of whose work it is.
func (c Call) isPlumbing() bool {
	return slices.Contains([]string{"kernel", "libc.so", "libm.so", "libc++.so", "libc++_shared.so", "[vdso]"}, c.File) || strings.HasPrefix(c.Function, "ERROR ")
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

// Thread is what is known of one.
type Thread struct {
	Name  string
	Draws bool // frames wait for it
}

// Separator stands between a call and its caller.
const Separator = " ‹ "

// Rank clusters samples, costliest first. A thread that draws nothing may be busy all the time and cost no frame, so its time counts a quarter.
func Rank(samples []Sample, threadOf func(int32) Thread) (out []Cluster) {
	ranges, index := offsetRanges(samples), map[string]int{}
	for _, s := range samples {
		if len(s.Calls) == 0 {
			continue
		}
		thread, names := threadOf(s.Thread), namesOf(s.Calls)
		if name, merged := ranges[siteOf(s)]; merged {
			names[0] = name
		}
		key := thread.Name + "\x00" + strings.Join(names, "\x00")
		i, known := index[key]
		if !known {
			i, index[key] = len(out), len(out)
			out = append(out, Cluster{Thread: thread.Name, Stack: names, calls: s.Calls, draws: thread.Draws})
		}
		out[i].Samples++
		out[i].TotalMs += float64(s.Period.Microseconds()) / 1000
	}
	weight := func(c Cluster) int {
		if c.draws {
			return 4 * c.Samples
		}
		return c.Samples
	}
	slices.SortStableFunc(out, func(a, b Cluster) int { return cmp.Compare(weight(b), weight(a)) })
	for i := range out {
		out[i].Lead = out[i].leadAmong(out[:min(len(out), rivals)])
	}
	return out
}

// namesOf words a stack.
func namesOf(calls []Call) []string {
	names := make([]string, len(calls))
	for i, c := range calls {
		names[i] = c.String()
	}
	return names
}

// siteOf is the same for nameless code of one library that was called from one place. It is empty for any other sample.
func siteOf(s Sample) string {
	if len(s.Calls) < 2 || s.Calls[0].Function != "" {
		return ""
	}
	return s.Calls[0].File + "\x00" + strings.Join(namesOf(s.Calls[1:]), "\x00")
}

// offsetRanges names the sites whose samples are scattered. A nameless function is sampled at many offsets, and would fall into as many clusters.
func offsetRanges(samples []Sample) map[string]string {
	const scattered = 4
	offsets, out := map[string][]uint64{}, map[string]string{}
	for _, s := range samples {
		if site := siteOf(s); site != "" {
			offsets[site] = append(offsets[site], s.Calls[0].Offset)
		}
	}
	for site, all := range offsets {
		slices.Sort(all)
		if all = slices.Compact(all); len(all) >= scattered {
			file, _, _ := strings.Cut(site, "\x00")
			out[site] = fmt.Sprintf("%s..%#x", Call{File: file, Offset: all[0]}, all[len(all)-1])
		}
	}
	return out
}

const (
	leadCalls = 3
	// rivals is the number of clusters that a lead must tell apart: more than a report shows.
	rivals = 20
)

// ownFrom is the innermost call that is not plumbing, or 0 if all are.
func ownFrom(calls []Call) int {
	return max(slices.IndexFunc(calls, func(c Call) bool { return !c.isPlumbing() }), 0)
}

func (c *Cluster) leadAmong(others []Cluster) string {
	from := ownFrom(c.calls)
	own, parting := c.Stack[from:], 0
	for i := range others {
		o := &others[i]
		theirs, same := o.Stack[ownFrom(o.calls):], 0
		for same < min(len(own), len(theirs)) && own[same] == theirs[same] {
			same++
		}
		if o.Thread == c.Thread && same < len(own) {
			parting = max(parting, same)
		}
	}
	shown := slices.Clone(own[:min(len(own), leadCalls)])
	if parting >= leadCalls {
		shown = []string{own[0], "…", own[parting]}
	}
	shown = slices.DeleteFunc(shown, func(name string) bool { return name != own[0] && startsThread(name) })
	if from > 0 {
		shown[0] += " (in " + c.Stack[0] + ")"
	}
	return strings.Join(shown, Separator)
}

func startsThread(name string) bool {
	return slices.Contains([]string{"__start_thread", "__pthread_start", "__libc_init", "_start"}, name) || strings.HasPrefix(name, "ERROR ")
}

// Hottest returns the longest stack that over half of the samples share, innermost first, and the words for it.
func Hottest(samples []Sample) (names []string, lead string) {
	samples = coll.Without(samples, func(s Sample) bool { return len(s.Calls) == 0 })
	var shared []Call
	for depth, half := 1, len(samples)/2; ; depth++ {
		byCall, most := map[string][]Sample{}, ""
		for _, s := range samples {
			if len(s.Calls) >= depth {
				name := s.Calls[len(s.Calls)-depth].String()
				byCall[name] = append(byCall[name], s)
				if len(byCall[name]) > len(byCall[most]) {
					most = name
				}
			}
		}
		samples = byCall[most]
		if len(samples) <= half {
			break
		}
		shared = samples[0].Calls[len(samples[0].Calls)-depth:]
	}
	if !slices.ContainsFunc(shared, func(c Call) bool { return !startsThread(c.Function) }) {
		return nil, ""
	}
	c := Cluster{Stack: namesOf(shared), calls: shared}
	return c.Stack, c.leadAmong(nil)
}

// Leaf is a function and the samples that were taken in its own code.
type Leaf struct {
	Function string `json:"function"`
	Samples  int    `json:"samples"`
}

// Leaves returns the n commonest.
func Leaves(clusters []Cluster, n int) []Leaf {
	counts, out := map[string]int{}, []Leaf{}
	for _, c := range clusters {
		counts[c.Stack[0]] += c.Samples
	}
	for name, samples := range counts {
		out = append(out, Leaf{name, samples})
	}
	slices.SortFunc(out, func(a, b Leaf) int {
		return cmp.Or(cmp.Compare(b.Samples, a.Samples), cmp.Compare(a.Function, b.Function))
	})
	return out[:min(len(out), n)]
}
