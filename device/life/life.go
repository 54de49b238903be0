// Package life watches the game from its launch to its end: its scenes, crashes and exits.
// Its witnesses are one long-lived logcat, Android's list of exits, and the readings that find a process gone.
package life

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/device/link"
	"frametop/stats/coll"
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
	Scenes bool          // are wanted
	From   time.Duration // the time in the run from which the log counts; below 0 for a game that was just launched
	// Starts counts the processes that have started and may be the game's.
	Starts int

	log          follower
	pending      []entry // read, but not yet placed on the run's clock
	ends         []*known
	pids         []int32
	zero, zeroAt time.Duration // the phone's wall clock at the start of the run, and when that was read
	silent       bool          // the layer was, at the last round
	asks         int           // exit-info is due in this many more rounds
	answers      bool          // it has
	watching     bool
}

// known is an end as all its witnesses tell it.
type known struct {
	end
	tries int
	told  bool
}

// sceneLine is a marker.
var sceneLine = regexp.MustCompile(`^` + engine.MessagePrefix + `frametop: +(\S.*)`)

// Found takes the game's processes as a reading found them, and those that it no longer did.
func (w *Watcher) Found(pids []int32, gone []Gone) {
	if pids != nil {
		w.pids = pids
	}
	for _, g := range gone {
		w.note(end{process: g.Process, pid: g.PID, user: -1, at: g.At, gone: true})
	}
}

// Read adds to a sample the scenes and the game's ends since the last call. last says that there will be no more.
func (w *Watcher) Read(ctx context.Context, ph Phone, game sample.Watch, last bool, into *sample.Sample) error {
	err := w.readLog(ctx, ph, game, into)
	if err == nil && game.Package != "" {
		err = w.askWhy(ctx, ph, game, last)
	}
	if !w.watching && (w.log.works || w.answers) {
		w.watching, into.Events = true, append(into.Events, sample.Event{Kind: sample.EventWatching})
	}
	return cmp.Or(err, w.tell(ctx, ph, game, last, into))
}

// Trouble says why the log cannot be read, or is empty.
func (w *Watcher) Trouble() string {
	if !w.log.lost {
		return ""
	}
	return w.log.refusal
}

// Close ends the log's stream.
func (w *Watcher) Close() { w.log.close() }

func (w *Watcher) readLog(ctx context.Context, ph Phone, game sample.Watch, into *sample.Sample) error {
	entries, err := w.log.read(ctx, ph, w.From)
	var works []sample.Work
	for _, e := range entries {
		ended, isEnd := parseEvent(e)
		switch {
		case e.tag == "am_proc_start" && (strings.Contains(e.text, ","+game.Package) || strings.Contains(e.text, ":sandboxed_process")):
			w.Starts++
		// Until the game is known, any app may turn out to be it.
		case isEnd && (game.Package == "" || sample.OwnsProcess(game.Package, ended.process)), w.Scenes && sceneLine.MatchString(e.text):
			w.pending = append(w.pending, e)
		case slices.Contains(w.pids, e.pid):
			if work, isWork := parseWork(e); isWork {
				works = append(works, work)
			}
		}
	}
	if len(w.pending)+len(works) == 0 || err != nil {
		return err
	}
	// An engine may log its work all the time, and reading the clock starts a process.
	const fresh = 20 * time.Second
	zero, isKnown := w.zero, true
	if len(w.pending) > 0 || w.zero == 0 || ph.Now()-w.zeroAt > fresh {
		zero, isKnown, err = readClock(ctx, ph)
		w.zero, w.zeroAt = zero, ph.Now()
	}
	for _, work := range works {
		if work.End = (work.End - zero).Round(time.Microsecond); isKnown && work.End > 0 && work.End < ph.Now()+time.Second {
			into.Works = append(into.Works, work)
		}
	}
	for ; isKnown && len(w.pending) > 0; w.pending = w.pending[1:] {
		e := w.pending[0]
		e.at = min(e.at-zero, ph.Now()).Round(time.Microsecond)
		if ended, isEnd := parseEvent(e); isEnd {
			w.note(ended)
		} else {
			name := strings.TrimSpace(sceneLine.FindStringSubmatch(e.text)[1])
			into.Events = append(into.Events, sample.Event{Kind: sample.EventScene, Text: fmt.Sprintf("%.200s", name), Since: max(e.at, 0)})
		}
	}
	return err
}

