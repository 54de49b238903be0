package cli

import (
	"bufio"
	"context"

	"github.com/muesli/termenv"
	"github.com/spf13/cobra"
)

// cobra would refuse to run after a double click.
func init() { cobra.MousetrapHelpText = "" }

// keepWindowOpen lets the user read the result or the error before Windows closes the window.
func (e *Env) keepWindowOpen(ctx context.Context) {
	e.status("Press Enter to close this window. For other commands, run frametop --help in a terminal.")
	pressed := make(chan struct{})
	go func() {
		defer close(pressed)
		_, _ = bufio.NewReader(e.Stdin).ReadString('\n') // the end of the input does as well
	}()
	select {
	case <-pressed:
	case <-ctx.Done():
	}
}

// turnOnEscapes is for a Windows console, which prints ANSI escape codes as text until it is told not to. An old one refuses.
func (e *Env) turnOnEscapes() (restore func()) {
	undo, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(e.Stderr))
	e.refusesEscapes = err != nil
	return func() { _ = undo() } // if it fails, the console only understands more than before
}

// progressWidth is 0 where progress cannot be redrawn in place. It is then printed line by line.
func (e *Env) progressWidth() int {
	if e.refusesEscapes {
		return 0
	}
	return terminalWidth(e.Stderr)
}
