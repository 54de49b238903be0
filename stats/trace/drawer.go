package trace

import (
	"errors"
	"fmt"
	"sort"
	"time"

	"frametop/stats/engine"
	"frametop/stats/sample"
)

// Display frames do not say which app drew them. Before they are reported as an app's, its threads must show that it drew.
// That the app runs is not enough, since dozens do.

// ErrAppNotShown is the error for a Measured trace whose frames may be another app's.
var ErrAppNotShown = errors.New("the trace does not show that the app drew its frames")

// recurrence counts something that a thread does again and again.
type recurrence struct {
	count int
	first time.Duration
}

func (r recurrence) plus(at time.Duration) recurrence {
	if r.count == 0 {
		r.first = at
	}
	r.count++
	return r
}

// checkWhoDraws takes the app's name off the display's frames, unless the trace shows that the app drew them.
// If the user asked for that app, the frames then pass no check.
func (a *analysis) checkWhoDraws(asked sample.Filter) error {
	framesAreApps := a.layer.ownFrames || a.Beside != nil
	hasNoName := asked == sample.Filter{} && a.layer.name == displayName
	if framesAreApps || hasNoName {
		return nil
	}
	if drew, err := a.appDrew(); drew || err != nil {
		return err
	}
	if a.Capture.Measured {
		return ErrAppNotShown
	}
	a.appNotShown = true
	a.layer.name = displayName
	if asked != (sample.Filter{}) {
		a.layer.fail(fmt.Sprintf("nothing in the trace shows that these frames are those of %s", asked))
	}
	return nil
}

// appDrew reports whether one of the app's threads works on frames about as often as the display shows one.
func (a *analysis) appDrew() (bool, error) {
	for _, pid := range a.pids {
		tree := newSliceTree(nil, nil)
		if err := a.read.Slices(pid, tree); err != nil {
			return false, err
		}
		for id, thread := range tree.threads {
			if a.slicesKeepUp(id, thread) {
				return true, nil
			}
		}
	}
	if !a.Scheduled || len(a.pids) == 0 {
		return false, nil
	}
	schedule := newSchedule(nil)
	if err := a.read.Schedule(schedule); err != nil {
		return false, err
	}
	for id, turns := range schedule.turns {
		if a.isEngineThread(id) && a.isOfApp(id) && a.keepsUp(turns) {
			return true, nil
		}
	}
	return false, nil
}

func (a *analysis) isEngineThread(id int32) bool {
	return engine.HintOf(a.Threads[id]).MakesGameFrames()
}

func (a *analysis) slicesKeepUp(id int32, thread *sliceThread) bool {
	for _, handovers := range thread.frameSlices {
		if a.keepsUp(handovers) {
			return true
		}
	}
	return a.isEngineThread(id) && a.keepsUp(thread.outermost)
}

// keepsUp reports whether something happened for at least two in three of the display's frames. The rest may be a status bar's.
func (a *analysis) keepsUp(r recurrence) bool {
	shown := a.layer.presented
	if a.Overwritten {
		shown = shown[sort.Search(len(shown), func(i int) bool { return shown[i].at >= r.first }):]
	}
	return r.count > 0 && 3*r.count >= 2*len(shown)
}
