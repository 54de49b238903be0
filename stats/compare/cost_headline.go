package compare

import (
	"fmt"
	"math"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/figure"
	"frametop/stats/maybe"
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
		return c.describeOnlyHeadroom(movement)
	}
	return place.describePart(part, movement) + place.describeHeadroom() + place.valueReason()
}

// describeOnlyHeadroom is for a change that no part shows on both sides, as when a worker is new.
func (c *Comparison) describeOnlyHeadroom(movement Movement) string {
	whole := c.wholeRun()
	ch := Find(c.Changes, figure.Headroom)
	if ch.Movement() != movement || !whole.keepsItsRate() {
		return ""
	}
	now := c.Counted.New[0].Summary.FrameCost
	largest, _ := now.Largest()
	return fmt.Sprintf("Still %.0f FPS. Headroom is %s to %.0f%%, from %.0f: %s needs %.0f ms a frame.", Find(c.Changes, "avg_fps").New.Median,
		upOrDown(*ch.Delta), ch.New.Median, ch.Base.Median, now.Name(largest), *now.Ms(largest))
}

// describeDoubtfulCost returns a headline for a part that seems to need much more time, though that is not certain, or "".
func (c *Comparison) describeDoubtfulCost() string {
	const muchMorePercent = 10
	for _, part := range cost.Parts {
		f := figure.OfPart(part)
		if ch := Find(c.Changes, f.Name); ch.Outcome == CannotTell && maybe.Value(ch.DeltaPercent) > muchMorePercent {
			return fmt.Sprintf("Cannot tell: still %.0f FPS, but %s goes from %s, and that figure is in doubt.",
				Find(c.Changes, "avg_fps").New.Median, f.Name, fromTo(ch))
		}
	}
	return ""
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
	decimals := decimalsFor(math.Round(*ch.Delta*2) / 2)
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
