//go:build !windows

package cli

import "syscall"

var closedPipeErrors = []error{syscall.EPIPE}
