// Package result turns what was measured into a summary. There is one way to that: a Run holds the facts and the data,
// a View says which part is wanted and against which target, and Run.Summarize derives the summary from the two.
package result

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/render"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// Run is one measurement of a game. It holds no figure of the frames: Summarize works those out from its data.
type Run struct {
	Facts
	// Reread, if set, reads the run from its recording or dump. A saved summary uses it for the views that it could only estimate.
	Reread func() (*Run, error)

	data data
}

// Facts are what is known of a run whatever its frames are judged by.
type Facts struct {
	Source    sample.Source
	Label     *string
	StartedAt *time.Time
	Length    time.Duration // 0 if it is not known
	Device    summary.Device
	App       *sample.App
	Setup     sample.Setup
	Notes     []summary.Note

	Layer     summary.Layer
	Layers    []summary.LayerInfo
	Handover  *summary.Handover
	BeforeRun summary.ScenesBefore
	// MayRest is set for a layer that may draw only when touched, unless its rests were left out.
	MayRest bool

	Unfinished bool
	Failures   []string
	Warnings   []summary.Warning // without those that follow from the figures
	Remarks    []string          // on the file that it was read from
	Missing    MissingTime       // all the time without counted frames
	Gaps       []summary.Gap     // when the phone could not be read, whether or not frames were lost
	OpenFrame  *summary.Interval // from the last frame to the end of the run, if that is long
	Away       []Away            // in order
	Exits      []summary.Exit    // nil if the game's life was not watched
	Unwatched  *string           // why it was not watched to the end

	Conditions summary.Conditions
	SeriesDefs series.Defs
	Counters   Counters

	// Part is set for a saved summary that is itself of a part of its run.
	Part     *summary.Excerpt
	CutShort bool
}

// Away is a time in which the game drew nothing, because another activity was in front of it.
type Away struct {
	span.Span
	Activity string // as Android names it, such as org.game/com.ads.AdActivity
}

// Counters are what is counted beside the frames. A part of the run gets only the call stacks, since the others have no times.
type Counters struct {
	Causes  summary.Causes
	Display *summary.Display
	Stages  *render.Stages
	Rests   *summary.Rests
	Renders []render.Frame // of a saved gfxinfo dump
	// CallStacks ranks a trace's call stacks within some times. It is nil without samples.
	CallStacks func(span.Set) []stack.Cluster
}

// Summarized is a Summary with the detail that charts and exports need, where the source has it.
type Summarized struct {
	Summary  summary.Summary
	Timeline timeline.Timeline
	Renders  []render.Frame
	// Layers are all that drew. The Summary leaves out those of other apps.
	Layers []summary.LayerInfo
	// CallStacks is the full ranking, of which the Summary has only the top.
	CallStacks []stack.Cluster
	// Run gives other views.
	Run *Run

	measured span.Set // the times of a part; nil for the whole
}

// TimeIn is how much of the time between two moments belongs to the part that was summarized.
func (s *Summarized) TimeIn(from, to time.Duration) time.Duration {
	if s.measured == nil {
		return to - from
	}
	return s.measured.Intersect(span.Set{span.Of(from, to)}).Length()
}

// MiddleIn is the middle of the longest time between two moments that belongs to the part, or else of all the time between them.
func (s *Summarized) MiddleIn(from, to time.Duration) time.Duration {
	longest := span.Of(from, to)
	if own := s.measured.Intersect(span.Set{longest}); len(own) > 0 {
		longest = slices.MaxFunc(own, func(a, b span.Span) int { return cmp.Compare(a.Length(), b.Length()) })
	}
	return longest.Middle()
}

// Spans gives a series over the time of the part: each change from a timeline, else each step of the summary's overview.
func (s *Summarized) Spans(name series.Name) []series.Span {
	if overview := s.Summary.Overview; overview != nil && s.Timeline.Empty() {
		return overview.Spans(overview.Series[name])
	}
	track := s.Timeline.Readings.Track(name)
	if s.measured == nil {
		return slices.Collect(track.Spans(0, s.Timeline.Latest()))
	}
	var spans []series.Span
	for _, own := range s.measured {
		spans = slices.AppendSeq(spans, track.Within(own.From, min(own.To, s.Timeline.Latest())))
	}
	return spans
}

// LastIn is the last value of a series between two moments that belongs to the part. It is nil if no part ends there.
func (s *Summarized) LastIn(name series.Name, from, to time.Duration) (last *float64) {
	own := s.measured.Intersect(span.Set{span.Of(from, to)})
	if len(own) == 0 || s.measured.Holds(span.Of(to, to+1)) {
		return nil
	}
	final := own[len(own)-1]
	for held := range s.Timeline.Readings.Track(name).Within(final.From, final.To) {
		last = &held.Value
	}
	return last
}

// As gives another view. s must be of the whole run.
func (s *Summarized) As(v View) (Summarized, error) {
	samePart := s.Run.excerpt(v) == nil && s.Run.Part == nil
	sameTarget := v.Target.FPS == 0 || v.Target == s.Run.data.target()
	if samePart && sameTarget && v.Pace == nil && len(v.NotPlay) == 0 {
		return *s, nil
	}
	return s.Run.Summarize(v)
}

// Light returns the run without its timeline, if that can be read again. Hundreds of such runs fit into memory.
// s must be of the whole run.
func (s *Summarized) Light() *Run {
	if s.Run.Reread == nil || s.Timeline.Empty() {
		return s.Run
	}
	whole := s.Summary
	whole.Overview = nil
	light := Saved(whole)
	light.Reread = s.Run.Reread
	return light
}
