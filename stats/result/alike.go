package result

import (
	"cmp"
	"slices"

	"frametop/stats/frames"
	"frametop/stats/internal/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/verdict"
)

// JudgeAlike makes the summaries go by one target and, at each refresh rate, by the fastest of their paces.
// By its own pace a build that is slower throughout would show less jank.
// A targetFPS of 0 stands for the highest of theirs; one that is given is the pace too.
func JudgeAlike(targetFPS float64, summaries ...*summary.Summary) (judgedBy float64) {
	aim := frames.Target{FPS: targetFPS, Given: targetFPS > 0}
	measured := coll.Without(summaries, func(s *summary.Summary) bool { return s.Exact == nil && s.Timestats == nil })
	for _, s := range measured {
		if !aim.Given {
			aim.FPS = max(aim.FPS, s.Aim())
		}
	}
	aim.FPS = frames.ChooseTarget(aim.FPS, 0).FPS
	for _, basis := range []frames.Basis{frames.Timestats, frames.Exact} {
		common := frames.CommonPacing(aim, coll.Map(measured, func(s *summary.Summary) *frames.Metrics {
			best, _ := s.Best()
			return cmp.Or(s.In(basis), best)
		}))
		for _, s := range measured {
			rejudge(s, basis, common)
		}
	}
	for _, s := range summaries {
		s.TargetFPS = &aim.FPS
	}
	return aim.FPS
}

// rejudge replaces what it changes, since copies of the summary share their figures.
func rejudge(s *summary.Summary, basis frames.Basis, common frames.Pacing) {
	m := maybe.Value(s.In(basis))
	buckets, _ := m.Buckets(0)
	if !m.Rejudge(s.Aim(), common) {
		return
	}
	_, best := s.Best()
	if basis == frames.Exact {
		s.Exact = new(*s.Exact)
	} else {
		s.Timestats = new(*s.Timestats)
	}
	if *s.In(basis) = m; basis != best {
		return
	}
	// Slow stretches were found against the run's own target, and a summary cannot find them again. Throttling depends on none.
	e := verdict.Evidence{Summary: s, Frames: buckets, Pacing: common, Resolution: frames.Timestats}
	if i := slices.Index(s.Diagnosis, verdict.Throttling); i >= 0 && i < len(s.Advice) {
		e.Throttling = s.Advice[i]
	}
	verdict.Judge(e)
}
