package life

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"frametop/device/link"
	"frametop/stats/sample"
)

const (
	// reasonRounds is how many rounds an exit waits for its reason. The phone lists an exit a moment after it, and its reason later still.
	reasonRounds = 3
	// sameExitWithin is how far apart two sources may place one exit.
	sameExitWithin = 3 * time.Second
	// clockSlack is how far in the future the phone's clock may seem to be.
	clockSlack = time.Second
	maxExits   = 1000
)

// trackedExit is one exit, put together from what all the sources say of it.
type trackedExit struct {
	exit
	rounds   int // for which it has waited to be reported
	reported bool
}

// addExit joins what a source says to what the others have said of the same exit.
func (w *Watcher) addExit(e exit) {
	for _, tracked := range slices.Backward(w.exits) {
		if tracked.isSameAs(e) {
			tracked.merge(e)
			return
		}
	}
	w.exits = w.exits[max(0, len(w.exits)-maxExits):]
	w.exits = append(w.exits, &trackedExit{exit: e})
}

// isOngoingANR reports whether the process has stopped responding, and is not known to have gone.
func (e *exit) isOngoingANR() bool { return e.reason == sample.ANR && !e.gone }

func (t *trackedExit) isSameAs(e exit) bool {
	// After an ANR the process may go on, and then hang again or end for another reason.
	if t.isOngoingANR() {
		hangsAgain := !e.gone && e.at-t.at > sameExitWithin
		if e.reason != sample.ANR || hangsAgain {
			return false
		}
	}
	if e.pid != 0 && t.pid != 0 {
		return e.pid == t.pid
	}
	mayBeSameUser := e.user == t.user || min(e.user, t.user) < 0
	if e.process != t.process || !mayBeSameUser {
		return false
	}
	// After a crash the process stays for as long as Android's dialog does.
	goneLater := e.gone && !t.gone && e.at > t.at
	return (e.at-t.at).Abs() < sameExitWithin || goneLater
}

func (t *trackedExit) merge(e exit) {
	t.pid = cmp.Or(t.pid, e.pid)
	t.user = max(t.user, e.user)
	t.at = min(t.at, e.at)
	t.gone = t.gone || e.gone
	t.background = t.background || e.background
	// The first reason stands, unless a crash turns out to be behind it.
	turnsOutCrash := e.reason.IsCrash() && !t.reason.IsCrash()
	if t.reason == "" || turnsOutCrash {
		t.reason = e.reason
		t.reported = false
	}
}

// unreported lists the game's exits that are in no sample yet.
func (w *Watcher) unreported(game sample.Watch) (out []*trackedExit) {
	if game.Package == "" {
		return nil
	}
	for _, t := range w.exits {
		otherUser := game.UID > 0 && t.user >= 0 && t.user != game.UID/UIDsPerUser
		if !t.reported && !otherUser && sample.OwnsProcess(game.Package, t.process) {
			out = append(out, t)
		}
	}
	return out
}

// readExitInfoIfDue asks Android for the reason of an exit that has none.
// It also asks when the layer stops and at the end of the run, since some phones log nothing.
func (w *Watcher) readExitInfoIfDue(ctx context.Context, ph Phone, game sample.Watch, last bool) error {
	if game.Silent && !w.wasSilent {
		w.exitInfoRounds = reasonRounds
	}
	w.wasSilent = game.Silent
	w.exitInfoRounds = max(w.exitInfoRounds-1, 0)
	lacksReason := slices.ContainsFunc(w.unreported(game), func(t *trackedExit) bool { return t.reason == "" })
	if w.exitInfoRounds > 0 || last || lacksReason {
		return w.readExitInfo(ctx, ph, game.Package)
	}
	return nil
}

func (w *Watcher) readExitInfo(ctx context.Context, ph Phone, pkg string) error {
	out, err := ph.Run(ctx, link.Dumpsys("activity", "exit-info", pkg).Args...)
	listed, available := parseExitInfo(out)
	w.exitInfoWorks = w.exitInfoWorks || available
	if len(listed) == 0 {
		return err
	}
	startEpoch, known, err := readClock(ctx, ph)
	if !known {
		return err
	}
	// The list has the phone's local times.
	out, err = ph.Run(ctx, "date", "+%z")
	zone, zoneErr := time.Parse("-0700", string(bytes.TrimSpace(out)))
	_, secondsEast := zone.Zone()
	for _, e := range slices.Backward(listed) {
		e.at = (e.at - time.Duration(secondsEast)*time.Second - startEpoch).Round(time.Microsecond)
		inRun := zoneErr == nil && e.at >= w.From && e.at <= ph.Now()+clockSlack
		seenToGo := slices.IndexFunc(w.exits, func(t *trackedExit) bool { return t.pid == e.pid && t.gone })
		switch {
		case seenToGo >= 0: // Its time is known, whatever the phone's clock says.
			e.at = w.exits[seenToGo].at
			w.addExit(e)
		case inRun:
			w.addExit(e)
		}
	}
	return err
}

// reportExits adds to the sample the exits that have a reason, or have waited long enough for one.
func (w *Watcher) reportExits(ctx context.Context, ph Phone, game sample.Watch, last bool, into *sample.Sample) (err error) {
	for _, t := range w.unreported(game) {
		t.rounds++
		if t.reason == "" && t.rounds < reasonRounds && !last {
			continue
		}
		t.reported = true
		// Android ends an app's idle helper processes all the time.
		if t.background && t.process != game.Package && !t.reason.IsFault() {
			continue
		}
		death := sample.Death{At: max(t.at, 0), Reason: cmp.Or(t.reason, sample.UnknownExit)}
		if w.repeatsANR(t) {
			death.Reason = sample.Stopped
		}
		if t.reason == sample.Crash || t.reason == sample.NativeCrash || t.reason == sample.ErrorExit {
			death.Backtrace, err = readBacktrace(ctx, ph, &t.exit, w.CrashMessages)
		}
		into.Deaths = append(into.Deaths, death)
	}
	return err
}

// repeatsANR reports whether Android has closed a process some time after its ANR, and given the ANR as the reason once more.
func (w *Watcher) repeatsANR(t *trackedExit) bool {
	if t.reason != sample.ANR || !t.gone {
		return false
	}
	return slices.ContainsFunc(w.exits, func(other *trackedExit) bool { return other.pid == t.pid && other.isOngoingANR() })
}
