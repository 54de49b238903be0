package life

import (
	"context"
	"slices"
	"strings"
	"time"

	"frametop/device/link"
	"frametop/stats/sample"
)

const (
	// reportWait is how long after a game's last frame the phone may take to tell of its crash.
	// Android first writes the report of a native crash, which takes a second or two.
	reportWait = 3 * time.Second
	// endPatience is how long after the run a slow phone may keep us waiting.
	endPatience = 7 * time.Second
	// lastMoment is how close to the end of the run an exit must be for the run's own frames not to show whether the game drew on.
	lastMoment = 700 * time.Millisecond
)

// ending is what is learned after the run. A game that draws on has lived to the end, and the witnesses are asked once.
// For any other they are asked again, until the phone has told of its end or has had the time to.
type ending struct {
	reached  bool
	at       time.Duration
	answered bool // the phone has answered since the end
	looked   bool // frametop has looked for a frame after the last poll
	drewOn   bool // it has found such a frame

	askFrom    time.Duration // each witness is to be asked once from this time on
	logAskedAt time.Duration
	logRead    bool   // up to the end of the run
	signals    []exit // native crashes that Android may not have reported yet
}

func (e *ending) asksAgain(askedAt time.Duration) bool { return e.reached && askedAt < e.askFrom }

// End says that the run is over. The last questions are then due.
func (w *Watcher) End() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end.reached = true
	w.end.at = min(w.now(), w.run.End)
	w.end.askFrom = w.now()
	w.retryAt = 0
	w.clock.stale = true // The last answers go by it, and it may have been set unnoticed.
}

// Polled says that the phone has answered the last poll.
func (w *Watcher) Polled() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end.answered = true
}

// Looked says whether the game has drawn since the last poll.
func (w *Watcher) Looked(drew bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end.answered = true
	w.end.looked = true
	w.end.drewOn = drew
}

// quietSince is about the time of the last frame, for a game that has not drawn on.
func (w *Watcher) quietSince() time.Duration {
	if w.game.Silent && w.drawing.brokeAt != longAgo {
		return w.drawing.brokeAt
	}
	return w.end.at
}

// toldOfEnd reports whether the phone has said why the game does not draw on.
func (w *Watcher) toldOfEnd() bool {
	return slices.ContainsFunc(w.exits, func(t *trackedExit) bool {
		endsTheGame := t.gone && t.process == w.game.Package || t.reason == sample.Crash || t.reason == sample.NativeCrash
		return w.isGames(t.exit) && endsTheGame && t.at > w.quietSince()-sameExitWithin
	})
}

// conclusiveFrom is the time from which a witness's answer covers all of the run.
func (w *Watcher) conclusiveFrom() time.Duration {
	if w.end.drewOn || w.game.Newest == "" || w.toldOfEnd() {
		return w.end.at
	}
	return max(w.end.at, w.quietSince()+reportWait)
}

// Settled reports whether no more is to be learned of the run. If there is, it has the witnesses asked again in good time.
func (w *Watcher) Settled() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := &w.end
	waited := w.now() - e.at
	if !e.answered {
		return w.phoneIsAway()
	}
	switch {
	case waited >= endPatience:
		return true
	case w.waiting || w.now() < w.retryAt || w.nextQuestion() != nil:
		return false
	case e.askFrom < w.conclusiveFrom():
		if next := min(e.askFrom+askAgainAfter, w.conclusiveFrom()); w.now() >= next {
			e.askFrom = w.now()
		}
		return false
	}
	mayDrawOn := !e.looked && !w.game.Silent && w.game.Newest != "" && waited < reportWait
	return !mayDrawOn && !slices.ContainsFunc(w.unreported(), func(t *trackedExit) bool { return !w.isReady(t) })
}

