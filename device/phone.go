// Package device turns a phone's replies into a stream of sample.Sample.
package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/life"
)

// Phone is a real or simulated phone.
type Phone interface {
	// Connect opens a shell. Once that has worked, it always reaches the same phone.
	Connect(ctx context.Context) (Shell, error)
	// Pull copies a file from the phone.
	Pull(ctx context.Context, path string, to io.Writer) error
	// Screencap copies the screen's raw pixels, over a connection of its own.
	Screencap(ctx context.Context, to io.Writer) error
	// Stream runs a command that goes on printing, in a shell of its own.
	Stream(cmd Command) (life.Stream, error)
}

// Command is a program and its arguments. Each argument reaches the program as it is, whatever it holds.
type Command struct {
	Args  []string
	Stdin string
	// Functions, if set, defines the shell function that Args calls, and frametop_idle, which from then on runs between commands.
	Functions string
	Piped     bool // the program may not write to adb's own socket
}

func command(args ...string) Command { return Command{Args: args} }

// Reply is what a command printed, on both streams. Output is valid until the shell's next command.
type Reply struct {
	Output []byte
	Status int
}

// Shell runs commands one at a time. After an error it can only be closed.
type Shell interface {
	Run(ctx context.Context, cmd Command) (Reply, error)
	// AtExit sets what the phone runs by itself when the shell ends, even if this process was killed.
	AtExit(ctx context.Context, cmds ...Command) error
	Close()
}

// ErrNoAnswer is a Shell's error when the context ends before the reply does.
var ErrNoAnswer = errors.New("the phone did not answer in time")

// Clock is the time that a run goes by.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

// WallClock is the real time.
type WallClock struct{}

// Now implements Clock.
func (WallClock) Now() time.Time { return time.Now() }

// After implements Clock.
func (WallClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

// listProcesses prints what dumpsys.ParseProcessNames reads.
func listProcesses() Command { return command("ps", "-A", "-o", "NAME") }

// dumpsysCommand has dumpsys give up by itself before we do, which keeps the shell alive.
func dumpsysCommand(args ...string) Command {
	return command(append([]string{"dumpsys", "-t", "2"}, args...)...)
}

func timestats(flags ...string) Command {
	return dumpsysCommand(append([]string{"SurfaceFlinger", "--timestats"}, flags...)...)
}

func (r Reply) failure(cmd Command) error {
	if err := dumpsys.Failure(r.Output); err != nil || r.Status == 0 {
		return err
	}
	return fmt.Errorf("%s failed on the phone with status %d: %.200q", cmd.Args[0], r.Status, bytes.TrimSpace(r.Output))
}
