// Package verdict says how a run went: one function from evidence to findings, and one file that puts them into words.
package verdict

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// Evidence is all that the rules go by. What its source cannot tell stays zero.
type Evidence struct {
	*summary.Summary
	Frames     frames.Distribution // behind the figures that the run goes by
	Pacing     frames.Pacing
	Resolution frames.Basis // of those frames
	Heat       Slowdown
	// Throttling is the sentence of an earlier verdict, for a summary that no longer has the Heat behind it.
	Throttling string
	// MayRest is set for a layer that may draw only when touched, unless its rests were left out.
	MayRest bool

	m *frames.Metrics
}

// Slowdown is the usual frame time at the start and at the end of a run in which the phone heated up.
type Slowdown struct {
	FirstMs, LastMs float64
	HeatedAt        time.Duration
	Warming
}

// Warming is how that showed: the thermal status that was reached, or the rise of a temperature.
type Warming struct {
	Sign  series.Name
	Value float64
}

// Finding is a diagnosis that holds. One without a Diagnosis says why there is none.
type Finding struct {
	Diagnosis summary.Diagnosis

	of      *Evidence
	stretch *cause.SlowStretch // the longest of the cause that held longest, if this finding tells of it
	heldS   float64            // how long that cause held in all
	hitch   *cause.Hitch       // likewise
	vague   bool               // its general advice may point the wrong way
}

// Judge is the one place where a run, a part of one, or a run that is judged like others gets its verdict. It puts that into the summary too.
func Judge(e Evidence) (out []Finding) {
	e.Diagnosis, e.Advice = []summary.Diagnosis{}, []string{}
	if e.m, _ = e.Best(); e.m == nil {
		return nil
	}
	for _, r := range rules {
		if r.holds(&e) {
			out = append(out, Finding{Diagnosis: r.Diagnosis, of: &e})
		}
	}
	if out == nil {
		out = []Finding{{Diagnosis: Smooth, of: &e}}
		if e.m.P99Ms == nil {
			out[0].Diagnosis = ""
		}
	}
	e.addCauses(out)
	for _, f := range out {
		if e.Advice = append(e.Advice, f.String()); f.Diagnosis != "" {
			e.Diagnosis = append(e.Diagnosis, f.Diagnosis)
		}
	}
	return out
}

// addCauses gives the bound that held longest to the finding about the rate, and the worst hitch's cause to the one about long frames.
func (e *Evidence) addCauses(findings []Finding) {
	first := func(among ...summary.Diagnosis) *Finding {
		for _, d := range among {
			if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Diagnosis == d && !f.carried() }); i >= 0 {
				return &findings[i]
			}
		}
		return &Finding{}
	}
	if s, seconds := e.longestBound(); s != nil {
		order := []summary.Diagnosis{LoadBound, Locked, Throttling, Uneven, Stutter, Freezes, Smooth}
		if s.Throttled {
			order = slices.Insert(order, 0, Throttling)
		}
		first(LoadBound).vague, first(Locked).vague, first(Uneven).vague = true, true, e.tooSlow()
		first(Stutter).vague = 100*seconds*s.AvgFPS >= frames.StutterPercent*float64(e.m.Frames) // the stretch alone fills the slowest 1%
		told := first(order...)
		told.stretch, told.heldS = s, seconds
	}
	if len(e.Hitches) > 0 && e.Hitches[0].Cause != cause.Unknown {
		first(Freezes, Stutter, Smooth).hitch = &e.Hitches[0]
	}
}

func (f Finding) carried() bool { return f.Diagnosis == Throttling && f.of.Throttling != "" }

// longestBound returns the longest stretch of the known cause that held longest, and for how long that held in all.
func (e *Evidence) longestBound() (longest *cause.SlowStretch, seconds float64) {
	type key struct {
		bound  cause.Cause
		thread string
	}
	keyOf := func(s *cause.SlowStretch) key { return key{s.Bound, maybe.Value(s.Thread)} }
	held := map[key]float64{}
	for i := range e.SlowStretches {
		held[keyOf(&e.SlowStretches[i])] += e.SlowStretches[i].DurationS
	}
	for i := range e.SlowStretches {
		s := &e.SlowStretches[i]
		if total := held[keyOf(s)]; s.Bound != cause.Unknown && (longest == nil || total > seconds || total == seconds && s.DurationS > longest.DurationS) {
			longest, seconds = s, total
		}
	}
	return longest, seconds
}
