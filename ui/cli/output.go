package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/device/perfetto"
	"frametop/stats/coll"
	"frametop/stats/gate"
	"frametop/stats/result"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

// outputFlags say where a result goes and what it must meet.
type outputFlags struct {
	formatName string
	paths      []string
	require    []string
	ignore     []string
	budgetPath string
	cannotTell string
	judge      string
	every      time.Duration
	oneRun     bool // the result is of one run
	profiles   bool // the result may have call stacks

	format report.Format
	steps  *report.Steps // of a live run, which has printed most of them
	files  []outfile.File
	budget gate.Budget
}

func (o *outputFlags) add(cmd *cobra.Command) {
	o.addFormats(cmd)
	cmd.Flags().StringArrayVar(&o.require, "require", nil, "exit 3 unless these `conditions` hold, such as \"avg_fps>=58,p99_ms<=34\"")
	cmd.Flags().StringVar(&o.budgetPath, "budget", "", "exit 3 unless the rules of this TOML `file` hold, by phone and scene")
	cmd.Flags().StringVar(&o.cannotTell, "cannot-tell", "", "the `action` on a check that cannot be told: warn, or fail (the default)")
	cmd.Flags().StringVar(&o.judge, "judge", "", "`which` of a phone's runs must meet --require: median, or each (the default)")
	complete(cmd, "cannot-tell", []string{string(gate.WarnOfUnsure), string(gate.FailUnsure)})
	complete(cmd, "judge", []string{string(gate.MedianRun), string(gate.EachRun)})
}

// addForRun is add for a command whose result is one run.
func (o *outputFlags) addForRun(cmd *cobra.Command) {
	o.oneRun = true
	o.add(cmd)
	cmd.Flags().DurationVar(&o.every, "every", 0, "give CSV a row for each such time, such as 1s")
}

func (o *outputFlags) addFormats(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.formatName, "format", string(report.Text), "the `format` of standard output: "+strings.Join(report.Formats(), ", "))
	f.StringArrayVarP(&o.paths, "out", "o", nil, "also write this `file`, in the format of its extension; repeatable")
	f.StringArrayVar(&o.ignore, "ignore", nil, "leave out the scene of this `name`, a time such as 12s..18s, or away; repeatable")
	complete(cmd, "format", report.Formats())
}

// check finds what is wrong before any work is done.
func (o *outputFlags) check(env *Env, choice *choiceFlags, keep ...string) error {
	if err := o.parse(env, choice, keep...); err != nil {
		return err
	}
	return o.checkWritable()
}

// parse lets no output replace one of the files in keep, or a run in one of the folders.
func (o *outputFlags) parse(env *Env, choice *choiceFlags, keep ...string) (err error) {
	o.format, err = report.FormatNamed(o.formatName)
	if err != nil {
		return usage(err)
	}
	if o.format.IsOfOneRun() && !o.oneRun {
		return usagef("--format %s takes one run: use frametop report", o.format)
	}
	if o.budgetPath != "" {
		if o.budget, err = readBudget(o.budgetPath); err != nil {
			return usage(inFile(o.budgetPath, err))
		}
		keep = append(slices.Clip(keep), o.budgetPath)
	}
	if err := o.parsePolicies(); err != nil {
		return err
	}
	o.budget.Flags.TargetFPS = choice.TargetFPS
	o.budget.Ignore = slices.Concat(o.budget.Ignore, o.ignore)
	if err := checkIgnored(o.budget.Ignore); err != nil {
		return usage(err)
	}
	for _, list := range o.require {
		requirements, err := gate.Parse(list)
		if err != nil {
			return usagef("--require: %w", err)
		}
		o.budget.Flags.Require = append(o.budget.Flags.Require, requirements...)
	}
	for _, path := range o.paths {
		format, err := report.FormatOf(path)
		if err != nil {
			return usage(err)
		}
		if format == report.Pprof && !o.profiles {
			return usagef("-o %s takes call stacks, which come from --stacks or the report on such a run", path)
		}
		if format.IsOfOneRun() && !o.oneRun {
			return usagef("-o %s takes one run: use frametop report", path)
		}
		if format == report.Perfetto && isCaptured(path) {
			return usagef("-o %s would overwrite a trace that was captured on a phone", path)
		}
		for _, other := range keep {
			if outfile.Same(path, other) || other == "-" && env.readsFrom(path) {
				return usagef("-o %s would overwrite %s", path, inputName(other))
			}
			if holdsRun(other, path) {
				return usagef("-o %s would overwrite a run in %s", path, other)
			}
		}
		o.files = append(o.files, outfile.File{Path: path, Format: format, Every: o.every})
	}
	switch {
	case o.every == 0:
	case o.every < 100*time.Millisecond || o.every > time.Hour:
		return usagef("--every must be between 100ms and 1h")
	case !o.gives(report.CSV):
		return usagef("--every needs --format csv, or -o FILE.csv")
	}
	return nil
}

