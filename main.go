// Command frametop is top for an Android game's frames.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/inconshreveable/mousetrap"

	"frametop/device/link"
	"frametop/ui/cli"
)

// version is set by scripts/release.
var version string

func main() {
	// Reading a file makes much garbage and keeps little. A live run sets its own value.
	debug.SetGCPercent(200)
	ctx, stop := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		// The first signal ends the run in good order. Signals often come in bursts, from a closing terminal
		// or from timeout(1). So a further Ctrl-C exits at once only if the run has had time to end.
		<-signals
		stop()
		graceEnd := time.Now().Add(2 * time.Second)
		for s := range signals {
			if s == os.Interrupt && time.Now().After(graceEnd) {
				os.Exit(1)
			}
		}
	}()
	// With SIGPIPE handled, a write to a closed pipe returns an error. Otherwise it would end the process with the run unsaved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: link.WallClock{}, Version: version,
		OwnWindow: mousetrap.StartedByExplorer(),
	}))
}
