package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/tracing"
	"frametop/stats/result"
	"frametop/ui/internal/job"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

const longestWatch = 8 * time.Hour

type traceFlags struct {
	phone  phoneFlags
	choice choiceFlags
	output outputFlags

	duration, untilOver time.Duration
	keepStats, stacks   bool
	file, record        string
}

func traceCommand(env *Env) *cobra.Command {
	var t traceFlags
	cmd := &cobra.Command{
		Use:   "trace",
		Short: "Capture a Perfetto trace and report on it",
		Long: "Capture a Perfetto trace on the phone (Android 12 or later), move it here and report on it. " +
			"Ctrl-C ends the trace early, and still reports.",
		Example: "  frametop trace --package com.example.game --duration 20s\n" +
			"  frametop trace --until-over 100ms --stacks --symbols build -o hitch.pprof",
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
	t.choice.addSymbols(cmd)
	t.output.addForRun(cmd)
	f := cmd.Flags()
	f.DurationVar(&t.duration, "duration", 20*time.Second, "how long to trace; with --until-over, how long to wait (8h)")
	f.DurationVar(&t.untilOver, "until-over", 0, "trace into a ring buffer, and stop just after the first frame this long")
	f.BoolVar(&t.stacks, "stacks", false, "sample the game's call stacks; it must be profileable or debuggable")
	f.BoolVar(&t.keepStats, "keep-stats", false, "never clear or disable timestats")
	f.StringVar(&t.record, "record", "", "append every sample of the live readings to this new `file`")
	f.StringVar(&t.file, "trace-file", "", "keep the trace in this new `file` (default: frametop-<package>-<time>.pftrace)")
	return cmd
}

func (t *traceFlags) check(env *Env) error {
	switch {
	case t.duration <= 0 || t.duration > longestWatch:
		return usagef("--duration must be above 0, and at most 8h")
	case t.untilOver < 0 || t.untilOver > 5*time.Second:
		return usagef("--until-over must be between 0 and 5s; anything longer is a pause, not a frame")
	case t.choice.Symbols != "" && !t.stacks:
		return usagef("--symbols names call stacks, and so needs --stacks")
	case t.choice.Filter.Package != "":
		if err := tracing.CheckPackage(t.choice.Filter.Package); err != nil {
			return usage(err)
		}
	}
	if err := t.choice.check(); err != nil {
		return err
	}
	t.output.profiles = t.stacks
	return t.output.check(env, &t.choice, t.file, t.record)
}

func (t *traceFlags) run(ctx context.Context, env *Env) error {
	if err := t.check(env); err != nil {
		return err
	}
	phone, err := t.phone.open(env)
	if err != nil {
		return t.output.withoutResult(env, err)
	}
	poll := device.Config{Duration: t.duration, KeepStats: t.keepStats, LogMarkers: true}
	plan := phone.plan(env, poll, t.choice.Options)
	plan.Record = t.record
	plan.PhoneTarget = t.output.phoneTarget
	ended := job.Trace{Plan: plan, UntilOver: t.untilOver, Stacks: t.stacks, File: t.file, Say: env.status}.Finish(ctx)
	if ended.NoResult != nil {
		return t.output.withoutResult(env, ended.NoResult, ended.Failed)
	}
	shown, err := ended.As(t.output.viewOf(result.View{}))
	if err != nil {
		return t.output.withoutResult(env, err, ended.Failed)
	}
	printed := report.OfRun(&shown)
	written, writeErr := outfile.WriteAll(t.output.reportFiles(), printed)
	verdicts, unchecked := t.output.checkRun(ended.Run, result.View{})
	return t.output.print(env, printed, verdicts, written, cmp.Or(errors.Join(ended.Failed, writeErr), unchecked))
}
