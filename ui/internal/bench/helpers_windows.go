package bench

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand hands the line over as it is: cmd does not read the quoting that Go would give it.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

func askToEnd(p *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

// What a command leaves behind once it has ended can no longer be found from it.
func hasFamily(*os.Process) bool { return false }
func killFamily(*os.Process)     {}
