package device

import (
	"fmt"
	"runtime/debug"
)

// errand is work beside the poller, one piece at a time. Only the poller's goroutine calls its methods.
type errand[T sideResult | shot] struct {
	busy bool
	done chan outcome[T]
}

type outcome[T sideResult | shot] struct {
	result   T
	panicked string
}

// instant is a Clock on which waiting takes no time. Nothing can be slow there, and two goroutines
// would make a run unrepeatable.
type instant interface{ Instant() }

// send does not hold up the poller, unless the clock is instant.
func (e *errand[T]) send(clock Clock, work func() T) {
	e.busy, e.done = true, make(chan outcome[T], 1)
	run := func() {
		var o outcome[T]
		defer func() {
			if p := recover(); p != nil {
				o.panicked = fmt.Sprintf("%v\n%s", p, debug.Stack())
			}
			e.done <- o
		}()
		o.result = work()
	}
	if _, ok := clock.(instant); ok {
		run()
	} else {
		go run()
	}
}

// take makes a panic in the work the poller's, whose caller still saves the run.
func (e *errand[T]) take(o outcome[T]) T {
	if e.busy = false; o.panicked != "" {
		panic(o.panicked)
	}
	return o.result
}
