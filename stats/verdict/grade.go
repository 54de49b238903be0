package verdict

import (
	"frametop/stats/explain"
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
	case j.wasInterrupted() || j.Summary.Unwatched != nil || found.firstNoticeable() != nil || j.capIsUnproven():
		return summary.MostlyGood
	}
	return summary.Good
}

// capIsUnproven holds for an assumed cap whose load was not measured. The game may just as well be held back.
func (j *judge) capIsUnproven() bool {
	return j.Target.isAssumedCap() && j.Target.Load.Room() != explain.RoomToSpare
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
