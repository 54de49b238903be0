package verdict

import (
	"fmt"
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// UnevenPercent is the share of frames that must change their length for a run to be uneven.
const UnevenPercent = 5

// isUneven counts hitches as changes of length too, but for those that amount to stutter.
func (j *judge) isUneven(stutters bool) bool {
	if stutters && !j.InOrder {
		return false // a histogram cannot show both
	}
	changes := j.Hitches.Uneven.Count
	for _, group := range j.Hitches.Groups {
		switch {
		case group.Frozen:
		case stutters:
			changes += group.Slight.Count
		default:
			changes += group.Count
		}
	}
	return j.metrics.Rated() && reachesPercent(changes, j.metrics.Frames, UnevenPercent)
}

// moveToUneven takes the hitches that are only a part of the unevenness out of a group: the slight ones, unless they are
// put down to a part that has no time to spare, and in a run that does not stutter, all small ones of no known cause.
func (j *judge) moveToUneven(uneven cause.UnevenFrames, group cause.HitchGroup, stutters bool) (cause.UnevenFrames, cause.HitchGroup) {
	if group.Worst.Cause.HasCulprit() && !j.hasRoomToSpare() {
		return uneven, group
	}
	moved := group.Slight
	if smallAndUnexplained := group.Worst.Cause == cause.Unknown && group.Spikes == 0; smallAndUnexplained && !stutters {
		moved = group.Hitches
	}
	if uneven.Count == 0 {
		uneven.Span = group.Span
	}
	uneven.Count += moved.Count
	uneven.Lost += moved.Lost
	group.Count -= moved.Count
	group.Lost -= moved.Lost
	group.Slight = cause.Hitches{}
	return uneven, group
}

func (j *judge) unevenEpisode(uneven cause.UnevenFrames) episode {
	e := episode{
		diagnoses: []summary.Diagnosis{Uneven},
		Episode:   summary.Episode{Kind: summary.UnevenEpisode, Count: uneven.Count, Brief: "uneven frames"},
	}
	// Where short frames make up for the long ones, no time is lost.
	if uneven.Lost > 0 && j.metrics.AvgFPS < keepsUp*j.Target.FPS {
		e.setLost(uneven.Lost)
	}
	if j.InOrder {
		j.place(&e, uneven.Span)
		j.setTimes(&e, span.Longest{uneven.Span})
	}

	const noOrder = "; this file does not say in what order."
	steady, fallsBetween := j.rateBetweenRefreshes(uneven)
	switch {
	case fallsBetween:
		e.Text = cadenceText(steady)
		e.Brief = fmt.Sprintf("uneven: %.4g FPS at %.4g Hz", steady.FPS, steady.Hz)
	case j.InOrder:
		share := units.Percent(uneven.Count, j.metrics.Frames)
		e.Text = fmt.Sprintf("Frames keep changing their length: %.0f%% take longer than the one before.", share)
		if j.hasRoomToSpare() {
			e.Text += " There is time to spare, so pace them: with Swappy, or the engine's own setting for frame pacing."
		} else if j.runsFlatOut() {
			e.Text += " A thread or the GPU fills each frame. Cap the game at a lower rate, or pass a higher --target-fps to see which."
		}
	case uneven.Long > 0:
		e.Text = fmt.Sprintf("Many frames take %.0f ms and many %.0f", units.Millis(uneven.Short), units.Millis(uneven.Long)) + noOrder
	default:
		e.Text = "Frames differ in length" + noOrder
	}
	return e
}

// keepsUp is the share of a rate from which a game is taken to keep it.
const keepsUp = 0.985

// rateBetweenRefreshes finds a steady rate that does not divide the display's, and so accounts for the uneven frames.
func (j *judge) rateBetweenRefreshes(uneven cause.UnevenFrames) (_ explain.Steady, found bool) {
	if j.Holds == nil {
		return j.targetBetweenRefreshes()
	}
	held := map[explain.Steady]time.Duration{}
	var longest explain.Steady
	for _, hold := range j.Holds {
		isMeant := hold.Load.Room() != explain.NoRoom || hold.FPS == j.Target.FPS && !j.Target.isGuess()
		if hold.Fit == explain.BetweenRefreshes && isMeant {
			held[hold.Steady] += hold.Length()
			if held[hold.Steady] > held[longest] {
				longest = hold.Steady
			}
		}
	}
	// That rate is not the reason if most of the uneven frames came at other times.
	framesAtThatRate := held[longest].Seconds() * longest.FPS
	return longest, framesAtThatRate >= float64(uneven.Count)
}

// targetBetweenRefreshes is for a histogram, in which a rate is known to be steady only if it is the target.
func (j *judge) targetBetweenRefreshes() (_ explain.Steady, found bool) {
	const nearlyWhole = 0.1 // of a refresh
	if len(j.metrics.Rates) != 1 {
		return explain.Steady{}, false
	}
	steady := explain.Steady{FPS: j.Target.FPS, Hz: math.Round(j.metrics.Rates[0].Hz), Fit: explain.BetweenRefreshes}
	refreshes := steady.Hz / steady.FPS
	atTarget := math.Abs(j.metrics.AvgFPS/steady.FPS-1) <= 1-keepsUp
	return steady, atTarget && refreshes > 1 && math.Abs(refreshes-math.Round(refreshes)) > nearlyWhole
}

func cadenceText(steady explain.Steady) string {
	fewer := math.Floor(steady.Hz / steady.FPS)
	more := fewer + 1
	return fmt.Sprintf("%.4g FPS does not divide the display's %.4g Hz, so some frames take %.0f ms and some %.0f. "+
		"Choose %.4g or %.4g FPS, or have the frame pacing ask for a display rate that fits.",
		steady.FPS, steady.Hz, 1000*fewer/steady.Hz, 1000*more/steady.Hz, steady.Hz/more, steady.Hz/fewer)
}

// hasRoomToSpare must hold for most of the play. A few steady seconds say nothing of those in which the frames were uneven.
func (j *judge) hasRoomToSpare() bool {
	var load explain.HoldLoad
	var held time.Duration
	for _, hold := range j.Holds {
		load.Add(hold.Load)
		held += hold.Length()
	}
	return load.Room() == explain.RoomToSpare && 3*held >= 2*j.elapsed
}

// runsFlatOut reports whether the game's steady times are mostly at a rate that only its work sets.
func (j *judge) runsFlatOut() bool {
	var flatOut, other time.Duration
	for _, hold := range j.Holds {
		if hold.Fit == explain.BetweenRefreshes && hold.Load.Room() == explain.NoRoom {
			flatOut += hold.Length()
		} else {
			other += hold.Length()
		}
	}
	return flatOut > other
}
