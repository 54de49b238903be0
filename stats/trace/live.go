package trace

import (
	"fmt"
	"time"

	"frametop/stats/sample"
	"frametop/stats/session"
)

// Live is a run that was measured beside a trace, and that has frames with timestamps.
type Live struct {
	Session *session.Session
	Clocks  []Clock // at least one
	// Readings visits the run's samples once more, without their frames. It is for an app whose frames are taken from the trace.
	Readings func(visit func(sample.Sample)) error
}

// Clock says by how much the phone's monotonic clock is ahead of the run's, from a time in the run on.
type Clock struct{ From, Offset time.Duration }

// noFrame is the rest of an interval between two frames that do not follow each other. It leaves nothing of the interval.
const noFrame = 1000 * time.Hour

// takeLiveFrames replaces the presentations by those of the live run that lie within the trace, and gives that run the warnings.
func (l *followed) takeLiveFrames() {
	for _, h := range l.Holes { // they cost causes here, and no frames
		l.warn(fmt.Sprintf("Perfetto lost %.1f s of the trace, so hitches there are not looked into.", (h.To - h.From).Seconds()))
	}
	l.presented = nil
	l.ownFrames = false

	live := l.Beside.Session.Snapshot().Timeline
	clocks := l.Beside.Clocks
	traceBegan := max(l.Began, l.displayTimes[0])
	var longest time.Duration
	for f := range live.All() {
		for len(clocks) > 1 && clocks[1].From < f.At-f.Time/2 {
			clocks = clocks[1:]
		}
		end := l.ToBoot(f.At + clocks[0].Offset)
		start := end - f.Time
		if f.PollFrames > 0 || start < traceBegan || end > l.end+traceSlack {
			continue
		}
		n := len(l.presented)
		if follows := n > 0 && (l.presented[n-1].at-start).Abs() <= time.Millisecond; !follows {
			l.presented = append(l.presented, presentation{at: start, rest: noFrame})
		}
		l.presented = append(l.presented, presentation{at: end, drift: f.At - (end - l.start)})
		longest = max(longest, f.Time)
	}
	if longest < l.Capture.Trigger*8/10 { // the trigger's length may be from a poll, and so a little off
		l.failWithoutTrigger()
	}
	l.Beside.Session.Add(sample.Sample{Events: l.events})
}
