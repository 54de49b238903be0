package layer

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// surface holds everything counted under one exact layer name.
type surface struct {
	sample.Identity
	layer *chain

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
	Totals
	segments map[int]*frames.Tally
	history  timeline.History
	last     frames.Last

	frames  int
	elapsed time.Duration

	// What each resolution saw besides frames.
	byPolls, byTimestamps breaks
}

// breaks are the times in which a surface has no counted frames.
type breaks struct {
	pauses []span.Span
	holes  []span.Span // frames may have come, but were not counted
	rests  frames.Sum
}

// add takes an interval that is too long for a frame, and reports whether it is one.
func (b *breaks) add(interval span.Span, idleOver time.Duration) bool {
	switch d := interval.Length(); {
	case idleOver > 0 && d > idleOver:
		b.rests.Add(1, d)
	case d > frames.PauseLimit:
		b.pauses = append(b.pauses, interval)
	default:
		return false
	}
	return true
}

// Moment places a sample in the run.
type Moment struct {
	At, GapEnd time.Duration // GapEnd is that of the last outage
	Origin     time.Duration // on the source's clock: the last reset, from which the others count
	Segment    int
}

// moment adds what a surface needs to know of the polls.
type moment struct {
	Moment
	previousPoll time.Duration
	took         time.Duration // of a poll: from At until its reply; 0 if unknown
	idleOver     time.Duration
	poll         int
	timed        bool // false for a saved dump, which does not say when its frames came
}

// dumped is when the phone made the poll's dump, at the latest if the source says how long that took.
func (m moment) dumped() time.Duration { return m.At + m.took }

// dumpedBy allows for a slow reply where the source does not say.
func (m moment) dumpedBy() time.Duration { return m.At + cmp.Or(m.took, time.Second) }

// addPoll takes all of the surface's blocks from one poll.
func (s *surface) addPoll(blocks []*sample.Counts, now moment) {
	parts := make([]*frames.Polled, len(blocks))
	drawn := 0
	var fences frames.Histogram
	for i, c := range blocks {
		s.add(c)
		s.gameMode = cmp.Or(c.GameMode, s.gameMode)
		parts[i] = &frames.Polled{At: now.At, Period: cmp.Or(c.Period, frames.DefaultPeriod), Display: c.Display, Assumed: c.Period == 0, Intervals: c.Intervals}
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
	p := timeline.Batch{To: now.At, FenceMs: -1, Polled: true}
	if n := fences.Total(); n > 0 {
		lo, hi := fences.Worst().Range()
		p.FenceMs, p.WorstFenceMs = float32(fences.LabelSum()/float64(n)), float32(units.Millis(lo+hi)/2)
		if fences.Worst() == frames.OpenBucket {
			p.WorstFenceMs = float32(units.Millis(frames.PauseLimit))
		}
	}
	for _, part := range parts {
		s.takeRests(part, now.idleOver)
		s.count(part, &p, now.Segment)
	}

	// Frames that fill only part of the poll came at its start if the surface was drawing already.
	if continuing && int(p.Frames) == drawn && p.Elapsed < (now.At-now.previousPoll)*4/5 {
		p.To = now.previousPoll + p.Elapsed
	}
	p.From = p.To - p.Elapsed
	if now.timed && p.Frames > 0 {
		s.history.AddPoll(p)
	}

	if s.activePolls == 0 {
		s.firstPoll = now.poll
	}
	if !continuing {
		s.steadySince = now.At
	}
	s.lastPoll, s.lastFrame = now.poll, max(s.lastFrame, p.To)
	s.activePolls++
	s.everFrames += drawn
	s.frames, s.elapsed = s.frames+int(p.Frames), s.elapsed+p.Elapsed
}

// maxTimedFrames is more frames of a second than fit into the longest interval between polls.
const maxTimedFrames = 4000

// account enters a poll in the ledger, and gives its frames in the open bucket their lengths.
func (s *surface) account(parts []*frames.Polled, now moment) {
	var b batch
	open := 0
	for _, p := range parts {
		b.add(&p.Intervals, p.Period)
		open += p.Intervals[frames.OpenBucket]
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
			for range p.Intervals[frames.OpenBucket] {
				d := lengths[0]
				if !s.byPolls.add(span.Of(from, from+d), now.idleOver) {
					p.Timed = append(p.Timed, d)
				}
				from, lengths = from+d, lengths[1:]
			}
			p.Intervals[frames.OpenBucket] = 0
		}
	}
}

func (s *surface) takeRests(p *frames.Polled, idleOver time.Duration) {
	for b := frames.OpenBucket; idleOver > 0 && b >= 0 && b.FrameTime(p.Period) > idleOver; b-- {
		s.byPolls.rests.Add(p.Intervals[b], b.FrameTime(p.Period))
		p.Intervals[b] = 0
	}
}

