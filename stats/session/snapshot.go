package session

import (
	"time"

	"frametop/stats/result"
	"frametop/stats/sample"
)

// Snapshot is what a live screen shows.
type Snapshot struct {
	result.Summarized
	Following bool
	Pinned    bool          // the user chose the layer
	Filter    sample.Filter // what the automatic choice is held to
	Warmup    time.Duration // how much of it is left
	Period    time.Duration // the current refresh period, or 0
	ReadAt    time.Duration // the time of the newest reading
	// LiveWindow is the time that each layer's LiveFPS is taken over.
	LiveWindow time.Duration
	// Silence is how long the layer has presented nothing, or 0 while it draws.
	Silence time.Duration
}

// Snapshot costs the same however long the run is, since its summary has no segments, series or threads.
func (s *Session) Snapshot() Snapshot { return s.snapshot(forAGlance, result.AtAGlance) }

// SnapshotWithSegments has those too.
func (s *Session) SnapshotWithSegments() Snapshot { return s.snapshot(forSegments, result.WithoutSoak) }

func (s *Session) snapshot(why purpose, detail result.Detail) Snapshot {
	run, _ := s.run(why)
	snap := Snapshot{
		Summarized: run.Whole(detail),
		Filter:     s.opts.Filter,
		Period:     s.period,
		ReadAt:     s.readingsEnd(),
		LiveWindow: s.layers.LiveWindow(),
	}
	if s.warmingUp() {
		snap.Warmup = max(s.opts.Warmup-s.origin-s.now, 1)
	}
	if choice := s.layers.Choice(); choice != nil {
		snap.Following = true
		snap.Pinned = choice.Pinned
		snap.Silence = s.layers.Silence(s.moment())
	}
	return snap
}

// ForgetRates drops what would pass for current, for when the source cannot be read.
func (s *Snapshot) ForgetRates() {
	s.Silence = 0
	for i := range s.Layers {
		s.Layers[i].LiveFPS = 0
	}
}
