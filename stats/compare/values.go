package compare

import (
	"fmt"
	"math"

	"frametop/stats/figure"
	"frametop/stats/series"
)

// This file compares the values that the game logs. Nothing says whether more of one is worse, so they only explain other changes.

// asNeutral makes a value's change neither better nor worse. That it moved is kept in valueMoved.
func asNeutral(ch Change) Change {
	ch.valueMoved = ch.movement != Unchanged
	ch.movement = Unchanged
	if ch.Outcome == Worse || ch.Outcome == Better {
		ch.Outcome = Changed
	}
	return ch
}

// ValueShift is how far a value that the game logs has moved, as a share of the larger of its two means. It is 0 unless it moved.
func (ch Change) ValueShift() float64 {
	if !ch.valueMoved {
		return 0
	}
	return math.Abs(*ch.Delta) / max(math.Abs(ch.Base.Median), math.Abs(ch.New.Median))
}

// valueReason is a sentence on the value that moved most, with a leading space. It is empty if none moved by leastShare.
func (s *Segment) valueReason() string {
	const leastShare = 0.1
	var most Change
	mostShare := leastShare
	for _, ch := range s.Changes {
		if share := ch.ValueShift(); share >= mostShare {
			most = ch
			mostShare = share
		}
	}
	if most.Figure == "" {
		return ""
	}
	return fmt.Sprintf(" %s went from %s to %s.",
		figure.MustLookup(most.Figure).ValueName, series.FormatValue(most.Base.Median), series.FormatValue(most.New.Median))
}
