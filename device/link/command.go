package link

import (
	"bytes"
	"fmt"

	"frametop/device/dumpsys"
)

// Command is a program and its arguments. Each argument reaches the program as it is, whatever it holds.
type Command struct {
	Args  []string
	Stdin string
	// Functions, if set, is shell code that defines the function which Args calls.
	// It also defines frametop_idle, which from then on runs between commands.
	Functions string
	// Piped sends the output through a pipe, for a program that Android forbids to write to adb's own socket.
	Piped bool
	// LinesWith, if set, has the phone send only the lines that hold this text. A simulated phone may send all.
	LinesWith string
	// Daemon says that the program leaves a process in the background, and prints only its id to standard output.
	// The shell keeps that id, so that an AtExit command can end the process even if the reply never arrives.
	Daemon bool
	// OnDaemon adds the id of the shell's latest Daemon as the last argument. If there is none, the command has no effect.
	OnDaemon bool
	// Vital is for a Stream. It picks the lines that are kept when the stream is flooded, and is called from any goroutine.
	Vital func(line string) bool
}

// NewCommand returns the command that runs a program with the given arguments.
func NewCommand(args ...string) Command { return Command{Args: args} }

// ListProcesses returns the command whose output dumpsys.ParseProcessNames reads.
func ListProcesses() Command { return NewCommand("ps", "-A", "-o", "NAME") }

// Dumpsys returns the command that asks one of Android's services for its state.
// dumpsys gives up by itself before ReplyTimeout, which keeps the shell alive.
func Dumpsys(args ...string) Command {
	return NewCommand(append([]string{"dumpsys", "-t", "2"}, args...)...)
}

// Reply is what a command printed, on both streams. Output is valid until the shell's next command.
type Reply struct {
	Output []byte
	Status int
}

// Err returns an error if cmd failed on the phone. It reads the output too, since dumpsys exits with 0 when it fails.
func (r Reply) Err(cmd Command) error {
	if err := dumpsys.Failure(r.Output); err != nil || r.Status == 0 {
		return err
	}
	return fmt.Errorf("%s failed on the phone with status %d: %.200q", cmd.Args[0], r.Status, bytes.TrimSpace(r.Output))
}
