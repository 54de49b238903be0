package verdict

import (
	"fmt"
	"math"
	"sort"
	"strings"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// This file tells of rates that look like a cap.

// isLowerCap reports whether a slow stretch under an assumed target looks like a cap, and so loses no time.
func (j *judge) isLowerCap(stretch *cause.SlowStretch) bool {
	const filmFPS = 23.5 // a cutscene may run at 24, but no game plays at that
	mayBeFilm := stretch.AvgFPS >= filmFPS && stretch.Bound == cause.Waiting && 2*stretch.Span().Length() < j.elapsed
	if !j.Target.isGuess() || stretch.Throttled {
		return false
	}
	if stretch.AvgFPS < lowestAssumed && !mayBeFilm {
		return false
	}
	if stretch.DisplayHz != nil {
		return true
	}
	if j.Holds == nil { // a saved summary has only the stretch
		return stretch.Bound == cause.Waiting && j.metrics.LooksCapped(stretch.AvgFPS)
	}

	held, load, length := j.heldDuring(stretch)
	const edges = 2 * time.Second // the first and the last second are partly of another rate
	whole := stretch.Span().Length()
	heldThroughout := length >= whole-edges || length >= whole*3/4
	if length == 0 || !heldThroughout || load.Room() != explain.RoomToSpare {
		return false
	}
	// One hold may span this stretch and a capped one of the same rate, whose room says nothing of this one.
	if stretch.Bound == cause.GPU || stretch.Bound.HasCulprit() && load.IsTightAtTimes() {
		return false
	}
	// Frame pacing also falls to a steady rate with room to spare, when the work no longer fits the faster one.
	// So the work must fit a faster rate, or the game must keep to this one for most of its play.
	oneRefreshShorterMs := 1000/held.FPS - 1000/held.Hz
	if stretch.Bound == cause.Waiting || fitsInto(&load, oneRefreshShorterMs) {
		return true
	}
	const lightShare = 0.75 // of the frame
	isLight := neededMs(&load) <= lightShare*1000/held.FPS
	isMainRate := 2*j.timeHeldAt(held.FPS) > j.elapsed
	return isLight && isMainRate && !j.rateFollowsWork()
}

// rateFollowsWork reports whether the rate fell more than once just as the work grew, and with no new scene to explain it.
func (j *judge) rateFollowsWork() bool {
	const nearby = 1500 * time.Millisecond
	falls := 0
	previousEnd := time.Duration(0)
	for i := range j.Summary.SlowStretches {
		stretch := &j.Summary.SlowStretches[i]
		during := stretch.Span()
		inOneScene := len(j.Markers) == 0 || j.Markers.SegmentOf(span.Of(during.From-nearby, during.From+nearby)) != nil
		if stretch.Bound.HasCulprit() && during.From-previousEnd > nearby && inOneScene {
			falls++
		}
		if falls > 1 {
			return true
		}
		previousEnd = during.To
	}
	return false
}

// heldDuring sums up the holds within a stretch that have its rate.
func (j *judge) heldDuring(stretch *cause.SlowStretch) (held explain.Steady, load explain.HoldLoad, length time.Duration) {
	const sameRate = 0.1
	during := stretch.Span()
	first := sort.Search(len(j.Holds), func(i int) bool { return j.Holds[i].To > during.From })
	for _, hold := range j.Holds[first:] {
		if hold.From >= during.To {
			break
		}
		if math.Abs(hold.FPS-stretch.AvgFPS) <= sameRate*hold.FPS {
			held = hold.Steady
			load.Add(hold.Load)
			length += hold.Clip(during).Length()
		}
	}
	return held, load, length
}

// timeHeldAt adds the holds up only once, since a long run asks for each of its stretches.
func (j *judge) timeHeldAt(fps float64) time.Duration {
	if j.timeByRate == nil {
		j.timeByRate = map[float64]time.Duration{}
		for _, hold := range j.Holds {
			j.timeByRate[hold.FPS] += hold.Length()
		}
	}
	return j.timeByRate[fps]
}

// targetNote says that a target other than the default is a guess.
func (j *judge) targetNote(grade summary.Grade, found episodes) string {
	capDecidesGrade := grade != summary.NeedsWork && found.firstCap() != nil
	switch {
	case j.Target.isAssumedCap():
		return "If the game aims higher, press t or pass --target-fps."
	case j.Target.isGuess() && j.Target.FPS != frames.DefaultTargetFPS, capDecidesGrade:
		return "To set the target, press t or pass --target-fps."
	}
	return ""
}

// capAdvice says what 60 FPS would take.
func (j *judge) capAdvice() string {
	const budgetMs = 1000.0 / frames.DefaultTargetFPS
	what := fmt.Sprintf("A steady %.4g FPS looks like a cap", j.Target.FPS)
	if j.Target.Load.Room() != explain.RoomToSpare {
		return what + ", but the load was not measured. For 60 FPS, each frame's work must fit into 16.7 ms."
	}
	if j.capIsUnproven() {
		return what + ", but at times a thread or the GPU fills the frame. For 60 FPS, each frame's work must fit into 16.7 ms."
	}
	needs := j.Target.Load.Needs()
	var tooSlow []string
	if needs.Thread.Ms > budgetMs {
		tooSlow = append(tooSlow, fmt.Sprintf("%s from %.0f ms", needs.Thread.Name, needs.Thread.Ms))
	}
	if needs.GPUMs > budgetMs {
		tooSlow = append(tooSlow, fmt.Sprintf("the GPU from %.0f ms", needs.GPUMs))
	}
	if tooSlow == nil {
		return fmt.Sprintf("%s. A frame's work takes %.0f ms, so for 60 FPS try lifting the cap.", what, math.Ceil(neededMs(&j.Target.Load)))
	}
	return fmt.Sprintf("%s. For 60 FPS, bring %s to under 16.7 a frame.", what, strings.Join(tooSlow, " and "))
}

// asCap turns a slow episode into one that loses no time. what gives its rate and its length.
func (j *judge) asCap(e episode, group *slowGroup, what string) episode {
	stretch := group.longest
	rate := rateRange(group.slowestFPS, group.fastestFPS)
	lasting := words.Lasting(group.length.Seconds())
	e.setLost(0)
	e.caps = group.caps
	e.noticeable = stretch.Bound.HasCulprit() || frames.FallsShort(group.slowestFPS, frames.DefaultTargetFPS)
	e.diagnoses = nil
	if e.noticeable {
		e.diagnoses = []summary.Diagnosis{Locked}
	}
	if hz := stretch.DisplayHz; hz != nil {
		e.capClause = fmt.Sprintf("the display at %.0f Hz for %s", *hz, lasting)
		if !e.noticeable {
			e.Text = sentences(what+".", stretch.Why())
		}
		return e
	}
	e.capClause = fmt.Sprintf("%s at a steady %s, which looks like a cap", lasting, rate)
	e.Text = sentences(what+", which looks like a cap.", j.whatTargetTakes(&stretch))
	e.Brief = rate + ": a cap?"
	e.Cause = new(cause.Waiting)
	e.Thread = nil
	return e
}

// whatTargetTakes is for a lower cap. Its work may be too much for the target, though it does not fill the cap's own frames.
func (j *judge) whatTargetTakes(stretch *cause.SlowStretch) string {
	if stretch.Bound.HasCulprit() {
		return fmt.Sprintf("Its work leaves no room for %.4g FPS: %s", j.Target.FPS, stretch.Evidence)
	}
	return words.Capital(stretch.Evidence)
}
