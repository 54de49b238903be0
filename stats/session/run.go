package session

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// purpose says what a result.Run is made for. A glance must cost the same however long the run is.
type purpose int

const (
	forAGlance purpose = iota
	forSegments
	asIfEnded
)

// run gathers the facts and the data of the run so far. They stay as they are while the session goes on.
func (s *Session) run(why purpose) (*result.Run, result.Counted) {
	total := s.layers.Totals()
	counted := result.Count(&total.Whole, frames.ChooseTarget(s.opts.TargetFPS, total.Vote))
	_, basis := counted.Best()
	measured := result.Measured{
		Counted:  counted,
		Followed: s.layers.Choice() != nil,
		Voted:    frames.IsVote(total.Vote),
		Timeline: timeline.Timeline{
			End:      s.now,
			Readings: s.readings.Clone(),
			Threads:  s.threads.Clone(),
			Markers:  s.markers.list,
			Surfaces: s.layers.Histories(),
			Pacing:   counted.Pacing,
			Basis:    basis,
			Traces:   s.traces,
			Pictures: s.pictures.all,
		},
		ReadingsEnd:   s.readingsEnd(),
		NeverRead:     s.whyNeverRead(),
		Memory:        s.memoryGrowth(why),
		PostToAcquire: total.PostToAcquire,
	}
	if len(total.PhoneFPS) == 1 {
		measured.PhoneFPS = &total.PhoneFPS[0]
	}
	if why != forAGlance {
		measured.Timeline.Rests = s.layers.RestTimes()
		measured.SegmentStarts = s.segmentStarts()
		measured.SegmentTallies = s.segmentTallies(len(measured.SegmentStarts))
	}

	facts := s.facts(total)
	facts.Exits = s.exits(&measured.Timeline)
	if s.stoppedByCleanUp(facts.Exits) {
		facts.Failures = append(facts.Failures, "the connection was lost, so the phone's clean-up stopped the game")
	}
	measured.Timeline.Marks = s.marks.With(s.addMissing(&facts, basis, why))
	facts.Counters.Rests = s.layers.Rests(basis)
	if why != forAGlance && s.traces.HasStacks() {
		facts.Counters.CallStacks = s.traces.StacksIn
	}
	facts.Warnings = s.warningsFor(facts.Missing, total)
	// A trace tells rests from frames by itself, but not once they are as long as a pause.
	restsLeftOut := s.opts.IdleOver > 0 || s.opts.RestsMarked && len(facts.Missing.Pauses) == 0
	facts.MayRest = facts.MayRest && !restsLeftOut

	if !slices.Equal(s.foundIn, facts.Layer.Surfaces) {
		s.found = result.TroubleCache{}
		s.foundIn = facts.Layer.Surfaces
	}
	return result.New(facts, measured, &s.found), counted
}

// facts are those that do not follow from the frame times.
func (s *Session) facts(total *layer.Totals) result.Facts {
	choice := s.layers.Choice()
	if choice == nil {
		choice = &layer.Choice{Identity: sample.Identity{Package: s.opts.Filter.Package, Kind: sample.Window}, Surfaces: []string{}}
	}
	conditions, refreshHz := s.conditions(total)
	conditions.GameMode = maybe.Of(choice.GameMode)
	rendered := s.renders[choice.Package]
	facts := result.Facts{
		Source:     s.opts.Source,
		Label:      maybe.Of(s.opts.Label),
		Length:     s.now,
		Device:     summary.DeviceOf(s.phone, refreshHz),
		App:        &sample.App{},
		Setup:      s.opts.Setup.With(nil),
		Notes:      s.listedNotes(),
		Layer:      summary.Layer{Name: maybe.Of(choice.Name), Package: maybe.Of(choice.Package), Surfaces: choice.Surfaces},
		Layers:     s.layers.List(s.moment()),
		Handover:   choice.Handover,
		BeforeRun:  s.scenes.until(s.origin),
		MayRest:    choice.Kind != sample.SurfaceView,
		Unfinished: s.unfinished,
		Unwatched:  s.unwatched,
		Failures:   append([]string{}, s.failures...),
		Conditions: conditions,
		SeriesDefs: s.readings.Defs(),
		Counters:   result.Counters{Causes: s.causes(total, rendered, choice.Kind), Stages: rendered.Stages()},
	}
	if !s.started.IsZero() {
		facts.StartedAt = new(s.started.Add(s.origin).Truncate(time.Millisecond))
	}
	if i := slices.IndexFunc(s.apps, func(a sample.App) bool { return a.Package == choice.Package }); i >= 0 {
		facts.App = &s.apps[i]
	}
	return facts
}

