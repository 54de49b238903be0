package figure

import (
	"math"

	"frametop/stats/cost"
)

// Headroom names the figure for what the largest part of a frame's cost leaves of the frame.
const Headroom = "headroom_percent"

// costPlace puts these figures after those of the frame times, and before the readings.
const costPlace = 50

// OfPart returns the figure for the time that a part needs.
func OfPart(part cost.Part) *Figure { return MustLookup(string(part) + "_ms") }

// costRows has a row for each number of a frame's cost. They go by their bare names.
func costRows() []Figure {
	const leastChangeMs, leastChangePoints = 0.3, 2
	listed := Places{Comparison: costPlace, Trend: costPlace}
	withBench := Places{Comparison: costPlace, Trend: costPlace, Bench: costPlace}
	ofPart := func(part cost.Part, title string, places Places) Figure {
		return Figure{
			Name: string(part) + "_ms", Title: title, Unit: Ms, Worse: higher,
			MinChange: leastChangeMs, Optional: true, OfCost: true, Places: places,
			read: func(s Subject) *float64 { return s.FrameCost.Ms(part) },
		}
	}
	return []Figure{
		ofPart(cost.Main, "Main thread", listed),
		ofPart(cost.Render, "Render thread", listed),
		ofPart(cost.Worker, "Busiest worker", listed),
		ofPart(cost.GPU, "GPU time", listed),
		{
			Name: Headroom, Title: "Headroom", Unit: Percent, Worse: lower, Range: Range{Min: -huge, Max: 100},
			MinChange: leastChangePoints, Optional: true, OfCost: true, Places: withBench,
			read: func(s Subject) *float64 { return s.FrameCost.Headroom() },
		},
	}
}

// AtEnd returns the run as it would be at one end of some doubts on its frames' cost.
func (s Subject) AtEnd(end cost.End, reasons ...cost.Why) Subject {
	other := *s.Summary
	other.FrameCost = s.FrameCost.AtEnd(end, reasons...)
	s.Summary = &other
	return s
}

// IsFirm reports whether a figure can be set against that of other runs as it stands: no doubt of unknown size moves it much.
func (f *Figure) IsFirm(s Subject) bool {
	if !f.OfCost || f.Of(s) == nil {
		return true
	}
	least := *f.Of(s.AtEnd(cost.Least, cost.WithoutEstimate()...))
	most := *f.Of(s.AtEnd(cost.Most, cost.WithoutEstimate()...))
	return math.Abs(most-least) <= f.MinChange
}
