package plot

import (
	"fmt"
	"testing"

	"frametop/stats"
)

func TestBarsJoinWithinBandsAndLoseNoFrame(t *testing.T) {
	m := &stats.Metrics{JankyAboveMs: 25, P90Ms: new(16.0), P99Ms: new(17.0)}
	for label, n := range map[float64]int{15: 300, 16: 9000, 17: 600, 33: 5, 50: 2, 66: 2, 102: 1, 1000: 1} {
		m.Histogram[bucketOf(label)], m.Frames = n, m.Frames+n
	}
	var got string
	for _, b := range Bars(m, 5) {
		got += fmt.Sprintf("%s=%d %s %s; ", b.Label(), b.Count, b.Band, b.Marks)
	}
	if want := "15–17=9900 on pace P90 P99; 33=5 janky ; 50=2 slow at 30 FPS ; 66–102=3 slow at 20 FPS ; 1000+=1 frozen ; "; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBoxRow(t *testing.T) {
	m := &stats.Metrics{MinMs: 4, P1Ms: new(4.0), P25Ms: new(8.0), P50Ms: new(16.0), P75Ms: new(32.0), P99Ms: new(66.0), MaxMs: 250}
	m.Histogram[16], m.Histogram[bucketOf(250)] = 999, 1
	if got, want := string(BoxRow(m, NewAxis(1.9, 1.9*256, 16))), "  ├─▒▒█▒▒─┤  •• "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
