package result

import (
	"cmp"
	"fmt"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Summarize derives the summary of a view. It starts from an empty Summary, so what it does not fill in is null, and never stale.
// It fails if the run lacks the part that the view picks, has no frames in it, or cannot be cut to it.
func (r *Run) Summarize(v View) (Summarized, error) {
	if v.TakeBack && r.leavesOutMoreThan(v) {
		if whole := r.withIgnoredScenes(); whole != nil {
			return whole.Summarize(v)
		}
	}
	if exact := r.rereadFor(v); exact != nil {
		return exact.Summarize(v)
	}
	sc, err := r.resolve(v)
	if err != nil {
		return Summarized{}, err
	}
	out := r.summarize(sc, v)
	if !out.Summary.HasFrames() && sc.mustHaveFrames(v) {
		return Summarized{}, fmt.Errorf("the part %s has no frames; the run is %.1f s long", sc.part, r.end().Seconds())
	}
	return out, nil
}

func (r *Run) summarize(sc *scope, v View) Summarized {
	d := r.data
	if v.Target.FPS > 0 {
		d = d.against(v.Target)
	}
	j := aimAt(r.playIn(sc, v), d, v)
	d = j.data

	out := Summarized{Run: r, Layers: r.Layers, Timeline: *d.timeline()}
	s := &out.Summary
	r.describe(s, sc)
	s.TargetFPS = maybe.Of(d.target().FPS)
	s.Figures = d.figures(sc)
	r.addEvents(s, sc)
	r.addCounters(&out, sc)
	if !sc.whole {
		out.Timeline = out.Timeline.Only(sc.measured)
		out.measured = sc.measured
	}

	r.addJudgement(s, sc, j, addTrouble(s, sc, d), v.Detail)
	s.Hitches = out.Timeline.Traces.WithoutRemovedFiles(s.Hitches)
	out.Timeline.NotPlay = s.NotPlay()

	s.Segments = []summary.Segment{}
	if v.Detail != AtAGlance {
		s.Segments, s.PooledSegments = d.segments().listedIn(sc)
		r.addReadings(s, sc, d)
		s.FrameCost = d.frameCost(sc, j.scope)
	}
	// A run is a test of endurance with or without its loading screens. One scene of it is not.
	if v.Detail < WithoutSoak && (sc.whole || sc.onlyIgnores()) {
		s.Soak = d.soak(sc, s)
	}
	if v.Detail == Everything {
		s.Overview = overviewOf(sc, d)
	}
	if v.Pace != nil {
		s.Figures = v.Pace.recount(s.Figures, s.Aim())
	}
	return out
}

// Whole is the summary of all of the run, against its own target.
func (r *Run) Whole(detail Detail) Summarized {
	whole, _ := r.Summarize(View{Detail: detail}) // Summarize fails only for a part of a run
	return whole
}

func (sc *scope) mustHaveFrames(v View) bool { return !sc.whole && !sc.onlyIgnores() && !v.MayBeEmpty }

// describe fills in whose run it was.
func (r *Run) describe(s *summary.Summary, sc *scope) {
	s.Schema = summary.Schema
	s.Source = r.Source
	s.Label = r.Label
	s.StartedAt = r.StartedAt
	s.Device = r.Device
	s.App = r.App
	s.Setup = r.Setup
	s.Layer = r.Layer
	s.Layers = r.listedLayers()
	s.Handover = r.Handover
	s.Unfinished = r.Unfinished
	s.Unwatched = r.Unwatched
	s.Failures = r.Failures
	s.Remarks = r.Remarks
	s.Conditions = r.Conditions
	s.SeriesDefs = r.SeriesDefs
	s.Part = sc.part
	s.BeforeRun = append(summary.ScenesBefore{}, r.BeforeRun...)

	if sc.whole {
		s.DurationS = maybe.Of(units.Seconds(r.Length))
		s.CutShort = r.CutShort
		return
	}
	s.DurationS = new(units.Seconds(sc.measured.Length()))
	s.BeforeRun = s.BeforeRun.For(sc.part)
	if sc.part.Segment != nil && sc.part.ToS == nil {
		all := r.data.segments().each
		s.CutShort = all[len(all)-1].Name == *sc.part.Segment
	}
}

// addEvents fills in the times without frames, the notes and the game's ends. Ignoring a scene excuses no crash or hang in it.
func (r *Run) addEvents(s *summary.Summary, sc *scope) {
	r.addMissing(s, sc)
	if sc.whole {
		s.Gaps = r.Gaps
		s.OpenFrame = r.OpenFrame
		s.Notes = append([]summary.Note{}, r.Notes...)
		s.SetExits(r.Exits)
		return
	}

	s.Gaps = coll.Without(r.Gaps, func(gap summary.Gap) bool { return len(sc.planned.Touching(gap.Span())) == 0 })
	s.OpenFrame = r.hangIn(sc)
	// An exit may be noticed after the last poll, and then belongs to the run's last moment.
	const momentS = 0.01
	lastMomentS := r.end().Seconds() - momentS
	isOutside := func(atS float64) bool {
		return !sc.withIgnored.Holds(summary.Interval{StartS: min(atS, lastMomentS)}.Span())
	}
	s.SetExits(coll.Without(r.Exits, func(exit summary.Exit) bool { return isOutside(exit.AtS) }))
	s.Notes = append([]summary.Note{}, coll.Without(r.Notes, func(note summary.Note) bool { return isOutside(note.AtS) })...)
}

func (r *Run) addMissing(s *summary.Summary, sc *scope) {
	missing := r.missingIn(sc)
	s.MissingPercent = missing.Percent
	s.Missing = missing.Parts
	s.Pauses = missing.Pauses
}

func (r *Run) addReadings(s *summary.Summary, sc *scope, d data) {
	if sc.whole {
		whole := d.readings(sc)
		s.Series = whole.figures
		s.SeriesNotMeasured = whole.notMeasured
		s.Threads = d.threads(sc)
		return
	}

	var figures series.Set
	if sc.segments != nil {
		pooled := d.segments().pool(sc.segments)
		figures = pooled.Series
		s.Threads = pooled.Threads
	} else {
		figures = d.readings(sc).figures
	}
	if s.Threads == nil {
		s.Threads = d.threads(sc)
	}

	neverMeasured := d.readings(&scope{whole: true}).notMeasured
	s.Series = series.Set{}
	s.SeriesNotMeasured = map[series.Name]string{}
	for _, def := range r.SeriesDefs {
		s.Series[def.Name] = figures[def.Name]
		if figures[def.Name] == nil {
			s.SeriesNotMeasured[def.Name] = cmp.Or(neverMeasured[def.Name], "it was not read in this part")
		}
	}
	s.Conditions.NoteTrends(func(name series.Name) *series.Figures { return figures[name] })
}

func overviewOf(sc *scope, d data) *summary.Overview {
	overview := d.overview()
	if overview == nil || sc.whole {
		return overview
	}
	return overview.Only(sc.measured)
}
