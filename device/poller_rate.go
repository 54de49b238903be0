package device

import "time"

// This file decides how often timestats is polled. While the timestamps show a game that draws steadily, and agree with
// timestats, a poll is only a cross-check. Anything else brings the next poll forward, and the usual rate back.

// longestRelaxed bounds the time between two such polls. Each gives one figure for the GPU's fences, which causes go by.
const longestRelaxed = 2 * time.Second

// pollInterval is the time between polls of timestats, as things stand.
func (p *Poller) pollInterval() time.Duration {
	// This pays for the processes that gfxinfo starts. The timestamps are read as often as before.
	if p.stages.Load() && p.timestamps.hasRows && p.cfg.Interval < time.Second {
		return 2 * p.cfg.Interval
	}
	return p.readInterval()
}

// readInterval is the time over which the reads of timestamps are spread. It is longer than the configured one in steady play.
func (p *Poller) readInterval() time.Duration {
	wantsFreshFrames := !p.cfg.Relax || p.stages.Load() || p.cfg.Screenshots > 0
	if wantsFreshFrames || !p.steadiness.isSteady() {
		return p.cfg.Interval
	}
	// Only a poll finds a new surface, and it must do so while the surface's ring still holds its first frame.
	longest := min(p.timestamps.ringLasts(p.steadiness.shortestPeriod), longestRelaxed)
	return max(longest.Truncate(time.Second), p.cfg.Interval)
}

func (p *Poller) nextPoll() time.Duration {
	every := p.pollInterval()
	return p.polledAt.Truncate(every) + every
}

func (p *Poller) nextTimestamps() time.Duration { return p.timestamps.nextRead(p.readInterval()) }
