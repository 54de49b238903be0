package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/ui/dashboard"
	"frametop/ui/internal/job"
	"frametop/ui/live"
	"frametop/ui/report"
)

const (
	defaultInterval  = 500 * time.Millisecond
	shortestInterval = 50 * time.Millisecond
	longestRun       = 30 * 24 * time.Hour
)

var packageName = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)

type watchFlags struct {
	phone  phoneFlags
	choice choiceFlags
	output outputFlags
	ring   ringFlags
	poll   device.Config

	record                              string
	headless, noSnapshot, stages, mouse bool
	intervalGiven                       bool
}

func watchCommand(env *Env) *cobra.Command {
	var w watchFlags
	cmd := &cobra.Command{
		Use:   "frametop [PACKAGE]",
		Short: "top for an Android game's frames",
		Long: "frametop shows an Android game's frame times live, and writes a summary when you quit. " +
			"It needs adb and a phone with USB debugging: no root, no SDK, nothing on the phone.\n\n" +
			"Exit codes: 0 done, 1 could not measure, 2 usage, 3 a requirement failed or a regression.",
		Example: "  frametop                        watch the game on the connected phone\n" +
			"  frametop com.example.game       watch that app\n" +
			"  frametop --demo                 look around without a phone\n" +
			"  frametop --record run.jsonl     keep every frame, to replay or compare\n" +
			`  frametop --headless --duration 1m --require "avg_fps>=58,p99_ms<=34"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && slices.Contains(sim.Scenarios(), args[0]) {
				return fmt.Errorf("a scenario takes an equals sign: --demo=%s", args[0])
			}
			if len(args) != 1 || !packageName.MatchString(args[0]) {
				return cobra.NoArgs(cmd, args)
			}
			if _, err := os.Stat(args[0]); err == nil {
				return fmt.Errorf("%[1]s is a file: try frametop report %[1]s, or --package %[1]s", args[0])
			}
			if cmd.Flags().Changed("package") {
				return errors.New("name the package once")
			}
			return cmd.Flags().Set("package", args[0])
		},
	}
	cmd.RunE = action(func(ctx context.Context, _ []string) error {
		if w.poll.HistogramsOnly && !cmd.Flags().Changed("log-markers") {
			w.poll.LogMarkers = false
		}
		w.intervalGiven = cmd.Flags().Changed("interval")
		return w.run(ctx, env)
	})
	w.phone.add(cmd)
	w.choice.add(cmd)
	w.choice.addLabel(cmd)
	w.output.addForRun(cmd)
	w.ring.add(cmd, &w.choice, "named after the summary")
	addMouse(cmd, &w.mouse)
	f := cmd.Flags()
	f.DurationVar(&w.poll.Interval, "interval", defaultInterval, "how often to read timestats; unless it is given, less often in steady headless play")
	f.DurationVar(&w.poll.Duration, "duration", 0, "stop after measuring this long, such as 90s (default: on q or Ctrl-C)")
	f.DurationVar(&w.poll.Warmup, "warmup", 0, "leave out this much at the start; --duration counts from its end")
	f.BoolVar(&w.poll.HistogramsOnly, "histograms-only", false, "read no timestamps, and the log only at the end; implies --frames-only")
	f.BoolVar(&w.poll.FramesOnly, "frames-only", false, "read no CPU, GPU, memory or power")
	f.BoolVar(&w.poll.KeepStats, "keep-stats", false, "never clear or disable timestats, for the sake of another tool")
	f.BoolVar(&w.poll.LogMarkers, "log-markers", true, "start a scene at each line \"frametop: NAME\" in the phone's log")
	f.DurationVar(&w.poll.Screenshots, "screenshots", 0, "keep a small picture of the screen this often, and after a hitch")
	f.BoolVar(&w.stages, "stages", false, "read render stages from gfxinfo, which runs inside the app")
	f.BoolVar(&w.headless, "headless", false, "show a progress line in place of the dashboard")
	f.BoolVar(&w.noSnapshot, "no-snapshot", false, "write no summary file, unless -o names one")
	f.StringVar(&w.record, "record", "", "append every sample to this new `file`")
	return cmd
}

func (w *watchFlags) check(env *Env) error {
	switch p := w.poll; {
	case p.Interval < shortestInterval || p.Interval > time.Hour:
		return usagef("--interval must be between %v and 1h; each dump holds a lock that the phone's frames need", shortestInterval)
	case p.Screenshots != 0 && (p.Screenshots < time.Second || p.Screenshots > time.Hour):
		return usagef("--screenshots must be between 1s and 1h; each one holds up the phone")
	case min(p.Duration, p.Warmup) < 0 || max(p.Duration, p.Warmup) > longestRun:
		return usagef("--duration and --warmup must be between 0 and 720h")
	}
	if err := w.choice.check(); err != nil {
		return err
	}
	if err := w.ring.check(&w.choice); err != nil {
		return err
	}
	w.output.profiles = w.ring.Stacks
	if err := w.output.check(env, &w.choice, w.record); err != nil {
		return err
	}
	savesRecordingOnQuit := !w.headless && env.hasScreen() && len(w.output.files) == 0 && !w.noSnapshot
	keepsPictures := w.record != "" || w.output.gives(report.HTML) || savesRecordingOnQuit
	if w.poll.Screenshots > 0 && !keepsPictures {
		return usagef("--screenshots needs --record or -o FILE.html, which keep the pictures")
	}
	return nil
}

func (w *watchFlags) run(ctx context.Context, env *Env) error {
	if err := w.check(env); err != nil {
		return err
	}
	phone, err := w.phone.open(env)
	if err != nil {
		return w.output.withoutResult(env, err)
	}
	plan := phone.plan(env, w.poll, w.choice.Options)
	notes := make(chan string, 1) // from the poller, which must neither wait nor write into a progress line
	if w.output.every > 0 && w.output.format == report.CSV {
		w.headless = true
		w.output.steps = report.NewSteps(env.Stdout, w.output.every)
		w.output.steps.TooLate = func(name series.Name) {
			notes <- fmt.Sprintf("%s was first logged after the first row, so it has no column, nor has any later name. -o FILE.csv has them all.", name)
		}
		defer func() { // if it came as the run ended
			if len(notes) > 0 {
				env.status(<-notes)
			}
		}()
		plan.Until = w.printSteps
	}
	plan.Poll.Wait = !w.headless && env.hasScreen()
	isWatched := plan.Poll.Wait || w.output.steps != nil
	plan.Poll.Relax = !isWatched && !w.intervalGiven
	plan.Stages = w.stages
	plan.Record = w.record
	plan.Ring = w.ring.Ring
	plan.PhoneTarget = w.output.phoneTarget
	plan.Files = w.output.reportFiles()
	plan.View = w.output.viewOf(result.View{})
	plan.SavedView = w.output.savedView()
	plan.DefaultFile = len(w.output.files) == 0 && !w.noSnapshot
	plan.RecordBeside = plan.Poll.Wait
	// A live run wakes a few times a second for a moment's work. With one thread it costs a fifth less, since none spins looking for more.
	threads := 1
	if w.ring.Over > 0 {
		threads++ // reading an excerpt must not hold up a poll
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	live.KeepMemorySmall()
	j, err := job.New(plan)
	if err != nil {
		return w.output.withoutResult(env, err)
	}
	ended := j.Finish(ctx, func(ctx context.Context) error {
		if !plan.Poll.Wait {
			if w.output.steps != nil && env.hasScreen() { // a progress line would run into the rows
				showNotes(ctx, env, notes)
			}
			showProgress(ctx, env, j.Monitor, w.poll.Duration, notes)
			return nil
		}
		return showDashboard(ctx, env, dashboard.Config{
			Feed:        j.Monitor,
			Save:        snapshotKey(env, plan.SummaryDir(), j.Report),
			ChoosePhone: phone.choose,
			Notice:      phone.notice,
			Mouse:       w.mouse,
		})
	})
	if ended.NoResult != nil {
		return w.output.withoutResult(env, w.output.withCrash(env, &ended.Summarized, ended.NoResult), ended.Failed)
	}
	if ended.NotBeside != nil {
		env.status("The recording was not saved: " + ended.NotBeside.Error())
	}
	if ended.NoProfile {
		env.status(fmt.Sprintf("No profile was written, since no hitch of the play took %v.", w.ring.Over))
	}
	shown := report.OfRun(&ended.Summarized)
	if plan.Poll.Wait {
		shown = shown.Briefly(terminalWidth(env.Stdout))
		isJSON := func(path string) bool { return strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") }
		if i := slices.IndexFunc(ended.Written, isJSON); i >= 0 {
			defer env.status("For the whole report: frametop report " + asArgument(ended.Written[i]))
		}
	}
	w.output.budget.Flags.TargetFPS = j.GivenTarget() // the key t has the place of the flag in the checks too
	verdicts, unchecked := w.output.checkRun(ended.Run, result.View{})
	return w.output.print(env, shown, verdicts, ended.Written, cmp.Or(ended.Failed, unchecked))
}

// printSteps waits for a row's readings, which come a moment after its frames. It ends the run when nobody reads the rows any more.
func (w *watchFlags) printSteps(r *live.Monitor) (stop bool) {
	const lag = 2 * time.Second
	s := r.State(false)
	return s.Started && s.Warmup == 0 && w.output.steps.WriteUntil(&s.Summarized, s.Timeline.End-lag) != nil
}
