package stats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// Part picks a part of a run. The zero value is all of it.
type Part struct {
	Segment  string        // all segments of this name
	From, To time.Duration // a To of 0 is the end
}

// Excerpt says which part of its run a summary is of. Its times still count from the run's start.
type Excerpt struct {
	Segment *string  `json:"segment"`
	FromS   *float64 `json:"from_s"`
	ToS     *float64 `json:"to_s"`
}

func (e Excerpt) String() string {
	var words []string
	if e.Segment != nil {
		words = append(words, `"`+*e.Segment+`"`)
	}
	if e.FromS != nil {
		words = append(words, fmt.Sprintf("from %g s", *e.FromS))
	}
	if e.ToS != nil {
		words = append(words, fmt.Sprintf("to %g s", *e.ToS))
	}
	return strings.Join(words, " ")
}

// ErrNoTimeline is Cut's error for a time in a file that does not hold each frame.
var ErrNoTimeline = errors.New("this file does not say when each frame came, so a part of its time needs the run's recording")

func (p Period) stretch() stretch {
	return stretch{fromMillis(1000 * p.StartS), fromMillis(1000 * (p.StartS + p.DurationS))}
}

// Cut returns a part of the run as if it were a run. What is counted only for the whole becomes not measured.
func (r *Run) Cut(p Part) (Run, error) {
	whole, excerpt := &r.Summary, Excerpt{optional(p.Segment), optional(seconds(p.From)), optional(seconds(p.To))}
	switch {
	case p == Part{}, whole.Part != nil && whole.Part.String() == excerpt.String():
		return *r, nil
	case whole.Part != nil:
		return Run{}, fmt.Errorf("the summary is of one part already, %s; another needs the whole run", whole.Part)
	case p.From+p.To > 0 && r.Timeline.Empty():
		return Run{}, ErrNoTimeline
	}
	asked, err := whole.timesOf(p)
	if err != nil {
		return Run{}, err
	}
	end := fromMillis(1000 * *orZero(whole.DurationS))
	measured := asked.minus(stretches{{end, everything.to}})

	out := Run{Summary: *whole, Timeline: r.Timeline.only(measured)}
	s := &out.Summary
	s.Part, s.DurationS = &excerpt, new(seconds(measured.length()))
	scene := r.sceneOf(p, measured)
	s.Figures = scene.Figures
	if m, _ := s.Best(); m == nil {
		return Run{}, fmt.Errorf("the part %s has no frames; the run is %.1f s long", excerpt, end.Seconds())
	}
	s.keepMissing(asked, end)
	s.keepEvents(asked, end, scene.WorstHitch)
	s.keepReadings(*orZero(scene.Series), measured)
	if !r.Timeline.Empty() {
		s.Hitches = out.Timeline.Hitches(HitchesListed)
		if len(measured) == 1 {
			s.Threads = r.Timeline.Threads.Busiest(measured[0].from, measured[0].to, threadsListed)
		}
	}
	stale := whole.caveats()
	s.Warnings = append(without(s.Warnings, func(w string) bool { return slices.Contains(stale, w) }), s.caveats()...)
	out.Findings = s.diagnosePart()
	return out, nil
}

// without leaves its argument as it is, and keeps a nil.
func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// timesOf includes what a signal cut off the run's end, which was asked for too.
func (s *Summary) timesOf(p Part) (stretches, error) {
	end := fromMillis(1000 * *orZero(s.DurationS))
	asked := end
	for _, m := range s.Missing {
		asked = max(asked, m.stretch().to)
	}
	window := stretch{p.From, cmp.Or(p.To, asked)}
	if p.Segment == "" {
		return union([]stretch{window}), nil
	}
	var set []stretch
	for i, seg := range s.Segments {
		if within := seg.stretch(); seg.Name == p.Segment {
			if i == len(s.Segments)-1 {
				within.to = asked
			}
			set = append(set, within.clip(window))
		}
	}
	if len(set) > 0 {
		return union(set), nil
	}
	var names []string
	for _, seg := range s.Scenes() {
		names = append(names, fmt.Sprintf("%q", seg.Name))
	}
	return nil, fmt.Errorf("the run has no segment %q; it has %s", p.Segment, cmp.Or(strings.Join(names, ", "), "no markers"))
}

// sceneOf gives a part's figures and readings. Those of a segment are the ones that the summary lists.
func (r *Run) sceneOf(p Part, set stretches) (out Segment) {
	if p.From+p.To == 0 {
		scenes := without(r.Summary.Scenes(), func(s Segment) bool { return s.Name != p.Segment })
		if len(scenes) == 1 {
			return scenes[0]
		}
		if r.Timeline.Empty() { // the first release's summaries pool nothing
			return Segment{Figures: r.Summary.pooledBuckets(scenes)}
		}
	}
	out.Figures, out.Series = r.Timeline.figuresWithin(set), &series.Set{}
	for _, within := range set {
		out.pool(&Segment{Period: within.period(), Series: new(r.Timeline.Readings.Figures(within.from, within.to))})
	}
	return out
}

