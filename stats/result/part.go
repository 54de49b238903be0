package result

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// ThreadsListed is the number of threads in a summary.
const ThreadsListed = 12

// Part picks a part of a run. The zero value is all of it.
type Part struct {
	Segment    string        // all segments of this name
	From, To   time.Duration // a To of 0 is the end
	MayBeEmpty bool          // of frames, as a loading screen is
}

// ErrNoTimeline is Cut's error for a time in a file that does not hold each frame.
var ErrNoTimeline = errors.New("this file does not say when each frame came, so a part of its time needs the run's recording")

// Cut returns a part of the run as if it were a run. What is counted only for the whole becomes not measured.
func (r *Run) Cut(p Part) (Run, error) {
	whole, excerpt := &r.Summary, summary.Excerpt{Segment: maybe.Of(p.Segment), FromS: maybe.Of(units.Seconds(p.From)), ToS: maybe.Of(units.Seconds(p.To))}
	switch {
	case p.Segment == "" && p.From+p.To == 0, whole.Part != nil && reflect.DeepEqual(*whole.Part, excerpt):
		return *r, nil
	case whole.Part != nil:
		return Run{}, fmt.Errorf("the summary is of one part already, %s; another needs the whole run", whole.Part)
	case p.From+p.To > 0 && r.Timeline.Empty():
		return Run{}, ErrNoTimeline
	}
	asked, err := timesOf(whole, p)
	if err != nil {
		return Run{}, err
	}
	end := units.FromMillis(1000 * maybe.Value(whole.DurationS))
	measured := asked.Minus(span.Set{span.Of(end, span.All.To)})

	out := Run{Summary: *whole, Timeline: r.Timeline.Only(measured)}
	s := &out.Summary
	s.Part, s.DurationS = &excerpt, new(units.Seconds(measured.Length()))
	scene := r.sceneOf(p, measured)
	s.Figures = scene.Figures
	if m, _ := s.Best(); m == nil && !p.MayBeEmpty {
		return Run{}, fmt.Errorf("the part %s has no frames; the run is %.1f s long", excerpt, end.Seconds())
	}
	keepMissing(s, asked, end)
	keepEvents(s, asked, end, scene.WorstHitch)
	keepReadings(s, scene.Series, measured)
	s.Threads, s.CutShort = scene.Threads, p.Segment != "" && p.To == 0 && whole.Segments[len(whole.Segments)-1].Name == p.Segment
	if r.StacksIn != nil {
		out.SetCallStacks(r.StacksIn(measured))
		s.Causes.NotMeasured.CallStacks = maybe.If(len(out.CallStacks) == 0, "no janky frame of this part was sampled")
	}
	e := verdict.Evidence{Summary: s}
	if s.FirstCrash() == nil {
		e.Outside = whole.FirstCrash()
	}
	if t := &r.Timeline; !t.Empty() {
		e.Late, e.SegmentOf = t.HitchesIn(measured), t.SegmentOf
		s.Hitches = append([]cause.Hitch{}, e.Late.Longest...)
		for i := range s.SlowStretches {
			st := &s.SlowStretches[i]
			if f := t.Frames(units.FromSeconds(st.StartS), units.FromSeconds(st.StartS+st.DurationS)); f.Ms > 0 {
				st.AvgFPS = units.Round(1000*f.Count/f.Ms, 1)
			}
		}
		if len(measured) == 1 {
			e.Memory = t.Readings.MemoryGrowth(measured[0].From, measured[0].To)
			if s.Threads == nil {
				s.Threads = r.Timeline.Threads.Busiest(measured[0].From, measured[0].To, ThreadsListed)
			}
		}
	}
	s.Warnings = append(coll.Without(s.Warnings, summary.Warning.OfFigures), s.Caveats()...)
	verdict.Judge(e)
	return out, nil
}

// timesOf includes what a signal cut off the run's end, which was asked for too.
func timesOf(s *summary.Summary, p Part) (span.Set, error) {
	end := units.FromMillis(1000 * maybe.Value(s.DurationS))
	asked := end
	for _, m := range s.Missing {
		asked = max(asked, m.Span().To)
	}
	window := span.Of(p.From, cmp.Or(p.To, asked))
	if p.Segment == "" {
		return span.Union([]span.Span{window}), nil
	}
	var set []span.Span
	for i, seg := range s.Segments {
		if within := seg.Span(); seg.Name == p.Segment {
			if i == len(s.Segments)-1 {
				within.To = asked
			}
			set = append(set, within.Clip(window))
		}
	}
	if len(set) > 0 {
		return span.Union(set), nil
	}
	var names []string
	for _, seg := range s.Scenes() {
		names = append(names, fmt.Sprintf("%q", seg.Name))
	}
	return nil, fmt.Errorf("the run has no segment %q; it has %s", p.Segment, cmp.Or(strings.Join(names, ", "), "no markers"))
}

