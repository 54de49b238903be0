package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"frametop/device/source"
	"frametop/device/tracing"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/trace"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/plain"
)

const (
	// tailAfterTrigger lets the frames after the long one into the trace, with the slices that end in them.
	tailAfterTrigger = 300 * time.Millisecond
	// sceneLag is how long after a frame began the log may still tell that it is of a load. Each poll takes the log's lines.
	sceneLag = watchInterval
	// traceSlack is how long after its time a trace that nobody stops ends by itself.
	traceSlack    = 30 * time.Second
	watchInterval = 250 * time.Millisecond
	lookForGame   = 5 * time.Second
)

var errStoppedAtOnce = errors.New("stopped before the first frame was measured")

// Trace is a run that Perfetto records. It is measured as any live run is, too.
type Trace struct {
	Plan
	// UntilOver, if set, ends the trace just after a frame of the play that is this long.
	UntilOver time.Duration
	Stacks    bool
	File      string            // a new file; empty for a default name
	Say       func(line string) // tells the user how far it is
}

// Finish captures the trace, moves it here and reads it. When ctx ends, the trace ends early and is still read.
// If the trace is lost, the result has the figures of the live run, and says so in Failed.
func (t Trace) Finish(ctx context.Context) Result {
	if t.Stacks && t.Options.Filter.Package == "" {
		if err := t.findGame(ctx); err != nil {
			return Result{NoResult: err}
		}
	}
	file, err := t.create()
	if err != nil {
		return Result{NoResult: err}
	}
	run, err := t.capture(ctx, file)
	if err != nil {
		return Result{NoResult: errors.Join(err, file.Close(), os.Remove(file.Name()))}
	}
	if err := errors.Join(run.copyErr, file.Close()); err != nil {
		lost := run.withoutTrace(ctx, run.whyLost(err))
		lost.Failed = errors.Join(lost.Failed, os.Remove(file.Name()))
		return lost
	}
	t.Say("Wrote " + file.Name())
	return run.report(ctx, file.Name(), t.Options)
}

func (t *Trace) create() (*os.File, error) {
	if t.File != "" {
		return outfile.CreateNew(t.File)
	}
	return outfile.CreateDefault(new(cmp.Or(t.Options.Filter.Package, "trace")), t.Poll.Clock.Now(), ".pftrace")
}

