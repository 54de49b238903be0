package compare

import (
	"testing"

	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/summary"
)

func TestTwoDoubtsDoNotHideEachOther(t *testing.T) {
	runsWith := func(doubts ...cost.Doubt) []figure.Subject {
		needs := cost.Frame{MainMs: new(14.0), GPUMs: new(14.0), Doubts: doubts}
		return []figure.Subject{figure.Best(&summary.Summary{FrameCost: needs.Against(60)})}
	}
	limits, err := gate.ParseLimits("headroom_percent=5")
	if err != nil {
		t.Fatal(err)
	}
	base := runsWith(cost.Doubt{Part: cost.Main, Why: cost.Spins}, cost.Doubt{Part: cost.GPU, Why: cost.ClockHidden, LeastMs: 4})
	if v := checkLimitWithDoubts(limits[0], Pair[[]figure.Subject]{Base: base, New: runsWith()}, figure.Allowances{}); !v.InDoubt {
		t.Error(v)
	}
}
