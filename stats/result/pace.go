package result

import (
	"cmp"

	"frametop/stats/frames"
	"frametop/stats/summary"
)

// SharedPacing is, for each refresh rate, the fastest pace of some runs. By its own pace, a build that is slower throughout would show less jank.
type SharedPacing struct {
	timestats, exact frames.Pacing
}

// CommonTarget is the one by which runs are compared: the one that was given, or with a givenFPS of 0 the highest of theirs.
func CommonTarget(givenFPS float64, summaries []*summary.Summary) frames.Target {
	if givenFPS > 0 {
		return frames.Target{FPS: givenFPS, Given: true}
	}
	var highest float64
	for _, s := range summaries {
		if s.HasFrames() {
			highest = max(highest, s.Aim())
		}
	}
	return frames.Target{FPS: cmp.Or(highest, frames.DefaultTargetFPS)}
}

// CommonPace passes over the runs that have no frames.
func CommonPace(target frames.Target, summaries []*summary.Summary) *SharedPacing {
	in := func(basis frames.Basis) frames.Pacing {
		var all []*frames.Metrics
		for _, s := range summaries {
			if best, _ := s.Best(); best != nil {
				all = append(all, cmp.Or(s.In(basis), best))
			}
		}
		return frames.CommonPacing(target, all)
	}
	return &SharedPacing{timestats: in(frames.Timestats), exact: in(frames.Exact)}
}

// recount returns figures, which were counted against ownTargetFPS, as they are at this pace.
func (p *SharedPacing) recount(f frames.Figures, ownTargetFPS float64) frames.Figures {
	if f.Timestats != nil {
		timestats := *f.Timestats
		timestats.Metrics = timestats.Recount(ownTargetFPS, p.timestats)
		f.Timestats = &timestats
	}
	if f.Exact != nil {
		exact := *f.Exact
		exact.Metrics = exact.Recount(ownTargetFPS, p.exact)
		f.Exact = &exact
	}
	return f
}
