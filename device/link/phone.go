// Package link is what everything that talks to a phone shares: the interfaces that a real or simulated phone implements,
// the clock of a run, and a connection that gives up on a reply in good time.
package link

import (
	"context"
	"errors"
	"io"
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
	Stream(cmd Command) (Stream, error)
}

// Shell runs commands one at a time. After an error it can only be closed.
type Shell interface {
	Run(ctx context.Context, cmd Command) (Reply, error)
	// AtExit sets what the phone runs by itself when the shell ends, even if this process was killed.
	AtExit(ctx context.Context, cmds ...Command) error
	Close()
}

// Stream is a command that goes on printing. It ends on the phone when it is closed, or when this process dies.
type Stream interface {
	// Lines returns the lines that have come since the last call, and never waits. ended says that there will be no more.
	Lines() (lines []string, ended bool)
	Close()
}

// ErrNoAnswer is a Shell's error when the context ends before the reply does.
var ErrNoAnswer = errors.New("the phone did not answer in time")
