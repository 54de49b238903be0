package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frametop/stats/figure"
	"frametop/ui/plain"
)

const helpWidth = 80

// flagGroup is a heading of the help, with the names of its flags between spaces.
type flagGroup struct{ title, names string }

// flagGroups sort the flags that commands share. A command's own come first.
var flagGroups = []flagGroup{
	{"Flags", ""},
	{"What to follow", "package layer target-fps idle-over segment from to ignore"},
	{"How to measure", "duration warmup interval frames-only histograms-only stages log-markers keep-stats screenshots"},
	{"Phone", "serial adb demo seed"},
	{"Output", "out format every record no-snapshot label tag"},
	{"Checks", "require budget max-regression each-segment"},
}

func printHelp(cmd *cobra.Command, _ []string) {
	blocks := []string{plain.Wrap(cmp.Or(cmd.Long, cmd.Short), helpWidth)}
	if cmd.HasExample() {
		blocks = append(blocks, "Examples:\n"+cmd.Example)
	}
	if cmd.IsAdditionalHelpTopicCommand() {
		_, _ = fmt.Fprintln(cmd.OutOrStdout(), blocks[0])
		return
	}
	use := "Usage:\n  " + cmd.UseLine()
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			use += fmt.Sprintf("\n  %s %-10s %s", cmd.Name(), sub.Name(), sub.Short)
		}
	}
	blocks = append(blocks, use)
	sets := make([]pflag.FlagSet, len(flagGroups))
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		group := slices.IndexFunc(flagGroups, func(g flagGroup) bool { return slices.Contains(strings.Fields(g.names), f.Name) })
		sets[max(group, 0)].AddFlag(f)
	})
	for i := range sets {
		if sets[i].HasAvailableFlags() {
			blocks = append(blocks, flagGroups[i].title+":\n"+strings.TrimRight(sets[i].FlagUsagesWrapped(helpWidth), "\n"))
		}
	}
	_, _ = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(blocks, "\n\n"))
}

// figuresTopic is what frametop help figures prints.
func figuresTopic() *cobra.Command {
	figures, readings := figure.Names()
	return &cobra.Command{
		Use: "figures",
		Long: "A check can name these figures: " + strings.Join(figures, ", ") + ".\n\n" +
			"It can name the mean, min, max, start or end of a reading, as in battery_c.max. The readings are " +
			strings.Join(readings, ", ") + ". A value that the game logs is a reading too, as in game.enemies.max.\n\n" +
			"Any other number of the JSON summary goes by its path, such as causes.dropped_frames.",
	}
}
