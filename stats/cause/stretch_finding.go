package cause

import (
	"fmt"
	"math"

	"frametop/stats/maybe"
)

// StretchFinding is what the rules found out about a slow stretch. Its Witness says which of the other fields are set.
// Its times are means for one frame, in ms.
type StretchFinding struct {
	Bound   Cause
	Witness StretchWitness

	// Thread is the one that comes closest to holding the game back. It is blamed only if Bound is CPU or Starved.
	Thread     ThreadCost
	Second     ThreadCost // another thread that makes frames
	CoreWaitMs float64    // of Thread
	// LowClockPercent is Thread's clock, if that stays well under its limit though Thread has no time to spare.
	LowClockPercent float64
	GPUMs           float64 // what the GPU needs
	GPU             GPUReading
	DisplayHz       float64

	Heat         Heat
	LimitPercent float64 // of the slow part's clock, if Heat says that it is limited
}

// DisplayFinding is for a game that waits for a display which is too slow for its target.
func DisplayFinding(hz float64) StretchFinding {
	return StretchFinding{Bound: Waiting, Witness: SlowDisplay, DisplayHz: hz}
}

// ThreadCost is the time that a thread takes for a frame. The zero value is no thread.
type ThreadCost struct {
	Name string
	Ms   float64
}

// GPUReading is what was read of the GPU. What was not read is nil.
type GPUReading struct {
	BusyPercent *float64
	// LowClockPercent is its clock, if that is well under its limit.
	LowClockPercent *float64
	// FenceMs is how long after being queued the GPU had finished a frame.
	FenceMs *float64
}

// StretchWitness is the kind of observation that a StretchFinding rests on. Each has its words in StretchFinding.sentence.
type StretchWitness int

// The witnesses. Each of the first three may name further parts that are near their limit.
const (
	GPUFull             StretchWitness = iota + 1 // GPU; and Thread, if it is near its limit
	ThreadFull                                    // Thread; and Second, CoreWaitMs and GPUMs, if they are large
	ThreadsTakeTurns                              // Thread and Second; and CoreWaitMs and GPUMs, if they are large
	ThreadStarved                                 // Thread and CoreWaitMs
	NothingBusy                                   // Thread and GPUMs are the most that any thread and the GPU need; but for Second, a bystander
	SlowDisplay                                   // DisplayHz
	HiddenBySpikes                                // no field
	NothingRead                                   // no field
	OnlyGPURead                                   // GPU
	ThreadsUnread                                 // Thread has no name, and the time of the threads that were not read; and GPU
	ThreadMaySpin                                 // Thread never sleeps, but is not known to make frames; and GPU
	ThreadsMayTakeTurns                           // Thread, Second and GPU
	PoolMayTakeTurns                              // Thread is the busiest of several, with the time of all; and GPU
	NothingFull                                   // Thread and GPU
)

// Heat says what part heat had in a slow stretch.
type Heat int

// The parts that heat can have.
const (
	NoHeat       Heat = iota
	Throttled         // the slow part's clock is limited, and the phone was warm when that began
	PowerMode         // the clock is limited on a cool phone
	LimitUnknown      // the phone is warm, and hides the limit
)

// SlowStretch words the finding. The caller adds when the stretch was, and its rate.
func (f StretchFinding) SlowStretch() SlowStretch {
	s := SlowStretch{
		Bound:           f.Bound,
		Throttled:       f.Heat == Throttled,
		MayBeHeat:       f.Heat == LimitUnknown,
		Evidence:        f.sentence() + f.heatNote(),
		DisplayHz:       maybe.Of(f.DisplayHz),
		LowClockPercent: maybe.Of(math.Round(f.LowClockPercent)),
	}
	if f.Bound == CPU || f.Bound == Starved {
		s.Thread = maybe.Of(f.Thread.Name)
	}
	return s
}

