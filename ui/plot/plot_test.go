package plot

import (
	"fmt"
	"strings"
	"testing"

	"frametop/stats/frames"
	"frametop/stats/summary"
)

func TestBarsJoinWithinBandsAndLoseNoFrame(t *testing.T) {
	m := &frames.Metrics{JankyFrames: 11, P90Ms: new(16.0), P99Ms: new(17.0)}
	for label, n := range map[float64]int{15: 300, 16: 9000, 17: 600, 33: 5, 50: 2, 66: 2, 102: 1, 1000: 1} {
		m.Histogram[bucketOf(label)], m.Frames = n, m.Frames+n
	}
	m.Rates = []frames.AtRate{{JankyFrames: m.JankyFrames, Histogram: m.Histogram}}
	var got string
	for _, b := range Bars(&summary.Summary{}, m, 5) {
		got += fmt.Sprintf("%s=%d %s %s; ", b.Label(), b.Count, b.Band, b.Marks)
	}
	if want := "15–17=9900 on pace P90 P99; 33=5 janky ; 50=2 slow at 30 FPS ; 66–102=3 slow at 20 FPS ; 1000+=1 frozen ; "; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBoxRow(t *testing.T) {
	m := &frames.Metrics{MinMs: 4, P1Ms: new(4.0), P25Ms: new(8.0), P50Ms: new(16.0), P75Ms: new(32.0), P99Ms: new(66.0), MaxMs: 250}
	m.Histogram[16], m.Histogram[bucketOf(250)] = 999, 1
	if got, want := string(BoxRow(m, NewAxis(1.9, 1.9*256, 16))), "  ├─▒▒█▒▒─┤  •• "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJankyBarsAddUpToTheCount(t *testing.T) {
	m := &frames.Metrics{Frames: 1125, JankyFrames: 12, Rates: []frames.AtRate{
		{JankyFrames: 2, BelowTargetFrames: 1002},
		{JankyFrames: 10, BelowTargetFrames: 10},
	}}
	m.Rates[0].Histogram[33], m.Rates[0].Histogram[bucketOf(50)] = 1000, 2
	m.Rates[1].Histogram[16], m.Rates[1].Histogram[33], m.Rates[1].Histogram[bucketOf(82)] = 113, 9, 1
	for n := 2; n <= 6; n++ {
		janky, all := 0, 0
		for _, b := range Bars(&summary.Summary{}, m, n) {
			all += b.Count
			if strings.HasPrefix(b.Verdict(), "janky") {
				janky += b.Count
			}
		}
		if janky != m.JankyFrames || all != m.Frames {
			t.Errorf("in %d bars: %d janky of %d", n, janky, all)
		}
	}
}
