// Command frametop is top for an Android game's frames.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"frametop/device"
	"frametop/ui/cli"
)

// version is set by scripts/release.
var version string

func init() { paceCollector(0) }

// paceCollector lets the heap grow by about 6 MB between collections, and runs again after each. A long run's frames are most of it
// and hold few pointers, so collecting early is cheap. The default would let it grow to twice their size.
func paceCollector(int) {
	const room = 6 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), 20), 200))) //nolint:gosec // it is at most 200
	runtime.AddCleanup(new([32]byte), paceCollector, 0)
}

func main() {
	ctx, stop := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		// The first signal ends the run in good order. Signals often come in bursts, from a closing
		// terminal or from timeout(1), so only a Ctrl-C after the time that this may take can insist.
		<-signals
		stop()
		patient := time.Now().Add(2 * time.Second)
		for s := range signals {
			if s == os.Interrupt && time.Now().After(patient) {
				os.Exit(1)
			}
		}
	}()
	// Handling it makes a write to a closed pipe an error, where it would end the run unsaved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: device.WallClock{}, Version: version,
	}))
}
