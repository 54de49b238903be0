package frames

import (
	"time"

	"frametop/stats/units"
)

// PerfDog's limits are two and three frames of a film. A frame that lies on one is within it, whatever its jitter.
const (
	perfDogJank    = 2*time.Second/24 + time.Millisecond/2
	perfDogBigJank = 3*time.Second/24 + time.Millisecond/2
)

// Sequence accumulates the figures that depend on the order of exact frames.
type Sequence struct {
	changes         int
	changed, janky  time.Duration
	janks, bigJanks int
}

// Last are up to three frames that came one after another, the newest first. A break in the frames empties it.
type Last [3]time.Duration

// Follow returns the part of a sequence that some more frames make.
func (l *Last) Follow(frames []time.Duration) (s Sequence) {
	for _, d := range frames {
		if l[0] > 0 {
			s.changes, s.changed = s.changes+1, s.changed+(d-l[0]).Abs()
		}
		if d > perfDogJank && l[2] > 0 && 3*d > 2*(l[0]+l[1]+l[2]) {
			s.janks, s.janky = s.janks+1, s.janky+d
			if d > perfDogBigJank {
				s.bigJanks++
			}
		}
		*l = Last{d, l[0], l[1]}
	}
	return s
}

func (s *Sequence) add(o Sequence) {
	*s = Sequence{s.changes + o.changes, s.changed + o.changed, s.janky + o.janky, s.janks + o.janks, s.bigJanks + o.bigJanks}
}

func (m *Metrics) noteSequence(s Sequence) {
	if s.changes > 0 {
		m.FrameDeltaMs = new(units.Round(units.Millis(s.changed)/float64(s.changes), 3))
	}
	m.PerfDogJank, m.PerfDogBigJank = &s.janks, &s.bigJanks
	m.PerfDogStutterPercent = new(min(100, units.Round(100*units.Millis(s.janky)/m.ElapsedMs(), 3)))
}
