package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

type compareFlags struct {
	choice     choiceFlags
	output     outputFlags
	base, next []string
	limits     limitFlags
}

// limitFlags say how much worse new runs may be.
type limitFlags struct {
	lists       []string
	eachSegment bool
}

func (l *limitFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&l.lists, "max-regression", nil, "exit 3 past these `limits`, such as \"p99_ms=10pct,janky_percent=0.5\"")
	cmd.Flags().BoolVar(&l.eachSegment, "each-segment", false, "apply the checks to each scene too")
}

func (l *limitFlags) options(choice *choiceFlags, budget gate.Budget) (compare.Options, error) {
	o := compare.Options{Budget: budget, Part: choice.part, EachSegment: l.eachSegment}
	for _, list := range l.lists {
		parsed, err := gate.ParseLimits(list)
		if err != nil {
			return o, usagef("--max-regression: %w", err)
		}
		o.Budget.Flags.Limits = append(o.Budget.Flags.Limits, parsed...)
	}
	return o, nil
}

func compareCommand(env *Env) *cobra.Command {
	var c compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Compare runs of two builds",
		Long: "Compare runs of two builds. Any file with frame intervals that report reads will do, or a folder of runs. " +
			"With three or more runs on each side, it also says which changes are significant. " +
			"--require applies to each of the new runs.",
		Example: "  frametop compare before.json after.json\n" +
			"  frametop compare monday tuesday --each-segment --max-regression avg_ms=5pct\n" +
			`  frametop compare --base "a1.json,a2.json" --new "b*.json"` + "\n" +
			`  frametop compare a.json b.json --max-regression "p99_ms=10pct,avg_fps=3pct"`,
		RunE: offlineAction(func(ctx context.Context, args []string) error { return c.run(ctx, env, args) }),
	}
	c.choice.add(cmd)
	c.output.add(cmd)
	f := cmd.Flags()
	f.StringSliceVar(&c.base, "base", nil, "the base build's `files`, separated by commas; repeatable")
	f.StringSliceVar(&c.next, "new", nil, "the new build's `files`")
	c.limits.add(cmd)
	c.choice.addPart(cmd)
	return cmd
}

func (c *compareFlags) check(env *Env, args []string) (opts compare.Options, err error) {
	if len(args) == 1 { // one pattern may name both sides
		args = expandPatterns(args)
	}
	if len(args) == 2 && len(c.base)+len(c.next) == 0 {
		c.base, c.next = args[:1], args[1:]
	} else if len(args) > 0 || len(c.base) == 0 || len(c.next) == 0 {
		return opts, usagef("give two files or folders, BASE and NEW, or else both --base and --new with commas between the files")
	}
	c.base = expandPatterns(c.base)
	c.next = expandPatterns(c.next)
	for _, side := range [][]string{c.base, c.next} {
		for i, path := range side {
			if slices.ContainsFunc(side[:i], func(other string) bool { return outfile.Same(path, other) }) {
				return opts, usagef("%s is given twice on one side, which would pass one run off as several", path)
			}
		}
	}
	if err := cmp.Or(c.choice.check(), c.output.parse(env, &c.choice, slices.Concat(c.base, c.next)...)); err != nil {
		return opts, err
	}
	opts, err = c.limits.options(&c.choice, c.output.budget)
	return opts, cmp.Or(err, c.output.checkWritable())
}

func (c *compareFlags) run(ctx context.Context, env *Env, args []string) error {
	opts, err := c.check(env, args)
	if err != nil {
		return err
	}
	base, err := c.choice.loadSide(ctx, env, c.base, opts)
	if err != nil {
		return c.output.withoutResult(env, err)
	}
	next, err := c.choice.loadSide(ctx, env, c.next, opts)
	if err != nil {
		return c.output.withoutResult(env, err)
	}
	for i := range next {
		if err := opts.Budget.Covers(next[i].Summary.Device, gate.WithBase); err != nil {
			return c.output.withoutResult(env, usage(err))
		}
	}
	pages := pagesBeside(slices.Concat(base, next))
	// Files were picked one by one. A folder may hold several phones, which are never pooled.
	if slices.ContainsFunc(slices.Concat(c.base, c.next), isFolder) && max(len(rack.Split(base)), len(rack.Split(next))) > 1 {
		result, err := rack.Against(base, next, opts)
		if err != nil {
			return c.output.withoutResult(env, err)
		}
		return c.output.deliver(env, report.OfRack(result).WithPages(pages), result.Limits)
	}
	result, err := opts.Compare(base, next)
	if err != nil {
		return c.output.withoutResult(env, err)
	}
	err = c.output.deliver(env, report.OfComparison(result).WithPages(pages), result.Limits)
	if err == nil && result.Changes[0].Delta == nil {
		return errors.New("one side has no run that is not spoiled")
	}
	return err
}
