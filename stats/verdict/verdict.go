// Package verdict says how a run went: as episodes, each with its cost and its cause, and as a grade and diagnoses that follow from them.
package verdict

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/follow"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/words"
)

// The diagnoses. docs/metrics.md defines them.
const (
	Incomplete summary.Diagnosis = "incomplete"
	Crashed    summary.Diagnosis = "crashed"
	Throttling summary.Diagnosis = "throttling"
	Stutter    summary.Diagnosis = "stutter"
	Uneven     summary.Diagnosis = "uneven"
	Locked     summary.Diagnosis = "locked"
	LoadBound  summary.Diagnosis = "load-bound"
	Freezes    summary.Diagnosis = "freezes"
	Leak       summary.Diagnosis = "leak"
	Smooth     summary.Diagnosis = "smooth"
)

// faults are the diagnoses other than Smooth, in the order in which a summary lists them.
var faults = []summary.Diagnosis{Incomplete, Crashed, Throttling, Stutter, Uneven, Locked, LoadBound, Freezes, Leak}

// enoughFrames is what it takes to tell smooth from stutter.
const enoughFrames = 100

// Evidence is all that the rules go by. What its source cannot tell stays zero.
type Evidence struct {
	// Summary has the run's facts, and the figures of its play. Judge only reads it.
	Summary *summary.Summary
	// WithLeftOut are the figures with the time that is not play, as Google Play counts them. They are nil without frames.
	WithLeftOut *frames.Metrics
	LeftOut     []summary.LeftOut
	Target      Target
	// EndsInLoadOf is how long a load had lasted when the run ended in it, or 0.
	EndsInLoadOf time.Duration
	// Holds is nil unless the source says when each frame came.
	Holds   []*explain.Hold
	Hitches cause.HitchTally
	// HitchBasis is the resolution of the hitches' lengths.
	HitchBasis frames.Basis
	// InOrder says that each frame was set against its neighbours. A histogram does not say which those are.
	InOrder bool
	Markers timeline.Markers
	Memory  *series.Growth
	// Readings are those of the whole run. Of a saved summary they hold only its memory.
	Readings *series.Store
	// Follows finds the game's value that a stretch's limiting part follows. It is nil where that is not looked for.
	Follows func(cause.SlowStretch) (_ follow.Fit, found bool)
	// MayRest is set for a layer that may draw only when touched, unless its rests were left out.
	MayRest bool
	// CrashOutside is a crash in another part of the run than the one that is judged.
	CrashOutside *summary.Exit
}

// Judgement is what Judge makes of the evidence.
type Judgement struct {
	Verdict   *summary.Verdict
	Diagnosis []summary.Diagnosis
	Advice    []string // a sentence for each diagnosis
}

// judge is the evidence with what every rule needs of it.
type judge struct {
	Evidence
	metrics *frames.Metrics // nil without frames
	elapsed time.Duration   // the frames' summed time
	timed   bool            // the source says when each frame came

	timeByRate map[float64]time.Duration // see timeHeldAt
}

// Judge gives a run, or a part of one, its verdict.
func Judge(e Evidence) Judgement {
	j := &judge{Evidence: e, timed: e.Summary.Source.Traits().Times}
	j.metrics, _ = e.Summary.Best()
	if j.metrics != nil {
		j.elapsed = j.metrics.Elapsed()
	}

	found := j.episodes()
	grade := j.grade(found)
	out := Judgement{
		Verdict: &summary.Verdict{
			Grade:      grade,
			Headline:   j.headline(grade, found),
			Episodes:   found.forSummary(),
			TargetFPS:  &e.Target.FPS,
			TargetFrom: maybe.Of(e.Target.From),
			LeftOut:    append([]summary.LeftOut{}, e.LeftOut...),
			LowerCaps:  found.lowerCaps(),
		},
		Diagnosis: []summary.Diagnosis{},
		Advice:    []string{},
	}
	for _, fault := range faults {
		if advice := j.adviceOn(fault, found); advice != "" {
			out.Diagnosis = append(out.Diagnosis, fault)
			out.Advice = append(out.Advice, words.Capital(string(fault))+": "+advice)
		}
	}
	if len(out.Diagnosis) > 0 || j.metrics == nil {
		return out
	}
	if j.metrics.Frames < enoughFrames {
		out.Advice = []string{tooFewFrames}
		return out
	}
	if grade == summary.NoGrade || grade == summary.NeedsWork { // it has no fault with a name, and yet is not smooth
		return out
	}
	out.Diagnosis = []summary.Diagnosis{Smooth}
	out.Advice = []string{j.smoothAdvice(grade, found)}
	return out
}

// adviceOn is empty unless the run has that fault.
func (j *judge) adviceOn(fault summary.Diagnosis, found episodes) string {
	if first := found.firstWith(fault); first != nil {
		return first.Text
	}
	if fault == Locked && j.Target.isAssumedCap() && j.metrics != nil {
		return j.capAdvice()
	}
	return ""
}

// episodes runs every rule, and puts what matters most first.
func (j *judge) episodes() episodes {
	found := slices.Concat(j.crashes(), j.missingTime())
	if j.metrics == nil {
		found = append(found, j.missedDeadlines()...)
	} else {
		found = slices.Concat(found, j.slowTimes(), j.dips(), j.freezes(), j.hitches(), j.leak())
	}
	found = found.sorted()
	j.addPlaces(found)
	found.sayUnknownOnce(j.Summary.Source.WhatWouldTell())
	return found
}
