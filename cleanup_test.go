//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/sim/loopback"
)

// losses end a run's connection without warning. Either way, adbd sends the phone's shell SIGHUP and closes its socket.
var losses = map[string]func(*process, *loopback.Rig){
	"pulled cable": func(_ *process, rig *loopback.Rig) { rig.Unplug() },
	"killed process tree": func(p *process, rig *loopback.Rig) {
		p.signal(syscall.SIGSTOP) // so that it cannot start another server
		rig.ADB("kill-server")
		p.signal(syscall.SIGKILL)
	},
}

func gameRuns(phone *sim.Phone) bool {
	return strings.Contains(string(phone.Exec(link.ListProcesses()).Output), sim.Package)
}

func TestALostBenchmarkLeavesNothingOnThePhone(t *testing.T) {
	t.Parallel()
	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			phone, rig := plugIn(t, sim.Game(sim.Every(1)))
			p := start(t, false, rig.Env, realProgram, "bench", "--package", sim.Package, "--dir", "runs", "--duration", "10m")
			eventually(t, "the run", func() bool { return phone.Counting() && phone.Logcats() == 1 && gameRuns(phone) })
			lose(p, rig)
			eventually(t, "the phone's traps", func() bool { return !phone.Counting() && phone.Logcats() == 0 && !gameRuns(phone) })
		})
	}
}
