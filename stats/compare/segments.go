package compare

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/timeline"
)

// Segment compares the segments of one name, in the runs that have any.
type Segment struct {
	Name     string   `json:"name"`
	BaseRuns int      `json:"base_runs"`
	NewRuns  int      `json:"new_runs"`
	Changes  []Change `json:"changes"`
	Threads  []Cost   `json:"threads"`

	counted     Pair[[]Entry]
	failedLimit bool
	minor       bool // it is ignored, or too short to judge in some base run, so no headline names its frames
}

// noticeableFigures are the figures that a player notices, in the order in which a headline prefers them. Each is worse if higher.
var noticeableFigures = []string{"avg_ms", "max_ms", "hitch_ms_per_s", "p99_ms"}

// Movement is Worsened if any figure that a player notices got worse. Otherwise it is Improved if any got better.
func (s *Segment) Movement() Movement {
	movement := Unchanged
	for _, name := range noticeableFigures {
		switch Find(s.Changes, name).Movement() {
		case Worsened:
			return Worsened
		case Improved:
			movement = Improved
		case Unchanged:
		}
	}
	return movement
}

// addSegments compares and checks each segment that the runs have or the budget names.
func (c *Cohort) addSegments(to *Comparison, base, next int) {
	names := SegmentNames(slices.Concat(c.SoundGroups[base], c.SoundGroups[next]))
	for _, name := range c.Budget.Scenes(c.Phone()) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	anyChecked := false
	anyTooShort := false
	for _, name := range names {
		presence := c.presenceOf(name, base, next)
		c.reportAbsence(to, presence)
		if presence.entered.New == 0 {
			continue
		}
		segment, unmeasurable := c.withMeasurableChecks(presence, base, next)
		part := segment.figures(base, next)
		failed := false
		anyTooShort = anyTooShort || presence.isShortInBoth()
		if c.isChecked(presence) {
			anyChecked = true
			if len(unmeasurable) > 0 {
				to.warn(fmt.Sprintf("The scene %q has too few frames to be checked for %s.", name, strings.Join(unmeasurable, " or ")))
			}
			to.Limits = append(to.Limits, gate.InScene(name, part.Limits)...)
			failed = slices.ContainsFunc(part.Limits, func(v gate.Verdict) bool { return v.Outcome() == gate.Fail && v.Of == "" })
		}
		if presence.entered.Base == 0 {
			continue
		}
		to.Segments = append(to.Segments, Segment{
			Name:        name,
			BaseRuns:    len(part.Counted.Base),
			NewRuns:     len(part.Counted.New),
			Changes:     part.Changes,
			Threads:     part.Threads,
			counted:     part.Counted,
			failedLimit: failed,
			minor:       presence.ignored || !presence.inEveryBaseRun,
		})
	}
	if c.EachSegment && !anyChecked {
		to.Limits = append(to.Limits, noSegmentChecked(anyTooShort))
	}
}

// noSegmentChecked fails runs that share no segment, since their markers may have been lost. Short segments are no fault.
func noSegmentChecked(anyTooShort bool) gate.Verdict {
	if anyTooShort {
		return gate.Verdict{Condition: "--each-segment", Skipped: true, Detail: "no scene has 100 frames in every base run"}
	}
	return gate.Verdict{Condition: "--each-segment", Detail: "the runs share no scene to check"}
}

// withMeasurableChecks returns a segment's cohort without the checks for which it has too few frames, and names their figures.
// It drops only what --each-segment has passed down from the whole run. What the scene's own rule names must be measured.
func (c *Cohort) withMeasurableChecks(p segmentPresence, base, next int) (_ *Cohort, dropped []string) {
	segment := *c.Segment(p.name)
	if p.entered.Base == 0 || p.stoppedDrawing() {
		return &segment, nil
	}
	own := c.Budget.For(c.Phone(), p.name)
	for _, name := range segment.rule.Figures() {
		f := figure.MustLookup(name)
		lacks := func(group int) bool { return Over(segment.Subjects(segment.entered[group]), f) == nil }
		if !f.FromFrameTimes || own.Names(name) || !lacks(base) {
			continue
		}
		before := len(segment.rule.Figures())
		segment.rule = segment.rule.WithoutLimit(f)
		if lacks(next) { // a condition, unlike a limit, needs no base
			segment.rule = segment.rule.WithoutCondition(f)
		}
		if len(segment.rule.Figures()) < before {
			dropped = append(dropped, name)
		}
	}
	return &segment, dropped
}

