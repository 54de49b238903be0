package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/sample"
)

func complete(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// choiceFlags shape the figures.
type choiceFlags struct {
	sample.Options
	tags []string
	part result.View
}

func (c *choiceFlags) add(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&c.Filter.Package, "package", "", "follow a layer of this `app`")
	f.StringVar(&c.Filter.Layer, "layer", "", "follow a layer whose name holds this `text`")
	f.Float64Var(&c.TargetFPS, "target-fps", 0, "the `rate` that the game aims for (default: its vote, else a guess from its frames)")
	f.DurationVar(&c.IdleOver, "idle-over", 0, "for a screen that draws only when touched: a longer interval is a rest, not a frame")
	f.BoolVar(&c.CrashMessages, "crash-messages", false, "keep exception and abort messages in backtraces; they may hold private data")
}

func (c *choiceFlags) addLabel(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.Label, "label", "", "a `name` for the run")
	cmd.Flags().StringArrayVar(&c.tags, "tag", nil, "keep this `KEY=VALUE` with the run, such as commit=4f2a; repeatable")
}

func (c *choiceFlags) addPart(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&c.part.Segment, "segment", "", "take only the scene of this `name`")
	f.DurationVar(&c.part.From, "from", 0, "take only what comes after this time in the run, such as 90s")
	f.DurationVar(&c.part.To, "to", 0, "take only what comes before this time")
}

func (c *choiceFlags) addSymbols(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.Symbols, "symbols", "", "name a trace's call stacks from the unstripped libraries in this `folder`")
}

func (c *choiceFlags) check() error {
	if c.Symbols != "" && !isFolder(c.Symbols) {
		return fmt.Errorf("--symbols: %s is no folder", c.Symbols)
	}
	if p := c.part; min(p.From, p.To) < 0 || max(p.From, p.To) > longestRun || p.To != 0 && p.To <= p.From {
		return usagef("--from and --to must be between 0 and 720h, and --to the later")
	}
	for _, tag := range c.tags {
		key, value, paired := strings.Cut(tag, "=")
		if !paired || key == "" {
			return usagef("--tag takes KEY=VALUE, not %q", tag)
		}
		c.Setup = c.Setup.With(map[string]string{key: value})
	}
	if c.IdleOver != 0 && (c.IdleOver < shortestRest || c.IdleOver > time.Hour) {
		return usagef("--idle-over must be between %v and 1h; anything shorter would hide ordinary slow frames", shortestRest)
	}
	c.IdleOver = c.IdleOver.Truncate(time.Microsecond) // the resolution of a recording
	return usage(frames.CheckTarget(c.TargetFPS))
}

const shortestRest = 50 * time.Millisecond
