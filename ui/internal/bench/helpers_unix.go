//go:build !windows

package bench

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand gives the command a process group, by which all that it starts can be reached.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func askToEnd(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }
func hasFamily(p *os.Process) bool { return syscall.Kill(-p.Pid, 0) == nil }
func killFamily(p *os.Process)     { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // it may have ended since
