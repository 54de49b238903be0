// Package life watches the game from its launch to its end: its scenes, crashes and exits.
// It has three witnesses: the phone's log, Android's list of exits, and the list of processes.
package life

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"frametop/device/link"
	"frametop/stats/engine"
	"frametop/stats/sample"
)

// Phone runs commands. An error means that no reply came.
type Phone interface {
	Run(ctx context.Context, cmd link.Command) (link.Reply, error)
	Stream(cmd link.Command) (link.Stream, error)
}

// Options say what to watch.
type Options struct {
	FollowLog     bool      // read the log as the run goes; otherwise the exits are asked for only at the end
	Scenes        bool      // report the scenes that the game logs
	CrashMessages bool      // keep the messages in a backtrace
	Launched      time.Time // if set, the log counts from here, and not only from the start of the run
}

// Watcher follows one run. Close must follow.
// It is safe for concurrent use. Only Ask waits for the phone, and it holds up no other method.
type Watcher struct {
	phone Phone
	run   *link.RunClock
	opts  Options

	mu        sync.Mutex
	game      sample.Watch
	drawing   drawing
	clock     phoneClock
	log       follower
	processes processList
	exitInfo  exitInfoState
	end       ending
	retryAt   time.Duration // after a question that got no reply
	waiting   bool          // for a reply

	unplaced      []entry       // lines that wait for the phone's clock
	unplacedSince time.Duration // when the first of them came
	news          sample.Sample // what the next Collect hands over
	values        values
	scene         string
	firstSceneAt  *time.Duration // of the first line that was read of a game that was running already, until the second
	starts        int
	exits         []*trackedExit
	recoverables  []*recoverable
	closedAt      time.Duration // when the game last closed one of its activities
	announced     bool          // EventWatching has been sent
}

// longAgo marks an event that has never happened. It is earlier than every real time.
const longAgo = -link.Never

// NewWatcher asks the phone nothing yet. Collect and Ask must wait until the run has started.
func NewWatcher(phone Phone, run *link.RunClock, opts Options) *Watcher {
	return &Watcher{
		phone:     phone,
		run:       run,
		opts:      opts,
		drawing:   drawing{brokeAt: longAgo},
		processes: processList{askedAt: longAgo, answeredAt: longAgo},
		exitInfo:  exitInfoState{askedAt: longAgo, repliedAt: longAgo, listedAt: longAgo, zoneAskedAt: longAgo},
		end:       ending{logAskedAt: longAgo},
		closedAt:  longAgo,
	}
}

func (w *Watcher) now() time.Duration { return w.run.Elapsed() }

// from is the time in the run from which the log counts. It is below 0 for a game that was just launched.
func (w *Watcher) from() time.Duration {
	if w.opts.Launched.IsZero() {
		return 0
	}
	return w.opts.Launched.Sub(w.run.Start)
}

// Collect takes the lines that the log has brought, and adds to a sample what is new: scenes, an engine's work, and exits.
func (w *Watcher) Collect(game sample.Watch, into *sample.Sample) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.observe(game)
	w.readLog()
	// At the end, what an exit means depends on whether the game draws on. So Finish reports those.
	if !w.end.reached {
		w.judgeRecoverables(false)
		w.reportExits(w.isReady)
	}
	if w.log.works || w.exitInfo.listedAt != longAgo {
		w.announce()
	}
	w.handOver(into)
}

func (w *Watcher) announce() {
	if !w.announced {
		w.announced = true
		w.addEvent(sample.Event{Kind: sample.EventWatching})
	}
}

func (w *Watcher) addEvent(e sample.Event) { w.news.Events = append(w.news.Events, e) }

func (w *Watcher) handOver(into *sample.Sample) {
	w.flushValues(w.now() - lineDelay)
	endsProcess := func(d sample.Death) bool { return d.Reason.EndsProcess() }
	if slices.ContainsFunc(w.news.Deaths, endsProcess) {
		w.values.forget()
	}
	into.Series = append(into.Series, w.news.Series...)
	into.Events = append(into.Events, w.news.Events...)
	into.Works = append(into.Works, w.news.Works...)
	into.Deaths = append(into.Deaths, w.news.Deaths...)
	w.news = sample.Sample{}
}

// Starts counts the processes that have started and may be the game's.
func (w *Watcher) Starts() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.starts
}

// Trouble says why the log cannot be read, or is empty.
func (w *Watcher) Trouble() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.log.failed {
		return ""
	}
	return w.log.complaint
}

// Close ends the log's stream.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log.close()
}

// sceneLine matches the message with which a game starts a scene.
var sceneLine = regexp.MustCompile(`^` + engine.MessagePrefix + sceneStart + ` *(\S.*)`)