// note joins what a witness says to what the others have said of the same end.
func (w *Watcher) note(e end) {
	const together, most = 3 * time.Second, 1000
	for _, k := range slices.Backward(w.ends) {
		samePID := e.pid != 0 && e.pid == k.pid
		sameName := e.process == k.process && (e.pid == 0 || k.pid == 0) && (e.user == k.user || min(e.user, k.user) < 0)
		switch {
		// After an ANR the process may go on, and end for another reason.
		case k.reason == sample.ANR && !k.gone && (e.reason != sample.ANR || !e.gone && e.at-k.at > together):
		// After a crash it stays for as long as the dialog does.
		case samePID, sameName && ((e.at-k.at).Abs() < together || e.gone && !k.gone && e.at > k.at):
			k.pid, k.user, k.at = cmp.Or(k.pid, e.pid), max(k.user, e.user), min(k.at, e.at)
			k.gone, k.background = k.gone || e.gone, k.background || e.background
			// The first word stands, unless it was none, or a crash turns out to be behind it.
			if k.reason == "" || e.reason.IsCrash() && !k.reason.IsCrash() {
				k.reason, k.told = e.reason, false
			}
			return
		}
	}
	w.ends = append(w.ends[max(0, len(w.ends)-most):], &known{end: e})
}

// waiting lists the game's ends that have not been told.
func (w *Watcher) waiting(game sample.Watch) []*known {
	return coll.Without(w.ends, func(k *known) bool {
		return k.told || game.Package == "" || !sample.OwnsProcess(game.Package, k.process) || game.UID > 0 && k.user >= 0 && k.user != game.UID/UIDsPerUser
	})
}

// patience is how often exit-info is asked, since the phone notes an end a moment after it, and its reason later still.
const patience = 3

// askWhy also looks when the layer stops and at the end, since some phones log nothing.
func (w *Watcher) askWhy(ctx context.Context, ph Phone, game sample.Watch, last bool) error {
	if game.Silent && !w.silent {
		w.asks = patience
	}
	w.silent, w.asks = game.Silent, max(w.asks-1, 0)
	if w.asks == 0 && !last && !slices.ContainsFunc(w.waiting(game), func(k *known) bool { return k.reason == "" }) {
		return nil
	}
	out, err := ph.Run(ctx, "dumpsys", "-t", "2", "activity", "exit-info", game.Package)
	listed, available := parseExitInfo(out)
	if w.answers = w.answers || available; len(listed) == 0 {
		return err
	}
	zero, isKnown, err := readClock(ctx, ph)
	if !isKnown {
		return err
	}
	out, err = ph.Run(ctx, "date", "+%z")
	zone, zoneErr := time.Parse("-0700", string(bytes.TrimSpace(out)))
	_, east := zone.Zone()
	for _, e := range slices.Backward(listed) {
		e.at = (e.at - time.Duration(east)*time.Second - zero).Round(time.Microsecond)
		if i := slices.IndexFunc(w.ends, func(k *known) bool { return k.pid == e.pid && k.gone }); i >= 0 {
			e.at = w.ends[i].at
		} else if zoneErr != nil || e.at < w.From || e.at > ph.Now()+time.Second {
			continue
		}
		w.note(e)
	}
	return err
}

func (w *Watcher) tell(ctx context.Context, ph Phone, game sample.Watch, last bool, into *sample.Sample) (err error) {
	for _, k := range w.waiting(game) {
		if k.tries++; k.reason == "" && k.tries < patience && !last {
			continue
		}
		k.told = true
		if k.background && k.process != game.Package && !k.reason.IsFault() { // Android ends idle helpers all the time
			continue
		}
		death := sample.Death{At: max(k.at, 0), Reason: cmp.Or(k.reason, sample.UnknownExit)}
		// Android closes a game some time after its ANR, and gives the ANR as the reason once more.
		if k.reason == sample.ANR && k.gone && slices.ContainsFunc(w.ends, func(o *known) bool { return o.pid == k.pid && o.reason == sample.ANR && !o.gone }) {
			death.Reason = sample.Stopped
		}
		if k.reason == sample.Crash || k.reason == sample.NativeCrash || k.reason == sample.ErrorExit {
			death.Backtrace, err = readBacktrace(ctx, ph, k)
		}
		into.Deaths = append(into.Deaths, death)
	}
	return err
}

func readBacktrace(ctx context.Context, ph Phone, k *known) ([]string, error) {
	const dumping = 10 * time.Second // how long before the event the report may have begun
	zero, isKnown, err := readClock(ctx, ph)
	if !isKnown {
		return nil, err
	}
	out, err := ph.Run(ctx, slices.Concat([]string{"logcat", "-b", "crash", "-d"}, lineFormat, []string{"-T", epochText(zero + k.at - dumping)})...)
	return backtrace(out, k.process), err
}
