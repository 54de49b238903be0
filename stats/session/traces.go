package session

import (
	"time"

	"frametop/stats/result"
	"frametop/stats/sample"
)

// Origin is the time, counted from the first poll, from which the run's own times count. A warm-up or a reset moves it.
func (s *Session) Origin() time.Duration { return s.origin }

func (s *Session) addTraced(found *sample.Traced) {
	s.traces = s.traces.With(found, s.origin)
	if found.Excerpt == nil {
		s.found = result.TroubleCache{}
		return
	}
	earliest := found.Excerpt.SavedFrom
	if len(found.Hitches) > 0 {
		earliest = min(earliest, found.Hitches[0].End)
	}
	s.found.HitchesChangedAt(earliest - s.origin)
}
