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
	ClockHidden   Why = "clock_hidden"   // the part may only have been slowed down
	Spins         Why = "spins"          // the thread never sleeps, so some of its time may be waiting
	NoCounter     Why = "no_counter"     // the GPU is known only by how long frames waited for it
	SmallCore     Why = "small_core"     // the thread ran on a slower core than the phone's fastest
	LoweredLimit  Why = "lowered_limit"  // heat or a power mode had lowered the clock's limit
	ClockMoved    Why = "clock_moved"    // the clock went up and down within a reading
	UnknownThread Why = "unknown_thread" // a further thread is busy, and frames may or may not wait for it
)

// Reasons lists them all.
var Reasons = [...]Why{ClockHidden, Spins, NoCounter, SmallCore, LoweredLimit, ClockMoved, UnknownThread}

// HasEstimate reports whether the effect of a reason can be estimated. One end of a doubt is then that estimate,
// and may be set against that of another run. Otherwise the true time can be anywhere in the doubt's range.
func (w Why) HasEstimate() bool { return w != ClockHidden && w != Spins && w != NoCounter }

// EstimatedEnd is the end that has the estimate. The other is the measured time.
func (w Why) EstimatedEnd() End {
	if w == UnknownThread {
		return Most
	}
	return Least
}

// WithoutEstimate lists the reasons that have none.
func WithoutEstimate() []Why { return slices.DeleteFunc(slices.Clone(Reasons[:]), Why.HasEstimate) }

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
	case ClockMoved:
		return "a clock went up and down"
	case UnknownThread:
		return "another thread is busy, and frames may wait for it"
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
	return f != nil && slices.ContainsFunc(f.Doubts, func(d Doubt) bool { return d.Part == part && !d.Why.HasEstimate() })
}

// AtEnd returns the cost with each doubt of some reasons at its lower or its upper end. The result has no doubts.
// The upper ends move only the headroom: they are of a GPU without a counter, or of a thread that has no part.
func (f *Frame) AtEnd(end End, reasons ...Why) *Frame {
	if f == nil {
		return nil
	}
	moved := *f
	moved.Doubts = nil
	otherMs := f.leastGPUMs()
	for _, d := range f.Doubts {
		if !slices.Contains(reasons, d.Why) {
			continue
		}
		ms := moved.Ms(d.Part)
		if end == Most {
			otherMs = max(otherMs, d.MostMs)
		}
		if ms != nil && end == Least {
			field, _ := moved.fields(d.Part)
			*field = new(min(*ms, d.LeastMs))
		}
	}
	moved.setHeadroom(otherMs)
	return &moved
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
	case ClockMoved:
		return fmt.Sprintf("The clock went up and down, so %s may need only %.1f ms.", name, d.LeastMs)
	case UnknownThread:
		return fmt.Sprintf("Another thread takes %.0f ms of each frame. It is left out, since frames are not known to wait for it.", d.MostMs)
	}
	return words.Sentence(name + "'s time is in doubt.")
}