// sceneOf gives a part's figures and readings. Those of a segment are the ones that the summary lists.
func (r *Run) sceneOf(p Part, set span.Set) (out summary.Segment) {
	if scenes := coll.Without(r.Summary.Scenes(), func(s summary.Segment) bool { return s.Name != p.Segment }); p.From+p.To == 0 && len(scenes) == 1 {
		return scenes[0]
	}
	out.Figures, out.Series = r.Timeline.FiguresWithin(set), series.Set{}
	for _, within := range set {
		out.Pool(&summary.Segment{Period: summary.PeriodOf(within), Series: r.Timeline.Readings.Figures(within.From, within.To)})
	}
	return out
}

func keepMissing(s *summary.Summary, asked span.Set, end time.Duration) {
	overlaps := func(p summary.Period) bool { return len(asked.Touching(p.Span())) > 0 }
	s.Gaps = coll.Without(s.Gaps, func(g summary.Gap) bool { return !overlaps(g.Period) })
	var absences []summary.Absence
	reached := end
	for _, m := range s.Missing {
		reached = max(reached, m.Span().To)
		for _, within := range asked.Touching(m.Span()) {
			// A scene is logged a moment before its first frame, and the pause up to there is the last scene's.
			if part := within.Clip(m.Span()); m.Kind != summary.MissingPause || part.Length() > frames.FrozenLimit {
				absences = append(absences, summary.Absence{Span: part, Kind: m.Kind, Cause: m.Cause})
			}
		}
	}
	for _, late := range asked.Minus(span.Set{span.Of(0, reached+frames.CountingLag)}) {
		absences = append(absences, summary.Absence{Span: late, Kind: summary.MissingCutOff, Cause: "the run had ended"})
	}
	s.Missing, s.Pauses = []summary.Missing{}, []summary.Period{}
	s.NoteMissing(absences, asked.Length())
}

func keepEvents(s *summary.Summary, set span.Set, end time.Duration, worst *cause.Hitch) {
	outside := func(startS, durationS float64) bool {
		return !set.Holds(summary.Period{StartS: startS, DurationS: durationS}.Span())
	}
	s.Segments = coll.Without(s.Segments, func(seg summary.Segment) bool {
		return (span.Set{seg.Span()}).Minus(set).Length() > time.Millisecond || seg.DurationS == 0
	})
	s.PooledSegments = coll.Without(s.PooledSegments, func(seg summary.Segment) bool {
		return !reflect.DeepEqual(*s.Part, summary.Excerpt{Segment: &seg.Name})
	})
	s.Hitches = coll.Without(s.Hitches, func(h cause.Hitch) bool { return outside(h.AtS, h.Ms/1000) })
	if len(s.Hitches) == 0 && worst != nil {
		s.Hitches = []cause.Hitch{*worst}
	}
	s.SetExits(coll.Without(s.Exits, func(e summary.Exit) bool { return outside(min(e.AtS, end.Seconds()-0.01), 0) })) // an exit may be noticed after the last poll

	if open := s.OpenFrame; open != nil && len(set.Touching(open.Span())) == 0 {
		s.OpenFrame = nil
	}
	all := s.SlowStretches
	s.SlowStretches = all[:0:0]
	for _, st := range all {
		whole := summary.Period{StartS: st.StartS, DurationS: st.DurationS}.Span()
		for _, within := range set.Touching(whole) {
			if part := within.Clip(whole); part.Length() >= min(time.Second, whole.Length()) {
				st.StartS, st.DurationS, st.Segment = units.Round(part.From.Seconds(), 1), units.Round(part.Length().Seconds(), 1), cmp.Or(s.Part.Segment, st.Segment)
				s.SlowStretches = append(s.SlowStretches, st)
			}
		}
	}
}

const onlyOfTheWhole = "it is counted only for the whole run"

func keepReadings(s *summary.Summary, readings series.Set, set span.Set) {
	reasons := map[series.Name]string{}
	for def := range series.All() {
		if readings[def.Name] == nil {
			reasons[def.Name] = cmp.Or(s.SeriesNotMeasured[def.Name], "it was not read in this part")
		}
	}
	s.Series, s.SeriesNotMeasured = readings.Joined(0, nil, 0), reasons // with a key for every series
	s.Conditions.NoteTrends(func(name series.Name) *series.Figures { return readings[name] })
	sampled := s.Causes.Samples != nil
	s.Causes = summary.Causes{NotMeasured: summary.NotMeasured{Blame: onlyOfTheWhole, Pipeline: onlyOfTheWhole, Stages: onlyOfTheWhole, JankStacks: onlyOfTheWhole}}
	if sampled {
		s.Causes.NotMeasured.CallStacks = onlyOfTheWhole
	}
	s.Threads, s.Display, s.Stages, s.Soak, s.Rests = nil, nil, nil, nil, nil
	if s.Overview != nil {
		s.Overview = s.Overview.Only(set)
	}
}
