package device

import (
	"cmp"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
)

// steadyAfter is how long nothing must have been in doubt before the play counts as steady.
const steadyAfter = 3 * time.Second

// steadiness follows the reads of frames, and knows for how long none has left a doubt.
type steadiness struct {
	readAt  time.Duration // of the last read that the phone answered
	doubtAt time.Duration
	// shortestPeriod is the run's. A display that has once been faster may be so again at any moment.
	shortestPeriod time.Duration

	meanFrame time.Duration // of the last read
	surplus   int           // the frames with timestamps less those in timestats, since the last poll that left a doubt
}

func (s *steadiness) isSteady() bool { return s.readAt-s.doubtAt >= steadyAfter }

// observe takes a read of frames that the session has seen, and what the session wants after it.
func (s *steadiness) observe(read *sample.Sample, watch sample.Watch) {
	s.readAt = read.At
	if read.Period != 0 {
		s.shortestPeriod = min(cmp.Or(s.shortestPeriod, read.Period), read.Period)
	}
	drawsOn := s.drawsAsBefore(read)
	agree := s.sourcesAgree(read, watch.Newest)
	hasNews := len(read.Events) > 0 // a warning or a gap
	if drawsOn && agree && watch.Uncontested && !hasNews {
		return
	}
	s.doubtAt = read.At
	if read.Poll != nil {
		s.surplus = 0
	}
}

// drawsAsBefore reports whether the timestamps run on to the time of the read, at the pace of the read before and without a spike.
func (s *steadiness) drawsAsBefore(read *sample.Sample) bool {
	// A pace that changes by more than one part in this many may be the start of a slow stretch, which needs fences of its own.
	const paceParts = 8
	meanBefore := s.meanFrame
	s.meanFrame = 0
	if len(read.Presents) != 1 || read.Presents[0].AfterGap {
		return false
	}
	presents := &read.Presents[0]
	var total time.Duration
	for _, length := range presents.Intervals {
		if frames.MayBeSpike(length) {
			return false
		}
		total += length
	}
	s.meanFrame = total / time.Duration(len(presents.Intervals))
	samePace := (s.meanFrame - meanBefore).Abs() <= meanBefore/paceParts
	stillDraws := read.At-(presents.Start+total) <= frames.CountingLag
	return stillDraws && samePace
}

// sourcesAgree reports whether timestats and the timestamps have as many of a surface's frames. Only a poll can tell that they do not.
func (s *steadiness) sourcesAgree(read *sample.Sample, surface string) bool {
	for i := range read.Presents {
		if p := &read.Presents[i]; p.Surface == surface {
			s.surplus += len(p.Intervals)
		}
	}
	if read.Poll == nil {
		return true
	}
	for i := range read.Poll.Layers {
		if c := &read.Poll.Layers[i]; c.Surface == surface {
			s.surplus -= c.Intervals.Total()
		}
	}
	// The two are read a moment apart, and each is a little behind the display.
	apart := time.Duration(s.surplus) * s.meanFrame
	return apart.Abs() <= frames.CountingLag
}
