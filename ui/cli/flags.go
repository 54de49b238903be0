package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/adb"
	"frametop/device/sim"
	"frametop/stats"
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
}

func (c *choiceFlags) addLabel(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.Label, "label", "", "a `name` for the run")
}

func (c *choiceFlags) check() error { return usage(stats.CheckTarget(c.TargetFPS)) }

// phoneFlags say which phone to use.
type phoneFlags struct {
	cmd         *cobra.Command
	serial, adb string
	demo        string
	seed        uint64
}

func addADBFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "adb", "", "the `path` of adb (default: from PATH, then ANDROID_HOME)")
}

func (p *phoneFlags) add(cmd *cobra.Command) {
	p.cmd = cmd
	f := cmd.Flags()
	f.StringVarP(&p.serial, "serial", "s", "", "the phone's `serial` (default: ANDROID_SERIAL, else the only phone)")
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
}

func (p *phoneFlags) open(clock device.Clock) (connection, error) {
	if p.cmd.Flags().Changed("demo") {
		cfg, err := sim.Scenario(p.demo, p.seed)
		return connection{Phone: sim.New(cfg, clock), source: stats.FromSimulator}, usage(err)
	}
	program, err := adb.Find(p.adb)
	phone := program.Phone(cmp.Or(p.serial, os.Getenv("ANDROID_SERIAL")))
	return connection{phone, stats.FromPhone, phone.Choose}, err
}
