package session

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// settleTime is how long after a moment all its frames and readings are usually in.
const settleTime = 10 * time.Second

// findings keeps the slow stretches and the hitches up to a moment ago, so that a snapshot need not go through the whole run.
// It is dropped when anything that it went by changes, so it never alters a result.
type findings struct {
	surfaces []string
	target   frames.Target
	periods  []time.Duration
	finder   explain.StretchFinder

	markerChanges int
	worded        []cause.SlowStretch

	late      cause.Late
	lateUntil time.Duration
	allSlow   bool
}

// changedAt drops what was found if news of that time comes after the time was judged.
func (c *findings) changedAt(at time.Duration) {
	if c.finder.Reached() > max(at-time.Second, 0) {
		*c = findings{}
	}
}

func (c findings) clone() findings {
	c.finder, c.worded, c.late = c.finder.Clone(), slices.Clip(c.worded), c.late.Clone()
	return c
}

// slowStretches also tells the timeline where they are.
func (s *Session) slowStretches(t *timeline.Timeline) []cause.SlowStretch {
	c, run := &s.found, t.CauseInputs()
	c.finder.Advance(run, s.now-settleTime)
	if c.markerChanges != s.markers.changes {
		c.markerChanges, c.worded = s.markers.changes, nil
	}
	word := func(st explain.Stretch) cause.SlowStretch {
		return st.ForSummary(&t.Readings, t.SegmentAt((st.From+st.To)/2))
	}
	for _, done := range c.finder.Done()[len(c.worded):] {
		c.worded = append(c.worded, word(done))
	}
	open := c.finder.Pending(run, t.Latest()+frames.CountingLag)
	t.Slow = make(span.Set, 0, len(c.worded)+len(open))
	for _, list := range [][]explain.Stretch{c.finder.Done(), open} {
		for i := range list {
			if t.Slow = append(t.Slow, list[i].Reach); list[i].Bound.HasCulprit() {
				t.SlowWithCulprit = append(t.SlowWithCulprit, list[i].Reach)
			}
		}
	}
	return append(append([]cause.SlowStretch{}, c.worded...), coll.Map(open, word)...)
}

// lateFrames lags the stretches, since a hitch is judged by the readings that follow it too.
func (s *Session) lateFrames(t *timeline.Timeline, tooSlow bool) *cause.Late {
	c := &s.found
	allSlow := tooSlow && len(t.Slow) == 0 // too short or too slow for a stretch to be found
	if allSlow {
		t.Slow = span.Set{span.All}
	}
	if c.allSlow != allSlow || c.lateUntil == 0 {
		c.late, c.lateUntil, c.allSlow = cause.Late{}, span.All.From, allSlow
	}
	if until := c.finder.Reached() - explain.LookAhead - time.Second; until > max(c.lateUntil, 0) {
		t.AddHitches(span.Of(c.lateUntil, until), &c.late)
		c.lateUntil = until
	}
	late := c.late.Clone()
	t.AddHitches(span.Of(c.lateUntil, span.All.To), &late)
	for i := range late.Longest { // a marker may have been named since
		h := &late.Longest[i]
		h.Segment = t.SegmentAt(units.FromSeconds(h.AtS + h.Ms/2000))
	}
	return &late
}

// explain finds the slow stretches and the hitches, with their causes.
func (s *Session) explain(e *verdict.Evidence, t *timeline.Timeline, fences *frames.Histogram) {
	switch m, _ := e.Best(); {
	case m != nil && !t.Empty():
		if c, p := &s.found, t.Pacing; !slices.Equal(c.surfaces, e.Layer.Surfaces) || c.target != p.Target || !slices.Equal(c.periods, p.Periods()) {
			*c = findings{surfaces: e.Layer.Surfaces, target: p.Target, periods: p.Periods()}
		}
		e.SlowStretches = s.slowStretches(t)
		e.Late = s.lateFrames(t, m.TooSlow(e.Aim()) && m.ElapsedMs() >= units.Millis(explain.ShortestStretch))
		e.Hitches, e.SegmentOf = append([]cause.Hitch{}, e.Late.Longest...), t.SegmentOf
	case m != nil && fences.Total() > 0:
		e.SlowStretches = []cause.SlowStretch{}
		if m.TooSlow(e.Aim()) {
			all := explain.FrameSum{Count: float64(m.Frames), Ms: m.ElapsedMs(), UsualMs: m.UsualMs}
			e.SlowStretches = append(e.SlowStretches, explain.StretchOfDump(all, fences.LabelSum()/float64(fences.Total())).ForSummary(&t.Readings, nil))
		}
	}
}

// growth is the rise of the game's memory up to a time. That takes long to work out, so a snapshot takes one of a moment ago.
type growth struct {
	until time.Duration
	*series.Growth
}

func (s *Session) memoryGrowth(ended bool) *series.Growth {
	if ended {
		return s.readings.MemoryGrowth(0, s.now)
	}
	if until := s.now.Truncate(settleTime); s.growth.until != until {
		s.growth = growth{until, s.readings.MemoryGrowth(0, until)}
	}
	return s.growth.Growth
}
