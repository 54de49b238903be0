package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"frametop/device/tracing"
	"frametop/stats/frames"
	"frametop/ui/internal/job"
)

// ringFlags set the flight recorder.
type ringFlags struct{ job.Ring }

func (r *ringFlags) add(cmd *cobra.Command, choice *choiceFlags, defaultDir string) {
	f := cmd.Flags()
	f.DurationVar(&r.Over, "trace-over", 0, "keep a Perfetto trace of each hitch this long, such as 50ms (Android 12 or later)")
	f.StringVar(&r.Dir, "trace-dir", "", "the `folder` for those traces (default: "+defaultDir+")")
	f.BoolVar(&r.Stacks, "stacks", false, "sample call stacks in those traces; the game must be profileable or debuggable")
	choice.addSymbols(cmd)
}

func (r *ringFlags) check(choice *choiceFlags) error {
	switch {
	case r.Over < 0 || r.Over > frames.PauseLimit:
		return usagef("--trace-over must be between 0 and 5s; anything longer is a pause, not a frame")
	case r.Over == 0 && (r.Stacks || r.Dir != ""):
		return usagef("--stacks and --trace-dir need --trace-over, such as --trace-over 50ms")
	case choice.Symbols != "" && !r.Stacks:
		return usagef("--symbols names call stacks, and so needs --stacks")
	}
	if info, err := os.Stat(r.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("--trace-dir: %s is no folder", r.Dir)
	}
	if r.Over > 0 && choice.Filter.Package != "" {
		return usage(tracing.CheckPackage(choice.Filter.Package))
	}
	return nil
}
