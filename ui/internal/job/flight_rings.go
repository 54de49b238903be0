package job

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"frametop/device/tracing"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/ui/live"
)

const (
	// A ring is replaced at ringAge. It ends by itself at ringLimit, should the phone's clean-up ever fail.
	ringAge, ringLimit = 30 * time.Minute, 2 * time.Hour
	// The wait after a failure to start doubles from firstRetry to longestRetry.
	firstRetry, longestRetry = time.Second, 30 * time.Second
)

// ring is one session of Perfetto.
type ring struct {
	*tracing.Capture
	pkg      string // empty for all apps
	restarts int    // how often the game had come back when it began
	began    time.Duration
	records  bool // Perfetto has confirmed its start
	// surelyFrom is a time from which it holds everything.
	surelyFrom time.Duration
}

// app is the package that an excerpt of the ring is about. For a ring of all apps, that is the one that the run follows.
func (r *ring) app(run *summary.Summary) string {
	return cmp.Or(r.pkg, maybe.Value(run.Layer.Package))
}

// rings are the flight recorder's sessions on the phone.
type rings struct {
	current *ring // nil while nothing is traced
	next    *ring // nil unless it is about to replace current

	phoneTooOld     bool
	lastStartFailed bool
	whyOff          string // the warning that has said why nothing is traced just now
	retryAt         time.Duration
	retryAfter      time.Duration

	lastExit time.Duration // of the game, before it last came back
	restarts int
}

// startEarly starts a ring before the first poll. If that fails, the first step tries again, and warns.
func (f *flightRecorder) startEarly(ctx context.Context) {
	first, err := f.start(ctx, f.opts.Filter.Package)
	if err != nil {
		return
	}
	if err := first.AwaitStart(ctx); err != nil {
		first.Close()
		return
	}
	first.records = true
	f.current = first
	f.run.SetRing(live.Ring{Running: true})
}

// start samples no stacks until the game is known, since sampling every app would overload the phone.
func (f *flightRecorder) start(ctx context.Context, pkg string) (*ring, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	plan := tracing.Plan{Package: pkg, Limit: ringLimit, Ring: true, Small: true, Stacks: f.Stacks && pkg != ""}
	capture, err := plan.Start(ctx, f.phone, f.clock)
	if err != nil {
		return nil, err
	}
	return &ring{Capture: capture, pkg: pkg, restarts: f.restarts, began: f.run.Elapsed()}, nil
}

func (f *flightRecorder) startNext(run *live.StateWithOrigin) {
	if f.run.Elapsed() < f.retryAt {
		return
	}
	next, err := f.start(f.ctx, f.game(run))
	if err != nil {
		f.failedToStart(err)
		return
	}
	f.next = next
}

// game is the package to trace, or empty while that is not known.
func (f *flightRecorder) game(run *live.StateWithOrigin) string {
	pkg := cmp.Or(f.opts.Filter.Package, maybe.Value(run.Summary.Layer.Package))
	if tracing.CheckPackage(pkg) != nil {
		return ""
	}
	return pkg
}

// checkRings lets go of a ring that has ended.
func (f *flightRecorder) checkRings() {
	if f.current != nil {
		if err := f.current.Check(f.ctx); err != nil {
			f.lose(err)
		} else if f.current.NoStacks != "" {
			f.warn("There are no call stacks: " + f.current.NoStacks + ".")
		}
	}
	if f.next == nil || f.next.records {
		return
	}
	records, err := f.next.CheckStart(f.ctx)
	if err != nil {
		f.next.Close()
		f.next = nil
		f.failedToStart(err)
	} else if records {
		f.nextRecords()
	}
}

func (f *flightRecorder) nextRecords() {
	f.next.records = true
	f.next.surelyFrom = f.run.Elapsed()
	f.lastStartFailed = false
	f.whyOff = ""
	f.retryAfter = 0
	if f.current == nil {
		f.current, f.next = f.next, nil
	}
}

// lose closes both rings, since what ends one ends the other.
func (f *flightRecorder) lose(why error) {
	f.closeRings()
	if f.ctx.Err() != nil { // It was the end of the run that cut the question off.
		return
	}
	reason := "the connection to the phone was lost"
	if errors.Is(why, tracing.ErrDied) || errors.Is(why, tracing.ErrAtLimit) {
		reason = why.Error()
	}
	f.whyOff = "Tracing broke off: " + reason + ". Hitches have no trace until it has started again."
	f.warn(f.whyOff)
}

func (f *flightRecorder) failedToStart(why error) {
	_, isTooOld := errors.AsType[tracing.TooOldError](why)
	f.phoneTooOld = isTooOld
	f.lastStartFailed = true
	f.retryAfter = min(max(2*f.retryAfter, firstRetry), longestRetry)
	f.retryAt = f.run.Elapsed() + f.retryAfter
	switch {
	case f.whyOff != "" || f.ctx.Err() != nil:
	case f.current != nil:
		f.warn("Perfetto did not start a second trace, so a moment after each saved hitch is not traced. " +
			"The usual reason is that it allows five at a time: adb shell perfetto --query lists them.")
	default:
		f.whyOff = "Hitches are not traced: " + strings.TrimSuffix(why.Error(), ".") + "."
		f.warn(f.whyOff)
	}
}

// isStale reports whether the ring is old, or was set up for another app or an earlier process of the game.
func (f *flightRecorder) isStale(run *live.StateWithOrigin) bool {
	game := f.game(run)
	isOfOtherApp := game != "" && game != f.current.pkg
	return isOfOtherApp || f.current.restarts != f.restarts || f.run.Elapsed()-f.current.began > ringAge
}

// noteRestart counts the game's return after an exit. A ring lists the names of processes at its start, and so lacks the new one.
func (f *flightRecorder) noteRestart(run *live.StateWithOrigin) {
	exits := run.Summary.Exits
	if len(exits) == 0 {
		return
	}
	const lastFrames = time.Second // of the old process may come this long after its exit
	exit := units.FromSeconds(exits[len(exits)-1].AtS)
	if run.Origin+exit <= f.lastExit+lastFrames {
		return
	}
	if _, since := run.Timeline.Around(exit+lastFrames, 1); len(since) > 0 {
		f.lastExit = run.Origin + exit
		f.restarts++
		f.warn("The game restarted, so tracing began afresh. Hitches in its first seconds may lack names and call stacks.")
	}
}

// nextHasTakenOver holds once the run has read every frame that only the old ring has, so that none of its hitches is missed.
func (f *flightRecorder) nextHasTakenOver(run *live.StateWithOrigin) bool {
	const longestLag = 3 * time.Second // of the run behind the phone
	if !f.next.records {
		return false
	}
	hasRead := run.Origin+run.Timeline.Latest() >= f.next.surelyFrom
	return hasRead || f.run.Elapsed() >= f.next.surelyFrom+longestLag
}

// retire ends the current ring, and saves it if hitches wait in it.
func (f *flightRecorder) retire(waiting []timeline.Frame) {
	old := f.current
	f.current, f.next = f.next, nil
	f.retryAt = 0
	defer old.Close()
	if len(waiting) > 0 {
		f.save(old, waiting)
	}
}

func (f *flightRecorder) closeRings() {
	for _, r := range []*ring{f.current, f.next} {
		if r != nil {
			r.Close()
		}
	}
	f.current, f.next = nil, nil
	f.run.SetRing(live.Ring{})
}
