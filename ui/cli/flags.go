package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/adb"
	"frametop/device/sim"
	"frametop/stats"
	"frametop/ui/internal/job"
)

func complete(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// choiceFlags shape the figures.
type choiceFlags struct{ stats.Options }

func (c *choiceFlags) add(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&c.Filter.Package, "package", "", "follow a layer of this `app`")
	f.StringVar(&c.Filter.Layer, "layer", "", "follow a layer whose name holds this `text`")
	f.Float64Var(&c.TargetFPS, "target-fps", 0, "the `rate` that the game aims for (default: its vote, else 60)")
	f.DurationVar(&c.IdleOver, "idle-over", 0, "for a screen that draws only when touched: a longer interval is a rest, not a frame")
}

func (c *choiceFlags) addLabel(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.Label, "label", "", "a `name` for the run")
}

func (c *choiceFlags) check() error {
	if c.IdleOver != 0 && (c.IdleOver < shortestRest || c.IdleOver > time.Hour) {
		return usagef("--idle-over must be between %v and 1h; anything shorter would hide ordinary slow frames", shortestRest)
	}
	c.IdleOver = c.IdleOver.Truncate(time.Microsecond) // the resolution of a recording
	return usage(stats.CheckTarget(c.TargetFPS))
}

const shortestRest = 50 * time.Millisecond

// phoneFlags say which phone to use.
type phoneFlags struct {
	cmd     *cobra.Command
	serials []string
	adb     string
	demo    string
	seed    uint64
}

func addADBFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "adb", "", "the `path` of adb (default: from PATH, then ANDROID_HOME)")
}

func (p *phoneFlags) add(cmd *cobra.Command) {
	p.cmd = cmd
	f := cmd.Flags()
	f.StringArrayVarP(&p.serials, "serial", "s", nil, "the phone's `serial` (default: ANDROID_SERIAL, else the only phone)")
	addADBFlag(cmd, &p.adb)
	f.StringVar(&p.demo, "demo", "", "use a simulated phone; the `scenario` is one of "+strings.Join(sim.Scenarios(), ", "))
	f.Lookup("demo").NoOptDefVal = sim.Scenarios()[0]
	f.Uint64Var(&p.seed, "seed", 1, "the demo's random `seed`")
	complete(cmd, "demo", sim.Scenarios())
}

// connection is a phone that has not been looked for yet.
type connection struct {
	device.Phone
	source stats.Source
	choose func(serial string)
	notice string // what the user should know of the choice
}

func (c connection) plan(env *Env, poll device.Config, opts stats.Options) job.Plan {
	poll.Clock, opts.Source = env.Clock, c.source
	return job.Plan{Phone: c.Phone, Poll: poll, Options: opts}
}

func (p *phoneFlags) open(env *Env) (connection, error) {
	var c connection
	serial := os.Getenv("ANDROID_SERIAL")
	if n := len(p.serials); n > 0 {
		serial = cmp.Or(p.serials[n-1], serial)
		if slices.ContainsFunc(p.serials, func(other string) bool { return other != serial }) && n > 1 {
			c.notice = fmt.Sprintf("-s was given %d times; only %s is watched.", n, serial)
			env.status(c.notice)
		}
	}
	switch {
	case env.phone != nil:
		c.Phone, c.source = env.phone, stats.FromSimulator
		return c, nil
	case p.cmd.Flags().Changed("demo"):
		cfg, err := sim.Scenario(p.demo, p.seed)
		c.Phone, c.source = sim.New(cfg, env.Clock), stats.FromSimulator
		return c, usage(err)
	}
	program, err := adb.Find(p.adb)
	phone := program.Phone(serial)
	c.Phone, c.source, c.choose = phone, stats.FromPhone, phone.Choose
	return c, err
}
