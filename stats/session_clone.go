package stats

import (
	"maps"
	"slices"
)

// Clone returns a session that goes on independently from the same state. A replay seeks back through such copies.
// Slices that are only ever appended to are shared, and clipped so that the next append copies them.
func (s *Session) Clone() *Session {
	c := *s
	copies, layers := make(map[*surface]*surface, len(s.ordered)), map[*layer]*layer{}
	c.surfaces, c.families, c.ordered = make(map[string]*surface, len(s.ordered)), map[string][]*surface{}, nil
	for _, sf := range s.ordered {
		twin := sf.clone(len(s.markers.list))
		twin.layer = entry(&layers, sf.layer)
		twin.layer.surfaces = append(twin.layer.surfaces, twin)
		copies[sf], c.surfaces[sf.name] = twin, twin
		c.ordered, c.families[sf.family] = append(c.ordered, twin), append(c.families[sf.family], twin)
	}
	c.follow.chosen, c.follow.challenger, c.follow.choices = copies[s.follow.chosen], copies[s.follow.challenger], nil
	for _, ch := range s.follow.choices {
		c.follow.choices = append(c.follow.choices, choice{copies[ch.surface], ch.at})
	}
	c.owners = owners{packages: maps.Clone(s.owners.packages)}
	for _, sf := range s.owners.waiting {
		c.owners.waiting = append(c.owners.waiting, copies[sf])
	}
	c.runLog = s.cloneLog()
	return &c
}

func (l runLog) cloneLog() runLog {
	l.warnings, l.rateTimes = slices.Clone(l.warnings), slices.Clone(l.rateTimes)
	l.gaps, l.readings, l.marks = slices.Clip(l.gaps), l.readings.Clone(), markList{own: slices.Clip(l.marks.own)}
	l.threads, l.exits = l.threads.Clone(), slices.Clip(l.exits)
	l.stretches.finder, l.stretches.worded = l.stretches.finder.Clone(), slices.Clip(l.stretches.worded)
	l.renders = cloneEach(l.renders, renderTally.clone)
	return l
}

func cloneEach[K comparable, V any](m map[K]*V, clone func(V) V) map[K]*V {
	out := maps.Clone(m)
	for key, v := range m {
		out[key] = new(clone(*v))
	}
	return out
}

// clone shares the tallies of the segments that have ended.
func (s surface) clone(segment int) *surface {
	s.whole, s.segments = s.whole.clone(), maps.Clone(s.segments)
	if open := s.segments[segment]; open != nil {
		s.segments[segment] = new(open.clone())
	}
	s.history = s.history.view()
	s.history.polls, s.history.exact = slices.Clip(s.history.polls), slices.Clip(s.history.exact)
	s.recent, s.phoneFPS, s.rateTimes = slices.Clip(s.recent), slices.Clip(s.phoneFPS), slices.Clone(s.rateTimes)
	for _, b := range []*breaks{&s.byPolls, &s.byTimestamps} {
		b.pauses, b.holes = slices.Clip(b.pauses), slices.Clip(b.holes)
	}
	return &s
}

func (t tally) clone() tally {
	t.coarse = cloneEach(t.coarse, func(h Histogram) Histogram { return h })
	t.fine, t.timed = cloneEach(t.fine, fineBins.clone), cloneEach(t.timed, fineBins.clone)
	return t
}

func (f fineBins) clone() fineBins {
	f.bins, f.loose = slices.Clone(f.bins), slices.Clone(f.loose)
	return f
}

func (t renderTally) clone() renderTally {
	t.total, t.worst = t.total.clone(), slices.Clone(t.worst)
	for i := range t.stage {
		t.stage[i] = t.stage[i].clone()
	}
	return t
}
