package session

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

func (s *Session) addDeath(d sample.Death) {
	if d.Reason.EndsProcess() {
		s.readings.EndValues(d.At - s.origin)
	}
	if d.Reason.EndsProcess() && d.At >= maybe.Value(s.endedAt) {
		s.endedAt = new(d.At)
	}
	// What the user has reset is gone. A crash in the warm-up is still this run's.
	d.At -= s.origin
	counts := d.At >= 0 || d.Reason.IsCrash() && !s.userReset
	if counts && len(s.deaths) < sample.MaxMarkers {
		d.At = max(d.At, 0)
		d.Backtrace = slices.Clone(d.Backtrace)
		s.deaths = append(s.deaths, d)
	}
}

// exits is nil if the game's life was not watched.
func (s *Session) exits(t *timeline.Timeline) (out []summary.Exit) {
	if s.watching || !s.threads.Empty() || len(s.deaths) > 0 {
		out = []summary.Exit{}
	}
	for _, d := range s.deaths {
		last, stopped := s.layers.StoppedBy(d.At, s.silent)
		// A process that ends as the game draws on was only a helper, or an idle copy.
		mayBeHelper := !d.Reason.IsFault() && d.Reason != sample.Reboot
		if mayBeHelper && !stopped && s.drawsAfter(d.At, t) {
			continue
		}
		// The last frame dates an end, so that it has the same time as the silence that it leaves.
		if stopped {
			d.At = max(last, 0)
		}
		out = append(out, summary.Exit{AtS: units.Seconds(d.At), Reason: d.Reason, Segment: s.sceneOfExit(d.At, out), Backtrace: d.Backtrace})
	}
	slices.SortStableFunc(out, func(a, b summary.Exit) int { return cmp.Compare(a.AtS, b.AtS) })
	return summary.WithoutRepeats(out)
}

// sceneOfExit is nil where the scene is not known: in the warm-up, whose exits have the time 0,
// and in a game that has started again since the last marker.
func (s *Session) sceneOfExit(at time.Duration, earlier []summary.Exit) *string {
	const sameEnd = 3 * time.Second // several processes of a game may end together
	if at == 0 {
		return nil
	}
	markers := s.markers.list
	for _, exit := range slices.Backward(earlier) {
		if ended := units.FromSeconds(exit.AtS); exit.Reason.EndsProcess() && at-ended > sameEnd {
			if !markers.AnyBetween(ended, at) {
				return nil
			}
			break
		}
	}
	return markers.SegmentAt(at)
}

// drawsAfter reports whether the game drew just after a time. Near the end, the last frames stand in, unless none followed them.
func (s *Session) drawsAfter(at time.Duration, t *timeline.Timeline) bool {
	const settled, look = 200 * time.Millisecond, 500 * time.Millisecond
	from := at + settled
	if !s.silent {
		from = min(from, t.End-2*settled)
	}
	return t.Frames(from, from+look).Count >= 2
}

// playedToEnd is false for a game loop that was stopped from outside, which closes its activity just as finishing does.
func (s *Session) playedToEnd(exits []summary.Exit) bool {
	wasStopped := len(exits) > 0 && exits[len(exits)-1].Reason == sample.Stopped
	return s.finished && !wasStopped
}

// stoppedByCleanUp reports whether a benchmark's game was stopped during an outage. The phone does that by itself
// when frametop's shell ends, so that no game is left running, and the game is not to blame.
func (s *Session) stoppedByCleanUp(exits []summary.Exit) bool {
	const doubt = 3 * time.Second // of either time
	if s.opts.Setup.Bench == nil {
		return false
	}
	for _, exit := range exits {
		at := units.FromSeconds(exit.AtS)
		inOutage := slices.ContainsFunc(s.gaps, func(gap timeline.Mark) bool { return at > gap.From-doubt && at < gap.To+doubt })
		if exit.Reason == sample.Stopped && inOutage {
			return true
		}
	}
	return false
}
