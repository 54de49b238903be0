package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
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

func (e *NoFramesError) Error() string {
	const listed = 20
	var b strings.Builder
	switch {
	case e.Silent:
		return "no frames: the layer presented none while it was measured"
	case len(e.Layers) == 0:
		return "no frames: no layer presented any. Was the game drawing, with the screen on?"
	case e.Filter == sample.Filter{}:
		b.WriteString("no frames from an app: only system UI drew:")
	default:
		fmt.Fprintf(&b, "no layer matches %s. These drew:", e.Filter)
	}
	for _, l := range e.Layers[:min(len(e.Layers), listed)] {
		fmt.Fprintf(&b, "\n  %s (%s)", l.Name, words.Plural(l.Frames, "frame"))
	}
	if len(e.Layers) > listed {
		fmt.Fprintf(&b, "\n  and %d more", len(e.Layers)-listed)
	}
	return b.String()
}

// Report returns the whole result so far, or ErrWarmingUp, or a *NoFramesError.
// What is left of Options.Duration counts as missing.
func (s *Session) Report() (result.Run, error) {
	run := s.summarize(true)
	s.Complete(&run)
	run.Chart()
	switch {
	case s.warmingUp():
		return result.Run{Summary: summary.Summary{Layers: run.Summary.Layers, Exits: run.Summary.Exits}}, ErrWarmingUp
	case run.Summary.Basis == nil && (s.opts.Source != sample.FromGfxinfo || run.Summary.Stages == nil):
		return run, &NoFramesError{s.opts.Filter, run.Summary.Layers, s.layers.Choice() != nil}
	}
	return run, nil
}

// WithoutResult is the summary of a run that gave no figures. about says whose run it was, and has its EventFailures.
func WithoutResult(opts sample.Options, about sample.Sample) summary.Summary {
	opts.Warmup = 0
	s := New(opts)
	s.Add(about)
	run := s.summarize(false)
	s.Complete(&run)
	return run.Summary
}

// Complete adds to a Snapshot's run what costs more the longer the run is: segments, series and threads.
// The session must not have gone on since.
func (s *Session) Complete(run *result.Run) {
	sum := &run.Summary
	sum.Segments, sum.PooledSegments = s.segments(&run.Timeline)
	sum.Series, sum.SeriesNotMeasured = s.series()
	sum.Threads = s.threads.Busiest(0, s.readingsEnd(), result.ThreadsListed)
}

// summarize leaves out what Complete adds. ended says that no more will come.
func (s *Session) summarize(ended bool) (run result.Run) {
	total, choice := s.layers.Totals(), s.layers.Choice()
	aim := frames.ChooseTarget(s.opts.TargetFPS, total.Vote)
	sum, kind := s.describe(total, choice, aim)
	e := verdict.Evidence{Summary: sum}
	sum.Figures, e.Frames = total.Whole.Figures(aim)
	_, basis := sum.Best()
	e.Pacing = frames.NewPacing(e.Frames, aim)
	if sum.Timestats != nil && len(total.PhoneFPS) == 1 {
		sum.Timestats.DeviceAvgFPS = &total.PhoneFPS[0]
	}
	run.Timeline = timeline.Timeline{
		End: s.now, Readings: s.readings.Clone(), Threads: s.threads.Clone(),
		Markers: s.markers.list, Surfaces: s.layers.Histories(), Pacing: e.Pacing, Basis: basis, Traced: s.traced, Pictures: s.pictures.all,
	}
	sum.SetExits(s.exits(&run.Timeline))
	run.Timeline.Marks = s.marks.With(s.noteMissing(sum, basis, ended))
	sum.Rests, sum.Warnings = s.layers.Rests(basis), s.caveats(sum, total)
	s.explain(&e, &run.Timeline, &total.PostToAcquire)
	e.Memory = s.memoryGrowth(ended)
	e.MayRest = kind != sample.SurfaceView && s.opts.IdleOver == 0 && (!s.opts.RestsMarked || len(sum.Pauses) > 0)
	verdict.Judge(e)
	run.Summary = *sum
	return run
}

