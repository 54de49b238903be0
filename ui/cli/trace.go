package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/stats"
	"frametop/ui/live"
	"frametop/ui/plain"
)

const (
	// afterglow lets the frames after the long one into the trace, with the slices that end in them.
	afterglow = 300 * time.Millisecond
	// traceSlack is how long after its time a trace that nobody stops ends by itself.
	traceSlack    = 30 * time.Second
	longestWatch  = 8 * time.Hour
	watchInterval = 250 * time.Millisecond
)

type traceFlags struct {
	phone  phoneFlags
	choice choiceFlags
	output outputFlags

	duration, untilOver time.Duration
	keepStats           bool
	file                string
}

func traceCommand(env *Env) *cobra.Command {
	var t traceFlags
	cmd := &cobra.Command{
		Use:   "trace",
		Short: "Capture a Perfetto trace and report on it",
		Long: "Capture a Perfetto trace on the phone (Android 12 or later), move it here and report on it.\n" +
			"Ctrl-C ends the trace early, and still reports.",
		Example: "  frametop trace --package com.example.game --duration 20s\n" +
			"  frametop trace --package com.example.game --until-over 100ms",
		Args: cobra.NoArgs,
	}
	cmd.RunE = action(func(ctx context.Context, _ []string) error {
		if t.untilOver > 0 && !cmd.Flags().Changed("duration") {
			t.duration = longestWatch
		}
		return t.run(ctx, env)
	})
	t.phone.add(cmd)
	t.choice.add(cmd)
	t.choice.addLabel(cmd)
	t.output.add(cmd)
	f := cmd.Flags()
	f.DurationVar(&t.duration, "duration", 20*time.Second, "how long to trace; with --until-over, how long to wait (8h)")
	f.DurationVar(&t.untilOver, "until-over", 0, "trace into a ring buffer, and stop just after the first frame this long")
	f.BoolVar(&t.keepStats, "keep-stats", false, "with --until-over, never clear or disable timestats")
	f.StringVar(&t.file, "trace-file", "", "keep the trace in this new `file` (default: frametop-<package>-<time>.pftrace)")
	return cmd
}

func (t *traceFlags) check(env *Env) error {
	switch {
	case t.duration <= 0 || t.duration > longestWatch:
		return usagef("--duration must be above 0, and at most 8h")
	case t.untilOver < 0 || t.untilOver > 5*time.Second:
		return usagef("--until-over must be between 0 and 5s; anything longer is a pause, not a frame")
	case t.choice.Filter.Package != "":
		if err := device.CheckPackage(t.choice.Filter.Package); err != nil {
			return usage(err)
		}
	}
	if err := t.choice.check(); err != nil {
		return err
	}
	return t.output.check(env, t.file)
}

func (t *traceFlags) run(ctx context.Context, env *Env) error {
	if err := t.check(env); err != nil {
		return err
	}
	phone, err := t.phone.open(env)
	if err != nil {
		return err
	}
	var file *os.File
	if t.file != "" {
		file, err = createNew(t.file)
	} else {
		file, err = createDefault(new(cmp.Or(t.choice.Filter.Package, "trace")), env.Clock.Now(), ".pftrace")
	}
	if err != nil {
		return err
	}
	started := env.Clock.Now()
	described, note, err := t.capture(ctx, env, phone, file)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	env.status("Wrote " + file.Name())

	run, err := load(context.WithoutCancel(ctx), env, file.Name(), t.choice.Options)
	if err != nil {
		return err
	}
	sum := &run.Summary
	sum.StartedAt, sum.Device = new(started.Truncate(time.Millisecond)), stats.DeviceOf(described, sum.Device.RefreshHz)
	if phone.source == stats.FromSimulator {
		sum.Source = phone.source
	}
	if note != "" {
		sum.Warnings = append(sum.Warnings, note)
	}
	return t.output.deliverRun(env, &run)
}

// capture returns the phone's description, and what the summary should say of how the trace ended.
func (t *traceFlags) capture(ctx context.Context, env *Env, phone connection, to *os.File) (_ stats.Phone, note string, _ error) {
	starting, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	c, err := device.StartCapture(starting, phone, env.Clock, t.choice.Filter.Package, t.duration+traceSlack)
	if err != nil {
		return stats.Phone{}, "", err
	}
	defer c.Close()
	if t.untilOver > 0 {
		env.status(fmt.Sprintf("Tracing until a frame takes %v; Ctrl-C stops.", t.untilOver))
		if note, err = t.watchdog(ctx, env, phone); err != nil {
			return stats.Phone{}, "", err
		}
	} else {
		env.status(fmt.Sprintf("Tracing for %v; Ctrl-C stops.", t.duration))
		select {
		case <-ctx.Done():
		case <-env.Clock.After(t.duration):
		}
	}
	return c.Phone, note, c.Finish(context.WithoutCancel(ctx), to)
}

// watchdog watches the frames until one is long enough, and says what it saw.
func (t *traceFlags) watchdog(ctx context.Context, env *Env, phone connection) (string, error) {
	opts := t.choice.Options
	opts.Source = phone.source
	r, err := live.NewRun(phone, device.Config{Interval: watchInterval, Duration: t.duration, KeepStats: t.keepStats, Clock: env.Clock}, opts, nil)
	if err != nil {
		return "", err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- r.Measure(ctx) }()
	for {
		var ended bool
		select {
		case err = <-done:
			ended = true
		case <-r.Changed():
		}
		s := r.State(false)
		m, basis := s.Summary.Best()
		if m != nil && m.MaxMs >= stats.Millis(t.untilOver) {
			if stop(); !ended {
				err = <-done
			}
			<-env.Clock.After(afterglow)
			// Without --package, the trace's report needs the app that was watched.
			if pkg := s.Summary.Layer.Package; pkg != nil && t.choice.Filter == (stats.Filter{}) {
				t.choice.Filter.Package = *pkg
			}
			return fmt.Sprintf("The trace was stopped %s in, just after a long frame: %s.", plain.Clock(s.Timeline.End), plain.FrameTime(&m.MaxMs, basis, 1)), err
		}
		if ended {
			return fmt.Sprintf("No frame took %v before the trace was stopped.", t.untilOver), err
		}
	}
}
