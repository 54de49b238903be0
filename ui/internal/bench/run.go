package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"frametop/device"
	"frametop/device/launch"
	"frametop/device/source"
	"frametop/stats/compare"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/ui/internal/job"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/report"
)

const (
	// lostAfter is how long a phone may be away before a run gives it up.
	lostAfter      = 30 * time.Second
	firstFrameWait = time.Minute
	stopPatience   = 3 * time.Second
)

// station is a phone at work. One goroutine owns it.
type station struct {
	*Plan
	phone   Phone
	number  int
	name    string
	address *string // if its serial is another phone's too
	about   sample.Phone
	game    *launch.Game
	unsaved error
	held    *flock.Flock
	stopped int
}

// attempt is one run.
type attempt struct {
	*station
	turn
	path     string // of its files, without their extension
	opts     sample.Options
	helpers  helpers
	warnings []sample.Event
	launched time.Time
}

// errStopped spoils the run that a signal cuts short. Its files may show why it hung.
var errStopped = errors.New("the benchmark was stopped during this run")

func (s *station) run(ctx context.Context, t turn) compare.Entry {
	a := &attempt{station: s, turn: t, path: filepath.Join(s.Dir, s.stem(t)), opts: s.Options}
	a.opts.Setup = sample.Setup{Bench: &sample.Turn{Number: t.number, Address: s.address}}.With(s.Options.Setup.Tags)
	a.opts.Setup.Ring = s.Ring.Setup() // for a run that is spoiled before it is measured
	a.opts.TargetFPS = cmp.Or(a.opts.TargetFPS, s.Judging.Budget.For(summary.DeviceOf(s.about, nil), "").TargetFPS)
	if t.Name != "" {
		a.opts.Setup.Bench.Variant = &t.Name
	}
	a.helpers = helpers{shell: s.shell, timeout: s.Timeout, log: a.path + ".log", env: []string{
		"ANDROID_SERIAL=" + s.phone.Address,
		"FRAMETOP_RUN=" + strconv.Itoa(t.number),
		"FRAMETOP_VARIANT=" + t.Name,
		"FRAMETOP_PACKAGE=" + s.Options.Filter.Package,
	}}
	if s.ADBFolder != "" {
		a.helpers.env = append(a.helpers.env, "PATH="+os.Getenv("PATH")+string(filepath.ListSeparator)+s.ADBFolder)
	}
	began := s.phone.Clock.Now()
	whole, failure := a.play(ctx)
	if failure != nil && ctx.Err() != nil {
		failure = a.stop()
	}
	a.tidyUp(ctx)
	if failure == nil {
		whole.Run.Reread = a.reread
	} else {
		whole = a.spoiled(began, failure, whole.Summary.Exits)
		s.unsaved = cmp.Or(s.unsaved, a.file().Write(report.OfRun(&whole)))
	}
	entry, err := s.Judging.Enter(filepath.ToSlash(s.stem(t))+".json", &whole)
	s.unsaved = cmp.Or(s.unsaved, err)
	a.tell(Progress{Result: &entry.Summary})
	return entry
}

// spoiled is the summary of a run that gave no figures.
func (a *attempt) spoiled(began time.Time, failure error, exits []summary.Exit) result.Summarized {
	events := append(slices.Clip(a.warnings), sample.Event{Kind: sample.EventFailure, Text: failure.Error()})
	run := session.WithoutFrames(a.opts, sample.Sample{Started: began.Round(0), Phone: &a.about, Events: events})
	run.Exits = exits
	return run.Whole(result.Everything)
}

// reread opens the run's recording, so that no run's timeline need stay in memory.
func (a *attempt) reread() (*result.Run, error) {
	file, err := os.Open(a.path + ".jsonl")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	whole, err := source.Load(file, sample.Options{CrashMessages: a.opts.CrashMessages})
	return whole.Run, err
}

func (s *station) stop() error {
	s.stopped = 1
	return errStopped
}

func (a *attempt) file() outfile.File {
	return outfile.File{Path: a.path + ".json", Format: report.JSON}
}

func (a *attempt) tell(p Progress) {
	p.Phone = a.name
	p.Run = strings.TrimSpace(fmt.Sprintf("%s run %d/%d", a.Name, a.turn.number, max(a.Runs, a.turn.number)))
	a.Tell(a.station.number, p)
}

func (a *attempt) tidyUp(ctx context.Context) {
	a.helpers.stop()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	_ = a.game.Stop(ctx) // on a phone that has gone, the shell's trap does it
}

// play returns an error if the run has no figures.
func (a *attempt) play(ctx context.Context) (result.Summarized, error) {
	steps := []func(context.Context) error{a.makeFolder, a.stopGame, a.putVariant, a.cool, a.stopGame, a.launch, a.awaitFirstFrame}
	for _, step := range steps {
		if err := step(ctx); err != nil || ctx.Err() != nil {
			return result.Summarized{}, cmp.Or(err, ctx.Err())
		}
	}
	return a.measure(ctx)
}

func (a *attempt) makeFolder(context.Context) error {
	err := os.MkdirAll(filepath.Dir(a.path), 0o777) //nolint:gosec // the umask decides
	a.unsaved = cmp.Or(a.unsaved, err)
	return err
}

func (a *attempt) wait(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-a.phone.Clock.After(d):
	}
	return ctx.Err()
}

func (a *attempt) since(t time.Time) time.Duration { return a.phone.Clock.Now().Sub(t) }

