package session

import (
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/layer"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// Snapshot is what a live screen shows. Its Summary lacks what Session.Complete adds.
type Snapshot struct {
	result.Run
	Following bool
	Pinned    bool          // the user chose the layer
	Filter    sample.Filter // what the automatic choice is held to
	Warmup    time.Duration // how much of it is left
	Period    time.Duration // the current refresh period, or 0
	ReadAt    time.Duration // the time of the newest reading
	// LiveWindow is the time that each layer's LiveFPS is taken over.
	LiveWindow time.Duration
	// Silence is how long the layer has presented nothing, or 0 while it draws. Recent and Latest are nil meanwhile.
	Silence     time.Duration
	Recent      *frames.Metrics // of the last 5 s
	RecentBasis frames.Basis
	Latest      *timeline.Frame // the newest exact frame
}

// Snapshot costs the same however long the run is.
func (s *Session) Snapshot() Snapshot {
	snap := Snapshot{Run: s.summarize(false), Filter: s.opts.Filter, Period: s.period, ReadAt: s.readingsEnd(), LiveWindow: s.layers.LiveWindow()}
	if s.warmingUp() {
		snap.Warmup = max(s.opts.Warmup-s.origin-s.now, 1)
	}
	choice := s.layers.Choice()
	if choice == nil {
		return snap
	}
	snap.Following, snap.Pinned, snap.Silence = true, choice.Pinned, s.layers.Silence(s.moment())
	if snap.Silence > 0 {
		return snap
	}
	window := span.Of(s.now-layer.RecentWindow, s.now+time.Second)
	recent, newest, complete := snap.Timeline.Recent(window)
	if newest.Time > 0 && newest.At > s.now-layer.SilenceLimit {
		snap.Latest = &newest
	}
	d, basis := recent.Exact(), frames.Exact
	if !complete {
		d, basis = new(s.layers.PolledSince(window.From)).Timestats(), frames.Timestats
	}
	snap.Recent, snap.RecentBasis = frames.Measure(d, snap.Timeline.Pacing), basis
	return snap
}

// ForgetRates drops what would pass for current, for when the source cannot be read.
func (s *Snapshot) ForgetRates() {
	s.Recent, s.Latest, s.Silence = nil, nil, 0
	for i := range s.Summary.Layers {
		s.Summary.Layers[i].LiveFPS = 0
	}
}
