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

// play gives the session to report on. A game goes by its own timestamps, which no other layer can shorten.
// Any other app goes by the trace's frames, which tell a rest from a hitch.
func (b *blamer) play(opts sample.Options) (*session.Session, error) {
	s := b.shown
	if err := b.checkRests(); err != nil {
		return nil, err
	}
	if b.Beside == nil || s.ownTimes && !b.hasEngine() {
		s.includeTrigger()
		played := s.play(opts)
		if b.Beside == nil {
			return played, nil
		}
		return played, b.Beside.Readings(func(next sample.Sample) {
			next.At = 0 // the trace says how long the run was, and each reading has a time of its own
			played.Add(next)
		})
	}
	played, began := b.Beside.Session, max(b.Began, s.ends[0])
	for _, h := range b.Holes { // they cost causes here, and no frames
		s.warn(fmt.Sprintf("Perfetto lost %.1f s of the trace, so hitches there are not looked into.", (h.To - h.From).Seconds()))
	}
	s.list, s.ownTimes = nil, false
	clocks, longest := b.Beside.Clocks, time.Duration(0)
	for f := range new(played.Snapshot().Timeline).All() {
		for len(clocks) > 1 && clocks[1].From < f.At-f.Time/2 {
			clocks = clocks[1:]
		}
		at := b.ToBoot(f.At + clocks[0].Offset)
		if f.PollFrames > 0 || at-f.Time < began || at > s.end+traceSlack {
			continue
		}
		if n := len(s.list); n == 0 || (s.list[n-1].at-at+f.Time).Abs() > time.Millisecond {
			s.list = append(s.list, presentation{at: at - f.Time, rest: never})
		}
		s.list, longest = append(s.list, presentation{at: at, late: f.At - at + s.zero}), max(longest, f.Time)
	}
	if trigger := b.Capture.Trigger; longest < trigger*8/10 {
		s.fail(trigger)
	}
	played.Add(sample.Sample{Events: s.events})
	return played, nil
}

// never is the rest of an interval that is no frame.
const never = 1000 * time.Hour
