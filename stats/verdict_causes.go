package stats

import (
	"fmt"
	"slices"

	"frametop/stats/cause"
)

// withCauses puts what was measured in place of general advice: the bound that held longest
// goes to the finding about the rate, and the worst hitch's cause to the one about long frames.
func (e *evidence) withCauses(findings []Finding) []Finding {
	first := func(among ...Diagnosis) *Finding {
		for _, d := range among {
			if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Diagnosis == d }); i >= 0 {
				return &findings[i]
			}
		}
		return nil
	}
	var told *Finding
	if s, seconds := e.longestBound(); s != nil {
		order := []Diagnosis{LoadBound, Locked, Throttling, Uneven, Stutter, Freezes, Smooth}
		if s.Throttled {
			order = slices.Insert(order, 0, Throttling)
		}
		// The general advice on the rate may point the wrong way.
		for _, d := range []Diagnosis{LoadBound, Locked, Uneven} {
			if f := first(d); f != nil && (d != Uneven || e.tooSlow()) {
				f.Advice = ""
			}
		}
		// So may that on stutter, where the stretch alone fills the slowest 1% of frames.
		if f := first(Stutter); f != nil && 100*seconds*s.AvgFPS >= stutterPercent*float64(e.m.Frames) {
			f.Advice = ""
		}
		told = first(order...)
		if told != nil {
			told.Fact, told.Advice = told.Fact+" "+e.describe(s, seconds), adviceFor(s)
		}
	}
	if len(e.Hitches) == 0 || e.Hitches[0].Cause == cause.Unknown {
		return findings
	}
	if f, h := first(Freezes, Stutter, Smooth), e.Hitches[0]; f != nil {
		f.Fact += fmt.Sprintf(" In the worst hitch, %.0f ms at %s, %s", h.Ms, Period{StartS: h.AtS}.clock(), h.Evidence)
		if f != told {
			f.Advice = e.orRest("")
			if h.Stack != nil { // it says better where to look
				f.Advice = ""
			} else if h.Cause == cause.Busy {
				f.Advice = cause.ThreadAdvice(*orZero(h.Thread))
			}
		}
	}
	return findings
}

// longestBound returns the longest stretch of the known cause that held longest, and for how long that held in all.
func (e *evidence) longestBound() (longest *cause.SlowStretch, seconds float64) {
	type key struct {
		bound  cause.Bound
		thread string
	}
	keyOf := func(s *cause.SlowStretch) key { return key{s.Bound, *orZero(s.Thread)} }
	held := map[key]float64{}
	for i := range e.SlowStretches {
		held[keyOf(&e.SlowStretches[i])] += e.SlowStretches[i].DurationS
	}
	for i := range e.SlowStretches {
		s := &e.SlowStretches[i]
		if total := held[keyOf(s)]; s.Bound != cause.UnknownBound && (longest == nil || total > seconds || total == seconds && s.DurationS > longest.DurationS) {
			longest, seconds = s, total
		}
	}
	return longest, seconds
}

func (e *evidence) describe(s *cause.SlowStretch, seconds float64) string {
	when := fmt.Sprintf(" for %s at %s", Lasting(s.DurationS), Period{StartS: s.StartS}.clock())
	if seconds > s.DurationS {
		when = fmt.Sprintf(" for %s in all, longest at %s", Lasting(seconds), Period{StartS: s.StartS}.clock())
	}
	if s.Segment != nil {
		when += ` in "` + *s.Segment + `"`
	}
	if e.Source == FromTimestats {
		when = ""
	}
	return s.Bound.Heading() + when + ": " + s.Evidence
}

func adviceFor(s *cause.SlowStretch) string {
	switch {
	case s.Throttled:
		return "Lower the sustained load or cap the frame rate, so that the clock limit stays up."
	case s.Bound == cause.GPUBound:
		return "Lower the resolution, or the cost of shaders and overdraw."
	case s.Bound == cause.CPUBound:
		return cause.ThreadAdvice(*orZero(s.Thread))
	}
	return "Look for a frame rate cap, pacing, a lock or I/O."
}
