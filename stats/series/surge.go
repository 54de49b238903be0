package series

import (
	"slices"
	"time"
)

// Surge is a steep rise of the game's memory.
type Surge struct {
	Kind         Name // one of MemoryKinds, or RSS if no kind accounts for it
	FromMB, ToMB float64
	Over         time.Duration
}

func (s *Surge) risenMB() float64 { return s.ToMB - s.FromMB }

const (
	// surgeWithin is how long before a moment a surge may begin.
	surgeWithin = 20 * time.Second
	// A surge ends this far above all that the game held in the minute before it. So garbage that comes and goes is none.
	leastSurgeMB    = 150
	leastSurgeShare = 0.1
)

// SurgeBefore finds the kind of memory that rose most steeply up to a moment. It returns nil if none rose steeply.
func (s *Store) SurgeBefore(at time.Duration) (largest *Surge) {
	for _, kind := range MemoryKinds {
		surge := s.Track(kind).surgeBefore(at)
		if surge != nil && (largest == nil || surge.risenMB() > largest.risenMB()) {
			largest = surge
		}
	}
	if largest == nil {
		return s.Track(RSS).surgeBefore(at)
	}
	return largest
}

func (t *Track) surgeBefore(at time.Duration) *Surge {
	from := max(at-surgeWithin, 0)
	spans := slices.Collect(t.Spans(from, at))
	// A dying process may have let go of its memory by the very last reading.
	last := t.Figures(at-slowly, at)
	if last == nil || !unbrokenSince(from, spans) {
		return nil
	}
	usualMB := spans[0].Value
	if before := t.Figures(from-time.Minute, from); before != nil {
		usualMB = before.Max
	}
	if last.Max-usualMB < max(leastSurgeMB, leastSurgeShare*usualMB) {
		return nil
	}
	return &Surge{Kind: t.Name, FromMB: spans[0].Value, ToMB: last.Max, Over: at - from}
}

// unbrokenSince is false for a game that started after a time. Its memory rises steeply as a matter of course.
func unbrokenSince(from time.Duration, spans []Span) bool {
	const firstReadingWithin = 3 * time.Second
	reached := from
	if from == 0 {
		reached = firstReadingWithin
	}
	for _, s := range spans {
		if s.From > reached {
			return false
		}
		reached = s.To
	}
	return len(spans) > 0
}