func (s *Summary) pooledBuckets(segments []Segment) Figures {
	var t tally
	for _, seg := range segments {
		if m, _ := seg.Best(); m != nil {
			s.addBuckets(&t, m)
		}
	}
	figures, _ := t.figures(target{fps: s.targetFPS()})
	return figures
}

func (s *Summary) keepMissing(asked stretches, end time.Duration) {
	overlaps := func(p Period) bool { return len(asked.touching(p.stretch())) > 0 }
	s.Gaps = without(s.Gaps, func(g Gap) bool { return !overlaps(g.Period) })
	if s.MissingPercent == nil {
		s.Pauses = without(s.Pauses, func(p Period) bool { return !overlaps(p) })
		return
	}
	var absences []absence
	reached := end
	for _, m := range s.Missing {
		reached = max(reached, m.stretch().to)
		for _, within := range asked.touching(m.stretch()) {
			// A scene is logged a moment before its first frame, and the pause up to there is the last scene's.
			if part := within.clip(m.stretch()); m.Kind != MissingPause || part.length() > frozenLimit {
				absences = append(absences, absence{part, m.Kind, m.Cause})
			}
		}
	}
	for _, late := range asked.minus(stretches{{0, reached + ledgerSlack}}) {
		absences = append(absences, absence{late, MissingCutOff, "the run had ended"})
	}
	s.Missing, s.Pauses = []Missing{}, []Period{}
	s.noteMissing(absences, asked.length())
}

func (s *Summary) keepEvents(set stretches, end time.Duration, worst *cause.Hitch) {
	outside := func(startS, durationS float64) bool { return !set.holds(Period{startS, durationS}.stretch()) }
	s.Segments = without(s.Segments, func(seg Segment) bool {
		return (stretches{seg.stretch()}).minus(set).length() > time.Millisecond || seg.DurationS == 0
	})
	s.PooledSegments = without(s.PooledSegments, func(seg Segment) bool { return s.Part.String() != Excerpt{Segment: &seg.Name}.String() })
	s.Hitches = without(s.Hitches, func(h cause.Hitch) bool { return outside(h.AtS, h.Ms/1000) })
	if len(s.Hitches) == 0 && worst != nil {
		s.Hitches = []cause.Hitch{*worst}
	}
	s.setExits(without(s.Exits, func(e cause.Exit) bool { return outside(min(e.AtS, end.Seconds()-0.01), 0) })) // an exit may be noticed after the last poll

	all := s.SlowStretches
	s.SlowStretches = all[:0:0]
	for _, st := range all {
		whole := Period{st.StartS, st.DurationS}.stretch()
		for _, within := range set.touching(whole) {
			if part := within.clip(whole); part.length() >= 2*time.Second {
				st.StartS, st.DurationS, st.Segment = round(part.from.Seconds(), 1), round(part.length().Seconds(), 1), cmp.Or(s.Part.Segment, st.Segment)
				s.SlowStretches = append(s.SlowStretches, st)
			}
		}
	}
}

const onlyOfTheWhole = "it is counted only for the whole run"

func (s *Summary) keepReadings(readings series.Set, set stretches) {
	reasons := map[series.Name]string{}
	for def := range series.All() {
		if readings[def.Name] == nil {
			reasons[def.Name] = cmp.Or(s.SeriesNotMeasured[def.Name], "it was not read in this part")
		}
	}
	s.Series, s.SeriesNotMeasured = readings.Joined(0, nil, 0), reasons // with a key for every series
	s.Conditions.noteTrends(func(name series.Name) *series.Figures { return readings[name] })
	sampled := s.Causes.Samples != nil
	s.Causes = Causes{NotMeasured: NotMeasured{Blame: onlyOfTheWhole, Pipeline: onlyOfTheWhole, Stages: onlyOfTheWhole, JankStacks: onlyOfTheWhole}}
	if sampled {
		s.Causes.NotMeasured.CallStacks = onlyOfTheWhole
	}
	s.Threads, s.Display, s.Stages, s.Soak, s.Rests = nil, nil, nil, nil, nil
	if s.Overview != nil {
		s.Overview = s.Overview.only(set)
	}
}

// diagnosePart cannot find throttling, which shows only against the start of the run.
func (s *Summary) diagnosePart() []Finding {
	if m, _ := s.Best(); m.UsualMs == nil { // the first release's figures lack what the rules need
		JudgeAlike(0, s)
	}
	m, basis := s.Best()
	e := evidence{Summary: s, m: m, basis: basis}
	e.frames, e.pacing = s.inBuckets(m)
	findings := e.diagnose()
	s.setFindings(findings)
	return findings
}