// addMissing fills in the time without frames, and returns the layer's marks for it.
func (s *Session) addMissing(facts *result.Facts, basis frames.Basis, why purpose) []timeline.Mark {
	course := layer.Course{End: s.now, Gaps: s.gaps, Exits: facts.Exits, Finished: s.playedToEnd(facts.Exits), Silent: s.silent}
	facts.Missing = result.UnknownMissingTime()
	var absences []summary.Absence
	if basis != "" && s.opts.Source.Traits().Times {
		absences = s.layers.Absences(basis, course)
		asked := s.now
		if cutOff, some := s.cutOff(facts.Exits); some && why == asIfEnded {
			absences = append(absences, cutOff)
			asked = cutOff.To
		}
		facts.Missing = result.MissingTimeOf(absences, asked)
		if s.opts.Source.Traits().Live {
			facts.OpenFrame = s.layers.OpenFrame(course)
			facts.Away = s.away(course)
		}
	}

	marks := s.layers.Marks(absences, course)
	facts.Gaps = []summary.Gap{}
	for _, m := range slices.SortedStableFunc(slices.Values(slices.Concat(s.gaps, marks)), timeline.ByStart) {
		if m.Kind == timeline.MarkGap {
			facts.Gaps = append(facts.Gaps, summary.Gap{Interval: summary.IntervalOf(span.Of(m.From, m.To)), Cause: m.Text})
		}
	}
	return marks
}

func (s *Session) away(course layer.Course) (out []result.Away) {
	if s.endedAt != nil && *s.endedAt < s.origin {
		course.EndedBefore = new(*s.endedAt - s.origin)
	}
	for _, a := range s.layers.Away(course) {
		out = append(out, result.Away{Span: a.Span, Activity: string(a.Activity)})
	}
	return out
}

// cutOff is what is left of the time that the user asked for.
func (s *Session) cutOff(exits []summary.Exit) (_ summary.Absence, some bool) {
	rest := span.Of(s.now, s.opts.Warmup+s.opts.Duration-s.origin)
	if s.opts.Duration == 0 || s.playedToEnd(exits) || rest.Length() <= frames.CountingLag {
		return summary.Absence{}, false
	}
	cause := "the run was stopped early"
	if len(s.failures) > 0 {
		cause = "the run ended early" // A failure may have ended it, and not the user.
	}
	if summary.FirstCrash(exits) != nil {
		cause += ", after the crash"
	}
	return summary.Absence{Span: rest, Kind: summary.MissingCutOff, Cause: cause}, true
}

// warningsFor lists what a reader must know before trusting the figures, but for what follows from the figures themselves.
func (s *Session) warningsFor(missing result.MissingTime, total *layer.Totals) []summary.Warning {
	out := slices.Concat(s.layers.Caveats(), s.warnings)
	if lost := summary.MissingS(missing.Parts, summary.MissingUncounted); lost > 0 {
		kind := summary.Uncounted
		if s.phone.StallsOnDrop() {
			kind = summary.StallsOnDrop
		}
		out = append(out, summary.Warning{Kind: kind, X: lost})
	}
	if s.warmingUp() {
		out = append(out, summary.Warning{Kind: summary.WarmingUp})
	}
	if total.Whole.Assumed {
		out = append(out, summary.Warning{Kind: summary.RateAssumed})
	}
	return out
}
