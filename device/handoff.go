package device

import (
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// addHandoffs notes when the frames that stand out were ready.
func (t *track) addHandoffs(p *sample.Presents, table dumpsys.Latency) {
	row := func(shown time.Duration) int {
		return slices.IndexFunc(table.Presents, func(at time.Duration) bool { return at != dumpsys.Pending && at.Round(time.Microsecond) == shown })
	}
	shown := p.Start + p.Offset
	for n, d := range p.Intervals {
		shown += d
		longer := 0
		for _, earlier := range t.recent {
			if earlier > d-p.Period/2 {
				longer++
			}
		}
		copy(t.recent[:], t.recent[1:])
		// A length that keeps coming is the pace, and would only fill the recording.
		if t.recent[len(t.recent)-1] = d; d < p.Period*3/2 || longer > 1 && !frames.MayBeSpike(d) {
			continue
		}
		before, own := row(shown-d), row(shown)
		if before < 0 || own < 0 || len(table.Ready) != len(table.Presents) {
			continue
		}
		h := sample.Handoff{Frame: n, Before: shown - d - table.Ready[before], Own: shown - table.Ready[own], GPU: table.Ready[own] - max(table.Queued[own], table.Ready[before])}
		if min(h.Before, h.Own) >= 0 && max(h.Before, h.Own) < frames.PauseLimit {
			const grain = 100 * time.Microsecond
			h.Before, h.Own, h.GPU = h.Before.Round(grain), h.Own.Round(grain), min(max(h.GPU, 0), frames.PauseLimit).Round(grain)
			p.Handoffs = append(p.Handoffs, h)
		}
	}
}
