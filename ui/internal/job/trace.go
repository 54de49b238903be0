package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"frametop/device"
	"frametop/device/source"
	"frametop/stats"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/plain"
)

const (
	// afterglow lets the frames after the long one into the trace, with the slices that end in them.
	afterglow = 300 * time.Millisecond
	// traceSlack is how long after its time a trace that nobody stops ends by itself.
	traceSlack    = 30 * time.Second
	watchInterval = 250 * time.Millisecond
)

// Trace is a run that Perfetto records. Of the Plan it takes the phone, the options, the clock, the duration and KeepStats.
type Trace struct {
	Plan
	// UntilOver, if set, ends the trace just after a frame this long.
	UntilOver time.Duration
	File      string            // a new file; empty for a default name
	Say       func(line string) // tells the user how far it is
}

// Finish captures the trace, moves it here and reads it. When ctx ends, the trace ends early and is still read.
func (t Trace) Finish(ctx context.Context) (stats.Run, error) {
	file, err := t.create()
	if err != nil {
		return stats.Run{}, err
	}
	about := source.Circumstances{Started: t.Poll.Clock.Now()}
	if err := errors.Join(t.capture(ctx, &about, file), file.Close()); err != nil {
		return stats.Run{}, errors.Join(err, os.Remove(file.Name()))
	}
	t.Say("Wrote " + file.Name())

	saved, err := os.Open(file.Name())
	if err != nil {
		return stats.Run{}, err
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
	c, err := device.StartCapture(starting, t.Phone, t.Poll.Clock, t.Options.Filter.Package, t.Poll.Duration+traceSlack)
	if err != nil {
		return err
	}
	defer c.Close()
	about.Phone = c.Phone
	if t.UntilOver > 0 {
		t.Say(fmt.Sprintf("Tracing until a frame takes %v; Ctrl-C stops.", t.UntilOver))
		note, err := t.watchdog(ctx)
		if err != nil {
			return err
		}
		about.Warnings = append(about.Warnings, note)
	} else {
		t.Say(fmt.Sprintf("Tracing for %v; Ctrl-C stops.", t.Poll.Duration))
		select {
		case <-ctx.Done():
		case <-t.Poll.Clock.After(t.Poll.Duration):
		}
	}
	return c.Finish(context.WithoutCancel(ctx), to)
}

// watchdog watches the frames until one is long enough, and says what it saw.
func (t *Trace) watchdog(ctx context.Context) (string, error) {
	plan := Plan{Phone: t.Phone, Poll: t.Poll, Options: t.Options}
	plan.Poll.Interval, plan.Poll.FramesOnly = watchInterval, true
	long := func(s *stats.Summary) bool {
		m, _ := s.Best()
		return m != nil && m.MaxMs >= stats.Millis(t.UntilOver)
	}
	plan.Until = func(r *live.Run) bool { return long(new(r.State(false).Summary)) }
	j, err := New(plan)
	if err != nil {
		return "", err
	}
	result := j.Finish(ctx, nil)
	s := &result.Run.Summary
	if !long(s) {
		return fmt.Sprintf("No frame took %v before the trace was stopped.", t.UntilOver), result.Failed
	}
	<-t.Poll.Clock.After(afterglow)
	// Without --package, the trace's report needs the app that was watched.
	if s.Layer.Package != nil && t.Options.Filter == (stats.Filter{}) {
		t.Options.Filter.Package = *s.Layer.Package
	}
	m, basis := s.Best()
	return fmt.Sprintf("The trace was stopped %s in, just after a long frame: %s.",
		plain.Clock(result.Run.Timeline.End), plain.FrameTime(&m.MaxMs, basis, 1)), result.Failed
}
