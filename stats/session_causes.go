package stats

import (
	"fmt"
	"slices"
	"time"

	"frametop/stats/cause"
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

func (s *Session) slowStretches(t *Timeline, surfaces []string) []cause.SlowStretch {
	c, run := &s.stretches, t.causes()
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
	for _, open := range c.finder.Rest(run, t.Latest()+ledgerSlack) {
		out = append(out, s.word(t, open))
	}
	return out
}

func (s *Session) word(t *Timeline, st cause.Stretch) cause.SlowStretch {
	const heatReadEvery = 5 * time.Second
	out := cause.SlowStretch{
		StartS: round(st.From.Seconds(), 1), DurationS: round((st.To - st.From).Seconds(), 1), AvgFPS: round(st.FPS, 1),
		Segment: t.segmentAt((st.From + st.To) / 2), Bound: st.Bound, Thread: optional(st.Thread), Evidence: st.Evidence,
		Throttled: st.Limit > 0 && s.heating.began && s.heating.at <= st.To+heatReadEvery,
	}
	if out.Throttled {
		out.Evidence += fmt.Sprintf(" Heat holds the CPU's clock to %.0f%%.", st.Limit)
	}
	return out
}

// explain fills in what the diagnosis needs to name a cause.
func (s *Session) explain(e *evidence, t *Timeline, total *surface) {
	sum := e.Summary
	switch fences := total.postToAcquire.Total(); {
	case !t.Empty():
		sum.SlowStretches, sum.Hitches = s.slowStretches(t, sum.Layer.Surfaces), t.Hitches(1)
	case e.m != nil && fences > 0:
		sum.SlowStretches = []cause.SlowStretch{}
		if e.tooSlow() {
			frames := cause.Frames{Count: float64(e.m.Frames), Ms: e.m.elapsedMs(), UsualMs: *e.m.UsualMs}
			sum.SlowStretches = append(sum.SlowStretches, s.word(t, cause.OfDump(frames, total.postToAcquire.labelSum()/float64(fences))))
		}
	}
}

// noteExits leaves them unknown if the game's process was never found.
func (s *Session) noteExits(sum *Summary) {
	if !s.threads.Empty() || len(s.exits) > 0 {
		sum.setExits(append([]cause.Exit{}, s.exits...))
	}
}

func (s *Summary) setExits(exits []cause.Exit) {
	if exits != nil {
		s.Exits, s.Crashes = exits, new(len(without(exits, func(e cause.Exit) bool { return !e.Reason.IsCrash() })))
	}
}

const threadsListed = 12

// Complete adds to a Snapshot's run what costs more the longer the run is: segments, series, threads and all the hitches.
// The session must not have gone on since.
func (s *Session) Complete(run *Run) {
	sum := &run.Summary
	sum.Segments, sum.PooledSegments = s.segments(&run.Timeline)
	sum.Series, sum.SeriesNotMeasured = s.series()
	sum.Threads = s.threads.Busiest(0, s.readingsEnd(), threadsListed)
	if sum.Hitches != nil {
		sum.Hitches = run.Timeline.Hitches(HitchesListed)
	}
}
