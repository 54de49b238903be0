package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"frametop/device/perfetto"
	"frametop/device/source"
	"frametop/device/tracing"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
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
	// traceSlack is how long after its time a trace that nobody stops ends by itself.
	traceSlack    = 30 * time.Second
	watchInterval = 250 * time.Millisecond
	// headStart lets Perfetto begin before the live run does, so that its first frames are in the trace.
	headStart   = time.Second
	lookForGame = 5 * time.Second
)

// Trace is a run that Perfetto records. It is measured as any live run is, too.
type Trace struct {
	Plan
	// UntilOver, if set, ends the trace just after a frame this long.
	UntilOver time.Duration
	Stacks    bool
	File      string            // a new file; empty for a default name
	Say       func(line string) // tells the user how far it is
}

// Finish captures the trace, moves it here and reads it. When ctx ends, the trace ends early and is still read.
func (t Trace) Finish(ctx context.Context) (result.Summarized, error) {
	if t.Stacks && t.Options.Filter.Package == "" {
		if err := t.findGame(ctx); err != nil {
			return result.Summarized{}, err
		}
	}
	file, err := t.create()
	if err != nil {
		return result.Summarized{}, err
	}
	about := source.Circumstances{Started: t.Poll.Clock.Now(), Watchdog: t.UntilOver > 0, Sampled: t.Stacks}
	if err := errors.Join(t.capture(ctx, &about, file), file.Close()); err != nil {
		return result.Summarized{}, errors.Join(err, os.Remove(file.Name()))
	}
	t.Say("Wrote " + file.Name())

	saved, err := os.Open(file.Name())
	if err != nil {
		return result.Summarized{}, err
	}
	defer func() { _ = saved.Close() }() // it was only read
	return source.LoadCapture(saved, t.Options, about)
}

func (t *Trace) create() (*os.File, error) {
	if t.File != "" {
		return outfile.CreateNew(t.File)
	}
	return outfile.CreateDefault(new(cmp.Or(t.Options.Filter.Package, "trace")), t.Poll.Clock.Now(), ".pftrace")
}

func (t *Trace) capture(ctx context.Context, about *source.Circumstances, to io.Writer) error {
	starting, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	plan := tracing.Plan{Package: t.Options.Filter.Package, Limit: t.Poll.Duration + traceSlack, Ring: t.UntilOver > 0, Stacks: t.Stacks}
	c, err := plan.Start(starting, t.Phone, t.Poll.Clock)
	if err != nil {
		return err
	}
	defer c.Close()
	about.Phone = c.Phone
	if c.NoStacks != "" {
		t.Say("There will be no call stacks: " + c.NoStacks + ".")
	}
	if t.UntilOver > 0 {
		t.Say(fmt.Sprintf("Tracing until a frame takes %v; Ctrl-C stops.", t.UntilOver))
	} else {
		t.Say(fmt.Sprintf("Tracing for %v; Ctrl-C stops.", t.Poll.Duration))
	}
	if err := t.measure(ctx, c, about); err != nil {
		return err
	}
	if err := c.Finish(context.WithoutCancel(ctx), to); err != nil || about.Beside == nil {
		return err
	}
	_, err = to.Write(perfetto.StartMark(about.Beside.Clocks[0].Offset))
	return err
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
	plan.Poll.LogMarkers = false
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
	return errors.Join(result.Err(), errors.New("--stacks needs to know the game: start it, or give --package"))
}

// measure watches the game until the time is over, Perfetto ends or a frame is long enough.
func (t *Trace) measure(ctx context.Context, c *tracing.Capture, about *source.Circumstances) error {
	const lookEvery = 2 * time.Second
	if err := c.Wait(ctx, headStart); err != nil {
		return err
	}
	long := func(s *summary.Summary) bool {
		m, _ := s.Best()
		return m != nil && m.MaxMs >= units.Millis(t.UntilOver)
	}
	plan := t.Plan
	running := true
	looked := t.Poll.Clock.Now()
	var gone error
	plan.Until = func(r *live.Monitor) bool {
		if now := t.Poll.Clock.Now(); now.Sub(looked) >= lookEvery {
			looked = now
			running, gone = c.Running(context.WithoutCancel(ctx))
		}
		return !running || t.UntilOver > 0 && long(new(r.State(false).Summary))
	}
	plan.Poll.Interval = 2 * watchInterval
	if t.UntilOver > 0 {
		plan.Poll.Interval = watchInterval
		plan.OpenEnded = true
	}
	j, err := New(plan)
	if err != nil {
		return err
	}
	if err := j.KeepForTrace(); err != nil {
		return err
	}
	result := j.Finish(ctx, nil)
	if err := cmp.Or(gone, result.Failed); err != nil && ctx.Err() == nil {
		return err
	}
	s := &result.Summary
	// Without --package, the trace's report needs the app that was watched.
	if s.Layer.Package != nil && t.Options.Filter == (sample.Filter{}) {
		t.Options.Filter.Package = *s.Layer.Package
	}
	about.Beside = j.ForTrace()
	switch {
	case t.UntilOver == 0:
		about.Capture = trace.Capture{Asked: t.Poll.Duration, CutOff: ctx.Err() != nil}
	case long(s):
		<-t.Poll.Clock.After(tailAfterTrigger)
		m, basis := s.Best()
		about.Capture = trace.Capture{Trigger: units.FromMillis(m.MaxMs), TriggerAgo: tailAfterTrigger + watchInterval/2}
		about.Warnings = append(about.Warnings, fmt.Sprintf("The trace was stopped at %s, just after a long frame: %s.",
			words.Clock(result.Timeline.End), plain.FrameTime(&m.MaxMs, basis, 1)))
	default:
		why := "Perfetto ended by itself"
		if running {
			why = "the trace was stopped"
		}
		about.Warnings = append(about.Warnings, fmt.Sprintf("No frame took %v before %s.", t.UntilOver, why))
	}
	return nil
}
