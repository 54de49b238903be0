package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/device/adb"
	"frametop/device/sim"
	"frametop/device/tracing"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/words"
	"frametop/ui/internal/bench"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

const (
	defaultBenchDuration = 30 * time.Second
	mostRuns             = 1000
)

type benchFlags struct {
	phone  phoneFlags
	choice choiceFlags
	output outputFlags
	limits limitFlags
	ring   ringFlags
	plan   bench.Plan

	variants  []string
	baseline  string
	allPhones bool
}

func benchCommand(env *Env) *cobra.Command {
	var b benchFlags
	cmd := &cobra.Command{
		Use:   "bench --package APP --dir FOLDER",
		Short: "Launch and measure a game many times, on many phones",
		Long: "For each run: let the phone cool, launch the game, wait for its first frame, warm up, measure, and stop it. " +
			"Each run leaves a summary and a recording in FOLDER/PHONE/[VARIANT/], and the report goes into FOLDER. " +
			"A variant's command puts its build in place, as adb install -r old.apk does. " +
			"The commands of --exec and --variant run in sh, or in cmd on Windows, and get ANDROID_SERIAL, FRAMETOP_RUN, FRAMETOP_VARIANT and FRAMETOP_PACKAGE.",
		Example: "  frametop bench --package com.example.game --dir tonight --all-phones\n" +
			`  frametop bench --package com.example.game --dir boss --exec "python play.py"` + "\n" +
			`  frametop bench --package a.b --dir ab --variant "old=CMD" --variant "new=CMD"` + "\n" +
			"  frametop bench --demo --dir demo --runs 2 --duration 10s",
		Args: cobra.NoArgs,
	}
	cmd.RunE = action(func(ctx context.Context, _ []string) error {
		if !cmd.Flags().Changed("duration") && b.plan.Exec == "" && b.plan.Launch.Loop == 0 {
			b.plan.Poll.Duration = defaultBenchDuration
		}
		if cmd.Flags().Changed("runs") && !cmd.Flags().Changed("max-runs") {
			b.plan.MostRuns = b.plan.Runs
		}
		b.plan.Timeout = cmp.Or(b.plan.Timeout, time.Hour+b.plan.Poll.Warmup+b.plan.Poll.Duration)
		return b.run(ctx, env)
	})
	b.phone.add(cmd)
	b.choice.add(cmd)
	b.choice.addLabel(cmd)
	b.output.add(cmd)
	b.limits.add(cmd)
	b.ring.add(cmd, &b.choice, "beside each run")
	f := cmd.Flags()
	f.Lookup("serial").Usage = "a phone's `serial`; repeatable (default: ANDROID_SERIAL, else the only phone)"
	f.Lookup("package").Usage = "the `app` to launch"
	f.BoolVar(&b.allPhones, "all-phones", false, "use every phone that adb knows")
	f.StringVar(&b.plan.Dir, "dir", "", "the `folder` for the results; it must hold none yet")
	f.IntVar(&b.plan.Runs, "runs", 5, "how many runs of each variant on each phone")
	f.IntVar(&b.plan.MostRuns, "max-runs", 10, "add runs up to this many while a limit cannot be told; not after --runs alone")
	f.DurationVar(&b.plan.Poll.Duration, "duration", 0,
		"how long to measure each run (default: as long as --exec or --game-loop lasts, else 30s)")
	f.DurationVar(&b.plan.Poll.Warmup, "warmup", 0, "leave out this much after the first frame")
	f.Float64Var(&b.plan.CoolTo, "cool-to", 0,
		"before each run, wait until the skin, else the battery, is down to this many `degrees` Celsius")
	f.DurationVar(&b.plan.CoolFor, "cool-limit", 10*time.Minute, "the longest wait for that")
	f.StringVar(&b.plan.Exec, "exec", "", "run this `command` on the computer during each run, to play the game")
	f.IntVar(&b.plan.Launch.Loop, "game-loop", 0, "launch the Firebase game loop of this `number`, and end when it does")
	f.StringVar(&b.plan.Launch.Activity, "activity", "", "launch this `activity`, such as .MainActivity (default: the phone says which)")
	f.DurationVar(&b.plan.Timeout, "timeout", 0, "end a command of --exec or --variant after this long (default: 1h more than a run)")
	f.StringArrayVar(&b.variants, "variant", nil,
		"`NAME=COMMAND`, run before each of that variant's runs; the first is the base; repeatable")
	f.StringVar(&b.baseline, "baseline", "", "compare with the runs in this `folder`")
	return cmd
}

