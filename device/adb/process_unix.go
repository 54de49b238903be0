//go:build !windows

package adb

import "syscall"

// ownProcessGroup keeps Ctrl-C from adb, which is still needed for the last poll and the clean-up.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
