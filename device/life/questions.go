package life

import (
	"context"
	"time"

	"frametop/device/link"
)

// askAgainAfter spaces the repeats of a question. It is just under a second, since rounds do not come exactly on time.
const askAgainAfter = 900 * time.Millisecond

// question asks the phone one thing, and takes in the answer. Its error means that no reply came.
type question func(context.Context) error

// HasQuestion reports whether Ask has anything to do.
func (w *Watcher) HasQuestion() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.nextQuestion() != nil
}

// Ask puts the questions that are due to the phone. Each answer counts as soon as it has come. Only one call may run at a time.
func (w *Watcher) Ask(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ask := w.nextQuestion(); ask != nil && ctx.Err() == nil; ask = w.nextQuestion() {
		if err := ask(ctx); err != nil {
			w.retryAt = w.now() + askAgainAfter
		}
	}
}

// nextQuestion is nil if none is due. The list of exits comes last, since the phone may be slowest with that.
func (w *Watcher) nextQuestion() question {
	switch {
	case w.now() < w.retryAt:
		return nil
	case w.clockIsDue():
		return w.readClock
	case w.logIsDue():
		return w.startLog
	case w.lacksBacktrace() != nil:
		return w.readBacktrace
	case w.clock.known && w.end.asksAgain(w.end.logAskedAt):
		return w.readLastLines
	case w.processesAreDue():
		return w.readProcesses
	case w.zoneIsDue():
		return w.readZone
	case w.exitInfoIsDue():
		return w.readExitInfo
	}
	return nil
}

// runCommand lets go of the lock until the reply has come.
func (w *Watcher) runCommand(ctx context.Context, cmd link.Command) (link.Reply, error) {
	w.waiting = true
	reply, err := w.runUnlocked(ctx, cmd)
	w.waiting = false
	if err == nil && w.end.reached {
		w.end.answered = true
	}
	return reply, err
}

func (w *Watcher) runUnlocked(ctx context.Context, cmd link.Command) (link.Reply, error) {
	w.mu.Unlock()
	defer w.mu.Lock()
	return w.phone.Run(ctx, cmd)
}
