package result

import (
	"slices"

	"frametop/stats/cause"
	"frametop/stats/follow"
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// judged is a scope's play, with the data as the verdict sees it.
type judged struct {
	play
	data   data
	target verdict.Target
}

// aimAt chooses the verdict's target for a play.
func aimAt(p play, d data, v View) judged {
	target := d.verdictTarget(p.scope)
	if v.SharedTargetFPS > 0 && v.SharedTargetFPS != target.FPS {
		target = verdict.Target{FPS: v.SharedTargetFPS, From: summary.Assumed, Shared: true}
	}
	return judged{play: p, data: d.aimingAt(target), target: target}
}

// addTrouble fills in the slow stretches and the hitches. Like the figures, they are of all of the scope.
func addTrouble(s *summary.Summary, sc *scope, d data) trouble {
	found := d.trouble(sc, s.Figures)
	s.SlowStretches = found.listed
	s.Hitches = found.longest
	s.HitchesPerMin = found.savedPerMin
	if metrics, _ := s.Best(); metrics != nil && !found.asSaved {
		felt := found.hitches.FeltOrFrozen() + len(s.Pauses)
		s.HitchesPerMin = perMinute(felt, metrics)
	}
	return found
}

// perMinute is of the time that some frames took.
func perMinute(count int, metrics *frames.Metrics) *float64 {
	return new(units.Round(float64(count)/metrics.Elapsed().Minutes(), 2))
}

// addJudgement is the only caller of verdict.Judge. A saved summary keeps the verdict that was made when its frames were at hand.
func (r *Run) addJudgement(s *summary.Summary, sc *scope, j judged, found trouble, detail Detail) {
	saved, isSaved := j.data.(*savedData)
	asSaved := isSaved && saved.standsFor(sc)
	if asSaved {
		s.Warnings = saved.Warnings
		s.Verdict = saved.Verdict
		s.Diagnosis = saved.Diagnosis
		s.Advice = saved.Advice
		if s.Verdict != nil {
			return
		}
	} else {
		s.Warnings = append([]summary.Warning{}, r.Warnings...)
		if isSaved && s.HasFrames() {
			s.Warnings = append(s.Warnings, summary.Warning{Kind: summary.Estimated})
		}
		s.Warnings = append(s.Warnings, s.Caveats()...)
	}

	evidence := r.evidence(*s, sc, j, found)
	if j.scope != sc && !isSaved {
		s.Hitches = withThoseOfPlay(s.Hitches, evidence.Hitches.Longest, evidence.Markers)
	}
	// A glance must cost the same however many values the game logs.
	if exact, isExact := j.data.(*timelineData); isExact && detail != AtAGlance {
		evidence.Follows = func(stretch cause.SlowStretch) (follow.Fit, bool) { return exact.follows(stretch, j.scope) }
	}
	judgement := verdict.Judge(evidence)
	s.Verdict = judgement.Verdict
	if !asSaved || s.Diagnosis == nil { // a release before the verdict saved these two
		s.Diagnosis = judgement.Diagnosis
		s.Advice = judgement.Advice
	}
}

// withThoseOfPlay appends the play's longest hitches to the run's, where the longer frames of a load have crowded them out.
func withThoseOfPlay(longest, ofPlay []cause.Hitch, markers timeline.Markers) []cause.Hitch {
	if len(longest) < cause.HitchesListed {
		return longest
	}
	all := slices.Clip(longest)
	for _, h := range ofPlay {
		if !slices.ContainsFunc(longest, func(listed cause.Hitch) bool { return listed.AtS == h.AtS && listed.Ms == h.Ms }) {
			h.Segment = markers.SegmentAt(h.Span().Middle()) // a marker may have been named since
			all = append(all, h)
		}
	}
	return all
}

// evidence cuts a copy of a scope's summary down to its play.
func (r *Run) evidence(s summary.Summary, sc *scope, j judged, found trouble) verdict.Evidence {
	withLeftOut, _ := s.Best()
	if j.scope != sc {
		s.Figures = j.data.figures(j.scope)
		s.DurationS = new(units.Seconds(j.measured.Length()))
		r.addMissing(&s, j.scope)
		found = j.data.trouble(j.scope, s.Figures)
	}
	if !j.whole {
		s.OpenFrame = r.hangIn(j.scope)
	}
	s.SlowStretches = found.stretches

	evidence := verdict.Evidence{
		Summary:     &s,
		WithLeftOut: withLeftOut,
		LeftOut:     j.leftOut,
		Target:      j.target,
		Holds:       found.holds,
		Hitches:     found.hitches,
		HitchBasis:  found.basis,
		InOrder:     found.inOrder,
		Markers:     j.data.markers(),
		Memory:      j.data.memoryGrowth(sc),
		Readings:    j.data.store(),
		MayRest:     r.MayRest && sc.whole,
	}
	for _, l := range j.leftOut {
		if l.Kind == summary.Load && l.Span().To >= r.end()-frames.CountingLag {
			evidence.EndsInLoadOf = l.Span().Length()
		}
	}
	if s.FirstCrash() == nil {
		evidence.CrashOutside = summary.FirstCrash(r.Exits)
	}
	return evidence
}
