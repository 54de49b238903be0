package layer

import (
	"cmp"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// addPresents takes exact intervals that begin at start.
func (s *surface) addPresents(p sample.Presents, start time.Duration, now moment) {
	// After a reset, the phone may still give frames from before it.
	skipped := 0
	for now.Origin > 0 && skipped < len(p.Intervals) && start+p.Intervals[skipped] <= 0 {
		start += p.Intervals[skipped]
		skipped++
	}
	intervals := p.Intervals[skipped:]
	if len(intervals) == 0 {
		return
	}
	onPhone := start + now.Origin + p.Offset
	if previousEnd, seen := s.history.ExactEnd(); seen {
		// The phone's clock is mapped onto ours by estimate, which must not reorder frames.
		// So a correction of that estimate may take several steps, and timeline.PhoneClock undoes what each has done.
		start = max(start, previousEnd-intervals[0]/2)
		if p.AfterGap {
			s.last = frames.Last{}
			s.byTimestamps.holes = append(s.byTimestamps.holes, span.Of(min(previousEnd, start), start))
		}
	}
	for _, h := range p.Handoffs {
		if i := h.Frame - skipped; i >= 0 && i < len(intervals) {
			s.history.AddHandoff(start+totalLength(intervals[:i+1]), h)
		}
	}
	if p.Resting {
		now.idleOver = time.Nanosecond // so that every interval is a rest
	}
	now.phoneOffset = onPhone - start
	end := s.addIntervals(intervals, start, p.Period, now)
	s.history.Cover(span.Of(start, end), p.AfterGap)
}

func totalLength(durations []time.Duration) (total time.Duration) {
	for _, d := range durations {
		total += d
	}
	return total
}

// addIntervals sorts intervals into frames and breaks, and returns the end of the last. period is 0 if it is unknown.
func (s *surface) addIntervals(intervals []time.Duration, at, period time.Duration, now moment) (end time.Duration) {
	longestFrame := frames.PauseLimit
	if now.idleOver != 0 {
		longestFrame = min(longestFrame, now.idleOver)
	}
	for len(intervals) > 0 {
		if n := framesInNextBatch(intervals, longestFrame); n > 0 {
			at = s.addFrames(intervals[:n], at, period, now)
			intervals = intervals[n:]
			continue
		}
		s.byTimestamps.add(span.Of(at, at+intervals[0]), now.idleOver)
		s.last = frames.Last{}
		at += intervals[0]
		intervals = intervals[1:]
	}
	return at
}

// framesInNextBatch counts the leading intervals that are frames, as far as they fit into one batch of the history.
func framesInNextBatch(intervals []time.Duration, longestFrame time.Duration) int {
	intervals = intervals[:min(len(intervals), timeline.MaxBatchFrames)]
	var length time.Duration
	for i, d := range intervals {
		length += d
		if d > longestFrame || length > timeline.MaxBatchLength {
			return i
		}
	}
	return len(intervals)
}

// addFrames counts frames that came one after another, and returns the end of the last.
func (s *surface) addFrames(lengths []time.Duration, start, stated time.Duration, now moment) (end time.Duration) {
	period := cmp.Or(stated, frames.DefaultPeriod)
	at := start
	for _, length := range lengths {
		s.byTimestamps.noteSilence(span.Of(at, at+length))
		at += length
	}
	order := s.last.Follow(lengths)
	s.Whole.AddRun(period, lengths, order)
	coll.Entry(&s.segments, now.Segment).AddRun(period, lengths, order)
	end = s.history.AddExact(start, now.phoneOffset, period, lengths)

	// The polls count these, unless the source is a file of timestamps alone.
	if now.poll == 0 {
		s.frames += len(lengths)
		s.elapsed += end - start
		s.RateTimes.Add(stated, end-start)
		s.Whole.Assumed = s.Whole.Assumed || stated == 0
	}
	return end
}