// parsePolicies lets the flags replace what the budget's file says.
func (o *outputFlags) parsePolicies() error {
	if o.cannotTell != "" {
		if err := o.budget.CannotTell.UnmarshalText([]byte(o.cannotTell)); err != nil {
			return usagef("--cannot-tell: %w", err)
		}
	}
	if o.judge != "" {
		if err := o.budget.Judge.UnmarshalText([]byte(o.judge)); err != nil {
			return usagef("--judge: %w", err)
		}
	}
	return nil
}

// checkIgnored refuses what was meant as a time, and would silently be taken for the name of a scene.
func checkIgnored(all []string) error {
	for _, text := range all {
		from, to, isTime := result.IgnoredTime(text)
		isBackwards := isTime && (from < 0 || to <= from)
		lacksUnits := !isTime && looksLikeTimes.MatchString(text)
		if isBackwards || lacksUnits {
			return fmt.Errorf("cannot ignore %q: write a time like 12s..18s, with units and the earlier first", text)
		}
	}
	return nil
}

var looksLikeTimes = regexp.MustCompile(`^[\d:.hms]*\.\.[\d:.hms]*$`)

// viewOf is what a report on one run is of: the part that the flags pick, without the scenes that the budget ignores.
func (o *outputFlags) viewOf(part result.View) result.View {
	return o.budget.View(gate.Rule{TargetFPS: o.budget.Flags.TargetFPS}, part)
}

// savedView is what the JSON file of a live run is of. A budget may change, so what only that ignores stays in the figures.
func (o *outputFlags) savedView() result.View {
	return result.View{Ignore: o.ignore, NotPlay: o.budget.Ignore}
}

// phoneTarget is the target that the budget's file sets for a phone, or 0.
func (o *outputFlags) phoneTarget(phone summary.Device) float64 {
	return gate.Budget{Rules: o.budget.Rules}.For(phone, "").TargetFPS
}

// viewOfFile is viewOf with the budget's target for the file's phone.
func (o *outputFlags) viewOfFile(whole *result.Summarized, part result.View) result.View {
	return o.budget.View(o.budget.For(whole.Run.Device, ""), part)
}

// gives reports whether standard output or a file is in a format.
func (o *outputFlags) gives(format report.Format) bool {
	return o.format == format || slices.ContainsFunc(o.files, func(f outfile.File) bool { return f.Format == format })
}

// isCaptured reports whether a file is a trace that cannot be made again.
func isCaptured(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }() // it was only read
	head, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	return perfetto.IsTrace(head) && !perfetto.IsExport(head)
}

func (o *outputFlags) checkWritable() error {
	for _, f := range o.files {
		if err := outfile.CheckWritable(f.Path); err != nil {
			return err
		}
	}
	return nil
}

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

// print prints a result whatever has failed before, which outranks a failed check.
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
	for _, path := range written {
		env.status("Wrote " + path)
	}
	missed := env.judge(verdicts)
	if run := r.Run(); missed != nil && run != nil {
		if names := run.Summary.NotPlayButCounted(); len(names) > 0 {
			env.status(`The checks count time that is not play. To leave it out, add --ignore "` + strings.Join(names, `" --ignore "`) + `"`)
		}
	}
	return cmp.Or(failed, missed)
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
	for _, path := range written {
		env.status("Wrote " + path)
	}
	if o.format == report.Ticket {
		err = errors.Join(err, o.write(env, report.OfRun(run)))
	}
	told := strings.TrimSuffix(crash.Reason.Phrase()+": "+crash.Fault().String(), ": ")
	return errors.Join(fmt.Errorf("%w; the game %s", why, told), err)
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

func (o *outputFlags) write(env *Env, r report.Report) error {
	if o.steps != nil {
		return o.steps.Finish(r.Run())
	}
	return r.Printed().Every(o.every).Write(env.Stdout, o.format)
}
