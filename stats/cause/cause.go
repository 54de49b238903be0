// Package cause names what held a game back, and puts that into words.
// The rules in the packages explain and trace return a Finding or a StretchFinding, which is data. Only this package words them.
package cause

import (
	"frametop/stats/engine"
	"frametop/stats/maybe"
)

// Cause is what held the game back, for a slow stretch or for one frame. The values are part of the formats.
type Cause string

// The causes. One thread that takes too long is CPU in a slow stretch, and Busy in a hitch.
const (
	CPU     Cause = "cpu"
	Busy    Cause = "busy"
	GPU     Cause = "gpu"
	Starved Cause = "starved" // a thread was ready to run, and got no core
	Waiting Cause = "waiting" // nothing was busy
	Unknown Cause = "unknown"
)

// Part is where a cause lies. Charts colour by it.
type Part int

// The parts.
const (
	Nowhere Part = iota
	InThread
	InGPU
	InWait
)

// Account is what is said of a cause, whatever its evidence.
type Account struct {
	Heading string // begins a sentence on a slow stretch
	Title   string // begins a sentence on a hitch
	Label   string // names the cause in a chart or a cell
	Short   string // stands in where the label does not fit
	Advice  string
	Part    Part
}

// Account gives the names of a cause, and the advice for it. thread may be nil.
func (c Cause) Account(thread *string) Account {
	switch c {
	case CPU, Busy:
		return Account{
			Heading: "CPU-bound", Title: "Busy", Label: "CPU", Short: "CPU", Part: InThread,
			Advice: engine.ThreadAdvice(maybe.Value(thread)),
		}
	case GPU:
		return Account{
			Heading: "GPU-bound", Title: "GPU", Label: "GPU", Short: "GPU", Part: InGPU,
			Advice: "Lower the resolution, or the cost of shaders and overdraw.",
		}
	case Starved:
		return Account{
			Heading: "Starved", Title: "Starved", Label: "starved", Short: "core", Part: InWait,
			Advice: "Look at what else runs on the phone, and at how many threads the game has.",
		}
	case Waiting:
		return Account{
			Heading: "Waiting", Title: "Waiting", Label: "waiting", Short: "wait", Part: InWait,
			Advice: "Look for a frame rate cap, pacing, a lock or I/O.",
		}
	case Unknown: // A default case would keep the linter from asking for the case of a new cause.
	}
	return Account{Heading: "Slow", Title: "Cause not known", Label: "slow", Short: "slow"}
}

// HasCulprit reports whether something was found to be overworked.
func (c Cause) HasCulprit() bool { return c != Waiting && c != Unknown }