// phoneIsAway reports whether to give up on a phone that has not answered since the end of the run.
func (w *Watcher) phoneIsAway() bool {
	const roundTrip = 300 * time.Millisecond // of a slow link
	hasFailed := w.retryAt > 0
	hasHadTime := w.now() >= max(w.end.at+link.LastReplyTimeout, w.end.askFrom+roundTrip)
	return hasFailed || hasHadTime
}

// readLastLines reads the log up to now, since a logcat that follows it may lag behind or have ended.
// It also finds the line that a process logs as it gets a fatal signal, well before Android reports the crash.
func (w *Watcher) readLastLines(ctx context.Context) error {
	askedAt := w.now()
	since := min(w.unreadSince(), w.clock.unadjusted(max(w.quietSince()-sameExitWithin, w.from())))
	cmd := logcat(w.clock.lowestStamp(since), "-b", "events", "-b", "crash", "-d", "-e", startsWith(eventStart, "Fatal signal "))
	reply, err := w.runCommand(ctx, cmd)
	if err != nil {
		return err // It is asked again.
	}
	w.end.logAskedAt = askedAt
	if reply.Status != 0 {
		return nil
	}
	w.end.logRead = true
	w.readLog()
	w.placeLines()
	for line := range strings.Lines(string(reply.Output)) {
		e, _ := parseEntry(line)
		e.moment = w.clock.place(e.stamp, w.now())
		switch {
		case e.isEvent() && w.log.admitEvent(e):
			w.takeLine(e)
		case e.tag == "libc" && w.processes.names[e.pid] != "":
			name := w.processes.names[e.pid]
			crash := exit{process: name, pid: e.pid, user: unknownUser, at: w.clock.inRun(e.at), reason: sample.NativeCrash}
			w.end.signals = append(w.end.signals, crash)
		}
	}
	return nil
}

// Finish adds to a sample all that has not been reported, and says whether the game's life was watched to the end of the run.
func (w *Watcher) Finish(game sample.Watch, into *sample.Sample) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.end.reached { // The run was broken off.
		w.end.at = w.now()
	}
	w.observe(game)
	w.readLog()
	w.placeLines()
	if why := w.whyUnwatched(); why != "" {
		w.addEvent(sample.Event{Kind: sample.EventUnwatched, Text: why})
	} else {
		w.announce()
	}

	switch {
	case w.end.drewOn:
		w.dropLastHelpers()
	case w.end.looked || game.Silent:
		w.addEvent(sample.Event{Kind: sample.EventSilent})
	}
	if !w.end.drewOn && !w.toldOfEnd() {
		for _, crash := range w.end.signals {
			if !w.hasRecoverableNear(crash) { // Android has reported that signal.
				w.addExit(crash)
			}
		}
	}
	w.addVanished()
	w.judgeRecoverables(true)
	w.reportExits(func(*trackedExit) bool { return true })
	w.handOver(into)
}

// dropLastHelpers passes over the processes that ended in the run's last moment, or after it, while the game drew on.
func (w *Watcher) dropLastHelpers() {
	for _, t := range w.unreported() {
		if !t.reason.IsFault() && t.at > w.end.at-lastMoment {
			t.reported = true
		}
	}
}

// whyUnwatched is empty if any witness can tell how the game stood at the end of the run.
func (w *Watcher) whyUnwatched() string {
	from := w.conclusiveFrom()
	phoneTold := w.end.logRead || w.exitInfo.listedAt >= from || w.processes.answeredAt >= from
	// Frames alone do not show why a game started again.
	framesTold := w.end.drewOn && (!w.drawing.restarted || w.log.works && w.game.Package != "")
	switch {
	case framesTold, phoneTold && w.game.Package != "":
		return ""
	case !w.end.answered:
		return "the phone did not answer at the end of the run"
	case w.game.Package == "":
		return "the layer stopped drawing, and names no app to ask about"
	case w.now() < from:
		return "the game had just stopped drawing when the run was stopped, and the phone's log cannot be read"
	}
	return "the game stopped drawing, and the phone gave neither its log, its exits nor its processes"
}