// stopGame also waits for a phone that was lost.
func (a *attempt) stopGame(ctx context.Context) error {
	for began := a.phone.Clock.Now(); ; {
		err := a.game.Stop(ctx)
		if err == nil {
			return nil
		}
		a.tell(Progress{Stage: "waiting for the phone"})
		if a.since(began) >= lostAfter || a.wait(ctx, time.Second) != nil {
			return fmt.Errorf("the phone could not be reached: %w", err)
		}
	}
}

func (a *attempt) putVariant(ctx context.Context) error {
	if a.Command == "" {
		return nil
	}
	a.tell(Progress{Stage: "running the variant's command"})
	return a.helpers.run(ctx, "the command of variant "+a.Name, a.Command)
}

// warn keeps a warning until the run has a session to note it.
func (a *attempt) warn(text string) { a.warnings = append(a.warnings, sample.Warning(text)) }

func (a *attempt) cool(ctx context.Context) error {
	const every = 2 * time.Second
	for began := a.phone.Clock.Now(); a.CoolTo != 0; {
		celsius, err := a.game.Warmth(ctx)
		switch {
		case err != nil:
			return fmt.Errorf("the phone was lost as it cooled: %w", err)
		case celsius == nil:
			a.warn("The phone gives no temperature, so --cool-to did not wait. Pause in a variant's command instead.")
			return nil
		case *celsius <= a.CoolTo:
			return nil
		case a.since(began) >= a.CoolFor:
			a.warn(fmt.Sprintf("The phone began hot: after %v it was at %.1f °C, not %g. "+
				"Raise --cool-to or --cool-limit, or use a fan.", a.CoolFor, *celsius, a.CoolTo))
			return nil
		}
		a.tell(Progress{Stage: fmt.Sprintf("cooling from %.0f to %g °C", math.Ceil(*celsius), a.CoolTo)})
		if err := a.wait(ctx, every); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) launch(ctx context.Context) (err error) {
	a.tell(Progress{Stage: "launching"})
	a.launched = a.phone.Clock.Now()
	a.opts.Setup.LaunchMs, err = a.game.Launch(ctx, a.Launch)
	if err != nil {
		return fmt.Errorf("the game could not be launched: %w", err)
	}
	return nil
}

func (a *attempt) awaitFirstFrame(ctx context.Context) error {
	var drew, gone bool
	looked := a.phone.Clock.Now()
	j, err := job.New(job.Plan{
		Phone: a.phone.Phone, Options: sample.Options{Source: a.opts.Source, Filter: a.opts.Filter},
		Poll: device.Config{
			Interval: 100 * time.Millisecond, Duration: firstFrameWait, HistogramsOnly: true, IgnoreLife: true, Clock: a.phone.Clock,
		},
		Until: func(r *live.Monitor) bool {
			layers := r.State(false).Summary.Layers
			drew = slices.ContainsFunc(layers, func(l summary.LayerInfo) bool { return l.Followed && l.Kind != sample.Splash })
			if !drew && a.since(looked) > 2*time.Second {
				gone = a.game.Gone(ctx)
				looked = a.phone.Clock.Now()
			}
			return drew || gone
		},
	})
	if err != nil {
		return err
	}
	result := j.Finish(ctx, nil)
	switch {
	case drew:
		return nil
	case gone:
		return errors.New("the game ended before its first frame; adb logcat -b crash may say why")
	default:
		why := cmp.Or(result.Err(), errors.New("only a splash screen"))
		return fmt.Errorf("the game drew nothing for %v; is the screen on and unlocked? (%w)", firstFrameWait, why)
	}
}

func (a *attempt) measure(ctx context.Context) (result.Summarized, error) {
	watch := &ending{attempt: a}
	plan := job.Plan{
		Phone: a.phone.Phone, Poll: a.Poll, Options: a.opts, Record: a.path + ".jsonl", Files: []outfile.File{a.file()},
		Until: func(r *live.Monitor) bool { return watch.reached(ctx, r) },
	}
	plan.Poll.Clock = a.phone.Clock
	plan.Poll.LogMarkers = true
	plan.Poll.Launched = a.launched
	plan.Ring = a.Ring
	if a.Ring.Dir != "" {
		plan.Ring.Dir = filepath.Join(a.Ring.Dir, a.stem(a.turn))
	}
	j, err := job.New(plan)
	if err != nil {
		a.unsaved = cmp.Or(a.unsaved, err)
		return result.Summarized{}, err
	}
	j.AtEnd(func() {
		if ctx.Err() != nil {
			j.AddEvent(sample.Event{Kind: sample.EventFailure, Text: a.stop().Error()})
		}
	})
	var playErr error
	ended := j.Finish(ctx, func(ctx context.Context) error {
		if a.Exec != "" {
			playErr = a.helpers.run(ctx, "the --exec command", a.Exec)
		}
		switch {
		case ctx.Err() != nil:
			playErr = nil // it was we who ended it
		case playErr != nil:
			j.AddEvent(sample.Event{Kind: sample.EventFailure, Text: playErr.Error()})
		case a.Exec == "" || a.Poll.Duration > 0 || a.Launch.Loop > 0:
			<-ctx.Done()
		}
		return nil
	})
	a.unsaved = cmp.Or(a.unsaved, ended.Failed)
	switch crash := ended.Summary.FirstCrash(); {
	case ended.NoResult == nil:
		return ended.Summarized, nil
	case crash != nil:
		return ended.Summarized, fmt.Errorf("%s, which leaves no figures", crash)
	}
	return result.Summarized{}, cmp.Or(playErr, ended.NoResult)
}