var variantName = regexp.MustCompile(`^\w[\w.+-]{0,60}$`)

func (b *benchFlags) check(env *Env) (opts compare.Options, err error) {
	p := &b.plan
	pkg := &b.choice.Filter.Package
	if b.phone.isDemo() {
		*pkg = cmp.Or(*pkg, sim.Package)
	}
	for _, text := range b.variants {
		name, command, paired := strings.Cut(text, "=")
		variant := bench.Variant{Name: name, Command: command}
		taken := slices.ContainsFunc(p.Variants, func(v bench.Variant) bool { return strings.EqualFold(v.Folder(), variant.Folder()) })
		if !paired || !variantName.MatchString(name) || taken {
			return opts, usagef("--variant takes NAME=COMMAND, each with a name of its own "+
				"in letters, digits, dots and dashes; not %q", text)
		}
		p.Variants = append(p.Variants, variant)
	}
	switch {
	case *pkg == "" || p.Dir == "":
		err = errors.New("bench needs --package and --dir")
	case min(p.Runs, p.MostRuns) < 1 || max(p.Runs, p.MostRuns) > mostRuns:
		err = fmt.Errorf("--runs and --max-runs must be between 1 and %d", mostRuns)
	case min(p.Poll.Duration, p.Poll.Warmup, p.CoolFor, p.Timeout) < 0 || max(p.Poll.Duration, p.Poll.Warmup) > longestRun:
		err = errors.New("--duration, --warmup, --timeout and --cool-limit must be between 0 and 720h")
	case p.Launch.Loop < 0 || p.Poll.Duration == 0 && p.Exec == "" && p.Launch.Loop == 0:
		err = errors.New("a run needs an end: a --duration above 0, --exec, or a --game-loop from 1")
	case !(p.CoolTo >= 0 && p.CoolTo <= 60):
		err = errors.New("--cool-to is in degrees Celsius, and at most 60")
	case b.allPhones && len(b.phone.serials) > 0:
		err = errors.New("give either -s or --all-phones")
	case len(p.Variants) > 1 && b.baseline != "":
		err = errors.New("the first variant is the base, so there is no place for --baseline")
	case !b.compares() && (len(b.limits.lists) > 0 || b.limits.eachSegment):
		err = errors.New("--max-regression and --each-segment need something to compare with: --baseline, or two variants")
	default:
		err = tracing.CheckPackage(*pkg)
	}
	if err := cmp.Or(usage(err), b.choice.check(), b.ring.check(&b.choice)); err != nil {
		return opts, err
	}
	if err := b.output.parse(env, &b.choice, b.baseline); err != nil {
		return opts, err
	}
	return b.limits.options(&b.choice, b.output.budget)
}

// compares reports whether the runs have a base.
func (b *benchFlags) compares() bool { return len(b.plan.Variants) > 1 || b.baseline != "" }

