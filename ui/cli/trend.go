package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/result"
	"frametop/stats/trend"
	"frametop/ui/report"
)

func trendCommand(env *Env) *cobra.Command {
	var choice choiceFlags
	var output outputFlags
	var check bool
	cmd := &cobra.Command{
		Use:   "trend FOLDER...",
		Short: "Show each figure over the nights, and where it changed",
		Long: "Show each phone's figures over many folders of runs, in order of time, and name the folder where a lasting step began. " +
			"Each folder is one point.",
		Example: "  frametop trend nights/*\n  frametop trend nights/* --segment boss -o trend.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: offlineAction(func(ctx context.Context, args []string) error {
			folders := expandPatterns(args)
			if err := choice.check(); err != nil {
				return err
			}
			if err := output.check(env, &choice, folders...); err != nil {
				return err
			}
			choice.NoOverview = true
			choice.part.MayBeEmpty = true
			choice.part.Detail = result.WithoutOverview
			all, err := choice.loadNights(ctx, env, folders, compare.Options{Part: choice.part, Budget: output.budget})
			if err != nil {
				return output.withoutResult(env, err)
			}
			if check && all.isOneFolderOfSeveralNights() {
				return output.withoutResult(env, usagef("each folder is one night, and this one holds several; give %s", allWithin(folders[0])))
			}
			history := trend.New(all.withRuns(), choice.TargetFPS)
			history.Warnings = slices.Concat(all.warnings(), history.Warnings)
			history.EmptyLastNight = all.emptyLast()
			var verdicts []gate.Verdict
			if check {
				verdicts = history.Check()
			}
			return output.deliver(env, report.OfTrend(history), verdicts)
		}),
	}
	choice.add(cmd)
	choice.addPart(cmd)
	output.addFormats(cmd)
	cmd.Flags().BoolVar(&check, "check", false, "exit 3 if the last night is worse than those before it, or has a fault")
	return cmd
}
