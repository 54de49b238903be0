package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/adb"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/ui/internal/bench"
	"frametop/ui/internal/job"
)

// phoneFlags say which phone to use.
type phoneFlags struct {
	cmd     *cobra.Command
	serials []string
	adb     string
	demo    string
	seed    uint64
}

func addADBFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "adb", "", "the `path` of adb (default: from PATH, the Android SDK, or beside frametop)")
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
	link.Phone
	source sample.Source
	choose func(serial string)
	notice string // what the user should know of the choice
}

func (c connection) plan(env *Env, poll device.Config, opts sample.Options) job.Plan {
	poll.Clock = env.Clock
	opts.Source = c.source
	return job.Plan{Phone: c.Phone, Poll: poll, Options: opts}
}

func (p *phoneFlags) open(env *Env) (connection, error) {
	c := connection{source: p.source(env)}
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
		c.Phone = env.phone
		return c, nil
	case p.isDemo():
		cfg, err := sim.Scenario(p.demo, p.seed)
		c.Phone = sim.New(cfg, env.Clock)
		return c, usage(err)
	}
	program, err := adb.Find(p.adb)
	phone := program.Phone(serial)
	c.Phone = phone
	c.choose = phone.Choose
	return c, err
}

func (p *phoneFlags) isDemo() bool { return p.cmd.Flags().Changed("demo") }

func (p *phoneFlags) source(env *Env) sample.Source {
	if env.phone != nil || p.isDemo() {
		return sample.FromSimulator
	}
	return sample.FromPhone
}

// openAll takes each -s for a phone. With all, it also says what is wrong with the phones that are not ready.
func (p *phoneFlags) openAll(ctx context.Context, env *Env, all bool) (phones []bench.Phone, absent []string, _ error) {
	serials := slices.Compact(slices.Sorted(slices.Values(p.serials)))
	switch {
	case env.phone != nil:
		return []bench.Phone{{Phone: env.phone, Address: "DEMO1", Clock: env.Clock}}, nil, nil
	case p.isDemo():
		phones, err := p.demoRack(env, serials, all)
		return phones, nil, err
	}
	program, err := adb.Find(p.adb)
	if err != nil {
		return nil, nil, err
	}
	if serial := os.Getenv("ANDROID_SERIAL"); serials == nil && serial != "" && !all {
		serials = []string{serial}
	}
	if serials == nil {
		devices, err := listDevices(ctx, program)
		switch {
		case err != nil:
			return nil, nil, err
		case len(devices) > 1 && !all:
			return nil, nil, fmt.Errorf("%w\nor use them all with --all-phones", &adb.SeveralError{Devices: devices})
		}
		for _, d := range devices {
			if err := d.Trouble(); err != nil {
				absent = append(absent, err.Error())
			} else {
				serials = append(serials, d.Serial)
			}
		}
	}
	if serials == nil {
		return nil, nil, errors.New(cmp.Or(strings.Join(absent, "\n"), adb.ErrNoPhone.Error()))
	}
	for _, serial := range serials {
		phones = append(phones, bench.Phone{Phone: program.Phone(serial), Address: serial, Clock: env.Clock})
	}
	return phones, absent, nil
}

func listDevices(ctx context.Context, program adb.ADB) ([]adb.Device, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	return program.Devices(ctx)
}

func (p *phoneFlags) demoRack(env *Env, serials []string, all bool) (phones []bench.Phone, _ error) {
	if serials == nil {
		serials = []string{"DEMO1"}
	}
	if all {
		serials = append(serials, "DEMO2")
	}
	for i, serial := range serials {
		cfg, err := sim.Scenario(p.demo, p.seed+uint64(i))
		if err != nil {
			return nil, usage(err)
		}
		cfg.Serial = serial
		clock := env.Clock
		if _, instant := clock.(*sim.Clock); instant { // it serves one waiter
			clock = &sim.Clock{}
		}
		phones = append(phones, bench.Phone{Phone: sim.New(cfg, clock), Address: serial, Clock: clock})
	}
	return phones, nil
}
