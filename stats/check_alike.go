package stats

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// JudgeAlike makes the summaries go by one target and, at each refresh rate, by the fastest of their paces.
// By its own pace a build that is slower throughout would show less jank.
// A targetFPS of 0 stands for the highest of theirs; one that is given is the pace too.
func JudgeAlike(targetFPS float64, summaries ...*Summary) (judgedBy float64) {
	aim := target{targetFPS, targetFPS > 0}
	for _, s := range summaries {
		if !aim.given {
			aim.fps = max(aim.fps, s.targetFPS())
		}
	}
	for _, basis := range []Basis{Timestats, Exact} {
		common := commonPacing(aim, basis, summaries)
		for _, s := range summaries {
			s.rejudge(basis, common)
		}
	}
	for _, s := range summaries {
		s.TargetFPS = &aim.fps
	}
	return aim.fps
}

// commonPacing takes a run's pace at its commonest rate for the rates that it lacks.
func commonPacing(aim target, basis Basis, summaries []*Summary) pacing {
	p := pacing{target: aim}
	var runs [][]AtRate
	for _, s := range summaries {
		best, _ := s.Best()
		if m := cmp.Or(s.In(basis), best); m != nil {
			runs = append(runs, s.rates(m))
		}
	}
	for _, r := range slices.Concat(runs...) {
		fastest := r.PaceMs
		for _, other := range runs {
			at := slices.MaxFunc(other, func(a, b AtRate) int { return cmp.Compare(a.Histogram.Total(), b.Histogram.Total()) })
			if i := slices.IndexFunc(other, func(o AtRate) bool { return math.Abs(o.Hz-r.Hz) < r.Hz/100 }); i >= 0 {
				at = other[i]
			}
			fastest = min(fastest, at.PaceMs)
		}
		p.rates = append(p.rates, ratePace{frameTimeAt(r.Hz), frameTimeAt(r.Hz), fromMillis(fastest)})
	}
	return p
}

// inBuckets returns what a summary keeps of its frames, and how it judged them.
func (s *Summary) inBuckets(m *Metrics) (distribution, pacing) {
	frames, own := distribution{bucketed: true}, pacing{target: target{fps: s.targetFPS()}}
	for _, r := range s.rates(m) {
		period := frameTimeAt(r.Hz)
		own.rates = append(own.rates, ratePace{period, period, fromMillis(r.PaceMs)})
		frames.addRate(rateBins{period, period, r.Histogram.bins(period)}, r.Histogram.Worst().labelTime())
	}
	return frames, own
}

// rejudge counts the frames again from their buckets, where another pace or target makes a difference.
// It replaces what it changes, since copies of the summary share their figures.
func (s *Summary) rejudge(basis Basis, common pacing) {
	old := s.In(basis)
	if old == nil {
		return
	}
	frames, own := s.inBuckets(old)
	before, after := measure(frames, own), measure(frames, common)
	if before == nil {
		return
	}

	m := *old
	newPace := after.JankyFrames != before.JankyFrames
	newTarget := own.target.fps != common.target.fps || m.BelowTargetPercent == nil
	if newPace || newTarget {
		m.Rates, m.BelowTargetPercent = after.Rates, after.BelowTargetPercent
		m.JankyAboveMs, m.JankyFrames, m.JankyPercent = after.JankyAboveMs, after.JankyFrames, after.JankyPercent
		// Only the change is taken from the buckets, which do not know the length of the longest frames.
		m.HitchMsPerS = round(max(0, m.HitchMsPerS+(after.HitchMsPerS-before.HitchMsPerS)*after.elapsedMs()/old.elapsedMs()), 3)
		m.UsualMs, m.SpikeFrames = after.UsualMs, after.SpikeFrames
	}
	_, best := s.Best()
	if basis == Exact {
		s.Exact = new(*s.Exact)
		s.Exact.Metrics = m
	} else {
		s.Timestats = new(*s.Timestats)
		s.Timestats.Metrics = m
	}
	if basis == best && (newPace || newTarget) {
		s.diagnoseAgain(&evidence{Summary: s, m: &m, basis: Timestats, frames: frames, pacing: common})
	}
}

// diagnoseAgain keeps throttling, for which a summary lacks the evidence and which depends on no target.
func (s *Summary) diagnoseAgain(e *evidence) {
	// Slow stretches were found against the run's own target, and a summary cannot find them again.
	findings := e.diagnose()
	if i := slices.Index(s.Diagnosis, Throttling); i >= 0 && i < len(s.Advice) {
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Diagnosis == Smooth || f.Diagnosis == "" })
		at := 0
		for at < len(findings) && (findings[at].Diagnosis == Incomplete || findings[at].Diagnosis == Crashed) {
			at++
		}
		findings = slices.Insert(findings, at, Finding{Diagnosis: Throttling, Fact: strings.TrimPrefix(s.Advice[i], Throttling.Heading()+" ")})
	}
	s.setFindings(findings)
}
