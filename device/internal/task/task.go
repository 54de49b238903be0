// Package task runs work in the background, and hands its result or its panic to the goroutine that started it.
package task

import (
	"fmt"
	"runtime/debug"

	"frametop/device/link"
)

// Task runs one function at a time. The zero value is idle. Only one goroutine may call its methods.
type Task[T any] struct {
	busy bool
	done chan Outcome[T]
}

// Outcome is what a function returned, or its panic. Finish unpacks it.
type Outcome[T any] struct {
	result    T
	panicText string
}

// instantClock is a simulated clock on which waiting takes no time.
type instantClock interface{ Instant() }

// Start runs work in a new goroutine. On an instant clock it runs work before it returns:
// nothing can be slow there, and two goroutines would make a run unrepeatable.
func (t *Task[T]) Start(clock link.Clock, work func() T) {
	t.busy = true
	t.done = make(chan Outcome[T], 1)
	run := func() {
		var o Outcome[T]
		defer func() {
			if p := recover(); p != nil {
				o.panicText = fmt.Sprintf("%v\n%s", p, debug.Stack())
			}
			t.done <- o
		}()
		o.result = work()
	}
	if _, ok := clock.(instantClock); ok {
		run()
	} else {
		go run()
	}
}

// Busy reports whether Start has been called, and Finish has not followed yet.
func (t *Task[T]) Busy() bool { return t.busy }

// Done delivers the outcome, which must go to Finish. It delivers nothing while the task is idle.
func (t *Task[T]) Done() <-chan Outcome[T] { return t.done }

// Finish makes the task idle and returns its result.
// If the work panicked, Finish panics in the caller's goroutine, where the run can still be saved.
func (t *Task[T]) Finish(o Outcome[T]) T {
	t.busy = false
	if o.panicText != "" {
		panic(o.panicText)
	}
	return o.result
}
