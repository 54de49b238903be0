package source

import (
	"io"
	"time"

	"frametop/device/internal/symbols"
	"frametop/device/perfetto"
	"frametop/stats"
	"frametop/stats/stack"
)

// Circumstances are what the one who captured a trace knows beyond it.
type Circumstances struct {
	Started  time.Time
	Phone    stats.Phone
	Warnings []string
	Capture  stats.Capture
	Watchdog bool
	Sampled  bool // call stacks were asked for
}

// LoadCapture summarises a trace that was just captured. It takes the source from opts too.
func LoadCapture(file io.ReadSeeker, opts stats.Options, c Circumstances) (stats.Run, error) {
	pass := func(read func() error) error {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return read()
	}
	var trace *perfetto.File
	if err := pass(func() (err error) { trace, err = perfetto.ReadRing(file, c.Watchdog); return err }); err != nil {
		return stats.Run{}, err
	}
	trace.Started, trace.Phone, trace.Capture, trace.Warnings = c.Started, c.Phone, c.Capture, append(trace.Warnings, c.Warnings...)
	if c.Sampled && trace.Sampler == nil {
		trace.Sampler = &stats.Sampler{}
	}
	if trace.Sampler != nil {
		trace.Sampler.Read = func(pids []int32, wanted func(time.Duration) bool, visit func(stack.Sample, bool)) (warnings []string, err error) {
			if opts.Symbols == "" {
				return nil, pass(func() error { return trace.ReadSamples(file, nil, pids, wanted, visit) })
			}
			folder, err := symbols.Open(opts.Symbols)
			if err != nil {
				return nil, err
			}
			err = pass(func() error { return trace.ReadSamples(file, folder.Name, pids, wanted, visit) })
			return folder.Warnings, err
		}
	}
	return trace.Report(opts, func(pid int32, into *stats.Stacks) error {
		return pass(func() error { return trace.ReadSlices(file, pid, into) })
	})
}
