package life

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"frametop/device/internal/retry"
	"frametop/device/link"
	"frametop/stats/sample"
)

// Gone is a process that is no longer in /proc.
type Gone struct {
	Process string
	PID     int32
	At      time.Duration
}

// processList is what is known of the game's processes. They are listed for each new surface, and at the end of the run.
type processList struct {
	probed []int32          // as a reading last found them
	names  map[int32]string // of all that have been listed
	living map[int32]string // those of the last list

	stale      bool // there is a new surface
	retry      retry.Backoff
	askedAt    time.Duration
	answeredAt time.Duration // when the last list was asked for, if an earlier one had a process of the game
}

func (l *processList) forget() {
	l.names = nil
	l.living = nil
	l.answeredAt = longAgo
}

// Found takes the game's processes as a reading found them, and those that have gone since the reading before.
func (w *Watcher) Found(pids []int32, gone []Gone) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if pids != nil {
		w.processes.probed = pids
	}
	for _, g := range gone {
		w.addExit(exit{process: g.Process, pid: g.PID, user: unknownUser, at: g.At, gone: true})
	}
}

func (w *Watcher) processesAreDue() bool {
	l := &w.processes
	if w.end.reached {
		return len(l.names) > 0 && w.end.asksAgain(l.askedAt)
	}
	return w.game.Package != "" && l.stale && w.now() >= l.retry.Next
}

func (w *Watcher) readProcesses(ctx context.Context) error {
	l := &w.processes
	pkg := w.game.Package
	l.askedAt = w.now()
	l.retry.Due(w.now(), time.Second)
	reply, err := w.runCommand(ctx, link.NewCommand("ps", "-A", "-o", "PID,NAME"))
	if err != nil || pkg != w.game.Package {
		return err
	}
	l.stale = false
	living, isList := parseProcesses(string(reply.Output), pkg)
	if !isList || reply.Status != 0 {
		return nil
	}
	if len(l.names) > 0 {
		l.answeredAt = l.askedAt
	} else {
		l.names = map[int32]string{}
	}
	l.living = living
	maps.Copy(l.names, living)
	return nil
}

// parseProcesses returns the names of a package's processes. isList is false for output without the heading of a list.
func parseProcesses(ps, pkg string) (names map[int32]string, isList bool) {
	names = map[int32]string{}
	for line := range strings.Lines(ps) {
		words := strings.Fields(line)
		if len(words) != 2 {
			continue
		}
		pid, name := number(words[0]), words[1]
		isList = isList || name == "NAME"
		if pid > 0 && sample.OwnsProcess(pkg, name) && len(names) < maxExits {
			names[pid] = name
		}
	}
	return names, isList
}

// vanished lists the processes that the last list lacks, and of whose end no witness has told.
func (w *Watcher) vanished() []int32 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.processes.names)), func(pid int32) bool {
		return w.processes.living[pid] != "" || w.endOf(pid) != nil
	})
}

// addVanished takes a process that has vanished for the game's, if the layer suggests that too.
// Otherwise it was a helper, or an idle copy. The lists do not say when it went, so the layer dates that.
func (w *Watcher) addVanished() {
	for _, pid := range w.vanished() {
		gone := exit{process: w.processes.names[pid], pid: pid, user: unknownUser, at: w.drawing.brokeAt, gone: true}
		switch {
		case w.end.drewOn && (gone.process != w.game.Package || gone.at == longAgo):
			continue
		case !w.end.drewOn:
			gone.at = w.quietSince()
		}
		w.addExit(gone)
	}
}

// explainByReboot keeps the processes that a reboot has ended from being reported once more.
func (w *Watcher) explainByReboot(at time.Duration) {
	for _, t := range w.exits {
		if t.reason == "" && t.at >= at {
			t.reason = sample.Reboot
			t.reported = true
		}
	}
	for _, pid := range slices.Concat(w.processes.probed, slices.Sorted(maps.Keys(w.processes.names))) {
		if w.endOf(pid) == nil {
			w.track(&trackedExit{exit: exit{pid: pid, at: at, reason: sample.Reboot, gone: true}, reported: true})
		}
	}
	w.processes.stale = true
}
