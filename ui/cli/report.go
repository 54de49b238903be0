package cli

import (
	"context"

	"frametop/stats/result"
	"frametop/ui/report"

	"github.com/spf13/cobra"
)

func reportCommand(env *Env) *cobra.Command {
	var choice choiceFlags
	output := outputFlags{profiles: true}
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Summarise a dump, a trace, a recording or a summary",
		Long: "Summarise a file, known by its content: a timestats, --latency or gfxinfo dump, a Perfetto trace, " +
			"a recording or a JSON summary. A FILE of - is standard input; it may also be the folder that doctor saved.",
		Example: "  adb shell dumpsys SurfaceFlinger --timestats -dump | frametop report -\n" +
			"  frametop report run.jsonl -o run.html -o frames.csv\n" +
			`  frametop report run.jsonl --require "avg_fps>=58,slow_20fps_percent<25"`,
		Args: cobra.ExactArgs(1),
		RunE: offlineAction(func(ctx context.Context, args []string) error {
			if err := choice.check(); err != nil {
				return err
			}
			if err := output.check(env, &choice, args[0]); err != nil {
				return err
			}
			path := savedRun(args[0])
			whole, err := choice.loadWhole(ctx, env, path)
			if err != nil {
				return output.withoutResult(env, err)
			}
			if output.every > 0 { // a summary does not say when each frame came
				if exact := whole.Run.Redo(result.Choices{}); exact != nil {
					whole = exact.Whole(result.Everything)
				}
			}
			shown, err := whole.As(output.viewOfFile(&whole, choice.part))
			if err != nil {
				return output.withoutResult(env, inFile(path, err))
			}
			r := report.OfRun(&shown).TracesFrom(folderOf(path))
			if exact, found := withFrames(&whole, &output, choice.part); found {
				r = r.WithPageOf(report.OfRun(&exact).TracesFrom(folderOf(path)))
			}
			r.Stop = ctx.Done()
			return output.deliverRun(env, r, whole.Run, choice.part)
		}),
	}
	choice.add(cmd)
	choice.addLabel(cmd)
	choice.addPart(cmd)
	choice.addSymbols(cmd)
	output.addForRun(cmd)
	return cmd
}

// withFrames reads a summary's recording, if a page is asked for. Only the recording has each frame, the pictures and the path on the map.
func withFrames(whole *result.Summarized, output *outputFlags, part result.View) (_ result.Summarized, found bool) {
	if !output.gives(report.HTML) {
		return result.Summarized{}, false
	}
	exact := whole.Run.Redo(result.Choices{})
	if exact == nil {
		return result.Summarized{}, false
	}
	shown, err := exact.Summarize(output.viewOfFile(whole, part))
	return shown, err == nil
}