// sentence says what was seen. It has no default case, so that the linter asks for each StretchWitness.
func (f StretchFinding) sentence() string {
	thread, second := f.Thread, f.Second
	switch f.Witness {
	case GPUFull:
		text := f.GPU.clause() + "."
		if thread.Name != "" {
			text += fmt.Sprintf(" %s is busy for %.0f ms a frame too.", thread.Name, thread.Ms)
		}
		return text
	case ThreadFull:
		text := fmt.Sprintf("%s needs %.0f ms a frame", thread.Name, thread.Ms) + f.lowClock()
		if second.Name != "" {
			text += fmt.Sprintf(", and %s %.0f ms", second.Name, second.Ms)
		}
		return text + "." + f.besideThreads()
	case ThreadsTakeTurns:
		return fmt.Sprintf("%s and %s fill the frame in turn, with %.0f and %.0f ms.%s",
			thread.Name, second.Name, thread.Ms, second.Ms, f.besideThreads())
	case ThreadStarved:
		return fmt.Sprintf("%s waits %.0f ms a frame for a core, and runs for %.0f.", thread.Name, f.CoreWaitMs, thread.Ms)
	case NothingBusy:
		return f.nothingBusy()
	case SlowDisplay:
		return fmt.Sprintf("the display runs at %.0f Hz, and the game draws at every refresh.", f.DisplayHz)
	case HiddenBySpikes:
		return "hitches hide what the other frames need."
	case NothingRead:
		return "neither the threads nor the GPU were read."
	case OnlyGPURead:
		return fmt.Sprintf("threads were not read; %s.", f.GPU.clause())
	case ThreadsUnread:
		return fmt.Sprintf("%.0f ms of each frame go to threads that were not read, or that soon end; %s.", thread.Ms, f.GPU.clause())
	case ThreadMaySpin:
		return fmt.Sprintf("%s is always busy, but frames may not wait for it; %s.", thread.Name, f.GPU.clause())
	case ThreadsMayTakeTurns:
		return fmt.Sprintf("%s and %s need %.0f and %.0f ms a frame, too long if they take turns; %s.",
			thread.Name, second.Name, thread.Ms, second.Ms, f.GPU.clause())
	case PoolMayTakeTurns:
		return fmt.Sprintf("%s and other threads whose work has grown need %.0f ms a frame together; %s.", thread.Name, thread.Ms, f.GPU.clause())
	case NothingFull:
		return fmt.Sprintf("%s is busy for %.0f ms a frame%s; %s.", thread.Name, thread.Ms, f.lowClock(), f.GPU.clause())
	}
	return ""
}

func (f StretchFinding) nothingBusy() string {
	needs := fmt.Sprintf("needs over %.0f ms a frame, nor the GPU over %.0f.", math.Ceil(f.Thread.Ms), math.Ceil(f.GPUMs))
	if f.Second.Name == "" {
		return "no thread " + needs
	}
	return fmt.Sprintf("no thread that frames wait for %s %s is as busy whatever the frames do.", needs, f.Second.Name)
}

func (f StretchFinding) lowClock() string {
	if f.LowClockPercent == 0 {
		return ""
	}
	return fmt.Sprintf(" at a clock that stays at %.0f%% of its limit", f.LowClockPercent)
}

// besideThreads names what else would keep a CPU-bound game from its target.
func (f StretchFinding) besideThreads() string {
	var text string
	if f.CoreWaitMs > 0 {
		text += fmt.Sprintf(" %s also waits %.0f ms for a core.", f.Thread.Name, f.CoreWaitMs)
	}
	if f.GPUMs > 0 {
		text += fmt.Sprintf(" The GPU needs %.0f ms too.", f.GPUMs)
	}
	return text
}

func (g GPUReading) clause() string {
	switch {
	case g.BusyPercent != nil && g.LowClockPercent != nil:
		return fmt.Sprintf("the GPU is %.0f%% busy at %.0f%% of its clock", *g.BusyPercent, *g.LowClockPercent)
	case g.BusyPercent != nil:
		return fmt.Sprintf("the GPU is %.0f%% busy", *g.BusyPercent)
	case g.FenceMs != nil:
		return fmt.Sprintf("each frame waits %.0f ms for the GPU", *g.FenceMs)
	}
	return "the GPU was not read"
}

func (f StretchFinding) heatNote() string {
	part := "CPU"
	if f.Bound == GPU {
		part = "GPU"
	}
	switch f.Heat {
	case Throttled:
		return fmt.Sprintf(" Heat holds the %s's clock to %.0f%%.", part, f.LimitPercent)
	case PowerMode:
		return fmt.Sprintf(" The %s's clock is held to %.0f%%, as by a power mode.", part, f.LimitPercent)
	case LimitUnknown:
		return " The phone is warm, so heat may be slowing it."
	case NoHeat:
	}
	return ""
}
