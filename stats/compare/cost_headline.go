package compare

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// describeCost returns a headline for the part of a frame's cost that went furthest the given way at the same frame rate, or "".
func (c *Comparison) describeCost(movement Movement) string {
	var place *Segment
	var part cost.Part
	var furthestMs float64
	for _, each := range cost.Parts {
		name := figure.OfPart(each).Name
		s := c.placeOf(name, movement)
		if whole := c.wholeRun(); c.majorSegments() == 1 && whole.shows(name, movement) {
			s = whole
		}
		if s == nil || !s.keepsItsRate() || Find(s.Changes, name).Outcome == CannotTell {
			continue
		}
		if ms := math.Abs(*Find(s.Changes, name).Delta); ms > furthestMs {
			place = s
			part = each
			furthestMs = ms
		}
	}
	if place == nil {
		return ""
	}
	return place.describePart(part, movement) + place.describeHeadroom()
}

func (c *Comparison) majorSegments() int {
	return len(coll.Without(c.Segments, func(s Segment) bool { return s.minor }))
}

func (s *Segment) keepsItsRate() bool {
	average := Find(s.Changes, "avg_ms")
	return average.Delta != nil && average.Movement() == Unchanged && math.Abs(maybe.Value(average.DeltaPercent)) <= notablePercent
}

// describePart returns a sentence such as "Still 60 FPS, but UnityMain needs 14 ms a frame, up from 11."
func (s *Segment) describePart(part cost.Part, movement Movement) string {
	ch := Find(s.Changes, figure.OfPart(part).Name)
	name := majority(s.counted.New, func(run *summary.Summary) string { return run.FrameCost.Name(part) })
	if name == "" {
		name = new(cost.Frame).Name(part)
	}
	joint := "and"
	if movement == Worsened {
		joint = "but"
	}
	decimals := decimalsFor(math.Round(*ch.Delta))
	return fmt.Sprintf("Still %.0f FPS%s, %s %s needs %.*f ms a frame, %s from %.*f.", Find(s.Changes, "avg_fps").New.Median, s.where(),
		joint, name, decimals, ch.New.Median, upOrDown(*ch.Delta), decimals, ch.Base.Median)
}

// describeHeadroom begins with a space, unless it is empty.
func (s *Segment) describeHeadroom() string {
	ch := Find(s.Changes, figure.Headroom)
	switch {
	case ch.Delta == nil:
		return ""
	case math.Abs(*ch.Delta) < figure.MustLookup(figure.Headroom).MinChange:
		return fmt.Sprintf(" Headroom is still %.0f%%.", ch.New.Median)
	}
	return fmt.Sprintf(" Headroom is %s to %.0f%%.", upOrDown(*ch.Delta), ch.New.Median)
}

// loadsByClock lists the readings that say how busy something is, under the clock that they depend on.
var loadsByClock = map[series.Name][]series.Name{
	series.CPUClock: {series.BusiestThread, series.GameCPU, series.SystemCPU},
	series.GPUClock: {series.GPU},
}

// discountLoadAtOtherClocks turns a change of how busy something is into CannotTell, where its clock has changed too.
// A governor that halves a clock doubles the load, with the same work.
func discountLoadAtOtherClocks(changes []Change, runs Pair[[]figure.Subject]) {
	const otherClock = 0.05
	meanOf := func(name series.Name) string { return string(name) + ".mean" }
	for clock, loads := range loadsByClock {
		f := figure.MustLookup(meanOf(clock))
		before, after := Over(runs.Base, f), Over(runs.New, f)
		if before == nil || after == nil || math.Abs(after.Median-before.Median) <= otherClock*before.Median {
			continue
		}
		for i, ch := range changes {
			isLoad := slices.ContainsFunc(loads, func(load series.Name) bool { return ch.Figure == meanOf(load) })
			if isLoad && ch.movement != Unchanged {
				changes[i].movement = Unchanged
				changes[i].Outcome = CannotTell
			}
		}
	}
}
