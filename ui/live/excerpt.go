package live

import (
	"time"

	"frametop/stats/sample"
)

// StateWithOrigin is the run as the flight recorder needs it.
type StateWithOrigin struct {
	State
	// Origin is the time, counted from the first poll, from which the State's times count.
	Origin time.Duration
}

// ForExcerpt returns the run as it stands.
func (r *Monitor) ForExcerpt() StateWithOrigin {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.health()
	s.Snapshot = r.session.Snapshot()
	return StateWithOrigin{State: s, Origin: r.session.Origin()}
}

// AddTraced adds what an excerpt has found. Its times are counted from the first poll: see StateWithOrigin.Origin.
func (r *Monitor) AddTraced(found *sample.Traced) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(sample.Sample{At: r.last, Traced: found})
	r.changed.raise()
}

// Elapsed is the time just now, counted from the first poll. It is 0 until the phone has been reached.
func (r *Monitor) Elapsed() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.status.Started {
		return 0
	}
	return r.poller.Elapsed()
}

// SetRing tells the screen how the flight recorder is doing.
func (r *Monitor) SetRing(ring Ring) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ring = &ring
}

// RecordExcerptsAs gives the excerpts other names in the recording, which may lie in another folder. It must come before Measure.
func (r *Monitor) RecordExcerptsAs(rename func(string) string) { r.recorder.RenameExcerpt = rename }
