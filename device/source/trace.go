package source

import (
	"io"
	"time"

	"frametop/device/internal/symbols"
	"frametop/device/perfetto"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/stack"
	"frametop/stats/trace"
)

// Circumstances are what the one who captured a trace knows beyond it.
type Circumstances struct {
	Started  time.Time
	Phone    sample.Phone
	Warnings []string
	Failures []string
	Capture  trace.Capture
	Beside   *trace.Live
	Watchdog bool
	Sampled  bool // call stacks were asked for
}

// LoadCapture summarises a trace that was just captured. It takes the source from opts too.
func LoadCapture(file io.ReadSeeker, opts sample.Options, c Circumstances) (result.Summarized, error) {
	parsed, reader, err := openTrace(file, opts, c)
	if err != nil {
		return result.Summarized{}, err
	}
	return parsed.Report(opts, reader)
}

// SearchExcerpt finds the causes of a live run's hitches in a trace that was saved from a ring. Of opts it uses the symbols.
func SearchExcerpt(file io.ReadSeeker, opts sample.Options, sampled bool, run trace.ExcerptOf) (trace.Searched, error) {
	parsed, reader, err := openTrace(file, opts, Circumstances{Watchdog: true, Sampled: sampled})
	if err != nil {
		return trace.Searched{}, err
	}
	return parsed.SearchExcerpt(run, reader)
}

// openTrace makes the first pass over a trace, and prepares the others.
func openTrace(file io.ReadSeeker, opts sample.Options, c Circumstances) (*perfetto.File, trace.Reader, error) {
	pass := func(read func() error) error {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return read()
	}
	var parsed *perfetto.File
	err := pass(func() (err error) {
		parsed, err = perfetto.ReadFrames(file, c.Watchdog)
		return err
	})
	if err != nil {
		return nil, trace.Reader{}, err
	}
	parsed.Started = c.Started
	parsed.Phone = c.Phone
	parsed.Capture = c.Capture
	parsed.Warnings = append(parsed.Warnings, c.Warnings...)
	parsed.Failures = append(parsed.Failures, c.Failures...)
	parsed.Beside = c.Beside
	if c.Sampled && parsed.Sampler == nil {
		parsed.Sampler = &trace.Sampler{}
	}
	if parsed.Sampler != nil {
		parsed.Sampler.Read = func(pids []int32, wanted func(time.Duration) bool, visit func(stack.Sample, bool)) ([]string, error) {
			if opts.Symbols == "" {
				return nil, pass(func() error { return parsed.ReadSamples(file, nil, pids, wanted, visit) })
			}
			folder, err := symbols.Open(opts.Symbols)
			if err != nil {
				return nil, err
			}
			err = pass(func() error { return parsed.ReadSamples(file, folder.Name, pids, wanted, visit) })
			return folder.Warnings, err
		}
	}
	return parsed, trace.Reader{
		Slices: func(pid int32, into *trace.SliceTree) error {
			return pass(func() error { return parsed.ReadSlices(file, pid, into) })
		},
		Schedule: func(into *trace.Schedule) error { return pass(func() error { return parsed.ReadSchedule(file, into) }) },
	}, nil
}
