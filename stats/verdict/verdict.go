// Package verdict says how a run went: as episodes, each with its cost and its cause, and as a grade and diagnoses that follow from them.
package verdict

import (
	"cmp"
	"slices"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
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

var diagnoses = []summary.Diagnosis{Incomplete, Crashed, Throttling, Stutter, Uneven, Locked, LoadBound, Freezes, Leak}

// Evidence is all that the rules go by. What its source cannot tell stays zero.
type Evidence struct {
	*summary.Summary
	// Late comes from a timeline. Without one it is worked out from Frames and Pacing, or else from the summary's buckets.
	Late   *cause.Late
	Frames frames.Distribution
	Pacing frames.Pacing
	// SegmentOf names the one segment that holds a time, if there is one. It is the summary's unless a timeline knows better.
	SegmentOf func(fromS, toS float64) *string
	Memory    *series.Growth
	// MayRest is set for a layer that may draw only when touched, unless its rests were left out.
	MayRest bool
	// Outside is a crash of the run that this is a part of.
	Outside *summary.Exit

	m              *frames.Metrics
	basis          frames.Basis // of the frames' lengths
	ordered, timed bool         // the frames' order is known; the run's times are
}

// episode is one with what the rules make of it.
type episode struct {
	summary.Episode
	means   []summary.Diagnosis
	felt    bool // a player would notice it
	perhaps bool // it may have been meant
}

func (e episode) lostS() float64 { return maybe.Value(e.LostS) }

// rank puts a leak, and what may have been meant, after all that has a culprit or is felt, but before trifles.
func (e episode) rank() int {
	switch {
	case e.Kind == summary.ExitEpisode:
		return 0
	case e.Kind == summary.MissingEpisode:
		return 1
	case e.Kind == summary.LeakEpisode:
		return 3
	case e.perhaps:
		return 4
	case !e.felt && len(e.means) == 0:
		return 5
	}
	return 2
}

// Judge is the one place where a run, a part of one, or a run that is judged like others gets its verdict, diagnosis and advice.
func Judge(e Evidence) {
	e.m, e.basis = e.Best()
	e.ordered, e.timed = e.Late != nil, e.Source.Traits().Times
	if e.SegmentOf == nil {
		e.SegmentOf = e.Summary.SegmentOf
	}
	all := slices.Concat(e.exits(), e.missing())
	if e.m != nil {
		if e.Late == nil {
			e.Late = e.lateFromBuckets()
		}
		all = slices.Concat(all, e.slow(), e.freezes(), e.hitches(), e.leak())
	} else {
		all = append(all, e.missedDeadlines()...)
	}
	slices.SortStableFunc(all, func(a, b episode) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(b.lostS(), a.lostS())) })
	e.Diagnosis, e.Advice = []summary.Diagnosis{}, []string{}
	for _, d := range diagnoses {
		if i := slices.IndexFunc(all, func(ep episode) bool { return slices.Contains(ep.means, d) }); i >= 0 {
			e.Diagnosis, e.Advice = append(e.Diagnosis, d), append(e.Advice, strings.ToUpper(string(d[:1]))+string(d[1:])+": "+all[i].Text)
		}
	}
	v := &summary.Verdict{Grade: e.grade(all), Episodes: make([]summary.Episode, len(all))}
	for i := range all {
		v.Episodes[i] = all[i].Episode
	}
	v.Headline, e.Verdict = e.headline(v.Grade, all), v
	switch {
	case len(e.Diagnosis) > 0 || e.m == nil:
	case e.m.P99Ms == nil:
		e.Advice = []string{tooFew}
	default:
		e.Diagnosis, e.Advice = []summary.Diagnosis{Smooth}, []string{e.smooth(all)}
	}
}

func (e *Evidence) has(d summary.Diagnosis) bool { return slices.Contains(e.Diagnosis, d) }

func (e *Evidence) grade(all []episode) summary.Grade {
	const slowBudget = 0.02 // of the time
	var slowS float64
	for _, ep := range all {
		if ep.Kind == summary.SlowEpisode {
			slowS += ep.lostS()
		}
	}
	counted := maybe.Value(e.m).Frames + e.rendered()
	switch {
	case e.has(Crashed):
		return summary.NeedsWork
	case len(e.Failures) > 0 || e.Unfinished || e.has(Incomplete) || counted == 0:
		return summary.NoGrade
	case e.has(Stutter) || e.has(Uneven) || e.has(Freezes) || e.has(Leak):
		return summary.NeedsWork
	case e.m != nil && (slowS >= slowBudget*e.m.ElapsedMs()/1000 || e.m.Rated() && e.m.SlowSession20FPS):
		return summary.NeedsWork
	case counted < enoughFrames:
		return summary.NoGrade
	case len(e.Missing)+len(e.Exits) > 0 || slices.ContainsFunc(all, func(ep episode) bool { return ep.felt }):
		return summary.MostlyGood
	}
	return summary.Good
}

// enoughFrames is what it takes to tell smooth from stutter.
const enoughFrames = 100

// Unfinished marks a summary that is saved while its run goes on.
func Unfinished(s *summary.Summary) {
	if s.Unfinished = true; s.FirstCrash() == nil {
		s.Verdict = &summary.Verdict{Grade: summary.NoGrade, Headline: unfinished, Episodes: s.Verdict.Episodes}
	}
}
