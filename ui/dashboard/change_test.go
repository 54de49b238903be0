package dashboard

import (
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/device/sim"
	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/ui/live"
)

func TestOneLineSaysWhatChanged(t *testing.T) {
	of := func(seconds int, avgMs float64, hitches int, gpuMs, powerW float64) segment {
		metrics := &frames.Metrics{AvgMs: avgMs}
		needs := &cost.Frame{MainMs: new(11.0), GPUMs: &gpuMs}
		return segment{to: time.Duration(seconds) * time.Second, metrics: metrics, hitches: hitches, cost: needs, powerW: &powerW}
	}
	before := of(30, 16.7, 10, 13, 3)
	for want, now := range map[string]segment{
		"Measuring what changed…":                                                of(2, 33.3, 0, 13, 3),
		"Frame still 16.7 ms · no hitch yet":                                     of(4, 16.7, 0, 13, 3),
		"Frame still 16.7 ms · hitches 20 → 0/min":                               of(15, 16.7, 0, 13.3, 3.1),
		"Frame still 16.7 ms · 16 hitches/min · GPU 13.0 → 9.0 ms · 3.0 → 2.4 W": of(15, 16.7, 4, 9, 2.4),
		"Frame 16.7 → 21.0 ms · GPU 13.0 → 21.0 ms · 3.0 → 4.0 W":                of(15, 21, 0, 21, 4),
	} {
		texts := coll.Map(describeChange(before, now), func(p phrase) string { return p.text })
		if got := strings.Join(texts, " · "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTheLineOnAChangeComesWithAMarker(t *testing.T) {
	lightGPU := func(at, length time.Duration) sim.Work {
		w := sim.Light(at, length)
		w.GPU /= 2
		return w
	}
	cfg := sim.Game(nil)
	cfg.Layers[0].Play(time.Hour, sim.Scene{Pace: sim.Every(1), Cost: sim.Light}, sim.Scene{From: 10 * sec, Pace: sim.Every(1), Cost: lightGPU})
	f := play(t, cfg, 20*sec, nil)
	f.alter = func(s *live.State) { s.Timeline.Markers = []timeline.Mark{{From: 10 * sec, Text: "low"}} }
	m := open(f, 80, 24, termenv.Ascii)
	if strings.Contains(m.View(), "Frame still") {
		t.Error("the line is there for a scene of the game's own")
	}
	press(m, "m")
	wants(t, m, "Frame still 16.7 ms · GPU 6.7 → 3.3 ms")
}
