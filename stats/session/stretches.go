package session

import (
	"fmt"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// settleTime is how long after a moment all its frames and readings are usually in.
const settleTime = 10 * time.Second

// stretchCache keeps the slow stretches up to a moment ago, so that a snapshot need not go through the whole run.
// It is dropped when anything that it went by changes, so it never alters a result.
type stretchCache struct {
	surfaces  []string
	targetFPS float64
	finder    cause.Finder

	wording wording
	worded  []cause.SlowStretch
}

// wording is what the words for a stretch depend on beyond the stretch.
type wording struct {
	markerChanges int
	heated        bool
}

// changedAt drops the cache if news of that time comes after the time was judged.
func (c *stretchCache) changedAt(at time.Duration) {
	if c.finder.Reached() > max(at-time.Second, 0) {
		*c = stretchCache{}
	}
}

func (s *Session) slowStretches(t *timeline.Timeline, surfaces []string) []cause.SlowStretch {
	c, run := &s.stretches, t.ForCauses()
	if !slices.Equal(c.surfaces, surfaces) || c.targetFPS != run.TargetFPS {
		*c = stretchCache{surfaces: surfaces, targetFPS: run.TargetFPS}
	}
	c.finder.Advance(run, s.now-settleTime)
	if now := (wording{s.markers.changes, s.heating.began}); c.wording != now {
		c.wording, c.worded = now, nil
	}
	for _, done := range c.finder.Done()[len(c.worded):] {
		c.worded = append(c.worded, s.word(t, done))
	}
	out := append([]cause.SlowStretch{}, c.worded...)
	for _, open := range c.finder.Rest(run, t.Latest()+frames.CountingLag) {
		out = append(out, s.word(t, open))
	}
	return out
}

func (s *Session) word(t *timeline.Timeline, st cause.Stretch) cause.SlowStretch {
	const heatReadEvery = 5 * time.Second
	out := cause.SlowStretch{
		StartS: units.Round(st.From.Seconds(), 1), DurationS: units.Round((st.To - st.From).Seconds(), 1), AvgFPS: units.Round(st.FPS, 1),
		Segment: t.SegmentAt((st.From + st.To) / 2), Bound: st.Bound, Thread: maybe.Of(st.Thread), Evidence: st.Evidence,
		Throttled: st.Limit > 0 && s.heating.began && s.heating.at <= st.To+heatReadEvery,
	}
	if out.Throttled {
		out.Evidence += fmt.Sprintf(" Heat holds the CPU's clock to %.0f%%.", st.Limit)
	}
	return out
}

func (c stretchCache) clone() stretchCache {
	c.finder, c.worded = c.finder.Clone(), slices.Clip(c.worded)
	return c
}

// explain names the causes of slow stretches, and of the worst hitch.
func (s *Session) explain(sum *summary.Summary, t *timeline.Timeline, fences *frames.Histogram) {
	switch m, _ := sum.Best(); {
	case !t.Empty():
		sum.SlowStretches, sum.Hitches = s.slowStretches(t, sum.Layer.Surfaces), t.Hitches(1)
	case m != nil && fences.Total() > 0:
		sum.SlowStretches = []cause.SlowStretch{}
		if m.TooSlow(sum.Aim()) {
			all := cause.Frames{Count: float64(m.Frames), Ms: m.ElapsedMs(), UsualMs: m.UsualMs}
			sum.SlowStretches = append(sum.SlowStretches, s.word(t, cause.OfDump(all, fences.LabelSum()/float64(fences.Total()))))
		}
	}
}
