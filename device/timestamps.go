package device

import (
	"cmp"
	"context"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats"
)

const (
	smallestRing = 63 // rows; newer builds keep 64 display frames, and do not pad the reply
	// After this many replies without a row for a layer that draws, the phone is only asked now and then.
	emptyLimit = 3
)

// rowless counts the empty replies for a surface that has never had a row.
type rowless struct{ replies, counted int }

// timestamps is the state of reading --latency.
type timestamps struct {
	stitch  stitcher
	ring    int // the most rows that a reply has had
	rowless map[string]*rowless

	timestampsAt, periodAt time.Duration
	watching               bool // a surface of the last round has had rows
	rhythm                 rhythm
}

// nextTimestamps spreads reads evenly between polls, as few as keep each within 60% of the ring.
// The rest of the ring absorbs a slow reply.
func (p *Poller) nextTimestamps() time.Duration {
	if !p.watching {
		return never
	}
	safe := time.Duration(max(p.ring, smallestRing)-1) * cmp.Or(p.rates.current, stats.DefaultPeriod) * 6 / 10
	reads := (p.cfg.Interval + safe - 1) / safe
	step := (p.cfg.Interval + reads - 1) / reads
	poll := p.timestampsAt.Truncate(p.cfg.Interval)
	return poll + ((p.timestampsAt-poll)/step+1)*step
}

func without(names, done []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(done, name) })
}

func (p *Poller) latency(ctx context.Context, sample *stats.Sample, surface ...string) (latencyRead, error) {
	r := latencyRead{asked: p.now()}
	out, err := p.optional(ctx, dumpsysCommand(append([]string{"SurfaceFlinger", "--latency"}, surface...)...))
	r.replied, p.periodAt = p.now(), r.asked
	// A reply that fails is passed over: the next one overlaps the last good one, or shows the gap.
	if tables, parseErr := dumpsys.ParseLatency(out); parseErr == nil && len(tables) > 0 {
		r.Latency = tables[0]
		r.Period = p.rates.observe(r.Period)
		sample.Period = r.Period
	}
	return r, err
}

func (p *Poller) readTimestamps(ctx context.Context, sample *stats.Sample, surfaces []string) error {
	p.timestampsAt = p.now()
	if p.cfg.HistogramsOnly || len(surfaces) == 0 {
		return nil
	}
	p.watching = false
	for _, surface := range surfaces {
		if none := p.rowless[surface]; none != nil && none.replies >= emptyLimit && p.now() < p.periodAt+p.slowEvery() {
			continue
		}
		r, err := p.latency(ctx, sample, surface)
		if err != nil {
			return err
		}
		if p.stitch.tracks[surface] == nil && !slices.ContainsFunc(r.Presents, func(t time.Duration) bool { return t != 0 }) {
			p.noteRowless(sample, surface)
			continue
		}
		delete(p.rowless, surface)
		p.watching, p.ring = true, max(p.ring, len(r.Presents))
		sincePoll := int((r.replied-p.polledAt)/cmp.Or(r.Period, stats.DefaultPeriod)) + unsettledRows
		sample.Presents = append(sample.Presents, p.stitch.add(surface, r, p.counted[surface]+sincePoll)...)
	}
	return nil
}

// noteRowless passes over a surface that is idle: a ring of display frames soon has no row for one.
func (p *Poller) noteRowless(sample *stats.Sample, surface string) {
	none := p.rowless[surface]
	if none == nil {
		none = &rowless{}
		p.rowless[surface] = none
	}
	if p.counted[surface] > none.counted {
		none.replies, none.counted = none.replies+1, p.counted[surface]
	}
	if none.replies >= emptyLimit {
		p.warnOnce(sample, "The phone gave no timestamps for a layer (--latency has no rows on some Android 14 builds); "+
			"its figures come from timestats.")
	}
}

// rhythm is the rounded rate and the commonest bucket of a poll's busiest block. It moves when the refresh rate does.
type rhythm struct{ rate, bucket int }

// periodDue says whether to read the refresh period by itself, for want of a reply with rows.
func (p *Poller) periodDue(grown []rated) bool {
	const hastiest = 2 * time.Second
	current, most := p.rhythm, 0
	for i := range grown {
		for bucket, n := range &grown[i].Intervals {
			if n > most {
				current, most = rhythm{grown[i].refreshRate, bucket}, n
			}
		}
	}
	// Zero is no bucket of a layer that draws, so the first frames do not count as a move.
	moved := current != p.rhythm && p.rhythm != rhythm{}
	waited := p.now() - p.periodAt
	due := p.periodAt == 0 && p.rates.current == 0 || waited >= p.slowEvery() || moved && waited >= hastiest
	if due || !moved {
		p.rhythm = current
	}
	return due
}
