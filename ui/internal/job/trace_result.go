package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"frametop/device/perfetto"
	"frametop/device/source"
	"frametop/device/tracing"
	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/trace"
	"frametop/stats/units"
)

// tracedRun is a live run that has ended, and what became of the trace beside it.
type tracedRun struct {
	trigger *timeline.Frame // the frame that ended the live run, if one did
	job     *Job
	live    Result
	about   source.Circumstances

	endedEarly error // why Perfetto, or the connection to it, ended before the trace was stopped
	copyErr    error // why the trace did not reach the computer
}

func (r *tracedRun) died() bool { return errors.Is(r.endedEarly, tracing.ErrDied) }

// copyTrace stops Perfetto, and copies whatever it has written.
func (r *tracedRun) copyTrace(ctx context.Context, c *tracing.Capture, to io.Writer) {
	if r.endedEarly == nil {
		r.endedEarly = c.Check(ctx)
	}
	switch {
	case errors.Is(r.endedEarly, tracing.ErrAtLimit):
		r.about.Warnings = append(r.about.Warnings, "Perfetto reached its limit of time or size, which ended the run.")
	case r.endedEarly != nil && !r.died():
		r.copyErr = r.endedEarly // The phone has removed the trace, since its shell has ended.
		return
	}
	r.copyErr = c.Finish(ctx, to)
	if r.copyErr == nil && r.about.Beside != nil {
		_, r.copyErr = to.Write(perfetto.StartMark(r.about.Beside.Began))
	}
}

// whyLost gives the first cause, since a Perfetto that has died leaves an empty file.
func (r *tracedRun) whyLost(err error) error {
	if r.died() {
		err = r.endedEarly
	}
	return fmt.Errorf("the trace was lost: %w", err)
}

// report reads the trace at path, and joins it with the live run.
func (r *tracedRun) report(ctx context.Context, path string, opts sample.Options) Result {
	var cutShort error
	if r.died() {
		cutShort = fmt.Errorf("the trace was cut short: %w", r.endedEarly)
		r.about.Failures = []string{cutShort.Error()}
	}
	loaded, err := loadTrace(path, opts, r.about)
	figures, _ := loaded.Summary.Best()
	switch {
	case err == nil && figures != nil:
		return Result{Summarized: r.withLife(loaded), Failed: errors.Join(r.live.Failed, cutShort)}
	case r.died():
		return r.withoutTrace(ctx, r.whyLost(err))
	case r.live.NoResult != nil:
		return r.withoutTrace(ctx, nil) // The live run knows best why there are no frames.
	case err == nil || errors.Is(err, trace.ErrAppNotShown):
		r.job.AddEvent(sample.Warning("The trace does not show this app's frames, so the report has only what was measured beside it."))
		return r.withoutTrace(ctx, nil)
	default:
		return r.withoutTrace(ctx, fmt.Errorf("the trace cannot be used: %w", err))
	}
}

// withLife gives a trace's report the game's exits, if the live run had no timestamps and so could not be joined with it.
func (r *tracedRun) withLife(loaded result.Summarized) result.Summarized {
	live := r.live.Run
	if r.about.Beside != nil || live == nil || live.StartedAt == nil {
		return loaded
	}
	laterByS := live.StartedAt.Sub(r.about.Started).Seconds()
	loaded.Run.Exits = coll.Map(live.Exits, func(e summary.Exit) summary.Exit {
		e.AtS = units.Round(e.AtS+laterByS, 3)
		return e
	})
	loaded.Run.Unwatched = live.Unwatched
	return loaded.Run.Whole(result.Everything)
}

func loadTrace(path string, opts sample.Options, about source.Circumstances) (result.Summarized, error) {
	file, err := os.Open(path)
	if err != nil {
		return result.Summarized{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return source.LoadCapture(file, opts, about)
}

// withoutTrace returns the result of the live run alone. With a failure, which may be nil, that passes no check.
func (r *tracedRun) withoutTrace(ctx context.Context, failure error) Result {
	ended := r.live
	ended.Failed = errors.Join(ended.Failed, failure)
	if ended.NoResult != nil {
		nothingDrew := len(ended.Layers) == 0
		if nothingDrew && ctx.Err() != nil {
			ended.NoResult = errStoppedAtOnce
		}
		return ended
	}
	if failure != nil {
		r.job.AddEvent(sample.Event{Kind: sample.EventFailure, Text: failure.Error()})
	}
	ended.Summarized, ended.NoResult = r.job.Report()
	return ended
}
