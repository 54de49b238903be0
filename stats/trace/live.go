package trace

import (
	"fmt"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/timeline"
)

// Live is a run that was measured beside a trace, and that has frames with timestamps.
type Live struct {
	Session *session.Session
	Began   time.Duration // on the phone's monotonic clock, by the best estimate
	// Readings visits the run's samples once more, without their frames. It is for an app whose frames are taken from the trace.
	Readings func(visit func(sample.Sample)) error
}

// noFrame is the rest of an interval between two frames that do not follow each other. It leaves nothing of the interval.
const noFrame = 1000 * time.Hour

// takeLiveFrames replaces the presentations by those of the live run that lie within the trace, and gives that run the warnings.
func (l *followed) takeLiveFrames() {
	for _, h := range l.Holes { // they cost causes here, and no frames
		l.warn(fmt.Sprintf("Perfetto lost %.1f s of the trace, so hitches there are not looked into.", (h.To - h.From).Seconds()))
	}
	live := l.Beside.Session.Snapshot().Timeline
	traceBegan := max(l.Began, l.displayTimes[0])
	traceEnded := l.end + traceSlack
	if l.Ended == 0 { // Perfetto did not end it in good order, so each source has lost its last moments.
		traceEnded = l.end - traceSlack
	}
	longest := l.presentLive(&live, live.PhoneClock(), span.Of(traceBegan, traceEnded))
	if longest < l.Capture.Trigger*8/10 { // the trigger's length may be from a poll, and so a little off
		l.failWithoutTrigger()
	}
	l.Beside.Session.Add(sample.Sample{Events: l.events})
}

// presentLive replaces the presentations by a live run's exact frames within a time on the trace's clock. It returns the longest.
func (l *followed) presentLive(live *timeline.Timeline, clock timeline.PhoneClock, within span.Span) (longest time.Duration) {
	l.presented = nil
	l.ownFrames = false
	exact := *live
	exact.Basis = frames.Exact // which the figures may not go by, if some timestamps were lost
	for f := range exact.All() {
		end := l.ToBoot(clock.Monotonic(f.At))
		start := end - f.Time
		if start < within.From || end > within.To {
			continue
		}
		n := len(l.presented)
		if follows := n > 0 && (l.presented[n-1].at-start).Abs() <= time.Millisecond; !follows {
			l.presented = append(l.presented, presentation{at: start, rest: noFrame})
		}
		l.presented = append(l.presented, presentation{at: end, drift: f.At - (end - l.start)})
		longest = max(longest, f.Time)
	}
	return longest
}
