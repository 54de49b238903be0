package layer

import (
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// A ledger sets the time of a surface's counted frames against the clock. Timestats says only how many
// frames there were of each length, so this is the one way to learn the length of a frame in
// the open bucket, and to notice time for which no frame was counted at all.
type ledger struct {
	open           bool
	first, reached time.Duration // the start of the first counted frame, and the end of the last
	doubt          time.Duration // how much further the frames may reach, given the width of their buckets
}

// batch sums up the frames of one poll that are not in the open bucket.
type batch struct {
	frames                   int
	elapsed, atMost, longest time.Duration
}

func (b *batch) add(h *frames.Histogram, period time.Duration) {
	for bucket, n := range h[:frames.OpenBucket] {
		if n > 0 {
			_, end := frames.Bucket(bucket).Range()
			b.frames += n
			b.elapsed += time.Duration(n) * frames.Bucket(bucket).FrameTime(period)
			b.atMost += time.Duration(n) * end
			b.longest = max(b.longest, end)
		}
	}
}

func (l *ledger) start(elapsed time.Duration, now moment) {
	*l = ledger{open: true, first: now.dumped() - elapsed, reached: now.dumped()}
}

// unexplained is the time up to the dump that the batch does not fill.
func (l *ledger) unexplained(b batch, now moment) span.Span {
	return span.Of(l.reached, now.dumped()-b.elapsed)
}

// takeAsSeconds enters a poll that has nothing but n frames in the open bucket, if a second each would explain it.
// The last may have ended at any time since the previous poll, so the polls know no better.
func (l *ledger) takeAsSeconds(n int, b batch, now moment) bool {
	end := l.reached + time.Duration(n)*time.Second
	if b.frames > 0 || end < now.previousPoll-frames.CountingLag {
		return false
	}
	l.reached = min(end, now.dumpedBy())
	l.doubt = max(now.dumped()-l.reached, 0)
	return true
}

// timeOpenFrames returns the lengths of a poll's n frames in the open bucket, and when the longest began.
// That one gets all the time that may be its own.
func (l *ledger) timeOpenFrames(n int, b batch, now moment) (lengths []time.Duration, from time.Duration) {
	shortest, _ := frames.OpenBucket.Range()
	left := l.unexplained(b, now)
	each := min(max(left.Length()/time.Duration(n), shortest), time.Second)
	lengths = slices.Repeat([]time.Duration{each}, n)
	lengths[0] = max((left.Length() - time.Duration(n-1)*each).Round(10*time.Millisecond), shortest)
	l.reached, l.doubt = left.From+lengths[0]+time.Duration(n-1)*each+b.elapsed, 0
	l.reached = min(l.reached, now.dumpedBy())
	return lengths, left.From
}

// advance enters a poll without a frame in the open bucket. It returns the time before the poll's frames
// for which none was counted, if that is certain.
func (l *ledger) advance(b batch, now moment) (hole span.Span, found bool) {
	// Timestats counts a frame only when the next one arrives. So it is the second of
	// the new frames that must have ended after the previous poll.
	if earliest := now.previousPoll - 2*b.longest; b.frames >= 2 {
		hole = l.unexplained(b, now)
		afterOutage := now.GapEnd > now.previousPoll
		found = (afterOutage || earliest > l.reached+l.doubt+frames.CountingLag) && hole.Length() > frames.CountingLag+b.atMost-b.elapsed
		switch {
		case found:
			l.reached, l.doubt = hole.To, 0
		case hole.Length() <= l.doubt+frames.CountingLag+2*b.longest: // the frames fill the poll, so what they lack is rounding
			l.reached, l.doubt = min(max(l.reached, hole.To-2*b.longest), l.reached+l.doubt), 0
		}
	}
	l.reached = min(l.reached+b.elapsed, now.dumpedBy())
	l.doubt += b.atMost - b.elapsed
	return hole, found
}
