package cli

import (
	"slices"
	"sync/atomic"
	"testing"

	"frametop/device/sim"
)

func TestOnlyAnUnwatchedRunPollsLessOften(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, rarer := range map[string]bool{"": true, "--interval 500ms": false, "--format csv --every 1s": false} {
		var dumps atomic.Int32
		game := sim.Game(sim.Every(1))
		game.Tamper = func(args []string, out []byte) []byte {
			if slices.Contains(args, "-dump") {
				dumps.Add(1)
			}
			return out
		}
		play{phone: game}.run(t, "--duration 20s --no-snapshot "+flags).wants(exitDone)
		if n := dumps.Load(); (n < 20) != rarer {
			t.Errorf("%q: %d dumps in 20 s", flags, n)
		}
	}
}
