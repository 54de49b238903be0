package layer

import (
	"cmp"
	"math"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// addPoll takes all of the surface's blocks from one poll of timestats.
func (s *surface) addPoll(blocks []*sample.Counts, now moment) {
	parts := make([]*frames.Polled, len(blocks))
	drawn := 0
	var fences frames.Histogram
	for i, c := range blocks {
		s.add(c)
		s.gameMode = cmp.Or(c.GameMode, s.gameMode)
		parts[i] = &frames.Polled{
			At:        now.At,
			Period:    cmp.Or(c.Period, frames.DefaultPeriod),
			Display:   c.Display,
			Assumed:   c.Period == 0,
			Intervals: c.Intervals,
		}
		drawn += c.Intervals.Total()
		fences.Add(&c.PostToAcquire)
	}
	if drawn == 0 {
		return
	}
	wasDrawing := s.activePolls > 0 && s.lastPoll == now.poll-1
	if now.timed {
		s.enterInLedger(parts, now)
	}
	p := timeline.Batch{To: now.At, Polled: true}
	p.FenceMs, p.WorstFenceMs = fenceTimes(&fences)
	for _, part := range parts {
		s.takeRests(part, now.idleOver)
		s.count(part, &p, now.Segment)
	}

	// Frames that fill only part of the poll came at its start if the surface was drawing already.
	hasNoBreaks := int(p.Frames) == drawn
	if wasDrawing && hasNoBreaks && fillsOnlyPart(p.Elapsed, now.At-now.previousPoll) {
		p.To = now.previousPoll + p.Elapsed
	}
	p.From = p.To - p.Elapsed
	if now.timed && p.Frames > 0 {
		s.history.AddPoll(p)
	}

	if s.activePolls == 0 {
		s.firstPoll = now.poll
	}
	if !wasDrawing {
		s.steadySince = now.At
	}
	s.lastPoll = now.poll
	s.lastFrame = max(s.lastFrame, p.To)
	s.activePolls++
	s.everFrames += drawn
	s.frames += int(p.Frames)
	s.elapsed += p.Elapsed
}

// fillsOnlyPart reports whether frames fall short of their poll by more than the phone's counting and its buckets explain.
func fillsOnlyPart(drawn, poll time.Duration) bool {
	const countingDoubt = 100 * time.Millisecond
	bucketDoubt := poll / 20
	return poll-drawn > max(min(countingDoubt, poll/5), bucketDoubt)
}

// fenceTimes returns the mean and the longest time that a poll's frames waited for the GPU. The mean is -1 if that is unknown.
func fenceTimes(fences *frames.Histogram) (meanMs, worstMs float32) {
	n := fences.Total()
	if n == 0 {
		return -1, 0
	}
	meanMs = float32(fences.LabelSum() / float64(n))
	if fences.Worst() == frames.OpenBucket {
		return meanMs, float32(units.Millis(frames.PauseLimit))
	}
	lo, hi := fences.Worst().Range()
	return meanMs, float32(units.Millis(lo+hi) / 2)
}

// maxTimedFrames is more frames of a second than fit into the longest interval between polls.
const maxTimedFrames = 4000

// enterInLedger sets a poll against the clock. That finds uncounted time, and the lengths of frames in the open bucket.
func (s *surface) enterInLedger(parts []*frames.Polled, now moment) {
	var b batch
	open := 0
	for _, p := range parts {
		b.add(&p.Intervals, p.Period)
		open += p.Intervals[frames.OpenBucket]
	}
	switch {
	case !s.ledger.started || open > maxTimedFrames:
		s.ledger.start(b.elapsed+time.Duration(open)*time.Second, now)
	case open == 0:
		if hole, found := s.ledger.advance(b, now); found {
			s.byPolls.holes = append(s.byPolls.holes, hole)
		}
	case s.ledger.secondsExplain(open, b, now):
		s.ledger.addSeconds(open, now)
	default:
		lengths, from := s.ledger.timeOpenFrames(open, b, now)
		s.replaceOpenFrames(parts, lengths, from, now.idleOver)
	}
}

// replaceOpenFrames empties the parts' open buckets. Each frame there takes the next length, and becomes a timed frame or a break.
func (s *surface) replaceOpenFrames(parts []*frames.Polled, lengths []time.Duration, from, idleOver time.Duration) {
	for _, p := range parts {
		n := p.Intervals[frames.OpenBucket]
		for _, length := range lengths[:n] {
			isBreak := s.byPolls.add(span.Of(from, from+length), idleOver)
			if !isBreak {
				p.Timed = append(p.Timed, length)
			}
			from += length
		}
		lengths = lengths[n:]
		p.Intervals[frames.OpenBucket] = 0
	}
}

// takeRests moves the intervals over idleOver out of the frames, and counts them as rests.
func (s *surface) takeRests(p *frames.Polled, idleOver time.Duration) {
	if idleOver <= 0 {
		return
	}
	for b := frames.OpenBucket; b >= 0 && b.FrameTime(p.Period) > idleOver; b-- {
		s.byPolls.rests.Add(p.Intervals[b], b.FrameTime(p.Period))
		p.Intervals[b] = 0
	}
}

// count adds a part's frames to the tallies and to the poll's batch.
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
		elapsed += sum
		into.Frames = timeline.Count32(int(into.Frames) + n)
		if each > into.Worst {
			into.Worst = each
			into.Period = part.Period
		}
		// The run's pace is not known yet, so the pace so far stands in.
		if frames.MayBeSpike(each) && frames.IsSpike(each, s.Whole.PaceSoFar(part.Period)) {
			into.Spikes = uint16(min(int(into.Spikes)+n, math.MaxUint16)) //nolint:gosec // it is bounded right here
			into.Spiked += sum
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
