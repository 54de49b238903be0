package device

import (
	"maps"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

type blockKey struct {
	surface, gameMode    string
	uid, refresh, render int
}

type baseline struct {
	sample.Counts
	dump int // the last dump that held the block
}

// interference is what someone else did to timestats between two dumps.
type interference int

const (
	undisturbed interference = iota
	cleared
	disabled
)

// differ turns cumulative dumps into what is new in each. The zero value starts from cleared counters.
//
// It would rather lose a poll's frames than count any twice. A block that is missing from a dump may
// have been cleared, or the dump may have been cut, so its baseline stays until a counter is seen to fall.
type differ struct {
	blocks  map[blockKey]*baseline
	display sample.Counters
	start   int
	dumps   int
}

func sumBlocks(dump *dumpsys.Timestats) (keys []blockKey, sums map[blockKey]*sample.Counts) {
	sums = make(map[blockKey]*sample.Counts, len(dump.Blocks))
	for _, b := range dump.Blocks {
		key := blockKey{surface: b.Surface, gameMode: b.GameMode, uid: b.UID, refresh: b.RefreshRate, render: b.RenderRate}
		if sum := sums[key]; sum != nil {
			sum.Intervals.Add(&b.Intervals)
			continue
		}
		keys = append(keys, key)
		sums[key] = &b.Counts
	}
	return keys, sums
}

// next returns the blocks that grew, each holding only its growth. It takes the dump over.
func (d *differ) next(dump *dumpsys.Timestats) (grown []ratedCounts, display sample.Counters, what interference) {
	keys, sums := sumBlocks(dump)
	what, clearedAfter := d.judge(dump, sums)
	if d.blocks == nil {
		d.blocks = map[blockKey]*baseline{}
	}
	maps.DeleteFunc(d.blocks, func(_ blockKey, b *baseline) bool { return b.dump <= clearedAfter })
	d.dumps++
	for _, key := range keys {
		now := sums[key]
		base := d.blocks[key]
		if base == nil {
			base = &baseline{}
			d.blocks[key] = base
		}
		base.dump = d.dumps
		if base.Intervals == now.Intervals && base.Counters == now.Counters {
			continue
		}
		growth := ratedCounts{Counts: *now, refreshRate: key.refresh, renderRate: key.render}
		growth.PhoneFPS = 0
		advance(&base.Intervals, &growth.Intervals)
		advance(&base.PostToAcquire, &growth.PostToAcquire)
		advance(&base.PostToPresent, &growth.PostToPresent)
		advanceCounters(&base.Counters, &growth.Counters)
		grown = append(grown, growth)
	}
	if what == disabled {
		dropOutage(grown)
	}
	if dump.Start != 0 {
		if displayFell(&d.display, &dump.Display) {
			d.display = sample.Counters{}
		}
		display = dump.Display
		d.start = dump.Start
		advanceCounters(&d.display, &display)
	}
	return grown, display, what
}

// ratedCounts is a block's counts with the rounded rates that the dump gave them, or 0.
type ratedCounts struct {
	sample.Counts
	refreshRate, renderRate int
}

// judge says what was done to timestats. It also returns the last dump that is known to be from before a clear, or 0.
func (d *differ) judge(dump *dumpsys.Timestats, sums map[blockKey]*sample.Counts) (what interference, clearedAfter int) {
	restarted := d.start != 0 && dump.Start != 0 && dump.Start != d.start
	for key, base := range d.blocks {
		now := sums[key]
		countersFell := now != nil && fell(&base.Intervals, &now.Intervals)
		vanishedAtRestart := now == nil && restarted && base.dump == d.dumps
		if countersFell || vanishedAtRestart {
			what = cleared
			clearedAfter = max(clearedAfter, base.dump)
		}
	}
	// statsd's pull of the display's counters moves statsStart too, but it clears them.
	if what == undisturbed && restarted && !displayFell(&d.display, &dump.Display) {
		what = disabled
	}
	return what, clearedAfter
}

func fell(before, now *frames.Histogram) bool {
	for b := range before {
		if now[b] < before[b] {
			return true
		}
	}
	return false
}

func displayFell(before, now *sample.Counters) bool {
	a, _ := before.Get(sample.DisplayFrames)
	b, known := now.Get(sample.DisplayFrames)
	return known && b < a
}

// advance raises base to now, and leaves in now by how much.
func advance(base, now *frames.Histogram) {
	for b := range base {
		now[b] = max(0, now[b]-base[b])
		base[b] += now[b]
	}
}

func advanceCounters(base, now *sample.Counters) {
	for k := range sample.NumCounters {
		if n, ok := now.Get(k); ok {
			before, _ := base.Get(k)
			now.Set(k, max(0, n-before))
			base.Set(k, max(n, before))
		}
	}
}

// dropOutage removes each surface's longest interval. Disabling keeps a layer's last present time,
// so its first interval afterwards spans the time for which timestats was off.
func dropOutage(grown []ratedCounts) {
	done := map[string]bool{}
	for i := range grown {
		if surface := grown[i].Surface; !done[surface] {
			done[surface] = true
			dropLongest(grown, surface)
		}
	}
}

func dropLongest(grown []ratedCounts, surface string) {
	var longest *frames.Histogram
	for i := range grown {
		h := &grown[i].Intervals
		if grown[i].Surface != surface || h.Total() == 0 {
			continue
		}
		if longest == nil || h.Worst() > longest.Worst() {
			longest = h
		}
	}
	if longest != nil {
		longest[longest.Worst()]--
	}
}