// segmentPresence says how many runs have a segment, and what the budget says of it.
type segmentPresence struct {
	name    string
	hasRule bool
	ignored bool

	runs    Pair[int] // all that count, with or without the segment
	entered Pair[int] // the runs that got to the segment
	drew    Pair[int] // those among them that have frames in it
	// inEveryBaseRun says that every base run has enough frames in the segment to judge it.
	// A very short segment, such as the one before the first marker, comes and goes from run to run.
	inEveryBaseRun bool
}

// stoppedDrawing reports whether every base run that got to the segment drew in it, and some new run did not.
func (p segmentPresence) stoppedDrawing() bool {
	return p.drew.Base == p.entered.Base && p.drew.New < p.entered.New
}

// isShortInBoth reports whether both builds drew in a marked segment, but the base too little to judge it.
func (p segmentPresence) isShortInBoth() bool {
	bothDrew := p.drew.Base == p.runs.Base && p.drew.New > 0 // a base run without the segment may have lost its markers
	return bothDrew && !p.inEveryBaseRun && !p.ignored && p.name != timeline.FirstSegment
}

func (c *Cohort) presenceOf(name string, base, next int) segmentPresence {
	segment := c.Segment(name)
	baseRuns := segment.Groups[base]
	allDrew := len(baseRuns) > 0 && len(baseRuns) == len(c.SoundGroups[base])
	return segmentPresence{
		name:           name,
		hasRule:        slices.Contains(c.Budget.Scenes(c.Phone()), name),
		ignored:        slices.Contains(c.Budget.Ignore, name),
		runs:           Pair[int]{Base: len(c.SoundGroups[base]), New: len(c.SoundGroups[next])},
		entered:        Pair[int]{Base: len(segment.entered[base]), New: len(segment.entered[next])},
		drew:           Pair[int]{Base: len(baseRuns), New: len(segment.Groups[next])},
		inEveryBaseRun: allDrew && !slices.ContainsFunc(baseRuns, hasTooFewFrames),
	}
}

// hasTooFewFrames reports whether a run has under the 100 frames that a P99 takes.
func hasTooFewFrames(r Entry) bool {
	m, _ := r.Summary.Best()
	return m.P99Ms == nil
}

// isChecked reports whether a segment gets verdicts of its own.
func (c *Cohort) isChecked(p segmentPresence) bool {
	if p.hasRule {
		return true
	}
	canCompare := p.inEveryBaseRun && p.drew.New > 0
	return c.EachSegment && canCompare && !p.ignored
}

// reportAbsence adds a failure or a warning if some runs lack a segment.
func (c *Cohort) reportAbsence(to *Comparison, p segmentPresence) {
	place := gate.Segment(p.name)
	switch {
	case p.hasRule:
		if absent := p.runs.New - p.entered.New; absent > 0 {
			why := fmt.Sprintf("%d of %d new runs lack %s", absent, p.runs.New, place)
			to.Limits = append(to.Limits, gate.Lacking(p.name, why))
		}
	case p.ignored:
		// The user has said that it does not matter.
	case !p.inEveryBaseRun:
		if c.EachSegment && p.drew.Base+p.drew.New > 0 {
			to.warn(fmt.Sprintf("The scene %q is not checked by itself: it takes 100 frames in every base run.", p.name))
		}
	case p.drew.New < p.runs.New:
		why := fmt.Sprintf("%d of %d new runs have no frames in %s", p.runs.New-p.drew.New, p.runs.New, place)
		if c.EachSegment {
			to.Limits = append(to.Limits, gate.Verdict{Condition: "--each-segment", Of: place, Scene: p.name, Detail: why})
		} else {
			to.warn(why + ".")
		}
	}
}
