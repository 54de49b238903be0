package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/doctor"
	"frametop/stats/maybe"
	"frametop/ui/internal/job"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

type doctorFlags struct {
	phone  phoneFlags
	choice choiceFlags
	format listFormat
	poll   device.Config
	save   string
}

func doctorCommand(env *Env) *cobra.Command {
	d := doctorFlags{poll: device.Config{Interval: defaultInterval}}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Try each read on a phone, and say what it offers",
		Long: "Start the game, then run this. It measures for a few seconds, and says what the phone offers, what each read took, " +
			"and whether the two frame sources agree.",
		Example: "  frametop doctor\n  frametop doctor --save bug\n  frametop report bug",
		Args:    cobra.NoArgs,
		RunE:    action(func(ctx context.Context, _ []string) error { return d.run(ctx, env) }),
	}
	d.phone.add(cmd)
	d.choice.add(cmd)
	d.format.add(cmd)
	f := cmd.Flags()
	f.DurationVar(&d.poll.Duration, "duration", 4*time.Second, "how long to measure")
	f.BoolVar(&d.poll.KeepStats, "keep-stats", false, "never clear or disable timestats")
	f.StringVar(&d.save, "save", "", "keep what frametop read in this new `folder` for a bug report, without serials or other apps' names")
	return cmd
}

func (d *doctorFlags) run(ctx context.Context, env *Env) error {
	if d.poll.Duration < time.Second || d.poll.Duration > time.Minute {
		return usagef("--duration must be between 1s and 1m")
	}
	if err := d.choice.check(); err != nil {
		return err
	}
	if inside, err := os.ReadDir(d.save); d.save != "" && (len(inside) > 0 || err != nil && !errors.Is(err, os.ErrNotExist)) {
		return fmt.Errorf("--save needs a folder that is new or empty, which %s is not", d.save)
	}
	phone, err := d.phone.open(env)
	if err != nil {
		return err
	}
	var recording bytes.Buffer
	tap := &doctor.Tap{Phone: phone.Phone, Clock: env.Clock, CrashMessages: d.choice.CrashMessages}
	plan := phone.plan(env, d.poll, d.choice.Options)
	plan.Phone = tap
	plan.Stages = true
	plan.RecordTo = &recording
	j, err := job.New(plan)
	if err != nil {
		return err
	}
	env.status(fmt.Sprintf("Trying each read for %v; keep the game drawing.", d.poll.Duration))
	result := j.Finish(ctx, nil)
	if !j.Health().Started {
		return result.Err()
	}
	summary := result.Summary
	tap.TryTheRest(ctx, maybe.Value(summary.Layer.Package))
	checkup, err := tap.Examine(&summary, &recording)
	if err != nil {
		return err
	}
	r := report.OfCheckup(checkup)
	return errors.Join(unlessReaderLeft(r.Write(env.Stdout, report.Format(d.format))), d.keep(env, checkup, r), result.Err())
}

func (d *doctorFlags) keep(env *Env, c *doctor.Checkup, r report.Report) error {
	if d.save == "" {
		return nil
	}
	var text bytes.Buffer
	err := cmp.Or(r.Write(&text, report.Text), os.MkdirAll(d.save, 0o777)) //nolint:gosec // the umask decides
	c.Files[checkupFile] = text.Bytes()
	for name, data := range c.Files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(d.save, name), data, 0o666)) //nolint:gosec // likewise
	}
	if err != nil {
		return outfile.CannotWrite(d.save, err)
	}
	env.tellWritten(d.save)
	return nil
}

const checkupFile = "doctor.txt"

// savedRun returns the recording in a folder that doctor saved, and any other path as it is.
func savedRun(path string) string {
	if _, err := os.Stat(filepath.Join(path, checkupFile)); err == nil {
		return filepath.Join(path, doctor.RecordingFile)
	}
	return path
}
