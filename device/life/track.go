package life

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/sample"
)

const (
	// reasonWait is how long an exit waits for its reason. The phone lists an exit a moment after it, and its reason later still.
	reasonWait = 1500 * time.Millisecond
	// mostWait is how long an exit waits for a phone that is slow to give its reason or its backtrace.
	mostWait = 6 * time.Second
	// sameExitWithin is how far apart two sources may place one exit.
	sameExitWithin = 3 * time.Second
	// crashAfterEnd is how long after the end of its process a crash may be logged.
	crashAfterEnd = 500 * time.Millisecond
	// quitsWithin is how soon after closing its activity a game ends, if it does so by itself.
	quitsWithin = 3 * time.Second
	maxExits    = 1000
)

// trackedExit is one exit, put together from what all the sources say of it.
type trackedExit struct {
	exit
	goneAt         time.Duration // if it has gone
	noticedAt      time.Duration
	backtrace      []string
	backtraceAsked bool
	reported       bool
	dated          bool // it has been reported once, so its time must stay
}

func (w *Watcher) addLoggedExit(e exit) {
	e.afterClose = e.gone && e.at >= w.closedAt && e.at < w.closedAt+quitsWithin
	w.addExit(e)
}

// addExit joins what a source says to what the others have said of the same exit.
func (w *Watcher) addExit(e exit) {
	if e.recoverable {
		w.addRecoverable(e)
		return
	}
	for _, tracked := range slices.Backward(w.exits) {
		if tracked.isSameAs(e) {
			tracked.merge(e, w.now())
			return
		}
	}
	w.track(&trackedExit{exit: e, goneAt: e.at, noticedAt: w.now()})
}

func (w *Watcher) track(t *trackedExit) {
	w.exits = append(w.exits[max(0, len(w.exits)-maxExits):], t)
}

// endOf is nil unless the process is known to have gone.
func (w *Watcher) endOf(pid int32) *trackedExit {
	if i := slices.IndexFunc(w.exits, func(t *trackedExit) bool { return t.pid == pid && t.gone }); i >= 0 {
		return w.exits[i]
	}
	return nil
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
	// One of them is a crash, which the log gives without a pid. It comes before the end of its process, and not after that of
	// an earlier one. The process stays for as long as Android's dialog does.
	switch {
	case t.gone:
		return e.at > t.at-sameExitWithin && e.at < t.goneAt+crashAfterEnd
	case e.gone:
		return t.at < e.at+crashAfterEnd
	}
	return (e.at - t.at).Abs() < sameExitWithin
}

func (t *trackedExit) merge(e exit, now time.Duration) {
	t.pid = cmp.Or(t.pid, e.pid)
	t.user = max(t.user, e.user)
	if !t.dated {
		t.at = min(t.at, e.at)
	}
	if e.gone && (!t.gone || e.at < t.goneAt) {
		t.goneAt = e.at
	}
	t.gone = t.gone || e.gone
	t.mayPredate = t.mayPredate && e.mayPredate
	t.background = t.background || e.background
	t.evicted = t.evicted || e.evicted
	t.afterClose = t.afterClose || e.afterClose
	// The first reason stands, unless a crash turns out to be behind it.
	turnsOutCrash := e.reason.IsCrash() && !t.reason.IsCrash()
	if e.reason != "" && (t.reason == "" || turnsOutCrash) {
		t.reason = e.reason
		t.noticedAt = now
		t.reported = false
	}
}

// isGames reports whether the exit is of one of the game's processes.
func (w *Watcher) isGames(e exit) bool {
	otherUser := w.game.UID > 0 && e.user >= 0 && e.user != w.game.UID/UIDsPerUser
	return w.game.Package != "" && !otherUser && !w.isOfEarlierRun(e) && sample.OwnsProcess(w.game.Package, e.process)
}

// unreported lists the game's exits that are in no sample yet.
func (w *Watcher) unreported() (out []*trackedExit) {
	for _, t := range w.exits {
		if !t.reported && w.isGames(t.exit) {
			out = append(out, t)
		}
	}
	return out
}

// isIdleHelper holds for the processes that Android ends all the time.
func (w *Watcher) isIdleHelper(t *trackedExit) bool {
	return t.background && t.process != w.game.Package && !t.reason.IsFault()
}

// isReady reports whether all is known of an exit, or it has waited long enough.
func (w *Watcher) isReady(t *trackedExit) bool {
	switch {
	case w.isIdleHelper(t), w.now() >= t.noticedAt+mostWait:
		return true
	case t.reason == "":
		// After a reboot, every process seems to have ended for no reason.
		return w.exitInfo.repliedAt >= t.noticedAt+reasonWait && !w.clock.stale
	}
	return !t.wantsBacktrace()
}

func (w *Watcher) reportExits(isReady func(*trackedExit) bool) {
	for _, t := range w.unreported() {
		if !isReady(t) {
			continue
		}
		t.reported = true
		reason := w.reasonFor(t)
		// A benchmark stops the game just before it launches it.
		ofEarlierLaunch := t.at < 0 && (reason == sample.Stopped || reason == sample.UnknownExit)
		if !ofEarlierLaunch && !w.isIdleHelper(t) {
			t.dated = true
			w.news.Deaths = append(w.news.Deaths, sample.Death{At: max(t.at, 0), Reason: reason, Backtrace: t.backtrace})
		}
	}
}

func (w *Watcher) reasonFor(t *trackedExit) sample.ExitReason {
	switch {
	case w.repeatsANR(t): // The ANR was already counted, so the kill that follows it is no second crash.
		return sample.Stopped
	case t.reason != "":
		return t.reason
	case t.evicted:
		return sample.Evicted
	case t.afterClose:
		return sample.OwnExit
	}
	return sample.UnknownExit
}

// repeatsANR reports whether Android has closed a process some time after its ANR, and given no other reason for that.
func (w *Watcher) repeatsANR(t *trackedExit) bool {
	if !t.gone || t.reason != sample.ANR && t.reason != "" {
		return false
	}
	return slices.ContainsFunc(w.exits, func(other *trackedExit) bool { return other.pid == t.pid && other.isOngoingANR() })
}
