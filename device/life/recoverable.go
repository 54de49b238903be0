package life

import (
	"slices"
	"time"

	"frametop/stats/sample"
)

// recoverable is a native crash that Android lets the process survive. Its memory checker, GWP-ASan, reports those.
// It is a crash only if the game does not draw on.
type recoverable struct {
	exit
	judged bool
}

const survivedWarning = "Android reported a memory error in the game, which drew on, so it does not count as a crash. " +
	"`adb logcat -b crash -d` prints the report."

// isNear reports whether another witness's exit is of the same process, at about the same time.
func (r *recoverable) isNear(e exit) bool {
	return e.process == r.process && (e.at-r.at).Abs() < sameExitWithin
}

func (w *Watcher) hasRecoverableNear(e exit) bool {
	return slices.ContainsFunc(w.recoverables, func(r *recoverable) bool { return r.isNear(e) })
}

func (w *Watcher) addRecoverable(e exit) {
	if !w.hasRecoverableNear(e) && len(w.recoverables) < maxExits {
		w.recoverables = append(w.recoverables, &recoverable{exit: e})
	}
}

// judgeRecoverables turns each recoverable crash into a warning or a crash, once it is known whether the game drew on.
// At the last call, one that is still open is a crash.
func (w *Watcher) judgeRecoverables(isLastCall bool) {
	for _, r := range w.recoverables {
		if r.judged || !w.isGames(r.exit) {
			continue
		}
		died := slices.ContainsFunc(w.exits, func(t *trackedExit) bool { return t.gone && r.isNear(t.exit) })
		switch {
		case !died && w.drewAfter(r.at+sameExitWithin):
			r.judged = true
			w.addEvent(sample.Warning(survivedWarning))
		case died || isLastCall:
			r.judged = true
			crash := r.exit
			crash.recoverable = false
			w.addExit(crash)
		}
	}
}

// drewAfter reports whether the game drew after a time in the run. It takes a game that is not known to be silent to be drawing.
func (w *Watcher) drewAfter(at time.Duration) bool {
	switch {
	case w.end.drewOn: // it was seen to draw after the run
		return true
	case w.game.Newest == "": // it has no surface
		return false
	case w.game.Silent:
		return w.drawing.brokeAt > at
	case w.end.reached:
		return w.end.at > at
	}
	return w.now() > at
}
