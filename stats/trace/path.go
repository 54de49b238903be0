package trace

import (
	"maps"
	"slices"
	"time"

	"frametop/stats/internal/span"
)

// threadTimes holds a time for each of some threads, by id.
type threadTimes map[int32]time.Duration

// longest returns the thread with the longest time, and of equals the one with the lowest id. It is 0 if no time is above 0.
func (t threadTimes) longest() (thread int32, longest time.Duration) {
	for _, id := range slices.Sorted(maps.Keys(t)) {
		if t[id] > longest {
			thread, longest = id, t[id]
		}
	}
	return thread, longest
}

// waitPath is how a thread spent a time. Where it slept until another of the app's threads woke it, that thread's states stand in.
type waitPath struct {
	root        int32 // the first thread
	times       map[threadState]time.Duration
	coreHolders threadTimes // who had the core that a thread of the path waited for
	wakers      threadTimes // who ended the sleeps of the root, with the length of those sleeps
}

type threadState struct {
	thread    int32
	state     State
	onStorage bool
}

// pathOf follows each sleep of a thread to the thread that ended it, as long as that is one of the app's.
func (s *Schedule) pathOf(root int32, during span.Span, isOfApp func(thread int32) bool) waitPath {
	const deepest = 4
	path := waitPath{root: root, times: map[threadState]time.Duration{}, coreHolders: threadTimes{}, wakers: threadTimes{}}
	var follow func(chain []int32, during span.Span)
	follow = func(chain []int32, during span.Span) {
		thread := chain[len(chain)-1]
		for part := range clipped(s.threads[thread], during) {
			if waker := part.other; part.state == Asleep && waker != 0 {
				if thread == root {
					path.wakers[waker] += part.Length()
				}
				if isOfApp(waker) && len(chain) < deepest && !slices.Contains(chain, waker) {
					follow(append(chain, waker), part.Span)
					continue
				}
			}
			path.times[threadState{thread: thread, state: part.state, onStorage: part.onStorage}] += part.Length()
			if part.state == Ready {
				for held := range clipped(s.cpus[part.cpu], part.Span) {
					path.coreHolders[held.other] += held.Length()
				}
			}
		}
	}
	follow([]int32{root}, during)
	return path
}

// pathTime is the time that the threads of a path spent in one state.
type pathTime struct {
	byThread         threadTimes
	total, onStorage time.Duration
}

func (p waitPath) timeIn(state State) pathTime {
	spent := pathTime{byThread: threadTimes{}}
	for key, d := range p.times {
		if key.state != state {
			continue
		}
		spent.byThread[key.thread] += d
		spent.total += d
		if key.onStorage {
			spent.onStorage += d
		}
	}
	return spent
}
