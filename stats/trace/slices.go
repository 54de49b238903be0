package trace

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Bounds on a SliceTree. What lies beyond them is charged to the enclosing slice.
const (
	maxStackDepth = 128
	maxStackNodes = 200_000
)

// SliceTree sums up how long one process's slices overlap with janky frames. A slice is a named time on a thread, and slices nest.
// Each node of the tree is a stack of slices. Calls of Begin and End must come in order of time.
type SliceTree struct {
	nodes    []stackNode // by id
	children map[stackEdge]nodeID
	threads  map[int32]*sliceThread
	janky    spanIndex

	// The slices of each searched span, such as the work on one hitch, are also summed up by themselves.
	searched   spanIndex
	inSearched []map[threadNode]overlap
}

// nodeID is an index into SliceTree.nodes.
type nodeID int

// rootNode is the empty stack. It also stands for no node.
const rootNode nodeID = 0

// stackEdge leads from a stack to the one with a further slice inside.
type stackEdge struct {
	parent nodeID
	name   string
}

type stackNode struct {
	stackEdge
	overlap   // with janky frames
	byThread  threadTimes
	frames    int // the janky frames that it overlaps
	nextFrame int // the index of the first janky frame that is not counted yet
}

// overlap sums up the overlaps of several slices with a time.
type overlap struct{ total, longest time.Duration }

func (o overlap) plus(d time.Duration) overlap {
	return overlap{total: o.total + d, longest: max(o.longest, d)}
}

type threadNode struct {
	thread int32
	node   nodeID
}

type sliceThread struct {
	open      []openSlice // outermost first
	outermost recurrence  // its outermost slices
	// frameSlices are those that only a thread which makes frames has, by name.
	frameSlices map[string]recurrence
}

type openSlice struct {
	name  string
	start time.Duration
	node  nodeID // rootNode until it is needed, since most slices touch no janky frame
}

