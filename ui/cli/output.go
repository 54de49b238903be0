package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"frametop/stats"
	"frametop/stats/gate"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

// outputFlags say where a result goes and what it must meet.
type outputFlags struct {
	formatName string
	paths      []string
	require    []string

	format       report.Format
	files        []outfile.File
	requirements gate.Requirements
}

func (o *outputFlags) add(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.formatName, "format", string(report.Text), "the `format` of standard output: "+strings.Join(report.Formats(), ", "))
	f.StringArrayVarP(&o.paths, "out", "o", nil, "also write this `file`, in the format of its extension; repeatable")
	f.StringArrayVar(&o.require, "require", nil, "exit 3 unless these `conditions` hold, such as 'avg_fps>=58,p99_ms<=34'")
	complete(cmd, "format", report.Formats())
}

// check finds what is wrong before any work is done. No output may replace one of the files in keep.
func (o *outputFlags) check(env *Env, keep ...string) (err error) {
	o.format, err = report.FormatNamed(o.formatName)
	if err != nil {
		return usage(err)
	}
	for _, list := range o.require {
		requirements, err := gate.Parse(list)
		if err != nil {
			return usagef("--require: %w", err)
		}
		o.requirements = append(o.requirements, requirements...)
	}
	for _, path := range o.paths {
		format, err := report.FormatOf(path)
		if err != nil {
			return usage(err)
		}
		for _, other := range keep {
			if outfile.Same(path, other) || other == "-" && env.readsFrom(path) {
				return usagef("-o %s would overwrite %s", path, inputName(other))
			}
		}
		o.files = append(o.files, outfile.File{Path: path, Format: format})
	}
	for _, f := range o.files {
		if err := outfile.CheckWritable(f.Path); err != nil {
			return err
		}
	}
	return nil
}

// deliver writes the files first: after a hang-up, standard output is gone.
func (o *outputFlags) deliver(env *Env, r report.Report, verdicts []gate.Verdict) error {
	written, failed := outfile.WriteAll(o.files, r)
	return o.print(env, r, verdicts, written, failed)
}

// print prints a result whatever has failed before, which outranks a failed check.
func (o *outputFlags) print(env *Env, r report.Report, verdicts []gate.Verdict, written []string, failed error) error {
	if err := r(env.Stdout, o.format); err != nil {
		failed = errors.Join(failed, fmt.Errorf("cannot print the result: %w", err))
	}
	for _, path := range written {
		env.status("Wrote " + path)
	}
	return cmp.Or(failed, env.judge(verdicts))
}

// judge prints the verdicts, and returns an error if any is a failure.
func (e *Env) judge(verdicts []gate.Verdict) (missed error) {
	for _, v := range verdicts {
		e.status(report.VerdictLine(v))
		if !v.Passed {
			missed = exitError{errMissed, exitMissed}
		}
	}
	return missed
}

func (o *outputFlags) verdicts(s *stats.Summary) []gate.Verdict {
	if len(o.requirements) == 0 {
		return nil
	}
	return append(o.requirements.Evidence(s), o.requirements.Check(s)...)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// untilDone makes a report fail once ctx has ended, so that a signal leaves no half-written draft behind.
func untilDone(ctx context.Context, r report.Report) report.Report {
	return func(w io.Writer, f report.Format) error {
		return r(writerFunc(func(p []byte) (int, error) {
			if ctx.Err() != nil {
				return 0, errInterrupted
			}
			return w.Write(p)
		}), f)
	}
}

// withoutResult fails the checks of a run that was stopped in its warm-up. Any other error is returned as it is.
func (o *outputFlags) withoutResult(env *Env, err error) error {
	if !errors.Is(err, stats.ErrWarmingUp) || len(o.requirements) == 0 {
		return err
	}
	_ = env.judge(o.requirements.Check(&stats.Summary{}))
	return exitError{err, exitMissed}
}

// readsFrom reports whether standard input is redirected from that file.
func (e *Env) readsFrom(path string) bool {
	stdin, isFile := e.Stdin.(*os.File)
	if !isFile {
		return false
	}
	a, errA := stdin.Stat()
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}
