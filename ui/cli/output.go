package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/stats/gate"
	"frametop/stats/result"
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
	cmd.Flags().Func("budget", "exit 3 unless the rules of this TOML `file` hold, by phone and scene", o.setBudgetPath)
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

// parse reads the flags and the budget. keep lists the files and folders that the command reads, which no output may replace.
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
		if err := checkOverwrite(env, path, format, keep); err != nil {
			return err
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

func (o *outputFlags) checkWritable() error {
	for _, f := range o.files {
		if err := outfile.CheckWritable(f.Path); err != nil {
			return err
		}
	}
	return nil
}

// setBudgetPath refuses an empty path, as from a variable that is not set. The run would otherwise pass unchecked.
func (o *outputFlags) setBudgetPath(path string) error {
	if path == "" {
		return errors.New("it names no file")
	}
	o.budgetPath = path
	return nil
}
