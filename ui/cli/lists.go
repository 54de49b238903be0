package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/adb"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/internal/job"
	"frametop/ui/plain"
	"frametop/ui/report"
)

// listFormat is --format for a command that lists things.
type listFormat string

func (l *listFormat) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(l), "format", string(report.Text), "the `format`: text or json")
	complete(cmd, "format", []string{string(report.Text), string(report.JSON)})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f := report.Format(*l); f != report.Text && f != report.JSON {
			return usagef("a list's format is text or json, not %q", f)
		}
		return nil
	}
}

func printList[T adb.Device | summary.LayerInfo](env *Env, format listFormat, items []T, head []string, row func(T) []string) error {
	if report.Format(format) == report.JSON {
		return unlessReaderLeft(report.WriteJSON(env.Stdout, append([]T{}, items...)))
	}
	if len(items) == 0 {
		return nil
	}
	rows := [][]string{head}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	_, err := io.WriteString(env.Stdout, report.Table(rows))
	return unlessReaderLeft(err)
}

func devicesCommand(env *Env) *cobra.Command {
	var path string
	var format listFormat
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the phones that adb knows",
		Example: "  frametop devices",
		Args:    cobra.NoArgs,
		RunE: action(func(ctx context.Context, _ []string) error {
			program, err := adb.Find(path)
			if err != nil {
				return err
			}
			devices, err := listDevices(ctx, program)
			if err != nil {
				return err
			}
			if len(devices) == 0 {
				env.status(adb.ErrNoPhone.Error())
			}
			return printList(env, format, devices, []string{"SERIAL", "STATE", "MODEL"}, func(d adb.Device) []string {
				return []string{d.Serial, string(d.State), d.Model, d.Remedy()}
			})
		}),
	}
	addADBFlag(cmd, &path)
	format.add(cmd)
	return cmd
}

func layersCommand(env *Env) *cobra.Command {
	var phone phoneFlags
	var format listFormat
	poll := device.Config{Interval: defaultInterval, HistogramsOnly: true}
	cmd := &cobra.Command{
		Use:     "layers [FILE]",
		Short:   "List the layers in a file, or those that draw on the phone",
		Long:    "List the layers in a file, or those that draw on the phone within a moment. * marks the one that frametop follows.",
		Example: "  frametop layers\n  frametop layers timestats.txt",
		Args:    cobra.MaximumNArgs(1),
		RunE: action(func(ctx context.Context, args []string) error {
			var run result.Summarized
			var err error
			if len(args) == 1 {
				run, err = load(ctx, env, args[0], sample.Options{})
			} else {
				run, err = glance(ctx, env, &phone, poll)
			}
			layers := slices.DeleteFunc(run.Layers, func(l summary.LayerInfo) bool { return l.Frames == 0 })
			if len(layers) == 0 {
				return cmp.Or(err, errors.New("the file names no layers"))
			}
			return printList(env, format, layers, []string{"", "FRAMES", "AVG FPS", "KIND", "NAME"}, func(l summary.LayerInfo) []string {
				mark := ""
				if l.Followed {
					mark = "*"
				}
				return []string{
					mark, plain.Count(l.Frames), plain.Or("%.1f", l.AvgFPS), string(l.Kind), cmp.Or(l.Name, "(unnamed)"),
				}
			})
		}),
	}
	phone.add(cmd)
	format.add(cmd)
	cmd.Flags().DurationVar(&poll.Duration, "duration", 2500*time.Millisecond, "how long to watch the phone")
	cmd.Flags().BoolVar(&poll.KeepStats, "keep-stats", false, "never clear or disable timestats")
	return cmd
}

// glance measures for a moment.
func glance(ctx context.Context, env *Env, flags *phoneFlags, poll device.Config) (result.Summarized, error) {
	if poll.Duration <= 0 || poll.Duration > longestRun {
		return result.Summarized{}, usagef("--duration must be above 0, and at most 720h")
	}
	phone, err := flags.open(env)
	if err != nil {
		return result.Summarized{}, err
	}
	if phone.source == sample.FromSimulator {
		env.status("These layers are simulated.")
	}
	j, err := job.New(phone.plan(env, poll, sample.Options{}))
	if err != nil {
		return result.Summarized{}, err
	}
	result := j.Finish(ctx, nil)
	return result.Summarized, result.Err()
}
