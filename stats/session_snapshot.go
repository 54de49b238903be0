package stats

import "time"

// Snapshot is what a live screen shows. Its Summary lacks what Session.Complete adds.
type Snapshot struct {
	Run
	Following bool
	Pinned    bool          // the user chose the layer
	Filter    Filter        // what the automatic choice is held to
	Warmup    time.Duration // how much of it is left
	Period    time.Duration // the current refresh period, or 0
	Reading   Reading
	// LiveWindow is the time that each layer's LiveFPS is taken over.
	LiveWindow time.Duration
	// Silence is how long the layer has presented nothing, or 0 while it draws. Recent and Latest are nil meanwhile.
	Silence     time.Duration
	Recent      *Metrics // of the last 5 s
	RecentBasis Basis
	Latest      *Frame // the newest exact frame
}

// Snapshot costs the same however long the run is.
func (s *Session) Snapshot() Snapshot {
	snap := Snapshot{Run: s.summarize(false), Pinned: s.follow.pinned, Filter: s.opts.Filter, Period: s.period, LiveWindow: s.liveWindow()}
	snap.Reading = snap.Timeline.ReadingAt(s.readingsEnd())
	if s.warmingUp() {
		snap.Warmup = max(s.opts.Warmup-s.origin-s.now, 1)
	}
	l := s.follow.layer()
	if l == nil {
		return snap
	}
	snap.Following = true
	snap.Silence = s.silence(l.newest())
	if snap.Silence > 0 {
		return snap
	}

	window := stretch{s.now - recentWindow, s.now + time.Second}
	var recent tally
	complete := true
	snap.Timeline.within(window, func(sp *span) {
		if sp.polled {
			complete = false
			return
		}
		fine := entry(&recent.fine, sp.period)
		var at, d time.Duration
		for at, d = range sp.unpack() {
			if at > window.from {
				fine.add(d)
			}
		}
		if at > s.now-silenceLimit {
			snap.Latest = new(snap.Timeline.frame(sp, at, d))
		}
	})
	d, basis := recent.exact(), Exact
	if !complete {
		for _, sf := range l.surfaces {
			for _, r := range sf.recent {
				if r.at > window.from {
					recent.addPolled(r)
				}
			}
		}
		d, basis = recent.timestats(), Timestats
	}
	snap.Recent, snap.RecentBasis = measure(d, snap.Timeline.pacing), basis
	return snap
}

// silenceLimit is a little over a second, so that a layer at 1 FPS does not flicker to idle.
const silenceLimit = 1200 * time.Millisecond

// silence is judged at the last poll, since nothing is known of the time after it.
func (s *Session) silence(sf *surface) time.Duration {
	if sf.lastPoll == s.polls && sf.lastFrame > s.gapEnd {
		return 0
	}
	if quiet := s.previousPoll - sf.lastFrame; quiet >= silenceLimit {
		return quiet
	}
	return 0
}

// ForgetRates drops what would pass for current, for when the source cannot be read.
func (s *Snapshot) ForgetRates() {
	s.Recent, s.Latest, s.Silence = nil, nil, 0
	for i := range s.Summary.Layers {
		s.Summary.Layers[i].LiveFPS = 0
	}
}
