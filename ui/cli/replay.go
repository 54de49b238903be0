package cli

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"frametop/ui/dashboard"
	"frametop/ui/live"
)

func replayCommand(env *Env) *cobra.Command {
	var choice choiceFlags
	cmd := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Open a recording in the dashboard",
		Long:    "Open a recording in the dashboard. Space pauses, [ and ] seek, < and > change the speed.",
		Example: "  frametop --record run.jsonl\n  frametop replay run.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: action(func(ctx context.Context, args []string) error {
			if err := choice.check(); err != nil {
				return err
			}
			replay, err := readInput(ctx, env, args[0], func(file io.ReadSeeker) (*live.Replay, error) { return live.NewReplay(file, choice.Options) })
			if err != nil {
				return err
			}
			if !env.hasScreen() {
				return errors.New("replay needs a terminal; frametop report prints a recording's figures")
			}
			ctx, stop := context.WithCancel(ctx)
			var playing sync.WaitGroup
			defer playing.Wait()
			defer stop()
			playing.Go(func() { replay.Play(ctx, env.Clock) })
			return showDashboard(ctx, env, dashboard.Config{Feed: replay, Save: snapshotKey(env, replay.Report)})
		}),
	}
	choice.add(cmd)
	return cmd
}
