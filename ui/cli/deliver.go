package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/gate"
	"frametop/stats/result"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

// This file delivers a result: it writes the files, prints, and turns the checks into an exit code.

func (o *outputFlags) tickets() []outfile.File {
	return coll.Without(o.files, func(f outfile.File) bool { return f.Format != report.Ticket })
}

// reportFiles are all but the JUnit ones, which wait for the checks.
func (o *outputFlags) reportFiles() []outfile.File {
	return coll.Without(o.files, func(f outfile.File) bool { return f.Format == report.JUnit })
}

func (o *outputFlags) writeChecks(verdicts []gate.Verdict, failed error) (written []string, _ error) {
	files := coll.Without(o.files, func(f outfile.File) bool { return f.Format != report.JUnit })
	return outfile.WriteAll(files, report.Report{Checks: verdicts, Failed: failed})
}

// deliver writes the files first: after a hang-up, standard output is gone.
func (o *outputFlags) deliver(env *Env, r report.Report, verdicts []gate.Verdict) error {
	written, failed := outfile.WriteAll(o.reportFiles(), r)
	return o.print(env, r, verdicts, written, failed)
}

// deliverRun is deliver for one run, of which the flags pick a part.
func (o *outputFlags) deliverRun(env *Env, r report.Report, run *result.Run, part result.View) error {
	written, failed := outfile.WriteAll(o.reportFiles(), r)
	verdicts, unchecked := o.checkRun(run, part)
	return o.print(env, r, verdicts, written, cmp.Or(failed, unchecked))
}

// checkRun holds one run to the budget. It is an error if the budget has no condition for the run.
func (o *outputFlags) checkRun(run *result.Run, part result.View) ([]gate.Verdict, error) {
	verdicts := slices.Concat(o.budget.Check(run, part), o.budget.Skipped(run.Device))
	return verdicts, usage(o.budget.Covers(run.Device, gate.WithoutBase))
}

// print writes the files that list checks, and prints the result, even after an earlier error, which is given as failed.
// Such an error decides the exit code before a failed check does.
func (o *outputFlags) print(env *Env, r report.Report, verdicts []gate.Verdict, written []string, failed error) error {
	checks, err := o.writeChecks(verdicts, failed)
	written = append(written, checks...)
	failed = errors.Join(failed, err)
	r.Checks = verdicts
	r.Failed = failed
	if len(verdicts) > 0 { // a ticket was first written before the checks
		_, err := outfile.WriteAll(o.tickets(), r)
		failed = errors.Join(failed, err)
	}
	if err := unlessReaderLeft(o.write(env, r)); err != nil {
		failed = errors.Join(failed, fmt.Errorf("cannot print the result: %w", err))
	}
	env.tellWritten(written...)
	missed := env.judge(verdicts)
	if run := r.Run(); missed != nil && run != nil {
		if names := run.Summary.NotPlayButCounted(); len(names) > 0 && !slices.ContainsFunc(names, cannotBeQuoted) {
			env.status("The checks count time that is not play. To leave it out, add --ignore " + strings.Join(coll.Map(names, inQuotes), " --ignore "))
		}
	}
	return cmp.Or(failed, missed)
}

func (e *Env) tellWritten(paths ...string) {
	for _, path := range paths {
		e.status("Wrote " + path)
	}
}

// judge prints the verdicts, and returns an error if any is a failure.
func (e *Env) judge(verdicts []gate.Verdict) error {
	for _, line := range report.CheckLines(verdicts) {
		e.status(line)
	}
	if slices.ContainsFunc(verdicts, gate.Verdict.IsRed) {
		return exitError{errMissed, exitMissed}
	}
	return nil
}

// withoutResult returns the error of a command that has no figures, and puts it where a CI looks for tests.
// For a run that was only stopped in its warm-up, that is a failed check.
func (o *outputFlags) withoutResult(env *Env, why error, also ...error) error {
	failed := errors.Join(append(also, why)...)
	var verdicts []gate.Verdict
	if errors.Is(why, session.ErrWarmingUp) && o.budget.Checks() && errors.Join(also...) == nil {
		verdicts = o.budget.Check(result.Saved(summary.Summary{}), result.View{})
		failed = exitError{why, exitMissed}
		_ = env.judge(verdicts)
	}
	if o.format == report.JUnit {
		_ = report.Report{Checks: verdicts, Failed: failed}.Write(env.Stdout, o.format) // the error that matters is the first
	}
	_, err := o.writeChecks(verdicts, failed)
	return errors.Join(failed, err)
}

// withCrash adds a crash to the reason why a run has no figures. A ticket needs none, so it is written if it was asked for.
func (o *outputFlags) withCrash(env *Env, run *result.Summarized, why error) error {
	crash := run.Summary.FirstCrash()
	if crash == nil {
		return why
	}
	written, err := outfile.WriteAll(o.tickets(), report.OfRun(run))
	env.tellWritten(written...)
	if o.format == report.Ticket {
		err = errors.Join(err, o.write(env, report.OfRun(run)))
	}
	told := strings.TrimSuffix(crash.Reason.Phrase()+": "+crash.Fault().String(), ": ")
	return errors.Join(fmt.Errorf("%w; the game %s", why, told), err)
}

func (o *outputFlags) write(env *Env, r report.Report) error {
	if o.steps != nil {
		return o.steps.Finish(r.Run())
	}
	return r.Printed().Every(o.every).Write(env.Stdout, o.format)
}
