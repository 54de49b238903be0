package session

import (
	"errors"
	"fmt"

	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// ErrWarmingUp is Report's error until the warm-up is over: its frames are no result.
var ErrWarmingUp = errors.New("no result: the run has not got past its warm-up")

// NoFramesError says why there is nothing to report on, and names the layers that exist.
type NoFramesError struct {
	Filter sample.Filter
	Layers []summary.LayerInfo
	Silent bool // a layer was chosen, but presented nothing while it was measured
}

// Error names no layer, since it may be saved in a file that is handed on.
func (e *NoFramesError) Error() string {
	switch {
	case e.Silent:
		return "no frames: the layer presented none while it was measured"
	case len(e.Layers) == 0:
		return "no frames: no layer presented any. Was the game drawing, with the screen on?"
	case e.Filter == sample.Filter{}:
		return "no frames from an app: only system UI drew"
	}
	return fmt.Sprintf("no layer matches %s", e.Filter)
}

// Others lists the layers that could be followed, one to a line. It is empty if there are none.
func (e *NoFramesError) Others() (lines []string) {
	const listed = 20
	if e.Silent {
		return nil
	}
	for _, l := range e.Layers[:min(len(e.Layers), listed)] {
		lines = append(lines, fmt.Sprintf("  %s (%s)", l.Name, words.Plural(l.Frames, "frame")))
	}
	if len(e.Layers) > listed {
		lines = append(lines, fmt.Sprintf("  and %d more", len(e.Layers)-listed))
	}
	return lines
}

// Run returns the run so far, for any view of it, with what is left of Options.Duration as missing time.
// Its error is ErrWarmingUp or a *NoFramesError. The run then still has its layers and its exits.
func (s *Session) Run() (*result.Run, error) {
	run, counted := s.run(asIfEnded)
	onlyRenderTimes := s.opts.Source == sample.FromGfxinfo && run.Counters.Stages != nil
	switch {
	case s.warmingUp():
		known := summary.Summary{Source: run.Source, Device: run.Device, App: run.App, Layers: run.Layers, Exits: run.Exits, Notes: run.Notes}
		return result.Saved(known), ErrWarmingUp
	case !counted.HasFrames() && !onlyRenderTimes:
		return run, &NoFramesError{Filter: s.opts.Filter, Layers: run.Layers, Silent: s.layers.Choice() != nil}
	}
	return run, nil
}

// Report is the summary of the whole Run.
func (s *Session) Report() (result.Summarized, error) {
	run, err := s.Run()
	return run.Whole(result.Everything), err
}

// WithoutFrames is a run that gave no figures. about says whose run it was, and has its EventFailures.
func WithoutFrames(opts sample.Options, about sample.Sample) *result.Run {
	opts.Warmup = 0
	s := New(opts)
	s.Add(about)
	run, _ := s.run(asIfEnded)
	return run
}