// capture returns an error only if the live run could not begin.
func (t *Trace) capture(ctx context.Context, to io.Writer) (*tracedRun, error) {
	run := &tracedRun{about: source.Circumstances{Started: t.Poll.Clock.Now(), Watchdog: t.UntilOver > 0, Sampled: t.Stacks}}
	c, err := t.start(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	run.about.Phone = c.Phone
	if t.PhoneTarget != nil {
		t.Options.TargetFPS = cmp.Or(t.Options.TargetFPS, t.PhoneTarget(summary.DeviceOf(c.Phone, nil)))
	}
	// Perfetto begins before the live run does, so that the run's first frames are in the trace.
	if err := c.AwaitStart(ctx); err != nil {
		return nil, err
	}
	if err := t.measure(ctx, c, run); err != nil {
		return nil, err
	}
	t.describeEnd(ctx, run)
	run.copyTrace(context.WithoutCancel(ctx), c, to)
	return run, nil
}

func (t *Trace) start(ctx context.Context) (*tracing.Capture, error) {
	starting, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	plan := tracing.Plan{Package: t.Options.Filter.Package, Limit: t.Poll.Duration + traceSlack, Ring: t.UntilOver > 0, Stacks: t.Stacks}
	c, err := plan.Start(starting, t.Phone, t.Poll.Clock)
	if err != nil && ctx.Err() != nil {
		return nil, errStoppedAtOnce
	}
	if err != nil {
		return nil, err
	}
	if c.NoStacks != "" {
		t.Say("There will be no call stacks: " + c.NoStacks + ".")
	}
	if t.UntilOver > 0 {
		t.Say(fmt.Sprintf("Tracing until a frame takes %v; Ctrl-C stops.", t.UntilOver))
	} else {
		t.Say(fmt.Sprintf("Tracing for %v; Ctrl-C stops.", t.Poll.Duration))
	}
	return c, nil
}

// findGame takes the app that draws, since sampling every app would overload the phone.
func (t *Trace) findGame(ctx context.Context) error {
	plan := Plan{Phone: t.Phone, Poll: t.Poll, Options: t.Options, Until: func(r *live.Monitor) bool {
		s := r.State(false).Summary
		return s.Layer.Package != nil && maybe.Value(s.DurationS) >= 1
	}}
	plan.Poll.Interval = watchInterval
	plan.Poll.Duration = lookForGame
	plan.Poll.HistogramsOnly = true
	plan.Poll.IgnoreLife = true
	plan.Poll.ReadFront = true
	j, err := New(plan)
	if err != nil {
		return err
	}
	result := j.Finish(ctx, nil)
	if pkg := result.Summary.Layer.Package; pkg != nil && result.Failed == nil {
		t.Options.Filter.Package = *pkg
		t.Say("Sampling " + *pkg + ".")
		return tracing.CheckPackage(*pkg)
	}
	if ctx.Err() != nil {
		return errStoppedAtOnce
	}
	return errors.Join(result.Err(), errors.New("--stacks needs to know the game: start it, or give --package"))
}

// findTrigger returns the longest recent frame of the play that began before a time, if it is as long as UntilOver asks.
func (t *Trace) findTrigger(line *timeline.Timeline, before time.Duration) *timeline.Frame {
	const recent = 10 * time.Second
	worst := line.PlayColumns(before-recent, recent, 1)[0]
	if t.UntilOver == 0 || line.IsLeftOut(worst) || units.RoundMs(worst.Time) < units.Millis(t.UntilOver) {
		return nil
	}
	return &worst
}

// measure watches the game until the time is over, Perfetto ends or a frame is long enough.
func (t *Trace) measure(ctx context.Context, c *tracing.Capture, run *tracedRun) (err error) {
	const lookEvery = 2 * time.Second
	plan := t.Plan
	looked := t.Poll.Clock.Now()
	plan.Until = func(r *live.Monitor) bool {
		if now := t.Poll.Clock.Now(); now.Sub(looked) >= lookEvery {
			looked = now
			run.endedEarly = c.Check(context.WithoutCancel(ctx))
		}
		if t.UntilOver > 0 {
			line := r.State(false).Timeline
			run.trigger = t.findTrigger(&line, line.Latest()-sceneLag)
		}
		return run.trigger != nil || run.endedEarly != nil
	}
	plan.Poll.Interval = 2 * watchInterval
	if t.UntilOver > 0 {
		plan.Poll.Interval = watchInterval
		plan.OpenEnded = true
	}
	run.job, err = New(plan)
	if err != nil {
		return err
	}
	if err := run.job.KeepForTrace(); err != nil {
		return err
	}
	run.live = run.job.Finish(ctx, nil)
	run.about.Beside = run.job.ForTrace()
	// Without --package, the trace's report needs the app that was watched.
	if pkg := run.live.Summary.Layer.Package; pkg != nil && t.Options.Filter == (sample.Filter{}) {
		t.Options.Filter.Package = *pkg
	}
	return nil
}

// describeEnd notes for the report why the live run ended. After a long frame, it lets the trace go on for a moment.
func (t *Trace) describeEnd(ctx context.Context, run *tracedRun) {
	about := &run.about
	line := &run.live.Timeline
	trigger := cmp.Or(run.trigger, t.findTrigger(line, line.Latest()))
	switch {
	case t.UntilOver == 0:
		about.Capture = trace.Capture{Asked: t.Poll.Duration, CutOff: ctx.Err() != nil || run.endedEarly != nil}
	case trigger != nil:
		<-t.Poll.Clock.After(tailAfterTrigger)
		_, basis := run.live.Summary.Best()
		about.Capture = trace.Capture{Trigger: trigger.Time, TriggerAgo: tailAfterTrigger + line.Latest() - trigger.At}
		about.Warnings = append(about.Warnings, fmt.Sprintf("The trace was stopped at %s, just after a hitch: %s.",
			words.Clock(line.End), plain.FrameTime(new(units.RoundMs(trigger.Time)), basis, 1)))
	case run.endedEarly != nil:
		about.Warnings = append(about.Warnings, fmt.Sprintf("No frame of the play took %v before the trace ended.", t.UntilOver))
	default:
		about.Warnings = append(about.Warnings, fmt.Sprintf("No frame of the play took %v before the trace was stopped.", t.UntilOver))
	}
	about.Capture.Measured = true
}
