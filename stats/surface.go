package stats

import (
	"cmp"
	"slices"
	"time"
)

// recentWindow is the "last 5 s" of the screen.
const recentWindow = 5 * time.Second

// surface holds everything counted under one exact layer name.
type surface struct {
	identity
	layer *layer

	// What the choice of layer goes by. It outlives a reset.
	firstPoll, lastPoll int
	activePolls         int
	everFrames          int
	lastFrame           time.Duration
	steadySince         time.Duration // since when it has drawn in every poll
	vote                float64
	gameMode            string

	measured
}

// measured is the part of a surface that a reset clears.
type measured struct {
	whole    tally
	segments map[int]*tally
	history  history
	recent   []*recentCounts

	frames      int
	elapsed     time.Duration
	rateTimes   rateTimes
	rateUnknown bool
	phoneFPS    []float64

	counters                     Counters
	postToAcquire, postToPresent Histogram
	pauses, inferredPauses, gaps []stretch
}

type recentCounts struct {
	at, period time.Duration
	intervals  Histogram
}

// moment places a sample in the run.
type moment struct {
	at, previousPoll, gapEnd time.Duration
	poll, segment            int
	timed                    bool // false for a saved dump, which does not say when its frames came
}

// addPoll takes all of the surface's blocks from one poll.
func (s *surface) addPoll(blocks []*Counts, now moment) {
	continuing := s.activePolls > 0 && s.lastPoll == now.poll-1
	p := span{to: now.at}
	open := false
	for _, c := range blocks {
		period := cmp.Or(c.Period, DefaultPeriod)
		intervals := c.Intervals
		if s.takePause(&intervals, period, now) {
			continuing = false
		}
		s.addSideCounts(c)
		n := intervals.Total()
		if n == 0 {
			continue
		}
		s.whole.addHistogram(period, &intervals)
		entry(&s.segments, now.segment).addHistogram(period, &intervals)
		s.recent = append(s.recent, &recentCounts{now.at, period, intervals})

		elapsed := intervals.elapsed(period)
		s.rateTimes.add(c.Period, elapsed)
		s.rateUnknown = s.rateUnknown || c.Period == 0
		p.frames, p.elapsed = p.frames+n, p.elapsed+elapsed
		if worst := intervals.Worst().frameTime(period); worst > p.worst {
			p.worst, p.period = worst, period
		}
		open = open || intervals[OpenBucket] > 0
	}
	if p.frames == 0 {
		return
	}
	for s.recent[0].at <= now.at-recentWindow {
		s.recent = s.recent[1:]
	}

	// Frames that fill only part of the poll came at its start if the surface was drawing already.
	if continuing && p.elapsed < (now.at-now.previousPoll)*4/5 {
		p.to = now.previousPoll + p.elapsed
	}
	p.from = p.to - p.elapsed
	// The open bucket counts as a second, but polls may have shown the silence to be longer.
	if since := max(s.lastFrame, now.gapEnd); open && s.activePolls > 0 && p.from-since > (now.at-now.previousPoll)*3/2 {
		p.from = since
	}
	if now.timed {
		s.history.addPoll(p)
	}

	if s.activePolls == 0 {
		s.firstPoll = now.poll
	}
	if !continuing {
		s.steadySince = now.at
	}
	s.lastPoll, s.lastFrame = now.poll, max(s.lastFrame, p.to)
	s.activePolls++
	s.everFrames += p.frames
	s.frames, s.elapsed = s.frames+p.frames, s.elapsed+p.elapsed
}

// takePause takes a frame out of the open bucket if the surface was seen to be silent for over 5 s before it.
func (s *surface) takePause(h *Histogram, period time.Duration, now moment) bool {
	if h[OpenBucket] == 0 || s.activePolls == 0 {
		return false
	}
	pause := stretch{max(s.lastFrame, now.gapEnd), now.at - (h.elapsed(period) - time.Second)}
	if pause.length() <= pauseLimit {
		return false
	}
	h[OpenBucket]--
	s.inferredPauses = append(s.inferredPauses, pause)
	s.lastFrame = pause.to
	return true
}

func (s *surface) addSideCounts(c *Counts) {
	s.counters.Add(&c.Counters)
	s.postToAcquire.Add(&c.PostToAcquire)
	s.postToPresent.Add(&c.PostToPresent)
	s.vote, s.gameMode = cmp.Or(c.Vote, s.vote), cmp.Or(c.GameMode, s.gameMode)
	if c.PhoneFPS > 0 {
		s.phoneFPS = append(s.phoneFPS, c.PhoneFPS)
	}
}

// addPresents takes exact intervals that begin at start.
func (s *surface) addPresents(p Presents, start time.Duration, now moment) {
	if len(p.Intervals) == 0 {
		return
	}
	period := cmp.Or(p.Period, DefaultPeriod)
	end, seen := s.history.exactEnd()
	if seen {
		// The phone's clock is mapped onto ours by estimate, which must not reorder frames.
		start = max(start, end-p.Intervals[0]/2)
		if p.AfterGap {
			s.gaps = append(s.gaps, stretch{min(end, start), start})
		}
	}
	covered := stretch{from: start}
	for rest := p.Intervals; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(d time.Duration) bool { return d > pauseLimit })
		if n == 0 {
			s.pauses = append(s.pauses, stretch{start, start + rest[0]})
			start, rest = start+rest[0], rest[1:]
			continue
		}
		if n < 0 {
			n = len(rest)
		}
		n = min(n, maxSpanFrames)
		s.whole.addExact(period, rest[:n]...)
		entry(&s.segments, now.segment).addExact(period, rest[:n]...)
		end := s.history.addExact(start, period, rest[:n])
		if now.poll == 0 { // a file of timestamps alone
			s.frames, s.elapsed = s.frames+n, s.elapsed+end-start
			s.rateTimes.add(p.Period, end-start)
			s.rateUnknown = s.rateUnknown || p.Period == 0
		}
		start, rest = end, rest[n:]
	}
	covered.to = start
	s.history.cover(covered, p.AfterGap)
}

// allPauses prefers a pause's exact length to the one inferred from polls.
func (s *surface) allPauses() []stretch {
	out := slices.Clone(s.pauses)
	for _, p := range s.inferredPauses {
		if !slices.ContainsFunc(s.pauses, p.overlaps) {
			out = append(out, p)
		}
	}
	return out
}
