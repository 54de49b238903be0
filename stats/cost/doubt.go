package cost

import (
	"fmt"
	"slices"

	"frametop/stats/words"
)

// Why is a reason for which a part may need another time than was measured. The values are part of the formats.
type Why string

// The reasons.
const (
	ClockHidden  Why = "clock_hidden"  // the part may only have been slowed down
	Spins        Why = "spins"         // the thread never sleeps, so some of its time may be waiting
	NoCounter    Why = "no_counter"    // the GPU is known only by how long frames waited for it
	SmallCore    Why = "small_core"    // the thread ran on a slower core than the phone's fastest
	LoweredLimit Why = "lowered_limit" // heat or a power mode had lowered the clock's limit
)

// Reasons lists them all.
var Reasons = [...]Why{ClockHidden, Spins, NoCounter, SmallCore, LoweredLimit}

// IsMeasured reports whether the effect of a reason was measured. A doubt's LeastMs is then the time without that effect,
// and may be set against that of another run. Otherwise the true time can be anywhere in the doubt's range.
func (w Why) IsMeasured() bool { return w == SmallCore || w == LoweredLimit }

// Clause says it in words that can follow "since".
func (w Why) Clause() string {
	switch w {
	case ClockHidden:
		return "the phone hides a clock, which it may have lowered"
	case Spins:
		return "a thread never sleeps, and may only be waiting"
	case NoCounter:
		return "the phone has no GPU counter"
	case SmallCore:
		return "a thread ran on a smaller core at times"
	case LoweredLimit:
		return "a clock's limit was lowered"
	}
	return "of " + string(w) // a reason of a later release
}

// Doubt is the range in which a part's time lies, for one reason.
type Doubt struct {
	Part    Part    `json:"part"`
	Why     Why     `json:"why"`
	LeastMs float64 `json:"least_ms"`
	MostMs  float64 `json:"most_ms"`
}

// End picks one end of a doubt's range.
type End int

// The ends.
const (
	Least End = iota
	Most
)

// Has reports whether any part is in doubt for a reason. A nil Frame has no doubts.
func (f *Frame) Has(why Why) bool {
	return f != nil && slices.ContainsFunc(f.Doubts, func(d Doubt) bool { return d.Why == why })
}

// IsUpperBound reports whether a part may need less than its time, by an unknown amount.
func (f *Frame) IsUpperBound(part Part) bool {
	return f != nil && slices.ContainsFunc(f.Doubts, func(d Doubt) bool { return d.Part == part && !d.Why.IsMeasured() })
}

// Taking returns the cost as it would be at one end of the doubts that have some reasons. The result has no doubts.
func (f *Frame) Taking(end End, reasons ...Why) *Frame {
	if f == nil {
		return nil
	}
	taken := *f
	taken.Doubts = nil
	uncountedGPUMs := f.leastGPUMs()
	for _, d := range f.Doubts {
		ms, _ := taken.fields(d.Part)
		switch {
		case !slices.Contains(reasons, d.Why):
		case *ms == nil && end == Most:
			uncountedGPUMs = d.MostMs
		case *ms != nil && end == Least:
			*ms = new(min(**ms, d.LeastMs))
		}
	}
	taken.setHeadroom(uncountedGPUMs)
	return &taken
}

// Sentence says how far a doubt reaches.
func (f *Frame) Sentence(d Doubt) string {
	name := f.Name(d.Part)
	switch d.Why {
	case ClockHidden:
		return fmt.Sprintf("The phone hides the clock, so %s may need as little as %.0f ms.", name, d.LeastMs)
	case Spins:
		return name + " never sleeps, so some of its time may be waiting."
	case NoCounter:
		return fmt.Sprintf("The phone has no GPU counter. The GPU needs between %.0f and %.0f ms.", d.LeastMs, d.MostMs)
	case SmallCore:
		return fmt.Sprintf("%s ran on a smaller core at times, and may need only %.0f ms on the fastest.", name, d.LeastMs)
	case LoweredLimit:
		return fmt.Sprintf("The clock's limit was lowered. Without that, %s would need %.0f ms.", name, d.LeastMs)
	}
	return words.Sentence(name + "'s time is in doubt.")
}
