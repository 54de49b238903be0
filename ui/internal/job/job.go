// Package job owns a run's life: its source, warm-up, session, recording, autosave and result.
// Every command that measures goes through it.
package job

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/internal/guard"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/report"
)

// Plan is what to measure, and where to keep it.
type Plan struct {
	Phone   link.Phone
	Poll    device.Config // with the warm-up and the duration
	Options sample.Options
	// PhoneTarget, if set, gives the target for a phone, or 0. A target in Options comes first.
	PhoneTarget func(summary.Device) float64
	Stages      bool
	Record      string // a new file, or empty
	// RecordTo takes the recording in place of a file.
	RecordTo io.Writer
	Files    []outfile.File // refreshed as the run goes
	// View is what the result and its reports are of. It may ignore scenes, but not pick one, which the run might lack.
	View result.View
	// SavedView is the same for a JSON file, which is the record of the run.
	SavedView result.View
	// DefaultFile saves a JSON summary under a name made of the package and the time.
	DefaultFile bool
	// RecordBeside saves the recording beside that summary at the end, unless the run is recorded anyway.
	RecordBeside bool
	Ring         Ring // the flight recorder
	// OpenEnded makes the duration only a limit, so that to end sooner leaves nothing missing.
	OpenEnded bool
	// Until, if set, is asked after each round of reading, and ends the run with true.
	Until func(*live.Monitor) bool
}

// Job is a run that has been prepared.
type Job struct {
	*live.Monitor
	recording *recordingFile
	scratch   *scratchRecording // for Plan.RecordBeside, or nil
	saver     saver
	flight    *flightRecorder // nil without Plan.Ring
	until     func(*live.Monitor) bool
}

// New claims the recording's file. Finish must follow.
func New(p Plan) (*Job, error) {
	isRecorded := p.Record != "" || p.RecordTo != nil
	if p.RecordBeside && p.DefaultFile && !isRecorded {
		return newJobWithScratch(p)
	}
	if p.Record == "" {
		return newJob(p, p.RecordTo)
	}
	file, err := createRecording(p.Record)
	if err != nil {
		return nil, err
	}
	j, err := newJob(p, file)
	if err != nil {
		return nil, errors.Join(err, file.close(false))
	}
	j.recording = file
	j.RecordExcerptsAs(func(name string) string { return report.Rebase(name, p.SummaryDir(), filepath.Dir(p.Record)) })
	return j, nil
}

func newJobWithScratch(p Plan) (*Job, error) {
	scratch := newScratchRecording()
	j, err := newJob(p, scratch)
	if err != nil {
		scratch.remove()
		return nil, err
	}
	j.scratch = scratch
	j.HideRecording()
	return j, nil
}

func newJob(p Plan, record io.Writer) (*Job, error) {
	// A recording keeps microseconds, and must give the same result.
	p.Poll.Warmup = p.Poll.Warmup.Truncate(time.Microsecond)
	p.Poll.Duration = (p.Poll.Duration + time.Microsecond - 1).Truncate(time.Microsecond)
	p.Poll.CrashMessages = p.Options.CrashMessages
	p.Options.Warmup = p.Poll.Warmup
	p.Options.Duration = p.Poll.Duration
	if p.OpenEnded {
		p.Options.Duration = 0
	}
	p.Options.Setup.Ring = p.Ring.Setup()
	run, err := live.NewMonitor(p.Phone, p.Poll, p.Options, record)
	run.TargetByPhone(p.PhoneTarget)
	if p.Stages {
		run.EnableStages()
	}
	files := saver{files: p.Files, byDefault: p.DefaultFile, view: p.View, savedView: p.SavedView, tracesFrom: p.SummaryDir()}
	j := &Job{Monitor: run, until: p.Until, saver: files}
	if p.Ring.isOn() {
		j.flight = newFlightRecorder(&p, run)
	}
	return j, err
}

// Result is how a run ended.
type Result struct {
	// Summarized is of the plan's View. It lists the layers even if there is no result.
	result.Summarized
	// NoResult says why there are no figures, or is nil.
	NoResult error
	// Failed is anything else that went wrong. The figures stand.
	Failed  error
	Written []string
	// NotBeside says why the recording could not be saved beside the summary. That is no failure of the run.
	NotBeside error
	// NoProfile says that a profile was asked for, and no hitch was saved to make one of. That is not a failure.
	NoProfile bool
}

// Err is nil only if all went well.
func (r *Result) Err() error { return errors.Join(r.Failed, r.NoResult) }

// Finish measures until the duration is over, ctx ends or beside returns, and then saves the result, whatever has failed.
// beside may be nil. It shows or drives the run, and must return when its context ends.
func (j *Job) Finish(ctx context.Context, beside func(context.Context) error) (r Result) {
	if j.scratch != nil {
		defer j.scratch.remove()
	}
	r.Failed = j.measure(ctx, beside)
	started := j.State(false).Started
	if j.recording != nil {
		r.Failed = errors.Join(r.Failed, j.recording.close(started))
	}
	if r.Failed != nil && !started {
		return Result{NoResult: r.Failed}
	}
	var saveErr error
	whole, noResult := j.Report()
	if j.flight != nil && j.flight.hadNothingToSave(&whole.Summary) {
		r.NoProfile = slices.ContainsFunc(j.saver.files, isProfile)
		j.saver.files = coll.Without(j.saver.files, isProfile)
	}
	r.Summarized = j.saver.shown(&whole)
	r.NoResult = noResult
	if r.NoResult == nil {
		r.Written, saveErr = j.saver.finish(&whole)
	} else {
		saveErr = j.saver.withdraw()
	}
	r.Failed = errors.Join(r.Failed, saveErr)
	if j.flight != nil && len(j.flight.folder.kept) > 0 {
		r.Written = append(r.Written, j.flight.folder.path+string(filepath.Separator))
	}
	if j.scratch != nil && r.NoResult == nil && saveErr == nil {
		path := strings.TrimSuffix(j.saver.defaultFile.Path, ".json") + ".jsonl"
		r.NotBeside = guard.Call(func() error { return j.saveBeside(path, &whole) })
		if r.NotBeside == nil {
			r.Written = append(r.Written, path)
		}
	}
	return r
}

func (j *Job) measure(ctx context.Context, beside func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	j.AfterEachRound(func() {
		if j.flight != nil {
			j.flight.wake()
		}
		if j.until != nil && ctx.Err() == nil && j.until(j.Monitor) {
			stop()
		}
	})
	if j.flight != nil {
		j.flight.begin(ctx)
		j.AtEnd(j.flight.end)
	}
	var measureErr, besideErr error
	var wg sync.WaitGroup
	wg.Go(func() {
		defer stop()
		measureErr = j.Measure(ctx)
	})
	wg.Go(func() { j.saver.keepFresh(ctx, j.Monitor) })
	if beside != nil {
		besideErr = guard.Call(func() error { return beside(ctx) })
		stop()
	}
	wg.Wait()
	return errors.Join(measureErr, besideErr)
}
