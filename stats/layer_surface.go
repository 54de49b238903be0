package stats

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// recentWindow is the "last 5 s" of the screen.
const recentWindow = 5 * time.Second

// maxRecent is more polls than fit into that at the shortest interval.
const maxRecent = 512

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
	gameMode            string
	uid                 int // of the app that owns it, or 0
	ledger              ledger

	measured
}

// measured is the part of a surface that a reset clears.
type measured struct {
	whole    tally
	segments map[int]*tally
	history  history
	recent   []*polled
	last     lastFrames

	frames    int
	elapsed   time.Duration
	rateTimes rateTimes
	phoneFPS  []float64
	vote      float64 // the highest

	counters                     Counters
	postToAcquire, postToPresent Histogram

	// What each resolution saw besides frames.
	byPolls, byTimestamps breaks
}

// breaks are the times in which a surface has no counted frames.
type breaks struct {
	pauses []stretch
	holes  []stretch // frames may have come, but were not counted
	rests  frameSum
}

// add takes an interval that is too long for a frame, and reports whether it is one.
func (b *breaks) add(interval stretch, idleOver time.Duration) bool {
	switch d := interval.length(); {
	case idleOver > 0 && d > idleOver:
		b.rests.add(1, d)
	case d > pauseLimit:
		b.pauses = append(b.pauses, interval)
	default:
		return false
	}
	return true
}

// polled is a surface's frames of one poll at one refresh rate.
type polled struct {
	at, period time.Duration
	assumed    bool // the source gave no period
	intervals  Histogram
	timed      []time.Duration // frames of the open bucket whose length is known; they are not in intervals
}

// moment places a sample in the run.
type moment struct {
	at, previousPoll, gapEnd time.Duration
	took                     time.Duration // of a poll: from at until its reply; 0 if unknown
	idleOver                 time.Duration
	poll, segment            int
	afterReset               bool
	timed                    bool // false for a saved dump, which does not say when its frames came
}

// dumped is when the phone made the poll's dump, at the latest if the source says how long that took.
func (m moment) dumped() time.Duration { return m.at + m.took }

// dumpedBy allows for a slow reply where the source does not say.
func (m moment) dumpedBy() time.Duration { return m.at + cmp.Or(m.took, time.Second) }

