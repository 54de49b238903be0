package stitch

import (
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// addHandoffs notes when the frames that stand out were ready.
func (t *track) addHandoffs(p *sample.Presents, table dumpsys.Latency) {
	shown := p.Start + p.Offset
	for n, length := range p.Intervals {
		shown += length
		standsOut := t.standsOut(length, p.Period)
		copy(t.recent[:], t.recent[1:])
		t.recent[len(t.recent)-1] = length
		if !standsOut {
			continue
		}
		if h, ok := handoffOf(table, shown-length, shown); ok {
			h.Frame = n
			p.Handoffs = append(p.Handoffs, h)
		}
	}
}

// standsOut reports whether a frame missed a refresh, unlike the recent ones.
// A length that keeps coming is the pace, and would only fill the recording.
func (t *track) standsOut(length, period time.Duration) bool {
	if length < period*3/2 {
		return false
	}
	asLong := 0
	for _, earlier := range t.recent {
		if earlier > length-period/2 {
			asLong++
		}
	}
	return asLong <= 1 || frames.MayBeSpike(length)
}

// handoffOf looks up a frame and the one before it, by the times at which they were shown.
func handoffOf(table dumpsys.Latency, previousShown, shown time.Duration) (sample.Handoff, bool) {
	const resolution = 100 * time.Microsecond
	previous := rowShownAt(table, previousShown)
	own := rowShownAt(table, shown)
	if previous < 0 || own < 0 || len(table.Ready) != len(table.Presents) {
		return sample.Handoff{}, false
	}
	previousWait := previousShown - table.Ready[previous]
	ownWait := shown - table.Ready[own]
	if min(previousWait, ownWait) < 0 || max(previousWait, ownWait) >= frames.PauseLimit {
		return sample.Handoff{}, false
	}
	gpu := table.Ready[own] - max(table.Queued[own], table.Ready[previous])
	return sample.Handoff{
		Before: previousWait.Round(resolution),
		Own:    ownWait.Round(resolution),
		GPU:    min(max(gpu, 0), frames.PauseLimit).Round(resolution),
	}, true
}

// rowShownAt returns -1 if the table has no such row.
func rowShownAt(table dumpsys.Latency, shown time.Duration) int {
	return slices.IndexFunc(table.Presents, func(at time.Duration) bool {
		return at != dumpsys.Pending && at.Round(time.Microsecond) == shown
	})
}
