package stats

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Bounds on a trace's stacks. What lies beyond them is charged to the enclosing slice.
const (
	maxStackDepth = 128
	maxStackNodes = 200_000
	stacksListed  = 15
)

// JankStack is a cluster of equal slice stacks that overlap janky frames.
type JankStack struct {
	Stack   []string `json:"stack"`    // outermost first
	Frames  int      `json:"frames"`   // janky frames that it overlaps
	TotalMs float64  `json:"total_ms"` // overlap with those frames, inner slices included
	SelfMs  float64  `json:"self_ms"`  // the same without inner slices
	WorstMs float64  `json:"worst_ms"` // the longest overlap of one slice with one frame
}

// Stacks ranks an app's slices by their overlap with janky frames. Calls must come in time order.
type Stacks struct {
	frames  []stretch       // by start
	reach   []time.Duration // the latest end among frames[:i+1]
	nodes   []stackNode     // a tree of stacks; node 0 is the empty one
	child   map[stackEdge]int
	threads map[int32]*[]openSlice
}

type stackEdge struct {
	parent int
	name   string
}

type stackNode struct {
	stackEdge
	frames, counted     int // counted: frames before this index are in frames already
	total, inner, worst time.Duration
	largestInner        time.Duration
}

type openSlice struct {
	name  string
	start time.Duration
	node  int // 0 until it is needed: most slices touch no janky frame
}

func newStacks(frames []stretch) *Stacks {
	slices.SortFunc(frames, func(a, b stretch) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	frames = slices.Compact(frames)
	s := &Stacks{frames: frames, nodes: make([]stackNode, 1), child: map[stackEdge]int{}}
	var reach time.Duration
	for _, f := range frames {
		reach = max(reach, f.to)
		s.reach = append(s.reach, reach)
	}
	return s
}

// Begin opens a slice on a thread. Slices are equal if their names are, so name holds no frame number.
func (s *Stacks) Begin(thread int32, at time.Duration, name string) {
	stack := entry(&s.threads, thread)
	if len(*stack) >= 2*maxStackDepth { // so deep a stack means that the trace lost its end events
		*stack = (*stack)[:0]
	}
	*stack = append(*stack, openSlice{name: name, start: at})
}

// End closes the thread's innermost slice, if it has one.
func (s *Stacks) End(thread int32, at time.Duration) {
	stack := s.threads[thread]
	if stack == nil || len(*stack) == 0 {
		return
	}
	open := *stack
	*stack = open[:len(open)-1]
	slice := stretch{open[len(open)-1].start, at}
	for i := sort.Search(len(s.reach), func(i int) bool { return s.reach[i] > slice.from }); i < len(s.frames) && s.frames[i].from < at; i++ {
		overlap := min(slice.to, s.frames[i].to) - max(slice.from, s.frames[i].from)
		if overlap <= 0 {
			continue
		}
		id := s.node(open)
		if id == 0 {
			return
		}
		n := &s.nodes[id]
		n.total, n.worst = n.total+overlap, max(n.worst, overlap)
		if i >= n.counted {
			n.frames, n.counted = n.frames+1, i+1
		}
	}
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
		s.child[edge], s.nodes = top.node, append(s.nodes, stackNode{stackEdge: edge})
	}
	return top.node
}

// ranked leaves out a stack that only wraps one inner stack, since that one says the same and more.
func (s *Stacks) ranked() (out []JankStack) {
	for _, n := range s.nodes[1:] {
		parent := &s.nodes[n.parent]
		parent.inner, parent.largestInner = parent.inner+n.total, max(parent.largestInner, n.total)
	}
	nodes := slices.DeleteFunc(slices.Clone(s.nodes), func(n stackNode) bool { return n.largestInner >= n.total-n.total/20 })
	slices.SortStableFunc(nodes, func(a, b stackNode) int { return cmp.Compare(b.total, a.total) })
	for _, n := range nodes[:min(len(nodes), stacksListed)] {
		stack := []string{n.name}
		for p := n.parent; p != 0; p = s.nodes[p].parent {
			stack = append(stack, s.nodes[p].name)
		}
		slices.Reverse(stack)
		out = append(out, JankStack{stack, n.frames, roundMs(n.total), roundMs(max(n.total-n.inner, 0)), roundMs(n.worst)})
	}
	return out
}
