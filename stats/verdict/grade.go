package verdict

import (
	"time"

	"frametop/stats/explain"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

// slowTimeAllowed is the share of a run that slow stretches may lose before it needs work.
const slowTimeAllowed = 0.02

func (j *judge) grade(found episodes) summary.Grade {
	spoiled := len(j.Summary.Failures) > 0 || j.Summary.Unfinished || found.has(Incomplete)
	switch {
	case found.has(Crashed):
		return summary.NeedsWork
	case spoiled || j.framesCounted() == 0:
		return summary.NoGrade
	case found.has(Stutter, Uneven, Freezes, Leak) || j.tooOftenSlow(found):
		return summary.NeedsWork
	case j.framesCounted() < enoughFrames:
		return summary.NoGrade
	case j.wasInterrupted() || found.firstNoticeable() != nil || j.leavesDoubt():
		return summary.MostlyGood
	}
	return summary.Good
}

// capIsUnproven holds for an assumed cap whose work was not measured, or fills the frame at times. The game may just as well be held back.
func (j *judge) capIsUnproven() bool {
	load := &j.Target.Load
	return j.Target.isAssumedCap() && (load.Room() != explain.RoomToSpare || load.IsTightAtTimes())
}

// leavesDoubt reports whether something that was not seen keeps a run from being called good.
func (j *judge) leavesDoubt() bool {
	const leastPlay = 0.25 // of the run
	hadLittlePlay := j.playS() < leastPlay*(j.playS()+j.leftOutS())
	return j.Summary.Unwatched != nil || j.capIsUnproven() || hadLittlePlay || j.mayBeStuckInLoad()
}

// mayBeStuckInLoad holds for a run that ends far into a load.
func (j *judge) mayBeStuckInLoad() bool {
	const longestUsualLoad = 20 * time.Second
	return j.EndsInLoadOf > longestUsualLoad
}

func (j *judge) playS() float64 { return maybe.Value(j.Summary.DurationS) }

// leftOutS leaves out what the user ignores, since that is no surprise.
func (j *judge) leftOutS() (seconds float64) {
	for _, l := range j.LeftOut {
		if l.Kind != summary.Ignored {
			seconds += l.DurationS
		}
	}
	return seconds
}

// framesCounted are the frames that were shown, or for a gfxinfo dump those that were rendered.
func (j *judge) framesCounted() int {
	if j.metrics != nil {
		return j.metrics.Frames
	}
	return j.deadlines().frames
}

func (j *judge) tooOftenSlow(found episodes) bool {
	if j.metrics == nil {
		return false
	}
	slowSession := j.metrics.Rated() && j.metrics.SlowSession20FPS
	return slowSession || found.lost(summary.SlowEpisode).Seconds() >= slowTimeAllowed*j.elapsed.Seconds()
}

// wasInterrupted reports whether the game was not seen to draw all the time.
func (j *judge) wasInterrupted() bool {
	return len(j.Summary.Missing) > 0 || len(j.Summary.Exits) > 0
}
