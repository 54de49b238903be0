package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Bounds on a trace's stacks. What lies beyond them is charged to the enclosing slice.
const (
	maxStackDepth = 128
	maxStackNodes = 200_000
	stacksListed  = 15
)

// Stacks ranks an app's slices by their overlap with janky frames. Calls must come in time order.
type Stacks struct {
	frames  windows
	nodes   []stackNode // a tree of stacks; node 0 is the empty one
	child   map[stackEdge]int
	threads map[int32]*sliceThread
	// For each probe, the slices are kept apart from those of any other time.
	probes windows
	probed []map[threadNode]overlap
}

type sliceThread struct {
	open      []openSlice
	outermost int
	presents  bool // it has a slice that only a thread which makes frames has
}

type threadNode struct {
	thread int32
	node   int
}

type overlap struct{ total, worst time.Duration }

func (o overlap) plus(d time.Duration) overlap { return overlap{o.total + d, max(o.worst, d)} }

type stackEdge struct {
	parent int
	name   string
}

type stackNode struct {
	stackEdge
	frames, counted int // counted: frames before this index are in frames already
	overlap
	inner, largestInner time.Duration
	byThread            map[int32]time.Duration
}

type openSlice struct {
	name  string
	start time.Duration
	node  int // 0 until it is needed: most slices touch no janky frame
}

func newStacks(frames, probes []span.Span) *Stacks {
	frames = slices.Compact(slices.SortedFunc(slices.Values(frames), func(a, b span.Span) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) }))
	s := &Stacks{frames: newWindows(frames), nodes: make([]stackNode, 1), child: map[stackEdge]int{}, probes: newWindows(probes)}
	for range probes {
		s.probed = append(s.probed, map[threadNode]overlap{})
	}
	return s
}

// Begin opens a slice on a thread. Slices are equal if their names are, so name holds no frame number.
func (s *Stacks) Begin(thread int32, at time.Duration, name string) {
	t := coll.Entry(&s.threads, thread)
	if len(t.open) >= 2*maxStackDepth { // so deep a stack means that the trace lost its end events
		t.open = t.open[:0]
	}
	if len(t.open) == 0 {
		t.outermost++
	}
	switch name {
	case "Choreographer#doFrame", "DrawFrame", "DrawFrames", "PlayerLoop", "queueBuffer", "eglSwapBuffers", "eglSwapBuffersWithDamageKHR", "QueuePresentKHR":
		t.presents = true
	}
	t.open = append(t.open, openSlice{name: name, start: at})
}

// End closes the thread's innermost slice, if it has one.
func (s *Stacks) End(thread int32, at time.Duration) {
	t := s.threads[thread]
	if t == nil || len(t.open) == 0 {
		return
	}
	open := t.open
	t.open = open[:len(open)-1]
	slice := span.Of(open[len(open)-1].start, at)
	s.frames.overlaps(slice, func(i int, d time.Duration) {
		id := s.node(open)
		if id == 0 {
			return
		}
		n := &s.nodes[id]
		n.overlap = n.plus(d)
		n.byThread[thread] += d
		if i >= n.counted {
			n.frames, n.counted = n.frames+1, i+1
		}
	})
	s.probes.overlaps(slice, func(i int, d time.Duration) {
		if key := (threadNode{thread, s.node(open)}); key.node != 0 && len(s.probed[i]) < maxStackNodes/10 {
			s.probed[i][key] = s.probed[i][key].plus(d)
		}
	})
}

// draws reports whether a thread's slices show that it makes frames. Where none has a telling name, one for about each frame does.
func (s *Stacks) draws(thread int32, frames int) bool {
	t := s.threads[thread]
	switch {
	case t == nil:
		return false
	case t.presents:
		return true
	case 2*t.outermost < frames:
		return false
	}
	for _, other := range s.threads {
		if other.presents {
			return false
		}
	}
	return true
}

// longSlice is a thread's longest slice during a probe, followed inward as long as one inner stack has most of the time.
type longSlice struct {
	thread      int32
	names       []string      // innermost first
	worst, time time.Duration // of the outermost slice, and of the innermost
}

// lead names the innermost few.
func (l longSlice) lead() string {
	const named = 3
	return strings.Join(l.names[:min(len(l.names), named)], stack.Separator)
}

func (s *Stacks) longestIn(probe int) (out []longSlice) {
	best := map[threadNode]int{} // the costliest child, by thread and parent
	cost := func(k threadNode) time.Duration {
		if s.nodes[k.node].parent == 0 {
			return s.probed[probe][k].worst
		}
		return s.probed[probe][k].total
	}
	for k := range s.probed[probe] {
		parent := threadNode{k.thread, s.nodes[k.node].parent}
		if other := (threadNode{k.thread, best[parent]}); cmp.Or(cmp.Compare(cost(k), cost(other)), cmp.Compare(other.node, k.node)) > 0 {
			best[parent] = k.node
		}
	}
	for parent, id := range best {
		if parent.node != 0 {
			continue
		}
		k := threadNode{parent.thread, id}
		l := longSlice{thread: k.thread, worst: cost(k)}
		for ; k.node != 0 && cost(k) > l.worst/2; k.node = best[k] {
			l.names, l.time = slices.Insert(l.names, 0, s.nodes[k.node].name), min(cost(k), l.worst)
		}
		out = append(out, l)
	}
	return out
}

// node finds the stack's place in the tree. It returns 0 past the bounds.
func (s *Stacks) node(stack []openSlice) int {
	if len(stack) == 0 || len(stack) > maxStackDepth {
		return 0
	}
	top := &stack[len(stack)-1]
	if top.node != 0 {
		return top.node
	}
	edge := stackEdge{s.node(stack[:len(stack)-1]), top.name}
	top.node = s.child[edge]
	if top.node == 0 && len(s.nodes) < maxStackNodes && (edge.parent != 0 || len(stack) == 1) {
		top.node = len(s.nodes)
		s.child[edge], s.nodes = top.node, append(s.nodes, stackNode{stackEdge: edge, byThread: map[int32]time.Duration{}})
	}
	return top.node
}

// rank yields the stacks, each with its main thread. It leaves out one that only wraps one inner stack, since that says the same and more.
func (s *Stacks) rank(yield func(thread int32, found summary.JankStack)) {
	for _, n := range s.nodes[1:] {
		parent := &s.nodes[n.parent]
		parent.inner, parent.largestInner = parent.inner+n.total, max(parent.largestInner, n.total)
	}
	for _, n := range s.nodes[1:] {
		if n.largestInner >= n.total-n.total/20 {
			continue
		}
		stack := []string{n.name}
		for p := n.parent; p != 0; p = s.nodes[p].parent {
			stack = append(stack, s.nodes[p].name)
		}
		slices.Reverse(stack)
		thread := slices.MaxFunc(slices.Sorted(maps.Keys(n.byThread)), func(a, b int32) int { return cmp.Compare(n.byThread[a], n.byThread[b]) })
		yield(thread, summary.JankStack{Stack: stack, Frames: n.frames, TotalMs: units.RoundMs(n.total), SelfMs: units.RoundMs(max(n.total-n.inner, 0)), WorstMs: units.RoundMs(n.worst)})
	}
}