// addPoll takes all of the surface's blocks from one poll.
func (s *surface) addPoll(blocks []*Counts, now moment) {
	parts := make([]*polled, len(blocks))
	drawn := 0
	var fences Histogram
	for i, c := range blocks {
		s.addSideCounts(c)
		parts[i] = &polled{at: now.at, period: cmp.Or(c.Period, DefaultPeriod), assumed: c.Period == 0, intervals: c.Intervals}
		drawn += c.Intervals.Total()
		fences.Add(&c.PostToAcquire)
	}
	if drawn == 0 {
		return
	}
	continuing := s.activePolls > 0 && s.lastPoll == now.poll-1
	if now.timed {
		s.account(parts, now)
	}
	p := span{to: now.at, fenceMs: -1, polled: true}
	if n := fences.Total(); n > 0 {
		lo, hi := fences.Worst().Range()
		p.fenceMs, p.worstFenceMs = float32(fences.labelSum()/float64(n)), float32(Millis(lo+hi)/2)
		if fences.Worst() == OpenBucket {
			p.worstFenceMs = float32(Millis(pauseLimit))
		}
	}
	for _, part := range parts {
		s.takeRests(part, now.idleOver)
		s.count(part, &p, now.segment)
	}
	for len(s.recent) > maxRecent || len(s.recent) > 0 && s.recent[0].at <= now.at-recentWindow {
		s.recent = s.recent[1:]
	}

	// Frames that fill only part of the poll came at its start if the surface was drawing already.
	if continuing && int(p.frames) == drawn && p.elapsed < (now.at-now.previousPoll)*4/5 {
		p.to = now.previousPoll + p.elapsed
	}
	p.from = p.to - p.elapsed
	if now.timed && p.frames > 0 {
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
	s.everFrames += drawn
	s.frames, s.elapsed = s.frames+int(p.frames), s.elapsed+p.elapsed
}

// maxTimedFrames is more frames of a second than fit into the longest interval between polls.
const maxTimedFrames = 4000

// account enters a poll in the ledger, and gives its frames in the open bucket their lengths.
func (s *surface) account(parts []*polled, now moment) {
	var b batch
	open := 0
	for _, p := range parts {
		b.add(&p.intervals, p.period)
		open += p.intervals[OpenBucket]
	}
	switch {
	case !s.ledger.open || open > maxTimedFrames:
		s.ledger.start(b.elapsed+time.Duration(open)*time.Second, now)
	case open == 0:
		if hole, found := s.ledger.advance(b, now); found {
			s.byPolls.holes = append(s.byPolls.holes, hole)
		}
	case s.ledger.takeAsSeconds(open, b, now):
	default:
		lengths, from := s.ledger.timeOpenFrames(open, b, now)
		for _, p := range parts {
			for range p.intervals[OpenBucket] {
				d := lengths[0]
				if !s.byPolls.add(stretch{from, from + d}, now.idleOver) {
					p.timed = append(p.timed, d)
				}
				from, lengths = from+d, lengths[1:]
			}
			p.intervals[OpenBucket] = 0
		}
	}
}

func (s *surface) takeRests(p *polled, idleOver time.Duration) {
	for b := OpenBucket; idleOver > 0 && b >= 0 && b.frameTime(p.period) > idleOver; b-- {
		s.byPolls.rests.add(p.intervals[b], b.frameTime(p.period))
		p.intervals[b] = 0
	}
}

// count adds a part's frames to the tallies and to the poll's span.
func (s *surface) count(part *polled, into *span, segment int) {
	if part.intervals.Total()+len(part.timed) == 0 {
		return
	}
	var elapsed time.Duration
	period := fitPeriod(part.period, &part.intervals, part.assumed)
	s.whole.addPolled(part)
	entry(&s.segments, segment).addPolled(part)
	s.recent, into.packed = append(s.recent, part), into.packed+part.pack()

	add := func(frames int, each time.Duration) {
		sum := time.Duration(frames) * each
		into.frames, elapsed = count32(int(into.frames)+frames), elapsed+sum
		if each > into.worst {
			into.worst, into.period = each, part.period
		}
		// The run's pace is not known yet, so the pace so far stands in.
		if each > spikeLimit && each > spikeOver(s.whole.coarse[part.period].bins(part.period).pace(part.period)) {
			into.spikes, into.spiked = uint16(min(int(into.spikes)+frames, math.MaxUint16)), into.spiked+sum //nolint:gosec // it is bounded right here
		}
	}
	for b, n := range &part.intervals {
		if n > 0 {
			add(n, Bucket(b).frameTime(period))
		}
	}
	for _, d := range part.timed {
		add(1, d)
	}
	into.elapsed += elapsed
	if !part.assumed {
		s.rateTimes.add(period, elapsed)
	}
}

func (s *surface) addSideCounts(c *Counts) {
	s.counters.Add(&c.Counters)
	s.postToAcquire.Add(&c.PostToAcquire)
	s.postToPresent.Add(&c.PostToPresent)
	s.vote, s.gameMode = max(c.Vote, s.vote), cmp.Or(c.GameMode, s.gameMode)
	if c.PhoneFPS > 0 {
		s.phoneFPS = append(s.phoneFPS, c.PhoneFPS)
	}
}

// addPresents takes exact intervals that begin at start.
func (s *surface) addPresents(p Presents, start time.Duration, now moment) {
	// After a reset, the phone's ring may still hold frames from before it.
	for now.afterReset && len(p.Intervals) > 0 && start+p.Intervals[0] <= 0 {
		start, p.Intervals = start+p.Intervals[0], p.Intervals[1:]
	}
	if len(p.Intervals) == 0 {
		return
	}
	period := cmp.Or(p.Period, DefaultPeriod)
	if end, seen := s.history.exactEnd(); seen {
		// The phone's clock is mapped onto ours by estimate, which must not reorder frames.
		start = max(start, end-p.Intervals[0]/2)
		if p.AfterGap {
			s.last = lastFrames{}
			s.byTimestamps.holes = append(s.byTimestamps.holes, stretch{min(end, start), start})
		}
	}
	if p.resting {
		now.idleOver = time.Nanosecond
	}
	longestFrame := min(pauseLimit, cmp.Or(now.idleOver, pauseLimit))
	covered := stretch{from: start}
	for rest := p.Intervals; len(rest) > 0; {
		frames := rest[:min(len(rest), maxSpanFrames)]
		var length time.Duration
		if n := slices.IndexFunc(frames, func(d time.Duration) bool { length += d; return d > longestFrame || length > maxSpanLength }); n >= 0 {
			frames = frames[:n]
		}
		if len(frames) == 0 {
			s.byTimestamps.add(stretch{start, start + rest[0]}, now.idleOver)
			start, rest, s.last = start+rest[0], rest[1:], lastFrames{}
			continue
		}
		order := s.last.follow(frames)
		for _, t := range []*tally{&s.whole, entry(&s.segments, now.segment)} {
			t.addExact(period, frames...)
			t.order.add(order)
		}
		end := s.history.addExact(start, period, frames)
		if now.poll == 0 { // a file of timestamps alone
			s.frames, s.elapsed = s.frames+len(frames), s.elapsed+end-start
			s.rateTimes.add(p.Period, end-start)
			s.whole.assumed = s.whole.assumed || p.Period == 0
		}
		start, rest = end, rest[len(frames):]
	}
	covered.to = start
	s.history.cover(covered, p.AfterGap)
}

// shift moves the times that outlive a reset onto the new clock.
func (s *surface) shift(by time.Duration) {
	s.lastFrame, s.steadySince = s.lastFrame-by, s.steadySince-by
	s.ledger.first, s.ledger.reached = s.ledger.first-by, s.ledger.reached-by
}
