package device

import (
	"cmp"
	"context"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/refresh"
	"frametop/device/internal/stitch"
	"frametop/device/link"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

const (
	// smallestRing is the fewest rows that a phone keeps. Newer builds keep 64 display frames, and do not pad the reply.
	smallestRing = 63
	// youngFrames is how many frames a new surface may show before it has a row. Some builds of Android 15 and 16 need half as many.
	youngFrames = 64
	// After this many replies without a row for a layer that draws, the phone is only asked now and then.
	emptyLimit = 3
)

// timestampReader reads --latency: each frame's present time, and the refresh period.
// The phone keeps the times of a surface's latest frames in a ring buffer, one in each row.
type timestampReader struct {
	conn      *link.Conn
	warnings  *warningQueue
	interval  time.Duration // between polls of timestats, as configured
	slowEvery time.Duration

	stitcher stitch.Stitcher
	periods  refresh.Periods
	ringSize int                      // the most rows that a reply has had
	empty    map[string]*emptyReplies // for the surfaces that have never had a row

	readAt  time.Duration // when read was last called
	askedAt time.Duration // when --latency was last asked for, with a surface or without
	hasRows bool          // a surface of the last round has had rows
	cadence cadence
}

type emptyReplies struct {
	count   int
	counted int // the surface's frames in timestats, as of the last empty reply
}

// lastPoll is what the latest poll of timestats says about the timestamps to come.
type lastPoll struct {
	at      time.Duration
	counted map[string]int // frames by surface
	cut     *stitch.Cut    // set if the timestamps must end where that poll did
}

// nextRead is when to read again. It spreads reads evenly over each interval, as few as keep each within 60% of the ring.
// The rest of the ring absorbs a slow reply.
func (t *timestampReader) nextRead(interval time.Duration) time.Duration {
	if !t.hasRows {
		return link.Never
	}
	// A game that stops is noticed within this time, however rare the polls have become.
	longestStep := max(t.interval, time.Second)
	safe := min(t.ringLasts(t.periods.Current())*6/10, longestStep)
	reads := (interval + safe - 1) / safe
	step := (interval + reads - 1) / reads
	poll := t.readAt.Truncate(interval)
	return poll + (t.readAt - poll).Truncate(step) + step
}

// ringLasts is how long the phone keeps a timestamp, at the least. period is 0 if it is unknown.
func (t *timestampReader) ringLasts(period time.Duration) time.Duration {
	return time.Duration(max(t.ringSize, smallestRing)-1) * cmp.Or(period, frames.DefaultPeriod)
}

// askLatency sets the sample's period. Without a surface, the phone gives only the period.
func (t *timestampReader) askLatency(ctx context.Context, into *sample.Sample, surface ...string) (stitch.Reply, error) {
	reply := stitch.Reply{Asked: t.conn.Now()}
	out, err := t.conn.RunOptional(ctx, link.Dumpsys(append([]string{"SurfaceFlinger", "--latency"}, surface...)...))
	reply.Replied = t.conn.Now()
	t.askedAt = reply.Asked
	// A reply that fails is passed over: the next one overlaps the last good one, or shows the gap.
	tables, parseErr := dumpsys.ParseLatency(out)
	if parseErr == nil && len(tables) > 0 {
		reply.Latency = tables[0]
		reply.Period = t.periods.Observe(reply.Period)
		into.Period = reply.Period
	}
	return reply, err
}

// read adds the surfaces' new frames to the sample.
func (t *timestampReader) read(ctx context.Context, into *sample.Sample, surfaces []string, poll lastPoll) error {
	t.readAt = t.conn.Now()
	if len(surfaces) == 0 {
		return nil
	}
	t.hasRows = false
	for _, surface := range surfaces {
		if err := t.readSurface(ctx, into, surface, poll); err != nil {
			return err
		}
	}
	return nil
}

func (t *timestampReader) readSurface(ctx context.Context, into *sample.Sample, surface string, poll lastPoll) error {
	empty := t.empty[surface]
	keepsComingEmpty := empty != nil && empty.count >= emptyLimit
	if keepsComingEmpty && t.conn.Now() < t.askedAt+t.slowEvery {
		return nil
	}
	reply, err := t.askLatency(ctx, into, surface)
	if err != nil {
		return err
	}
	counted := poll.counted[surface]
	hasRow := slices.ContainsFunc(reply.Presents, func(at time.Duration) bool { return at != 0 })
	if !hasRow && !t.stitcher.Tracks(surface) {
		t.countEmptyReply(surface, counted)
		return nil
	}
	if t.isLateFirstReply(reply) {
		again, err := t.askLatency(ctx, into, surface)
		if err != nil {
			return err
		}
		t.stitcher.SetClock(again)
	}
	delete(t.empty, surface)
	t.hasRows = true
	t.ringSize = max(t.ringSize, len(reply.Presents))
	reply.Cut = poll.cut
	refreshesSincePoll := int((reply.Replied - poll.at) / cmp.Or(reply.Period, frames.DefaultPeriod))
	atMost := counted + refreshesSincePoll + stitch.UnsettledRows
	into.Presents = append(into.Presents, t.stitcher.Add(surface, reply, counted, atMost)...)
	return nil
}

// isLateFirstReply reports whether it pays to ask again. The first reply places the run's start on the phone's clock,
// and a late one would take in frames from before the run.
func (t *timestampReader) isLateFirstReply(reply stitch.Reply) bool {
	const quickEnough = 50 * time.Millisecond
	if t.stitcher.KnowsClock() || t.conn.RunIsOver() {
		return false
	}
	took := reply.Replied - reply.Asked
	return took > quickEnough && took < t.interval
}

// countEmptyReply counts an empty reply only if the surface has drawn since the last: the ring of
// a newer phone holds the display's frames, and soon has no row for a surface that is idle.
// Nor does a reply count while the surface is too young to have rows.
func (t *timestampReader) countEmptyReply(surface string, counted int) {
	empty := t.empty[surface]
	if empty == nil {
		empty = &emptyReplies{}
		t.empty[surface] = empty
	}
	if counted > max(empty.counted, youngFrames) {
		empty.count++
		empty.counted = counted
	}
	if empty.count >= emptyLimit {
		t.warnings.addOnce("The phone gave no timestamps for a layer (--latency has no rows on some Android 14 builds); " +
			"its figures come from timestats.")
	}
}

// cadence is the rounded rate and the commonest bucket of a poll's busiest block. It changes when the refresh rate does.
type cadence struct{ rate, bucket int }

// cadenceOf returns fallback if the blocks hold no frames.
func cadenceOf(blocks []ratedCounts, fallback cadence) cadence {
	commonest := fallback
	most := 0
	for i := range blocks {
		for bucket, n := range &blocks[i].Intervals {
			if n > most {
				commonest = cadence{rate: blocks[i].refreshRate, bucket: bucket}
				most = n
			}
		}
	}
	return commonest
}

// readPeriod asks for the refresh period separately, if no --latency reply has carried it lately
// or the poll's frames suggest that it has changed.
func (t *timestampReader) readPeriod(ctx context.Context, into *sample.Sample, grown []ratedCounts) error {
	const shortestWait = 2 * time.Second
	if into.Period != 0 {
		return nil
	}
	current := cadenceOf(grown, t.cadence)
	changed := current != t.cadence && t.cadence != cadence{} // The first frames of a run are no change.
	neverAsked := t.askedAt == 0 && t.periods.Current() == 0
	waited := t.conn.Now() - t.askedAt
	due := neverAsked || waited >= t.slowEvery || changed && waited >= shortestWait
	if due || !changed {
		t.cadence = current
	}
	if !due {
		return nil
	}
	_, err := t.askLatency(ctx, into)
	return err
}
