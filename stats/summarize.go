package stats

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Report returns the whole result so far, or a *NoFramesError.
func (s *Session) Report() (Run, error) {
	run := s.summarize()
	run.Summary.Segments = s.Segments()
	if run.Summary.Basis == nil && (s.opts.Source != FromGfxinfo || run.Summary.Stages == nil) {
		return run, &NoFramesError{s.opts.Filter, run.Summary.Layers, s.follow.chosen != nil}
	}
	return run, nil
}

// summarize leaves out the segments, whose cost grows with their number.
func (s *Session) summarize() Run {
	sum := Summary{
		Schema: Schema, Source: s.opts.Source, Label: optional(s.opts.Label), DurationS: optional(seconds(s.now)),
		Layer:     Layer{Surfaces: []string{}},
		Diagnosis: []Diagnosis{}, Advice: []string{}, Warnings: []string{},
		Gaps: []Gap{}, Pauses: []Period{}, Segments: []Segment{},
		Layers: s.layers(),
	}
	if !s.started.IsZero() {
		sum.StartedAt = new(s.started.Add(s.origin).Truncate(time.Millisecond))
	}
	followed := cmp.Or(s.follow.layer(), &layer{})
	total := followed.total()
	pkg := s.opts.Filter.Package
	if s.follow.chosen != nil {
		pkg, sum.Layer.Name = followed.newest().pkg, optional(followed.newest().name)
		sum.TargetFPS = new(cmp.Or(s.opts.TargetFPS, total.vote, defaultTargetFPS))
	}
	sum.Layer.Package = optional(pkg)
	for _, sf := range followed.surfaces {
		if sf.name != "" {
			sum.Layer.Surfaces = append(sum.Layer.Surfaces, sf.name)
		}
	}

	var best distribution
	sum.Figures, best = total.whole.figures(s.opts.TargetFPS)
	if sum.Timestats != nil && len(total.phoneFPS) == 1 {
		sum.Timestats.DeviceAvgFPS = &total.phoneFPS[0]
	}
	sum.diagnose(best, s.slowdown(followed))
	conditions, refreshHz := s.conditions(total)
	sum.Conditions, sum.Device = conditions, DeviceOf(s.phone, refreshHz)
	sum.Stages = s.renders[pkg].stages()
	sum.Causes = s.causes(total, s.renders[pkg])

	timeline := s.timeline(followed, newPacing(best, s.opts.TargetFPS))
	for _, m := range timeline.Marks {
		if period := (stretch{m.From, m.To}).period(); m.Kind == MarkGap {
			sum.Gaps = append(sum.Gaps, Gap{period, m.Text})
		} else if m.Kind == MarkPause {
			sum.Pauses = append(sum.Pauses, period)
		}
	}
	sum.Warnings = append(append(sum.Warnings, s.caveats(total)...), sum.caveats()...)
	return Run{Summary: sum, Timeline: timeline}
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
		t.rateUnknown = t.rateUnknown || s.rateUnknown
		for _, r := range s.rateTimes {
			t.rateTimes.add(r.period, r.time)
		}
	}
	return t
}

func (s *Session) caveats(total *surface) (out []string) {
	for _, w := range s.warnings {
		if w.times > 1 {
			w.text = fmt.Sprintf("%s (%d times)", w.text, w.times)
		}
		out = append(out, w.text)
	}
	if s.warmingUp() {
		out = append(out, "The warm-up is not over, so these figures are of the warm-up itself.")
	}
	if total.rateUnknown {
		out = append(out, "Some frames came with no refresh rate; 60 Hz is assumed for them.")
	}
	return out
}

func (s *Session) warmingUp() bool { return s.origin < s.opts.Warmup }

// layers lists the layers, the likeliest game first.
func (s *Session) layers() []LayerInfo {
	out := []LayerInfo{}
	live := stretch{s.now - max(2*time.Second, s.pollLength), s.now}
	for _, sf := range s.ordered {
		if sf != sf.layer.newest() {
			continue
		}
		info := sf.layer.info()
		info.Followed = sf.layer == s.follow.layer()
		if mean := sf.layer.meanFrameTime(live); mean > 0 && s.silence(sf) == 0 {
			info.LiveFPS = Hertz(mean)
		}
		out = append(out, info)
	}
	sortLayers(out)
	return out
}

func sortLayers(layers []LayerInfo) {
	slices.SortStableFunc(layers, func(a, b LayerInfo) int { return compareCandidates(b.Kind, b.Frames, a.Kind, a.Frames) })
}

// Segments returns the followed layer's figures from marker to marker. There are none without a marker.
func (s *Session) Segments() []Segment {
	out := []Segment{}
	if len(s.markers) == 0 {
		return out
	}
	starts := append([]Mark{{Text: "start"}}, s.markers...)
	for i, start := range starts {
		within := stretch{start.From, s.now}
		if i+1 < len(starts) {
			within.to = starts[i+1].From
		}
		var t tally
		for _, sf := range cmp.Or(s.follow.layer(), &layer{}).surfaces {
			if part := sf.segments[i]; part != nil {
				t.merge(part)
			}
		}
		figures, _ := t.figures(s.opts.TargetFPS)
		out = append(out, Segment{start.Text, within.period(), figures})
	}
	return out
}

func (s *Session) timeline(l *layer, p pacing) Timeline {
	t := Timeline{End: s.now, Marks: slices.Concat(s.markers, s.gaps, s.switches), readings: s.readings, pacing: p}
	for _, sf := range l.surfaces {
		t.surfaces = append(t.surfaces, sf.history.view())
		for _, pause := range sf.allPauses() {
			t.Marks = append(t.Marks, Mark{MarkPause, pause.from, pause.to, "pause"})
		}
		for _, gap := range sf.gaps {
			explained := func(m Mark) bool { return gap.overlaps(stretch{m.From, m.To}) }
			if !slices.ContainsFunc(s.gaps, explained) {
				t.Marks = append(t.Marks, Mark{MarkGap, gap.from, gap.to, "timestamps were missed"})
			}
		}
	}
	slices.SortStableFunc(t.Marks, func(a, b Mark) int { return cmp.Compare(a.From, b.From) })
	return t
}

// slowdown is zero unless the thermal status ended higher than it began.
func (s *Session) slowdown(l *layer) slowdown {
	drawn := stretch{from: s.now}
	for _, sf := range l.surfaces {
		if polls := sf.history.polls; len(polls) > 0 {
			drawn = stretch{min(drawn.from, polls[0].from), max(drawn.to, polls[len(polls)-1].to)}
		}
	}
	third := drawn.length() / 3
	if third <= 0 || !s.heatedUp(drawn.to-third) {
		return slowdown{}
	}
	return slowdown{l.meanFrameTime(stretch{drawn.from, drawn.from + third}), l.meanFrameTime(stretch{drawn.to - third, drawn.to})}
}
