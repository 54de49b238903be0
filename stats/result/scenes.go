package result

import (
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Without returns the summary with no figure of some scenes, and with none of their time missing. A crash in them still counts.
func (r *Run) Without(names []string) summary.Summary {
	s := r.Summary
	ignored := func(seg summary.Segment) bool { return slices.Contains(names, seg.Name) }
	if s.Part != nil || !slices.ContainsFunc(s.Segments, ignored) {
		return s
	}
	asked, _ := timesOf(&s, Part{})
	asked = asked.Minus(span.Union(coll.Map(coll.Without(s.Segments, func(seg summary.Segment) bool { return !ignored(seg) }), summary.Segment.Span)))
	var rest summary.Segment
	var kept []*frames.Metrics
	scenes := coll.Without(s.Scenes(), ignored)
	for i := range scenes {
		rest.Pool(&scenes[i])
		if m, _ := scenes[i].Best(); m != nil {
			kept, rest.Figures = append(kept, m), scenes[i].Figures
		}
	}
	end := units.FromSeconds(maybe.Value(s.DurationS))
	switch {
	case len(kept) < 2:
	case r.Timeline.Empty():
		rest.Figures = frames.Joined(s.Aim(), kept...)
	default:
		rest.Figures = r.Timeline.FiguresWithin(asked)
	}
	s.Figures, s.Series, s.Threads = rest.Figures, rest.Series.Joined(0, nil, 0), rest.Threads
	keepMissing(&s, asked, end)
	inIgnored := func(name *string) bool { return name != nil && slices.Contains(names, *name) }
	s.Hitches = coll.Without(s.Hitches, func(h cause.Hitch) bool { return inIgnored(h.Segment) })
	s.SlowStretches = coll.Without(s.SlowStretches, func(st cause.SlowStretch) bool { return inIgnored(st.Segment) })
	return s
}

// ByScene returns the run cut down to each of its scenes, in time that grows only with their number.
func ByScene(s summary.Summary) map[string]summary.Summary {
	own, pooled, out := map[string][]summary.Segment{}, map[string][]summary.Segment{}, map[string]summary.Summary{}
	for _, seg := range s.Segments {
		own[seg.Name] = append(own[seg.Name], seg)
	}
	for _, seg := range s.PooledSegments {
		pooled[seg.Name] = []summary.Segment{seg}
	}
	for name, segments := range own {
		run := Run{Summary: s}
		if last := s.Segments[len(s.Segments)-1]; last.Name != name { // Cut must know whether the scene ends the run
			segments = append(segments, last)
		}
		run.Summary.Segments, run.Summary.PooledSegments, run.Summary.Overview = segments, pooled[name], nil
		if part, err := run.Cut(Part{Segment: name, MayBeEmpty: true}); err == nil {
			out[name] = part.Summary
		}
	}
	return out
}
