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
	started bool
	first   time.Duration // the start of the first counted frame
	reached time.Duration // the end of the last counted frame
	slack   time.Duration // how much further the frames may reach, given the width of their buckets
}

// batch sums up the frames of one poll that are not in the open bucket.
type batch struct {
	frames  int
	elapsed time.Duration // their summed time
	atMost  time.Duration // their summed time if each lay at the end of its bucket
	longest time.Duration // the end of the last bucket that holds a frame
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

// slack is how much longer the frames may be than they count as.
func (b batch) slack() time.Duration { return b.atMost - b.elapsed }

// start begins the ledger with frames that end at the poll's dump.
func (l *ledger) start(elapsed time.Duration, now moment) {
	*l = ledger{started: true, first: now.dumped() - elapsed, reached: now.dumped()}
}

// unexplained is the time up to the dump that the batch does not fill.
func (l *ledger) unexplained(b batch, now moment) span.Span {
	return span.Of(l.reached, now.dumped()-b.elapsed)
}

// secondsExplain reports whether a poll has nothing but n frames in the open bucket, and a second for each would explain it.
// The last of them may have ended at any time since the previous poll, so the polls cannot time them any better.
func (l *ledger) secondsExplain(n int, b batch, now moment) bool {
	end := l.reached + time.Duration(n)*time.Second
	return b.frames == 0 && end >= now.previousPoll-frames.CountingLag
}

// addSeconds enters n frames of a second each.
func (l *ledger) addSeconds(n int, now moment) {
	l.reached = min(l.reached+time.Duration(n)*time.Second, now.dumpedBy())
	l.slack = max(now.dumped()-l.reached, 0)
}

// timeOpenFrames enters a poll with n frames in the open bucket. It returns their lengths, and when the first began.
// The others get a second at most, and the first all the unexplained time that they leave.
func (l *ledger) timeOpenFrames(n int, b batch, now moment) (lengths []time.Duration, from time.Duration) {
	shortest, _ := frames.OpenBucket.Range()
	unexplained := l.unexplained(b, now)
	each := min(max(unexplained.Length()/time.Duration(n), shortest), time.Second)
	others := time.Duration(n-1) * each
	first := max((unexplained.Length() - others).Round(10*time.Millisecond), shortest)

	l.reached = min(unexplained.From+first+others+b.elapsed, now.dumpedBy())
	l.slack = 0

	lengths = slices.Repeat([]time.Duration{each}, n)
	lengths[0] = first
	return lengths, unexplained.From
}

// advance enters a poll without a frame in the open bucket. It returns the time before the poll's frames
// for which none was counted, if that is certain.
func (l *ledger) advance(b batch, now moment) (hole span.Span, found bool) {
	if b.frames >= 2 {
		hole = l.unexplained(b, now)
		found = l.isUncounted(hole, b, now)
		onlyRounding := hole.Length() <= l.slack+frames.CountingLag+2*b.longest
		switch {
		case found:
			l.reached = hole.To
			l.slack = 0
		case onlyRounding:
			// The frames fill the poll, so the ledger catches up with the clock as far as the slack allows.
			l.reached = min(max(l.reached, hole.To-2*b.longest), l.reached+l.slack)
			l.slack = 0
		}
	}
	l.reached = min(l.reached+b.elapsed, now.dumpedBy())
	l.slack += b.slack()
	return hole, found
}

// isUncounted reports whether frames are certainly missing in the hole before a batch of at least two frames.
func (l *ledger) isUncounted(hole span.Span, b batch, now moment) bool {
	if hole.Length() <= frames.CountingLag+b.slack() {
		return false
	}
	if afterOutage := now.GapEnd > now.previousPoll; afterOutage {
		return true
	}
	// Timestats counts a frame only when the next one arrives. So it is the second of
	// the new frames that must have ended after the previous poll.
	earliestStart := now.previousPoll - 2*b.longest
	return earliestStart > l.reached+l.slack+frames.CountingLag
}
