package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/result"
	"frametop/stats/trend"
	"frametop/ui/internal/outfile"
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
		RunE: offlineAction(func(ctx context.Context, folders []string) error {
			if err := choice.check(); err != nil {
				return err
			}
			if err := output.check(env, &choice, folders...); err != nil {
				return err
			}
			choice.NoOverview = true
			choice.part.MayBeEmpty = true
			choice.part.Detail = result.WithoutOverview
			nights, warnings, err := choice.loadNights(ctx, env, folders)
			if err != nil {
				return err
			}
			history := trend.New(nights, choice.TargetFPS)
			history.Warnings = slices.Insert(history.Warnings, 0, warnings...)
			return output.deliver(env, report.OfTrend(history), latestChecks(history, check))
		}),
	}
	choice.add(cmd)
	choice.addPart(cmd)
	output.addFormats(cmd)
	cmd.Flags().BoolVar(&check, "check", false, "exit 3 if the last night is worse than those before it, or crashed")
	return cmd
}

func (c *choiceFlags) loadNights(ctx context.Context, env *Env, folders []string) (nights []trend.Night, warnings []string, _ error) {
	names := make([]string, len(folders))
	uses := map[string]int{}
	for i, folder := range folders {
		abs, err := filepath.Abs(folder)
		if err != nil {
			return nil, nil, err
		}
		names[i] = filepath.Base(abs)
		uses[names[i]]++
	}
	all := make([]trend.Night, len(folders))
	for i, folder := range folders {
		all[i].Name = names[i]
		if uses[names[i]] > 1 {
			if slices.ContainsFunc(folders[:i], func(other string) bool { return outfile.Same(folder, other) }) {
				return nil, nil, usagef("%s is given twice, which would pass one night off as several", folder)
			}
			all[i].Name = filepath.Clean(folder)
		}
	}
	errs := make([]error, len(folders))
	inParallel(len(folders), func(i int) {
		_, err := os.Stat(folders[i])
		errs[i] = inFile(folders[i], err)
		if isFolder(folders[i]) {
			all[i].Runs, errs[i] = c.loadFolder(ctx, env, folders[i], compare.Options{Part: c.part, Budget: gate.Budget{Flags: gate.Rule{TargetFPS: c.TargetFPS}}})
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	for i, night := range all {
		if len(night.Runs) == 0 {
			warnings = append(warnings, fmt.Sprintf("%s is no folder of runs, and is left out.", folders[i]))
			continue
		}
		nights = append(nights, night)
	}
	if len(nights) == 0 {
		return nil, nil, errors.New("none of these is a folder that holds a summary or a recording")
	}
	if len(folders) == 1 {
		within := filepath.Join(folders[0], "*")
		warnings = append(warnings, fmt.Sprintf("Each folder is one point. If the nights lie within this one, give %s.", within))
	}
	return nights, warnings, nil
}

func latestChecks(t *trend.Trend, wanted bool) (out []gate.Verdict) {
	if !wanted {
		return nil
	}
	for _, s := range t.Latest {
		detail := fmt.Sprintf("%.4g to %.4g on %s, in %s", s.From, s.To, s.At, s.Kind)
		out = append(out, gate.Verdict{Condition: s.Figure, Of: s.String(), Detail: detail})
	}
	if out == nil {
		return []gate.Verdict{{Condition: "--check", Passed: true, Detail: "no figure is seen to be worse on the last night"}}
	}
	return out
}
