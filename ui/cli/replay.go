package cli

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"frametop/device/source"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/dashboard"
	"frametop/ui/live"
)

// shown is a file in the dashboard.
type shown interface {
	dashboard.Feed
	Report() (result.Summarized, error)
}

func replayCommand(env *Env) *cobra.Command {
	var choice choiceFlags
	var mouse bool
	var at time.Duration
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Open a recording or a trace in the dashboard",
		Long: "Open a file in the dashboard. A recording plays: space pauses, [ and ] seek, < and > change the speed. " +
			"A Perfetto trace or a --latency table is shown whole.",
		Example: "  frametop --record run.jsonl\n  frametop replay run.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: action(func(ctx context.Context, args []string) error {
			if err := choice.check(); err != nil {
				return err
			}
			if at < 0 {
				return usagef("--at cannot be before the start")
			}
			file, err := openShown(ctx, env, args[0], choice.Options)
			if err != nil {
				return err
			}
			if !env.hasScreen() {
				return errors.New("replay needs a terminal; frametop report prints a file's figures")
			}
			ctx, stop := context.WithCancel(ctx)
			var playing sync.WaitGroup
			defer playing.Wait()
			defer stop()
			if replay, plays := file.(*live.Replay); plays {
				replay.GoTo(max(at, replay.State(false).Replay.At))
				playing.Go(func() { replay.Play(ctx, env.Clock) })
			}
			return showDashboard(ctx, env, dashboard.Config{Feed: file, Save: snapshotKey(env, folderOf(args[0]), file.Report), Mouse: mouse, At: at})
		}),
	}
	choice.add(cmd)
	choice.addSymbols(cmd)
	addMouse(cmd, &mouse)
	cmd.Flags().DurationVar(&at, "at", 0, "open at this time in the run, such as 1m30s")
	return cmd
}

func addMouse(cmd *cobra.Command, to *bool) {
	cmd.Flags().BoolVar(to, "mouse", false, "let a click set the cursor, in place of selecting text; M switches")
}

func openShown(ctx context.Context, env *Env, path string, opts sample.Options) (shown, error) {
	reload := func(choices live.Choices) (result.Summarized, error) {
		if path == "-" {
			return result.Summarized{}, errors.New("standard input cannot be read again; use --layer or --target-fps")
		}
		own := opts
		if choices.Layer != "" {
			own.Filter = sample.Filter{Layer: choices.Layer}
		}
		if choices.TargetFPS != nil {
			own.TargetFPS = *choices.TargetFPS
		}
		quiet := *env
		quiet.Stderr = io.Discard // a progress bar would spoil the screen
		return load(ctx, &quiet, path, own)
	}
	return readInput(ctx, env, path, func(file io.ReadSeeker) (shown, error) {
		if plays, err := source.IsRecording(file); err != nil {
			return nil, err
		} else if plays {
			return live.NewReplay(file, opts)
		}
		run, err := source.Load(file, opts)
		if err != nil {
			return nil, err
		}
		return live.NewStill(run, reload)
	})
}
