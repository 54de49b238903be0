package device

import (
	"cmp"
	"context"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

const (
	smallestRing = 63 // rows; newer builds keep 64 display frames, and do not pad the reply
	// After this many replies without a row for a layer that draws, the phone is only asked now and then.
	emptyLimit = 3
)

// rowless counts the empty replies for a surface that has never had a row.
type rowless struct{ replies, counted int }

// timestampReader reads --latency: each frame's present time, and the refresh period.
type timestampReader struct {
	*link
	notes     *notes
	interval  time.Duration // between polls of timestats
	slowEvery time.Duration

	stitch  stitcher
	rates   refresh
	ring    int // the most rows that a reply has had
	rowless map[string]*rowless

	readAt, periodAt time.Duration
	watching         bool // a surface of the last round has had rows
	rhythm           rhythm
}

// next is when to read again. It spreads reads evenly between polls, as few as keep each within 60% of the ring.
// The rest of the ring absorbs a slow reply.
func (t *timestampReader) next() time.Duration {
	if !t.watching {
		return never
	}
	safe := time.Duration(max(t.ring, smallestRing)-1) * cmp.Or(t.rates.current, frames.DefaultPeriod) * 6 / 10
	reads := (t.interval + safe - 1) / safe
	step := (t.interval + reads - 1) / reads
	poll := t.readAt.Truncate(t.interval)
	return poll + ((t.readAt-poll)/step+1)*step
}

// latency asks for the period alone if it is given no surface.
func (t *timestampReader) latency(ctx context.Context, sample *sample.Sample, surface ...string) (latencyRead, error) {
	r := latencyRead{asked: t.clock.now()}
	out, err := t.optional(ctx, dumpsysCommand(append([]string{"SurfaceFlinger", "--latency"}, surface...)...))
	r.replied, t.periodAt = t.clock.now(), r.asked
	// A reply that fails is passed over: the next one overlaps the last good one, or shows the gap.
	if tables, parseErr := dumpsys.ParseLatency(out); parseErr == nil && len(tables) > 0 {
		r.Latency = tables[0]
		r.Period = t.rates.observe(r.Period)
		sample.Period = r.Period
	}
	return r, err
}

// read adds the surfaces' new frames to the sample. counted is what timestats had counted of each by polledAt.
func (t *timestampReader) read(ctx context.Context, sample *sample.Sample, surfaces []string, counted map[string]int, polledAt time.Duration, end *cut) error {
	t.readAt = t.clock.now()
	if len(surfaces) == 0 {
		return nil
	}
	t.watching = false
	for _, surface := range surfaces {
		if none := t.rowless[surface]; none != nil && none.replies >= emptyLimit && t.clock.now() < t.periodAt+t.slowEvery {
			continue
		}
		r, err := t.latency(ctx, sample, surface)
		if err != nil {
			return err
		}
		if t.stitch.tracks[surface] == nil && !slices.ContainsFunc(r.Presents, func(t time.Duration) bool { return t != 0 }) {
			t.noteRowless(surface, counted[surface])
			continue
		}
		// The first reply places the run's start on the phone's clock, and a late one would take in frames from before it.
		const quickEnough = 50 * time.Millisecond
		if took := r.replied - r.asked; !t.stitch.clock.known && took > quickEnough && took < t.interval && !t.over() {
			again, err := t.latency(ctx, sample, surface)
			if err != nil {
				return err
			}
			if times := settled(again.Presents); len(times) > 0 {
				t.stitch.clock.observe(times[len(times)-1], again.replied, false, 0)
			}
		}
		delete(t.rowless, surface)
		r.cut = end
		t.watching, t.ring = true, max(t.ring, len(r.Presents))
		sincePoll := int((r.replied-polledAt)/cmp.Or(r.Period, frames.DefaultPeriod)) + unsettledRows
		sample.Presents = append(sample.Presents, t.stitch.add(surface, r, counted[surface], counted[surface]+sincePoll)...)
	}
	return nil
}

// noteRowless counts an empty reply only if the surface has drawn since the last: the ring of
// a newer phone holds the display's frames, and soon has no row for a surface that is idle.
func (t *timestampReader) noteRowless(surface string, counted int) {
	none := t.rowless[surface]
	if none == nil {
		none = &rowless{}
		t.rowless[surface] = none
	}
	if counted > none.counted {
		none.replies, none.counted = none.replies+1, counted
	}
	if none.replies >= emptyLimit {
		t.notes.warnOnce("The phone gave no timestamps for a layer (--latency has no rows on some Android 14 builds); " +
			"its figures come from timestats.")
	}
}

// rhythm is the rounded rate and the commonest bucket of a poll's busiest block. It changes when the refresh rate does.
type rhythm struct{ rate, bucket int }

// readPeriod asks for the refresh period separately, if no --latency reply has carried it lately
// or the poll's frames suggest that it has changed.
func (t *timestampReader) readPeriod(ctx context.Context, sample *sample.Sample, grown []rated) error {
	const hastiest = 2 * time.Second
	if sample.Period != 0 {
		return nil
	}
	current, most := t.rhythm, 0
	for i := range grown {
		for bucket, n := range &grown[i].Intervals {
			if n > most {
				current, most = rhythm{grown[i].refreshRate, bucket}, n
			}
		}
	}
	changed := current != t.rhythm && t.rhythm != rhythm{} // the first frames of a run are no change
	waited := t.clock.now() - t.periodAt
	due := t.periodAt == 0 && t.rates.current == 0 || waited >= t.slowEvery || changed && waited >= hastiest
	if due || !changed {
		t.rhythm = current
	}
	if !due {
		return nil
	}
	_, err := t.latency(ctx, sample)
	return err
}
