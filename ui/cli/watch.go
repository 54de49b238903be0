package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/sim"
	"frametop/ui/dashboard"
	"frametop/ui/live"
)

const (
	defaultInterval  = 500 * time.Millisecond
	shortestInterval = 50 * time.Millisecond
	longestRun       = 30 * 24 * time.Hour
)

type watchFlags struct {
	phone  phoneFlags
	choice choiceFlags
	output outputFlags
	poll   device.Config

	record                       string
	headless, noSnapshot, stages bool

	autosaved []string
}

func watchCommand(env *Env) *cobra.Command {
	var w watchFlags
	cmd := &cobra.Command{
		Use:   "frametop",
		Short: "top for an Android game's frames",
		Long: "frametop shows an Android game's frame times live, and writes a summary when you quit.\n" +
			"It needs adb and a phone with USB debugging: no root, no SDK, nothing on the phone.\n\n" +
			"Exit codes: 0 done, 1 could not measure, 2 usage, 3 a requirement failed or a regression.",
		Example: "  frametop                        watch the game on the connected phone\n" +
			"  frametop --demo                 look around without a phone\n" +
			"  frametop --record run.jsonl     keep every frame, for report, replay and compare\n" +
			"  frametop --headless --duration 1m --require 'avg_fps>=58,p99_ms<=34'",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && slices.Contains(sim.Scenarios(), args[0]) {
				return fmt.Errorf("a scenario takes an equals sign: --demo=%s", args[0])
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: action(func(ctx context.Context, _ []string) error { return w.run(ctx, env) }),
	}
	w.phone.add(cmd)
	w.choice.add(cmd)
	w.choice.addLabel(cmd)
	w.output.add(cmd)
	f := cmd.Flags()
	f.DurationVar(&w.poll.Interval, "interval", defaultInterval, "how often to read timestats")
	f.DurationVar(&w.poll.Duration, "duration", 0, "stop after measuring this long, such as 90s (default: on q or Ctrl-C)")
	f.DurationVar(&w.poll.Warmup, "warmup", 0, "leave out this much at the start; --duration counts from its end")
	f.BoolVar(&w.poll.HistogramsOnly, "histograms-only", false, "read no timestamps")
	f.BoolVar(&w.poll.KeepStats, "keep-stats", false, "never clear or disable timestats, for the sake of another tool")
	f.BoolVar(&w.stages, "stages", false, "read render stages from gfxinfo, which runs inside the app")
	f.BoolVar(&w.headless, "headless", false, "show a progress line in place of the dashboard")
	f.BoolVar(&w.noSnapshot, "no-snapshot", false, "write no summary file, unless -o names one")
	f.StringVar(&w.record, "record", "", "append every sample to this new `file`")
	return cmd
}

func (w *watchFlags) check(env *Env) error {
	switch p := w.poll; {
	case p.Interval < shortestInterval || p.Interval > time.Hour:
		return usagef("--interval must be between %v and 1h; each dump holds a lock that the phone's frames need", shortestInterval)
	case min(p.Duration, p.Warmup) < 0 || max(p.Duration, p.Warmup) > longestRun:
		return usagef("--duration and --warmup must be between 0 and 720h")
	}
	if err := w.choice.check(); err != nil {
		return err
	}
	return w.output.check(env, w.record)
}

func (w *watchFlags) run(ctx context.Context, env *Env) error {
	if err := w.check(env); err != nil {
		return err
	}
	phone, err := w.phone.open(env)
	if err != nil {
		return err
	}
	w.poll.Warmup, w.poll.Duration = w.poll.Warmup.Truncate(time.Microsecond), (w.poll.Duration + time.Microsecond - 1).Truncate(time.Microsecond)
	w.poll.Clock, w.poll.Wait = env.Clock, !w.headless && env.hasScreen()
	w.choice.Source, w.choice.Warmup, w.choice.Duration = phone.source, w.poll.Warmup, w.poll.Duration

	var record io.Writer
	var file *recordingFile
	if w.record != "" {
		if file, err = createRecording(w.record); err != nil {
			return err
		}
		record = file
	}
	r, err := live.NewRun(phone, w.poll, w.choice.Options, record)
	var fallback *defaultFile
	if len(w.output.files) == 0 && !w.noSnapshot {
		fallback = &defaultFile{}
	}
	if err == nil {
		err = w.measure(ctx, env, r, phone, fallback)
	}
	started := r.State(false).Started
	if file != nil {
		err = errors.Join(err, file.close(started))
	}
	if err != nil && !started {
		return err
	}
	return w.finish(env, r, fallback, err)
}

// measure runs the poller, the screen and the autosave until one of the first two ends.
func (w *watchFlags) measure(ctx context.Context, env *Env, r *live.Run, phone connection, fallback *defaultFile) error {
	if w.stages {
		r.EnableStages()
	}
	ctx, stop := context.WithCancel(ctx)
	var measureErr error
	var wg sync.WaitGroup
	wg.Go(func() {
		defer stop()
		measureErr = r.Measure(ctx)
	})
	wg.Go(func() { w.autosaved = autosave(ctx, r, w.output.files, fallback) })
	showErr := live.Guard(func() error {
		if !w.poll.Wait {
			showProgress(ctx, env, r, w.poll.Duration)
			return nil
		}
		return showDashboard(ctx, env, dashboard.Config{Feed: r, Save: snapshotKey(env, r.Report), ChoosePhone: phone.choose, Notice: phone.notice})
	})
	stop()
	wg.Wait()
	return errors.Join(measureErr, showErr)
}

// finish delivers the summary, whatever else has failed.
func (w *watchFlags) finish(env *Env, r *live.Run, fallback *defaultFile, failed error) error {
	run, err := r.Report()
	if err != nil {
		for _, path := range w.autosaved { // its figures were dropped by a reset
			failed = errors.Join(failed, os.Remove(target(path)))
		}
		if failed != nil {
			return errors.Join(failed, err)
		}
		return w.output.withoutResult(env, err)
	}
	var written []string
	if fallback != nil {
		if err := fallback.save(&run, true); err != nil {
			failed = errors.Join(failed, err)
		} else {
			written = append(written, fallback.path)
		}
	}
	if err = w.output.deliverRun(env, &run, written...); failed != nil {
		return exitError{errors.Join(failed, err), exitNoMeasure}
	}
	return err
}