// count adds a part's frames to the tallies and to the poll's span.
func (s *surface) count(part *frames.Polled, into *timeline.Batch, segment int) {
	if part.Intervals.Total()+len(part.Timed) == 0 {
		return
	}
	var elapsed time.Duration
	period := frames.FitPeriod(part.Period, &part.Intervals, part.Assumed)
	s.Whole.AddPolled(part)
	coll.Entry(&s.segments, segment).AddPolled(part)
	into.Packed += part.Pack()

	add := func(n int, each time.Duration) {
		sum := time.Duration(n) * each
		into.Frames, elapsed = timeline.Count32(int(into.Frames)+n), elapsed+sum
		if each > into.Worst {
			into.Worst, into.Period = each, part.Period
		}
		// The run's pace is not known yet, so the pace so far stands in.
		if frames.MayBeSpike(each) && frames.IsSpike(each, s.Whole.PaceSoFar(part.Period)) {
			into.Spikes, into.Spiked = uint16(min(int(into.Spikes)+n, math.MaxUint16)), into.Spiked+sum //nolint:gosec // it is bounded right here
		}
	}
	for b, n := range &part.Intervals {
		if n > 0 {
			add(n, frames.Bucket(b).FrameTime(period))
		}
	}
	for _, d := range part.Timed {
		add(1, d)
	}
	into.Elapsed += elapsed
	if !part.Assumed {
		s.RateTimes.Add(cmp.Or(part.Display, period), elapsed)
	}
}

// addPresents takes exact intervals that begin at start.
func (s *surface) addPresents(p sample.Presents, start time.Duration, now moment) {
	all := p.Intervals
	// After a reset, the phone's ring may still hold frames from before it.
	for now.Origin > 0 && len(p.Intervals) > 0 && start+p.Intervals[0] <= 0 {
		start, p.Intervals = start+p.Intervals[0], p.Intervals[1:]
	}
	if len(p.Intervals) == 0 {
		return
	}
	period := cmp.Or(p.Period, frames.DefaultPeriod)
	if end, seen := s.history.ExactEnd(); seen {
		// The phone's clock is mapped onto ours by estimate, which must not reorder frames.
		start = max(start, end-p.Intervals[0]/2)
		if p.AfterGap {
			s.last = frames.Last{}
			s.byTimestamps.holes = append(s.byTimestamps.holes, span.Of(min(end, start), start))
		}
	}
	skipped := len(all) - len(p.Intervals)
	for _, h := range p.Handoffs {
		if h.Frame >= skipped && h.Frame < len(all) {
			shown := start
			for _, d := range all[skipped : h.Frame+1] {
				shown += d
			}
			s.history.AddHandoff(shown, h)
		}
	}
	if p.Resting {
		now.idleOver = time.Nanosecond
	}
	longestFrame := min(frames.PauseLimit, cmp.Or(now.idleOver, frames.PauseLimit))
	covered := span.Span{From: start}
	for rest := p.Intervals; len(rest) > 0; {
		run := rest[:min(len(rest), timeline.MaxBatchFrames)]
		var length time.Duration
		if n := slices.IndexFunc(run, func(d time.Duration) bool { length += d; return d > longestFrame || length > timeline.MaxBatchLength }); n >= 0 {
			run = run[:n]
		}
		if len(run) == 0 {
			s.byTimestamps.add(span.Of(start, start+rest[0]), now.idleOver)
			start, rest, s.last = start+rest[0], rest[1:], frames.Last{}
			continue
		}
		order := s.last.Follow(run)
		for _, t := range []*frames.Tally{&s.Whole, coll.Entry(&s.segments, now.Segment)} {
			t.AddRun(period, run, order)
		}
		end := s.history.AddExact(start, period, run)
		if now.poll == 0 { // a file of timestamps alone
			s.frames, s.elapsed = s.frames+len(run), s.elapsed+end-start
			s.RateTimes.Add(p.Period, end-start)
			s.Whole.Assumed = s.Whole.Assumed || p.Period == 0
		}
		start, rest = end, rest[len(run):]
	}
	covered.To = start
	s.history.Cover(covered, p.AfterGap)
}

// shift moves the times that outlive a reset onto the new clock.
func (s *surface) shift(by time.Duration) {
	s.lastFrame, s.steadySince = s.lastFrame-by, s.steadySince-by
	s.ledger.first, s.ledger.reached = s.ledger.first-by, s.ledger.reached-by
}

// clone shares the tallies of the segments that have ended.
func (m measured) clone(segment int) measured {
	m.Totals, m.history, m.segments = m.Totals.clone(), m.history.Clone(), maps.Clone(m.segments)
	if open := m.segments[segment]; open != nil {
		m.segments[segment] = new(open.Clone())
	}
	m.byPolls, m.byTimestamps = m.byPolls.clone(), m.byTimestamps.clone()
	return m
}

func (b breaks) clone() breaks { return breaks{slices.Clip(b.pauses), slices.Clip(b.holes), b.rests} }