// claimFolder adds the folder's own reports to the output.
func (b *benchFlags) claimFolder(checks bool) error {
	dir := b.plan.Dir
	own := []outfile.File{
		{Path: "report.json", Format: report.JSON},
		{Path: "report.md", Format: report.Markdown},
		{Path: "report.html", Format: report.HTML},
	}
	if checks {
		own = append(own, outfile.File{Path: "junit.xml", Format: report.JUnit})
	}
	if err := os.MkdirAll(dir, 0o777); err != nil { //nolint:gosec // the umask decides
		return outfile.CannotWrite(dir, err)
	}
	taken, err := runFiles(dir)
	for _, f := range own {
		f.Path = filepath.Join(dir, f.Path)
		if _, err := os.Lstat(f.Path); err == nil {
			taken = append(taken, f.Path)
		}
		if !slices.ContainsFunc(b.output.files, func(given outfile.File) bool { return outfile.Same(given.Path, f.Path) }) {
			b.output.files = append(b.output.files, f)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already holds results, such as %s, which bench never overwrites; give another --dir", dir, taken[0])
	}
	return cmp.Or(err, b.output.checkWritable())
}

func (b *benchFlags) run(ctx context.Context, env *Env) error {
	opts, err := b.check(env)
	if err != nil {
		return err
	}
	var base []compare.Entry
	if b.baseline != "" {
		asSaved := choiceFlags{Options: sample.Options{CrashMessages: b.choice.CrashMessages}}
		base, err = asSaved.loadSide(ctx, env, []string{b.baseline}, opts)
		variant := ""
		if len(b.plan.Variants) > 0 {
			variant = b.plan.Variants[0].Name
		}
		if err := cmp.Or(err, rack.CheckBase(base, variant)); err != nil {
			return err
		}
	}
	phones, absent, err := b.phone.openAll(ctx, env, b.allPhones)
	if err != nil {
		return err
	}
	board := &board{env: env, options: opts, duration: b.plan.Poll.Duration}
	b.plan.Options = b.choice.Options
	b.plan.Judging = opts
	b.plan.Ring = b.ring.Ring
	b.plan.Poll.Interval = defaultInterval
	b.plan.Poll.Relax = true
	b.plan.Tell = board.show
	if program, err := adb.Find(b.phone.adb); err == nil { // the demo needs none
		b.plan.ADBFolder = filepath.Dir(string(program))
	}
	b.plan.Options.Source = b.phone.source(env)
	if b.plan.Options.Source == sample.FromPhone { // each adb server has phones of its own
		server := sha256.Sum256([]byte(os.Getenv("ADB_SERVER_SOCKET") + os.Getenv("ANDROID_ADB_SERVER_PORT")))
		b.plan.Locks = filepath.Join(os.TempDir(), fmt.Sprintf("frametop-%.4x-", server))
	}
	judge := func(runs []compare.Entry) (*rack.Result, error) {
		if base != nil {
			return rack.Against(base, runs, opts)
		}
		return rack.OfVariants(runs, opts)
	}
	b.plan.Unsure = func(runs []compare.Entry) bool {
		r, err := judge(runs)
		return err == nil && slices.ContainsFunc(r.Limits, func(v gate.Verdict) bool { return v.Unsure && !v.InDoubt })
	}
	ready, err := bench.Prepare(ctx, b.plan, phones)
	if err != nil {
		return err
	}
	defer ready.Close()
	for _, phone := range ready.Phones() {
		if err := opts.Budget.Covers(phone, gate.Base(b.compares())); err != nil {
			return b.output.withoutResult(env, usage(err))
		}
	}
	checks := opts.Budget.Checks()
	if err := b.claimFolder(checks); err != nil {
		return err
	}
	runs, failed := ready.Run(ctx)
	board.clear()
	if len(runs) == 0 {
		return cmp.Or(failed, errors.New("stopped before any run had ended"))
	}

	result, err := judge(runs)
	if err != nil {
		return errors.Join(failed, fmt.Errorf("the runs are saved, but cannot be compared: %w", err))
	}
	var lacking []gate.Verdict
	for _, phone := range absent {
		lacking = append(lacking, gate.Verdict{Condition: "--all-phones", Detail: phone})
	}
	if ended := len(runs) - ready.Stopped(); ended < ready.Planned() {
		detail := fmt.Sprintf("the benchmark was stopped after %d of %d runs", ended, ready.Planned())
		lacking = append(lacking, gate.Verdict{Condition: "--runs", Detail: detail})
	}
	result.Warnings = append(result.Warnings, ready.Warnings...)
	for _, v := range lacking {
		result.Warnings = append(result.Warnings, "Runs are lacking: "+v.Detail+".")
	}
	if checks {
		result.Limits = append(result.Limits, lacking...)
	}
	written, unwritten := b.writeReports(result, base)
	verdicts := slices.Concat(result.Limits, result.Skipped)
	if err := b.output.print(env, report.OfRack(result), verdicts, written, errors.Join(failed, unwritten)); err != nil {
		return err
	}
	if spoiled, all := result.Spoiled(); spoiled > ready.Stopped() || spoiled == all {
		return fmt.Errorf("%d of %s spoiled", spoiled, words.Plural(all, "run"))
	}
	if len(absent) > 0 {
		return errors.New(absent[0])
	}
	return nil
}

// writeReports gives each run a page, to which the reports link.
func (b *benchFlags) writeReports(r *rack.Result, base []compare.Entry) (written []string, failed error) {
	pages := pagesBeside(base)
	for _, row := range r.Rows {
		for _, run := range row.Runs {
			file := outfile.File{Path: pageOf(filepath.Join(b.plan.Dir, run.Name)), Format: report.HTML}
			err := file.Write(report.OfRun(&result.Summarized{Summary: *run.Summary}))
			failed = errors.Join(failed, err)
			pages[run.Name] = file.Path
		}
	}
	written, err := outfile.WriteAll(b.output.reportFiles(), report.OfRack(r).WithPages(pages))
	return written, errors.Join(failed, err)
}
