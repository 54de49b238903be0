// Package cli is frametop's command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"frametop/device/link"
	"frametop/stats/session"
	"frametop/ui/internal/guard"
	"frametop/ui/plain"
	"frametop/ui/report"
)

// The exit codes.
const (
	exitDone      = 0
	exitNoMeasure = 1
	exitUsage     = 2
	exitMissed    = 3
)

// Env is the world outside. Only a Stdout that is a terminal gets the dashboard.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Clock          link.Clock
	Version        string
	// OwnWindow says that the window closes when frametop ends, as it does after a double click on Windows.
	OwnWindow bool

	refusesEscapes bool       // Stderr is a console that would print them as text
	phone          link.Phone // a test's, in place of the one that the flags name
}

// exitError gives an error its exit code. One without comes from cobra, and so is a usage error.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func usage(err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, exitUsage}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

var errMissed = errors.New("a requirement was not met")

// action wraps a command's work. Failing to measure or to write outranks a missed requirement.
func action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd.Context(), args)
		if _, coded := errors.AsType[exitError](err); err == nil || coded {
			return err
		}
		return exitError{err, exitNoMeasure}
	}
}

// promptly returns soon after ctx ends, even if work does not: it is for work that has nothing to save.
// What is left of it ends with the process.
func promptly(ctx context.Context, work func() error) error {
	const cleanUp = 700 * time.Millisecond
	done := make(chan error, 1)
	go func() { done <- guard.Call(work) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(cleanUp):
		return report.ErrInterrupted
	}
}

// offlineAction is action for a command that only reads files, and so just stops at a signal.
func offlineAction(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return action(func(ctx context.Context, args []string) error {
		return promptly(ctx, func() error { return run(ctx, args) })
	})
}

// Run runs a command line and returns its exit code. When ctx ends, a measurement finishes in good order.
func Run(ctx context.Context, args []string, env Env) int {
	restoreConsole := env.turnOnEscapes()
	defer restoreConsole()
	if env.OwnWindow {
		defer env.keepWindowOpen(ctx)
	}
	root := watchCommand(&env)
	root.Version = cmp.Or(env.Version, moduleVersion())
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.AddCommand(
		reportCommand(&env), layersCommand(&env), devicesCommand(&env), replayCommand(&env), compareCommand(&env),
		traceCommand(&env), benchCommand(&env), trendCommand(&env), doctorCommand(&env), figuresTopic(),
	)
	root.SetArgs(append([]string{}, args...))
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return checkQuotes(args) }
	root.SetHelpFunc(printHelp)
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	code := exitUsage
	if e, ok := errors.AsType[exitError](err); ok {
		code = e.code
	}
	env.status("frametop: " + err.Error())
	if e, ok := errors.AsType[*session.NoFramesError](err); ok && len(e.Others()) > 0 {
		env.status("These drew:\n" + strings.Join(e.Others(), "\n"))
		env.status("Pass --layer to follow one of these.")
	}
	if code == exitUsage {
		env.status(fmt.Sprintf(`See "%s --help".`, cmd.CommandPath()))
	}
	return code
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// status writes a line to standard error. If that fails there is nowhere left to say so.
func (e *Env) status(line string) { _, _ = fmt.Fprintln(e.Stderr, plain.SafeLines(line)) }

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	width, _, _ := term.GetSize(int(f.Fd()))
	return cmp.Or(max(width, 0), 80)
}

func (e *Env) hasScreen() bool { return terminalWidth(e.Stdout) > 0 && os.Getenv("TERM") != "dumb" }
