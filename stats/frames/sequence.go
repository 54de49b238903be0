package frames

import (
	"time"

	"frametop/stats/units"
)

// PerfDog's limits are two and three frames of a film. The extra half millisecond keeps jitter from tipping a frame over.
const (
	perfDogJank    = 2*time.Second/24 + time.Millisecond/2
	perfDogBigJank = 3*time.Second/24 + time.Millisecond/2
)

// Sequence accumulates the figures that depend on the order of exact frames.
type Sequence struct {
	deltas   int           // the pairs of neighbouring frames
	deltaSum time.Duration // the sum of their differences in length

	// These count jank as PerfDog defines it.
	janks    int
	bigJanks int
	jankTime time.Duration
}

// Last holds the last three frames of an unbroken run. A length is 0 while the run is shorter than that.
type Last struct{ newest, middle, oldest time.Duration }

// Follow takes the next frames, and returns what they add to a Sequence.
func (l *Last) Follow(frames []time.Duration) (s Sequence) {
	for _, d := range frames {
		if l.newest > 0 {
			s.deltas++
			s.deltaSum += (d - l.newest).Abs()
		}
		if d > perfDogJank && l.isUnderHalfOf(d) {
			s.janks++
			s.jankTime += d
			if d > perfDogBigJank {
				s.bigJanks++
			}
		}
		*l = Last{newest: d, middle: l.newest, oldest: l.middle}
	}
	return s
}

// isUnderHalfOf reports whether there are three frames, and d is over twice their mean.
func (l *Last) isUnderHalfOf(d time.Duration) bool {
	return l.oldest > 0 && 3*d > 2*(l.newest+l.middle+l.oldest)
}

func (s *Sequence) add(o Sequence) {
	s.deltas += o.deltas
	s.deltaSum += o.deltaSum
	s.janks += o.janks
	s.bigJanks += o.bigJanks
	s.jankTime += o.jankTime
}

func (m *Metrics) noteSequence(s Sequence) {
	if s.deltas > 0 {
		m.FrameDeltaMs = new(units.Round(units.Millis(s.deltaSum)/float64(s.deltas), 3))
	}
	m.PerfDogJank = &s.janks
	m.PerfDogBigJank = &s.bigJanks
	m.PerfDogStutterPercent = new(min(100, units.Round(100*units.Millis(s.jankTime)/m.ElapsedMs(), 3)))
}
