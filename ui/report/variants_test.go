package report

import (
	"strings"
	"testing"

	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/rack"
	"frametop/stats/summary"
)

func TestTheHeaviestVariantWithHeadroomIsNamed(t *testing.T) {
	variant := func(name string, fps, gpuMs float64) rack.Row {
		run := &summary.Summary{FrameCost: (&cost.Frame{MainMs: new(10.0), GPUMs: &gpuMs}).Against(30)}
		run.Timestats = &frames.TimestatsMetrics{Metrics: frames.Metrics{AvgFPS: fps}}
		return rack.Row{Kind: rack.Kind{Variant: name}, Runs: []rack.RunLine{{Summary: run}}}
	}
	for want, rows := range map[string][]rack.Row{
		`"medium" is the heaviest`: {variant("high", 30, 31), variant("medium", 30, 24), variant("low", 30, 14)},
		`"low" is the heaviest`:    {variant("waits", 20, 24), variant("low", 30, 14)},
		"No variant":               {variant("high", 30, 31), variant("ultra", 23, 44)},
	} {
		if got := heaviestWithHeadroom(rows); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%q, want %s", got, want)
		}
	}
}