func newSliceTree(janky, searched []span.Span) *SliceTree {
	janky = slices.Clone(janky)
	slices.SortFunc(janky, func(a, b span.Span) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	t := &SliceTree{
		nodes:    []stackNode{rootNode: {}},
		children: map[stackEdge]nodeID{},
		janky:    newSpanIndex(slices.Compact(janky)),
		searched: newSpanIndex(searched),
	}
	for range searched {
		t.inSearched = append(t.inSearched, map[threadNode]overlap{})
	}
	return t
}

// Begin opens a slice on a thread. Slices are equal if their names are, so name must hold no frame number.
func (t *SliceTree) Begin(thread int32, at time.Duration, name string) {
	th := coll.Entry(&t.threads, thread)
	if len(th.open) >= 2*maxStackDepth { // so deep a stack means that the trace lost its end events
		th.open = th.open[:0]
	}
	if len(th.open) == 0 {
		th.outermost = th.outermost.plus(at)
	}
	if engine.SliceMakesFrames(name) {
		if th.frameSlices == nil {
			th.frameSlices = map[string]recurrence{}
		}
		th.frameSlices[name] = th.frameSlices[name].plus(at)
	}
	th.open = append(th.open, openSlice{name: name, start: at})
}

// End closes the thread's innermost slice, if it has one.
func (t *SliceTree) End(thread int32, at time.Duration) {
	const maxSearchedNodes = maxStackNodes / 10
	th := t.threads[thread]
	if th == nil || len(th.open) == 0 {
		return
	}
	open := th.open
	th.open = open[:len(open)-1]
	slice := span.Of(open[len(open)-1].start, at)

	t.janky.overlaps(slice, func(frame int, d time.Duration) {
		id := t.nodeOf(open)
		if id == rootNode {
			return
		}
		n := &t.nodes[id]
		n.overlap = n.plus(d)
		n.byThread[thread] += d
		if frame >= n.nextFrame {
			n.frames++
			n.nextFrame = frame + 1
		}
	})
	t.searched.overlaps(slice, func(i int, d time.Duration) {
		sums := t.inSearched[i]
		key := threadNode{thread: thread, node: t.nodeOf(open)}
		if key.node != rootNode && len(sums) < maxSearchedNodes {
			sums[key] = sums[key].plus(d)
		}
	})
}

// nodeOf finds or makes the node of a stack. It returns rootNode past the bounds.
func (t *SliceTree) nodeOf(open []openSlice) nodeID {
	if len(open) == 0 || len(open) > maxStackDepth {
		return rootNode
	}
	top := &open[len(open)-1]
	if top.node != rootNode {
		return top.node
	}
	edge := stackEdge{parent: t.nodeOf(open[:len(open)-1]), name: top.name}
	top.node = t.children[edge]
	hasParent := edge.parent != rootNode || len(open) == 1
	if top.node == rootNode && hasParent && len(t.nodes) < maxStackNodes {
		top.node = nodeID(len(t.nodes))
		t.children[edge] = top.node
		t.nodes = append(t.nodes, stackNode{stackEdge: edge, byThread: threadTimes{}})
	}
	return top.node
}

func (t *SliceTree) hasSlices(thread int32) bool { return t.threads[thread] != nil }

func (t *SliceTree) hasFrameSlice(thread int32) bool {
	return t.hasSlices(thread) && len(t.threads[thread].frameSlices) > 0
}

// draws reports whether a thread's slices show that it makes frames.
// If no thread has a slice with a telling name, an outermost slice for at least every other frame does.
func (t *SliceTree) draws(thread int32, frames int) bool {
	if t.hasFrameSlice(thread) {
		return true
	}
	if !t.hasSlices(thread) || 2*t.threads[thread].outermost.count < frames {
		return false
	}
	for _, other := range t.threads {
		if len(other.frameSlices) > 0 {
			return false
		}
	}
	return true
}

// longSlice is a thread's longest slice in a searched span. It is followed inward as long as one inner stack has most of its time.
type longSlice struct {
	thread       int32
	names        []string      // innermost first
	outer, inner time.Duration // the times of the outermost and of the innermost slice
}

func (s longSlice) place() cause.Place {
	const namesInLead = 3
	return cause.Place{Stack: s.names, Lead: strings.Join(s.names[:min(len(s.names), namesInLead)], stack.Separator)}
}

// longestIn returns the longest slice of each thread in the searched span with that index, in no order.
func (t *SliceTree) longestIn(searched int) []longSlice {
	sums := t.inSearched[searched]
	// An outermost slice counts by its longest turn, since it comes once for each frame. Inner slices add up.
	cost := func(key threadNode) time.Duration {
		if t.nodes[key.node].parent == rootNode {
			return sums[key].longest
		}
		return sums[key].total
	}
	costliestChild := map[threadNode]threadNode{}
	for key := range sums {
		parent := threadNode{thread: key.thread, node: t.nodes[key.node].parent}
		best, found := costliestChild[parent]
		winsTie := cost(key) == cost(best) && key.node < best.node
		if !found || cost(key) > cost(best) || winsTie {
			costliestChild[parent] = key
		}
	}

	var all []longSlice
	for parent, key := range costliestChild {
		if parent.node != rootNode {
			continue
		}
		s := longSlice{thread: key.thread, outer: cost(key)}
		for key.node != rootNode && cost(key) > s.outer/2 {
			s.names = slices.Insert(s.names, 0, t.nodes[key.node].name)
			s.inner = min(cost(key), s.outer)
			key = costliestChild[key]
		}
		all = append(all, s)
	}
	return all
}

// jankStacks visits the stacks that overlap janky frames, each with the thread that spent most time in it.
// It leaves out a stack that only wraps one inner stack, since that one says the same and more.
func (t *SliceTree) jankStacks(visit func(thread int32, found summary.JankStack)) {
	inside := make([]overlap, len(t.nodes)) // of each node's children
	for _, n := range t.nodes[1:] {
		inside[n.parent] = inside[n.parent].plus(n.total)
	}
	for id, n := range t.nodes {
		if onlyWraps := inside[id].longest >= n.total-n.total/20; onlyWraps {
			continue // which also leaves out the root, and a stack that overlaps no janky frame
		}
		thread, _ := n.byThread.longest()
		visit(thread, summary.JankStack{
			Stack:   t.namesOf(nodeID(id)),
			Frames:  n.frames,
			TotalMs: units.RoundMs(n.total),
			SelfMs:  units.RoundMs(max(n.total-inside[id].total, 0)),
			WorstMs: units.RoundMs(n.longest),
		})
	}
}

// namesOf returns a node's stack, outermost first.
func (t *SliceTree) namesOf(id nodeID) []string {
	var names []string
	for ; id != rootNode; id = t.nodes[id].parent {
		names = append(names, t.nodes[id].name)
	}
	slices.Reverse(names)
	return names
}
