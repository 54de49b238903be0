package trend

import (
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/words"
)

// This file finds what is wrong with the last night that no median shows: a crash, a night without figures, and a freeze.

func (r *record) lastNight() int { return len(r.phone.Points) - 1 }

func (r *record) faultsOfLastNight() (out []Step) {
	last := r.lastNight()
	runs := r.all[last]
	froze := r.freezeOfLastNight()
	switch {
	case r.crashed(last):
		step := r.streak("crashes", 0, float64(r.phone.Points[last].Crashes), r.crashed)
		first := slices.IndexFunc(runs, func(run compare.Entry) bool { return run.FirstCrash() != nil })
		step.Why = new(words.Sentence(runs[first].FirstCrash().String()))
		out = append(out, step)
	case r.wasMostlySpoiled(last) && froze == nil && !r.isBlankScene():
		spoiled := coll.Without(runs, func(run compare.Entry) bool { return r.options.Spoiled(&run.Summary) == "" })
		step := r.streak("failures", 0, float64(len(spoiled)), r.wasMostlySpoiled)
		step.Why = new(words.Sentence(r.options.Spoiled(&spoiled[0].Summary)))
		out = append(out, step)
	}
	if froze != nil {
		out = append(out, *froze)
	}
	return out
}

func (r *record) crashed(night int) bool       { return r.phone.Points[night].Crashes > 0 }
func (r *record) gaveNoFigures(night int) bool { return r.phone.Points[night].Runs == 0 }

func (r *record) wasMostlySpoiled(night int) bool {
	return 2*r.phone.Points[night].Runs < len(r.all[night])
}

// isBlankScene holds for a loading screen, which has a length and usually no frames.
func (r *record) isBlankScene() bool {
	last := r.lastNight()
	run := &r.all[last][0].Summary
	if r.trend.Segment == nil || run.Part == nil || run.Unfinished {
		return false
	}
	blank := coll.Without(r.phone.Points[:last], func(p Point) bool { return p.Runs > 0 || p.Crashes > 0 })
	return 2*len(blank) >= last
}

// streak dates a fault of the last night at the first of the nights in a row that have it.
// A night without figures says nothing either way, so it neither ends a streak nor is the last good one.
func (r *record) streak(name string, from, to float64, hasFault func(night int) bool) Step {
	first := r.lastNight()
	good := -1
	for night := first - 1; night >= 0 && good < 0; night-- {
		switch {
		case hasFault(night):
			first = night
		case !r.gaveNoFigures(night) && !r.crashed(night):
			good = night
		}
	}
	step := r.phone.stepAt(name, first, from, to)
	if good >= 0 {
		step.follows(r.phone.Points[good])
	}
	return step
}

// freezeOfLastNight is nil unless a run of the last night froze more than is usual. A pause and a hang count.
func (r *record) freezeOfLastNight() *Step {
	last := r.lastNight()
	// If most nights have a freeze, as at a load, it takes more than any of them had.
	// The two nights before the last are left out, so that a new freeze is red for three mornings.
	var usual compare.Freezes
	first := max(last-longestLevel, 0)
	end := min(max(last-(lasting-1), 1), last)
	frozenNights := 0
	for night := first; night < end; night++ {
		if own := r.freezesOf(night); own.Count > 0 {
			frozenNights++
			usual = usual.Max(own)
		}
	}
	if 2*frozenNights <= end-first {
		usual = compare.Freezes{}
	}
	frozeMore := func(night int) bool { return r.freezesOf(night).MoreThan(usual) }
	if last == 0 || !frozeMore(last) {
		if worst := r.freezesOf(last); worst.Count > 0 {
			r.trend.warn("%s froze for %.1f s on the last night, which is no change.", r.phone.Kind, worst.LongestMs/1000)
		}
		return nil
	}

	worst := r.freezesOf(last)
	step := r.streak("frozen_frames", usual.Count, worst.Count, frozeMore)
	if worst.Count <= usual.Count {
		step = r.streak("max_ms", usual.LongestMs, worst.LongestMs, frozeMore)
	}
	step.Why = new(fmt.Sprintf("A run had no frame for %.1f s.", worst.LongestMs/1000))
	return &step
}

// freezesOf takes in the spoiled runs too, since a long hang spoils its run. The time after a crash is no freeze.
func (r *record) freezesOf(night int) compare.Freezes {
	runs := coll.Without(r.all[night], func(run compare.Entry) bool { return run.Summary.FirstCrash() != nil })
	return compare.FreezesOf(r.cohort.Subjects(runs), figure.Allowances{})
}
