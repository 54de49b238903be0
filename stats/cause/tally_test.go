package cause_test

import (
	"fmt"
	"testing"
	"time"

	"frametop/stats/cause"
)

const ms = time.Millisecond

func TestHitchesInASlowStretchAreNotCountedTwice(t *testing.T) {
	var tally cause.HitchTally
	for second, inSlow := range []bool{true, false, true, true} {
		tally.Add(cause.Hitch{AtS: float64(second), Ms: 120}, cause.Baseline{Pace: 20 * ms, InSlowStretch: inSlow})
		tally.Uneven.Add(1, time.Duration(second+1)*time.Second, 10*ms, 20*ms, cause.Baseline{InSlowStretch: inSlow})
	}
	stretch := cause.SlowStretch{StartS: 0.5, DurationS: 2}
	if got := fmt.Sprint(tally.LostIn(stretch.Span()), tally.Uneven.Lost, tally.Uneven.Span.From); got != "100ms 10ms 980ms" {
		t.Error(got)
	}
}

func TestUnevenFramesThatMeetTheTargetLoseNoTime(t *testing.T) {
	for inTime, want := range map[time.Duration]time.Duration{17 * ms: 160 * ms, 34 * ms: 0} {
		var uneven cause.UnevenFrames
		uneven.Add(10, time.Second, 17*ms, 33*ms, cause.Baseline{InTime: inTime})
		if uneven.Count != 10 || uneven.Lost != want {
			t.Errorf("in time up to %v: %+v", inTime, uneven)
		}
	}
}
