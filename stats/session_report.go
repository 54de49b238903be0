package stats

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// ErrWarmingUp is Report's error until the warm-up is over: its frames are no result.
var ErrWarmingUp = errors.New("no result: the run has not got past its warm-up")

// Report returns the whole result so far, or ErrWarmingUp, or a *NoFramesError.
// What is left of Options.Duration counts as missing.
func (s *Session) Report() (Run, error) {
	run := s.summarize(true)
	s.Complete(&run)
	s.chart(&run)
	switch {
	case s.warmingUp():
		return Run{Summary: Summary{Layers: run.Summary.Layers}}, ErrWarmingUp
	case run.Summary.Basis == nil && (s.opts.Source != FromGfxinfo || run.Summary.Stages == nil):
		return run, &NoFramesError{s.opts.Filter, run.Summary.Layers, s.follow.chosen != nil}
	}
	return run, nil
}

// WithoutResult is the summary of a run that gave no figures. about says whose run it was, and has its EventFailures.
func WithoutResult(opts Options, about Sample) Summary {
	opts.Warmup = 0
	s := NewSession(opts)
	s.Add(about)
	run := s.summarize(false)
	s.Complete(&run)
	return run.Summary
}

// summarize leaves out what Complete adds. ended says that no more will come.
func (s *Session) summarize(ended bool) Run {
	sum := Summary{
		Schema: Schema, Source: s.opts.Source, Label: optional(s.opts.Label), DurationS: optional(seconds(s.now)),
		Layer: Layer{Surfaces: []string{}}, Missing: []Missing{}, Gaps: []Gap{}, Pauses: []Period{}, Segments: []Segment{},
		Layers: s.layers(), Notes: *orZero(s.opts.Notes).With(nil), Failures: append([]string{}, s.failures...),
	}
	if !s.started.IsZero() {
		sum.StartedAt = new(s.started.Add(s.origin).Truncate(time.Millisecond))
	}
	followed := cmp.Or(s.follow.layer(), &layer{})
	total, aim := followed.total(), s.target()
	pkg, kind := s.opts.Filter.Package, Window
	if s.follow.chosen != nil {
		newest := followed.newest()
		pkg, kind, sum.Layer.Name, sum.TargetFPS = newest.pkg, newest.kind, optional(newest.name), &aim.fps
		sum.Handover = s.follow.handover()
	}
	sum.Layer.Package, sum.App = optional(pkg), &App{}
	if i := slices.IndexFunc(s.apps, func(a App) bool { return a.Package == pkg }); i >= 0 {
		sum.App = &s.apps[i]
	}
	for _, sf := range followed.surfaces {
		if sf.name != "" {
			sum.Layer.Surfaces = append(sum.Layer.Surfaces, sf.name)
		}
	}

	e := evidence{Summary: &sum, heat: s.slowdown(followed), mayRest: kind != SurfaceView && s.opts.IdleOver == 0}
	sum.Figures, e.frames = total.whole.figures(aim)
	e.m, e.basis = sum.Best()
	e.pacing = newPacing(e.frames, aim)
	if sum.Timestats != nil && len(total.phoneFPS) == 1 {
		sum.Timestats.DeviceAvgFPS = &total.phoneFPS[0]
	}
	conditions, refreshHz := s.conditions(total)
	sum.Conditions, sum.Device = conditions, DeviceOf(s.phone, refreshHz)
	sum.Stages = s.renders[pkg].stages()
	sum.Causes = s.causes(total, s.renders[pkg], kind)

	s.noteExits(&sum)
	var absences []absence
	if e.m != nil && s.opts.Source != FromTimestats { // a saved dump does not say when its frames came
		absences = s.absences(followed, e.basis, sum.Handover != nil)
		asked := s.now
		if rest, cut := s.cutOff(); cut && ended {
			absences, asked = append(absences, rest), rest.to
		}
		sum.noteMissing(absences, asked)
		if tail := s.silence(followed.newest()); tail <= pauseLimit && s.opts.IdleOver == 0 && !s.finished {
			e.tail = tail
		}
	}
	sum.Rests, e.mayRest = s.rests(followed, e.basis), e.mayRest && (!s.restsKnown || len(sum.Pauses) > 0)
	marks := s.layerMarks(followed, absences)
	for _, m := range slices.SortedStableFunc(slices.Values(slices.Concat(s.gaps, marks)), byStart) {
		if m.Kind == MarkGap {
			sum.Gaps = append(sum.Gaps, Gap{stretch{m.From, m.To}.period(), m.Text})
		}
	}
	timeline := Timeline{End: s.now, Marks: s.marks.with(marks), Readings: s.readings.Clone(), Threads: s.threads.Clone(),
		markers: s.markers.list, pacing: e.pacing, basis: e.basis, traced: s.traced}
	for _, sf := range followed.surfaces {
		timeline.surfaces = append(timeline.surfaces, sf.history.view())
	}
	sum.Warnings = append([]string{}, slices.Concat(s.layerCaveats(&sum), s.caveats(&sum, total), sum.caveats())...)
	s.explain(&e, &timeline, total)
	findings := e.diagnose()
	sum.setFindings(findings)
	return Run{Summary: sum, Timeline: timeline, Findings: findings}
}

func (s *Session) target() target {
	var vote float64
	for _, sf := range cmp.Or(s.follow.layer(), &layer{}).surfaces {
		vote = max(vote, sf.vote)
	}
	return chooseTarget(s.opts.TargetFPS, vote)
}

// total adds up the layer's surfaces, all but their history and segments.
func (l *layer) total() *surface {
	t := &surface{}
	for _, s := range l.surfaces {
		t.whole.merge(&s.whole)
		t.addSideCounts(&Counts{
			Counters: s.counters, PostToAcquire: s.postToAcquire, PostToPresent: s.postToPresent, Vote: s.vote, GameMode: s.gameMode,
		})
		t.phoneFPS = append(t.phoneFPS, s.phoneFPS...)
		for _, r := range s.rateTimes {
			t.rateTimes.add(r.period, r.time)
		}
	}
	return t
}

func (s *Session) warmingUp() bool { return s.origin < s.opts.Warmup }

func (s *Session) liveWindow() time.Duration { return max(2*time.Second, s.pollLength) }

// layers lists the layers, the likeliest game first.
func (s *Session) layers() []LayerInfo {
	out := []LayerInfo{}
	live := stretch{s.now - s.liveWindow(), s.now}
	for _, sf := range s.ordered {
		if sf != sf.layer.newest() {
			continue
		}
		info := sf.layer.info()
		info.Followed = sf.layer == s.follow.layer()
		if recent, _ := sf.layer.polled(live); recent.ms > 0 && s.silence(sf) == 0 {
			info.LiveFPS = round(1000/recent.meanMs(), 2)
		}
		out = append(out, info)
	}
	sortLayers(out)
	return out
}

func sortLayers(layers []LayerInfo) {
	slices.SortStableFunc(layers, func(a, b LayerInfo) int { return compareCandidates(b.Kind, b.Frames, a.Kind, a.Frames) })
}
