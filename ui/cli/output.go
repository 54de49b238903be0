package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"frametop/stats"
	"frametop/stats/gate"
	"frametop/ui/report"
)

// outputFlags say where a result goes and what it must meet.
type outputFlags struct {
	formatName string
	paths      []string
	require    []string

	format       report.Format
	files        []outputFile
	requirements []gate.Requirement
}

type outputFile struct {
	path   string
	format report.Format
}

func (o *outputFlags) add(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.formatName, "format", string(report.Text), "the `format` of standard output: "+strings.Join(report.Formats(), ", "))
	f.StringArrayVarP(&o.paths, "out", "o", nil, "also write this `file`, in the format of its extension; repeatable")
	f.StringArrayVar(&o.require, "require", nil, "exit 3 unless these `conditions` hold, such as 'avg_fps>=58,p99_ms<=34'")
	complete(cmd, "format", report.Formats())
}

// check finds what is wrong before any work is done. No output may replace one of the files in keep.
func (o *outputFlags) check(keep ...string) (err error) {
	if o.format, err = report.FormatNamed(o.formatName); err != nil {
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
			if sameFile(path, other) {
				return usagef("-o %s would overwrite %s", path, other)
			}
		}
		o.files = append(o.files, outputFile{path, format})
	}
	for _, f := range o.files {
		if err := checkWritable(f.path); err != nil {
			return err
		}
	}
	return nil
}

// deliver writes the files first: after a hang-up, standard output is gone. One failure stops nothing else.
func (o *outputFlags) deliver(env *Env, r report.Report, verdicts []gate.Verdict, written ...string) error {
	var errs []error
	for _, f := range o.files {
		if err := writeFile(f.path, r, f.format); err != nil {
			errs = append(errs, err)
		} else {
			written = append(written, f.path)
		}
	}
	if err := r(env.Stdout, o.format); err != nil {
		errs = append(errs, fmt.Errorf("cannot print the result: %w", err))
	}
	for _, path := range written {
		env.status("Wrote " + path)
	}
	missed := false
	for _, v := range verdicts {
		env.status(v.String())
		missed = missed || !v.Passed
	}
	if len(errs) == 0 && missed {
		return exitError{errMissed, exitMissed}
	}
	return errors.Join(errs...)
}

func (o *outputFlags) verdicts(f stats.Figures) (out []gate.Verdict) {
	for _, r := range o.requirements {
		out = append(out, r.Check(f))
	}
	return out
}

func (o *outputFlags) deliverRun(env *Env, run *stats.Run, written ...string) error {
	return o.deliver(env, report.OfRun(run), o.verdicts(run.Summary.Figures), written...)
}
