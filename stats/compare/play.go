package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// Loads and adverts count in the figures unless they are ignored, and their length differs from run to run.
// So that they neither hide a slower play nor pass for a change, the play is compared by itself too.

// unignored names the time that a run's verdict leaves out, and that is still in its figures.
func unignored(s *summary.Summary) (names []string) {
	for _, l := range s.LeftOut() {
		name := l.Name
		if l.Kind == summary.Away {
			name = result.AwayName
		}
		if !slices.Contains(names, name) && !slices.Contains(maybe.Value(s.Part).Ignored, name) {
			names = append(names, name)
		}
	}
	return names
}

// without gives the run with more ignored, or as it is if it cannot be cut.
func (e Entry) without(names []string) Entry {
	view := e.view
	view.Ignore = slices.Concat(view.Ignore, names)
	if play, err := e.as(view); err == nil && play.hasFrames() {
		return play
	}
	return e
}

// comparePlay returns nil if the runs are all play. It also names what it has left out.
func (c *Cohort) comparePlay(base, next int) (_ *Comparison, leftOut []string) {
	for _, s := range summariesOf([][]Entry{c.SoundGroups[base], c.SoundGroups[next]}) {
		leftOut = append(leftOut, unignored(s)...)
	}
	leftOut = slices.Compact(slices.Sorted(slices.Values(leftOut)))
	if len(leftOut) == 0 || c.Unattended {
		return nil, nil
	}
	groups := mapEach([][]Entry{c.atOwnPace[base], c.atOwnPace[next]}, func(e Entry) Entry { return e.without(leftOut) })
	return c.Alike(groups...).compareAll(0, 1), leftOut
}

// takeFromPlay takes the play's headline, and fails each limit that the play by itself fails.
func (c *Comparison) takeFromPlay(play *Comparison, leftOut []string) {
	for i, own := range c.Limits {
		isSameLimit := func(v gate.Verdict) bool { return v.Condition == own.Condition && v.Of == "" }
		j := slices.IndexFunc(play.Limits, isSameLimit)
		if own.Of == "" && own.Outcome() != gate.Fail && j >= 0 && play.Limits[j].Outcome() == gate.Fail {
			c.Limits[i] = play.Limits[j]
			c.Limits[i].Detail += ", in the play alone"
		}
	}
	c.Headline = play.Headline
	c.Movement = play.Movement
	quoted := coll.Map(leftOut, strconv.Quote)
	c.warn(fmt.Sprintf("The headline is of the play, but the figures include %s; --ignore leaves that out.", strings.Join(quoted, " and ")))
}
