package result

import (
	"cmp"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/frames"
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
	// A verdict sets each frame against those around it, so only another target changes it.
	for _, s := range summaries {
		own := s.Aim()
		if s.TargetFPS = &aim.FPS; own != aim.FPS && slices.Contains(measured, s) {
			verdict.Judge(verdict.Evidence{Summary: s, Memory: savedGrowth(s)})
		}
	}
	return aim.FPS
}

// rejudge replaces what it changes, since copies of the summary share their figures.
func rejudge(s *summary.Summary, basis frames.Basis, common frames.Pacing) {
	m := maybe.Value(s.In(basis))
	if !m.Rejudge(s.Aim(), common) {
		return
	}
	if basis == frames.Exact {
		s.Exact = new(*s.Exact)
	} else {
		s.Timestats = new(*s.Timestats)
	}
	*s.In(basis) = m
}
