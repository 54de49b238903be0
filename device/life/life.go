// Package life watches the game from its launch to its end: its scenes, crashes and exits.
// It learns of them from three sources: one long-lived logcat, Android's list of exits, and the readings that find a process gone.
package life

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/device/link"
	"frametop/stats/engine"
	"frametop/stats/sample"
)

// Phone runs commands. One that fails there is no error: its complaint is its output.
type Phone interface {
	// Run returns what a command printed, which is valid until the next call.
	Run(ctx context.Context, args ...string) ([]byte, error)
	Stream(args ...string) (link.Stream, error)
	// Now is the time since the start of the run.
	Now() time.Duration
}

// Gone is a process that is no longer in /proc.
type Gone struct {
	Process string
	PID     int32
	At      time.Duration
}

// Watcher follows one run. Close must follow.
type Watcher struct {
	Scenes bool          // report the scenes that the game logs
	From   time.Duration // the time in the run from which the log counts; below 0 for a game that was just launched
	// CrashMessages keeps the messages in a backtrace.
	CrashMessages bool
	// Starts counts the processes that have started and may be the game's.
	Starts int

	log     follower
	pending []entry // scenes and exits that are not yet placed on the run's clock
	exits   []*trackedExit
	pids    []int32 // of the game's processes

	startEpoch  time.Duration // what the phone's wall clock showed at the start of the run
	clockReadAt time.Duration

	wasSilent      bool // the game's layer drew nothing in the last round
	exitInfoRounds int  // exit-info is due in this many more rounds
	exitInfoWorks  bool
	announced      bool // EventWatching has been sent
}

// sceneLine matches the message with which a game starts a scene.
var sceneLine = regexp.MustCompile(`^` + engine.MessagePrefix + `frametop: +(\S.*)`)

// Found takes the game's processes as a reading found them, and those that have gone since the reading before.
func (w *Watcher) Found(pids []int32, gone []Gone) {
	if pids != nil {
		w.pids = pids
	}
	for _, g := range gone {
		w.addExit(exit{process: g.Process, pid: g.PID, user: unknownUser, at: g.At, gone: true})
	}
}

// Read adds to a sample the scenes and the game's exits since the last call. last says that there will be no more calls.
func (w *Watcher) Read(ctx context.Context, ph Phone, game sample.Watch, last bool, into *sample.Sample) error {
	err := w.readLog(ctx, ph, game, into)
	if err == nil && game.Package != "" {
		err = w.readExitInfoIfDue(ctx, ph, game, last)
	}
	if !w.announced && (w.log.works || w.exitInfoWorks) {
		w.announced = true
		into.Events = append(into.Events, sample.Event{Kind: sample.EventWatching})
	}
	reportErr := w.reportExits(ctx, ph, game, last, into)
	return cmp.Or(err, reportErr)
}

// Trouble says why the log cannot be read, or is empty.
func (w *Watcher) Trouble() string {
	if !w.log.failed {
		return ""
	}
	return w.log.complaint
}

// Close ends the log's stream.
func (w *Watcher) Close() { w.log.close() }

func (w *Watcher) readLog(ctx context.Context, ph Phone, game sample.Watch, into *sample.Sample) error {
	entries, err := w.log.read(ctx, ph, w.From)
	works := w.sortEntries(entries, game.Package)
	if len(w.pending)+len(works) == 0 || err != nil {
		return err
	}
	// An engine may log its work all the time, and reading the clock starts a process. So for work alone, a recent reading serves.
	const clockKeepsFor = 20 * time.Second
	if len(w.pending) > 0 || w.startEpoch == 0 || ph.Now()-w.clockReadAt > clockKeepsFor {
		var known bool
		w.startEpoch, known, err = readClock(ctx, ph)
		w.clockReadAt = ph.Now()
		if !known {
			return err
		}
	}
	for _, work := range works {
		work.End = (work.End - w.startEpoch).Round(time.Microsecond)
		if work.End > 0 && work.End < ph.Now()+clockSlack {
			into.Works = append(into.Works, work)
		}
	}
	w.placePending(ph, into)
	return err
}

// sortEntries counts the starts of processes, keeps scenes and exits in w.pending, and returns the engine's work.
func (w *Watcher) sortEntries(entries []entry, pkg string) (works []sample.Work) {
	for _, e := range entries {
		exited, isExit := parseEvent(e)
		// Until the game is known, any app may turn out to be it.
		isGamesExit := isExit && (pkg == "" || sample.OwnsProcess(pkg, exited.process))
		switch {
		case mayStartProcessOf(e, pkg):
			w.Starts++
		case isGamesExit, w.Scenes && sceneLine.MatchString(e.text):
			w.pending = append(w.pending, e)
		case slices.Contains(w.pids, e.pid):
			if work, isWork := parseWork(e); isWork {
				works = append(works, work)
			}
		}
	}
	return works
}

// mayStartProcessOf also holds for a WebView's renderer, whose name does not say which app it serves.
func mayStartProcessOf(e entry, pkg string) bool {
	return e.tag == "am_proc_start" && (strings.Contains(e.text, ","+pkg) || strings.Contains(e.text, ":sandboxed_process"))
}

// placePending moves the pending entries onto the run's clock. Scenes go into the sample, and exits wait for their reason.
func (w *Watcher) placePending(ph Phone, into *sample.Sample) {
	for _, e := range w.pending {
		e.at = min(e.at-w.startEpoch, ph.Now()).Round(time.Microsecond)
		if exited, isExit := parseEvent(e); isExit {
			w.addExit(exited)
			continue
		}
		name := strings.TrimSpace(sceneLine.FindStringSubmatch(e.text)[1])
		into.Events = append(into.Events, sample.Event{Kind: sample.EventScene, Text: fmt.Sprintf("%.200s", name), Since: max(e.at, 0)})
	}
	w.pending = nil
}
