package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"frametop/device/source"
	"frametop/stats/compare"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

type compareFlags struct {
	choice     choiceFlags
	output     outputFlags
	base, next []string
	limits     []string
}

func compareCommand(env *Env) *cobra.Command {
	var c compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Compare runs of two builds",
		Long: "Compare runs of two builds. Any file with frame intervals that report reads will do.\n" +
			"With four or more runs on each side, it also says which changes are significant.\n" +
			"--require applies to each of the new runs.",
		Example: "  frametop compare before.json after.json\n" +
			"  frametop compare --base a1.json,a2.json,a3.json,a4.json --new b1.json,b2.json,b3.json,b4.json\n" +
			"  frametop compare before.json after.json --max-regression 'p99_ms=10%,avg_fps=3%'",
		RunE: offlineAction(func(ctx context.Context, args []string) error { return c.run(ctx, env, args) }),
	}
	c.choice.add(cmd)
	c.output.add(cmd)
	f := cmd.Flags()
	f.StringSliceVar(&c.base, "base", nil, "the base build's `files`, separated by commas; repeatable")
	f.StringSliceVar(&c.next, "new", nil, "the new build's `files`")
	f.StringArrayVar(&c.limits, "max-regression", nil, "exit 3 past these `limits`, such as 'p99_ms=10%,janky_percent=0.5'")
	return cmd
}

func (c *compareFlags) check(env *Env, args []string) (limits []compare.Limit, err error) {
	if len(args) == 2 && len(c.base)+len(c.next) == 0 {
		c.base, c.next = args[:1], args[1:]
	} else if len(args) > 0 || len(c.base) == 0 || len(c.next) == 0 {
		return nil, usagef("give two files, BASE and NEW, or else both --base and --new with commas between the files")
	}
	for _, side := range [][]string{c.base, c.next} {
		for i, path := range side {
			if slices.ContainsFunc(side[:i], func(other string) bool { return outfile.Same(path, other) }) {
				return nil, usagef("%s is given twice on one side, which would pass one run off as several", path)
			}
		}
	}
	for _, list := range c.limits {
		parsed, err := compare.ParseLimits(list)
		if err != nil {
			return nil, usagef("--max-regression: %w", err)
		}
		limits = append(limits, parsed...)
	}
	if err := c.choice.check(); err != nil {
		return nil, err
	}
	return limits, c.output.check(env, slices.Concat(c.base, c.next)...)
}

func (c *compareFlags) run(ctx context.Context, env *Env, args []string) error {
	limits, err := c.check(env, args)
	if err != nil {
		return err
	}
	var runs []compare.Run
	for _, path := range slices.Concat(c.base, c.next) {
		run, err := load(ctx, env, path, c.choice.Options)
		if err != nil && !errors.Is(err, source.ErrOtherTarget) { // the comparison judges it anew
			return err
		}
		runs = append(runs, compare.Run{Name: inputName(path), Summary: run.Summary})
	}
	opts := compare.Options{Limits: limits, Required: c.output.requirements, TargetFPS: c.choice.TargetFPS}
	result, err := opts.Compare(runs[:len(c.base)], runs[len(c.base):])
	if err != nil {
		return err
	}
	return c.output.deliver(env, report.OfComparison(result), result.Limits)
}