// readLog places the log's new lines on the run's clock.
// If their times suggest that the phone has set its clock, they wait a moment for that to be read again.
func (w *Watcher) readLog() {
	const clockPatience = time.Second
	now := w.now()
	if len(w.unplaced) == 0 {
		w.unplacedSince = now
	}
	since := w.log.drainedAt
	entries, ended := w.log.drain(now)
	w.unplaced = append(w.unplaced, entries...)
	doubtful := slices.ContainsFunc(entries, func(e entry) bool { return w.clock.doubts(e.stamp, since, now) })
	if doubtful || ended { // A reboot ends logcat too.
		w.clock.stale = true
	}
	if !w.clock.stale || now >= w.unplacedSince+clockPatience {
		w.placeLines()
	}
}

func (w *Watcher) placeLines() {
	for _, e := range w.unplaced {
		e.moment = w.clock.place(e.stamp, w.now())
		// Only the lines that a logcat finds at its start can be old. One that fits the time since then means that time.
		if e.at >= w.clock.unadjusted(w.log.startedAt) {
			e.earliest = e.at
		}
		if w.log.admit(e) {
			w.log.since = max(w.log.since, e.at-overlap)
			w.takeLine(e)
		}
	}
	w.unplaced = nil
}

func (w *Watcher) takeLine(e entry) {
	pkg := w.game.Package
	mayPredate := w.mayPredate(e.moment)
	e.at = min(w.clock.inRun(e.at), w.now())
	exited, isExit := parseEvent(e)
	exited.mayPredate = mayPredate
	// After a jump of the clock, logcat may print old lines again.
	if isFromBeforeRun := len(w.clock.past) > 0 && e.at < w.from(); isFromBeforeRun {
		return
	}
	switch {
	case mayStartProcessOf(e, pkg):
		w.starts++
	case closesActivityOf(e, pkg):
		w.closedAt = e.at
	case isExit:
		// Until the game is known, any app may turn out to be it.
		if pkg == "" || sample.OwnsProcess(pkg, exited.process) {
			w.addLoggedExit(exited)
		}
	case w.opts.Scenes && sceneLine.MatchString(e.text):
		w.startScene(sceneLine.FindStringSubmatch(e.text)[1], e.at)
	case w.opts.Scenes && valuesLine.MatchString(e.text):
		w.takeValues(valuesLine.FindStringSubmatch(e.text)[1], e.at)
	case slices.Contains(w.processes.probed, e.pid):
		if work, isWork := parseWork(e); isWork && work.End > 0 {
			w.news.Works = append(w.news.Works, work)
		}
	}
}

// startScene passes over the scene that lasts already, which a game may log at every frame.
func (w *Watcher) startScene(text string, at time.Duration) {
	name := fmt.Sprintf("%.200s", strings.TrimSpace(text))
	if name == w.scene {
		w.repeatScene(at)
		return
	}
	w.firstSceneAt = nil
	if w.scene == "" && w.opts.Launched.IsZero() {
		w.firstSceneAt = new(at)
	}
	w.scene = name
	w.startValuesOfScene(at)
	e := sample.Event{Kind: sample.EventScene, Text: name, Since: at}
	if at <= 0 {
		e.Since = 0
		e.Before = max(-at, time.Microsecond)
	}
	w.addEvent(e)
}

// repeatScene finds whether the first line that was read may itself have been a repeat, going by the time to the next.
func (w *Watcher) repeatScene(at time.Duration) {
	const margin = 100 * time.Millisecond // for lines that come at every frame, and for the two clocks
	first := w.firstSceneAt
	w.firstSceneAt = nil
	if first != nil && *first-w.from() <= (at-*first)*3/2+margin {
		w.addEvent(sample.Event{Kind: sample.EventSceneOlder})
	}
}

// mayStartProcessOf also holds for a WebView's renderer, whose name does not say which app it serves.
func mayStartProcessOf(e entry, pkg string) bool {
	return e.tag == "am_proc_start" && (strings.Contains(e.text, ","+pkg) || strings.Contains(e.text, ":sandboxed_process"))
}

// closesActivityOf matches a line such as "[0,5123,41,com.example.game/.Main,app-request]".
func closesActivityOf(e entry, pkg string) bool {
	isFinish := e.tag == "am_finish_activity" || e.tag == "wm_finish_activity"
	return isFinish && strings.Contains(e.text, ","+pkg+"/") && strings.HasSuffix(e.text, ",app-request]")
}

// drawing is what the game's layer has done, as far as that bears on its life.
type drawing struct {
	// brokeAt is about when the layer last fell silent or got a new surface, as it does if the game ends.
	brokeAt time.Duration
	// restarted says that a new surface has followed a silence, as it does if the game starts again.
	restarted bool
}

func (w *Watcher) observe(game sample.Watch) {
	const silentFor = time.Second // at least, before a layer counts as silent
	before := w.game
	w.game = game
	newSurface := game.Newest != before.Newest
	switch {
	case game.Package != before.Package:
		w.drawing = drawing{brokeAt: longAgo}
		w.processes.forget()
	case game.Silent && !before.Silent:
		w.drawing.brokeAt = w.now() - silentFor
	case newSurface && before.Silent:
		w.drawing.restarted = true
	case newSurface && before.Newest != "":
		w.drawing.brokeAt = w.now()
	}
	if newSurface {
		w.processes.stale = true
	}
}
