// Package guard keeps a bug in one part of a run from costing its result.
package guard

import (
	"fmt"
	"runtime/debug"
)

// Call turns a panic in f into an error, so that the summary can still be written.
func Call(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error, which is a bug in frametop: %v\n%s", p, debug.Stack())
		}
	}()
	return f()
}
