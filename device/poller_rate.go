package device

import "time"

// This file decides how often timestats is polled. While the timestamps show a game that draws steadily, and agree with
// timestats, a poll is only a cross-check. Anything else brings the next poll forward, and the usual rate back.

// longestRelaxed is the longest time between polls. Each poll gives one figure for the wait for the GPU,
// and the rules for causes need one at least this often.
const longestRelaxed = 2 * time.Second

// pollInterval is the time between polls of timestats, as things stand.
func (p *Poller) pollInterval() time.Duration {
	// Reading render stages starts more processes on the phone. Half as many polls make up for them, if timestamps have the frames.
	makesRoomForStages := p.stages.Load() && p.timestamps.hasRows && p.cfg.Interval < time.Second
	if makesRoomForStages {
		return 2 * p.cfg.Interval
	}
	return p.relaxedInterval()
}

// relaxedInterval is the configured time between polls, or a longer one in steady play. Reads of timestamps are spread over it.
func (p *Poller) relaxedInterval() time.Duration {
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

func (p *Poller) nextTimestamps() time.Duration { return p.timestamps.nextRead(p.relaxedInterval()) }