// describe begins a summary with all that does not follow from the frame times.
func (s *Session) describe(total *layer.Totals, choice *layer.Choice, aim frames.Target) (*summary.Summary, sample.LayerKind) {
	sum := &summary.Summary{
		Schema: summary.Schema, Unfinished: s.unfinished, Source: s.opts.Source, Label: maybe.Of(s.opts.Label), DurationS: maybe.Of(units.Seconds(s.now)),
		Missing: []summary.Missing{}, Gaps: []summary.Gap{}, Pauses: []summary.Period{}, Segments: []summary.Segment{},
		Layers: s.layers.List(s.moment()), Notes: s.opts.Notes.With(nil), Failures: append([]string{}, s.failures...), App: &sample.App{},
	}
	if !s.started.IsZero() {
		sum.StartedAt = new(s.started.Add(s.origin).Truncate(time.Millisecond))
	}
	if choice != nil {
		sum.TargetFPS = &aim.FPS
	}
	choice = cmp.Or(choice, &layer.Choice{Identity: sample.Identity{Package: s.opts.Filter.Package, Kind: sample.Window}, Surfaces: []string{}})
	sum.Layer, sum.Handover = summary.Layer{Name: maybe.Of(choice.Name), Package: maybe.Of(choice.Package), Surfaces: choice.Surfaces}, choice.Handover
	if i := slices.IndexFunc(s.apps, func(a sample.App) bool { return a.Package == choice.Package }); i >= 0 {
		sum.App = &s.apps[i]
	}
	conditions, refreshHz := s.conditions(total)
	conditions.GameMode = maybe.Of(choice.GameMode)
	sum.Conditions, sum.Device = conditions, summary.DeviceOf(s.phone, refreshHz)
	sum.Stages, sum.Causes = s.renders[choice.Package].Stages(), s.causes(total, s.renders[choice.Package], choice.Kind)
	return sum, choice.Kind
}

// noteMissing fills in the time without frames, and returns the layer's marks for it.
func (s *Session) noteMissing(e *summary.Summary, basis frames.Basis, ended bool) []timeline.Mark {
	course := layer.Course{End: s.now, Gaps: s.gaps, Exits: e.Exits, Finished: s.finished}
	var absences []summary.Absence
	if basis != "" && s.opts.Source.Traits().Times {
		absences = s.layers.Absences(basis, course)
		asked := s.now
		if rest := span.Of(s.now, s.opts.Warmup+s.opts.Duration-s.origin); ended && s.opts.Duration > 0 && !s.finished && rest.Length() > frames.CountingLag {
			why := "the run was stopped early"
			if e.FirstCrash() != nil {
				why += ", after the crash"
			}
			absences, asked = append(absences, summary.Absence{Span: rest, Kind: summary.MissingCutOff, Cause: why}), rest.To
		}
		e.NoteMissing(absences, asked)
		if s.opts.Source.Traits().Live {
			e.OpenFrame = s.layers.OpenFrame(course)
		}
	}
	marks := s.layers.Marks(absences, course)
	for _, m := range slices.SortedStableFunc(slices.Values(slices.Concat(s.gaps, marks)), timeline.ByStart) {
		if m.Kind == timeline.MarkGap {
			e.Gaps = append(e.Gaps, summary.Gap{Period: summary.PeriodOf(span.Of(m.From, m.To)), Cause: m.Text})
		}
	}
	return marks
}

// caveats lists what a reader must know before trusting the figures.
func (s *Session) caveats(sum *summary.Summary, total *layer.Totals) []summary.Warning {
	out := append(append([]summary.Warning{}, s.layers.Caveats()...), s.warnings...)
	if lost := sum.MissingS(summary.MissingUncounted); lost > 0 {
		out = append(out, summary.Warning{Kind: maybe.Either(s.phone.StallsOnDrop(), summary.StallsOnDrop, summary.Uncounted), X: lost})
	}
	if s.warmingUp() {
		out = append(out, summary.Warning{Kind: summary.WarmingUp})
	}
	if total.Whole.Assumed {
		out = append(out, summary.Warning{Kind: summary.RateAssumed})
	}
	return append(out, sum.Caveats()...)
}
