// Package cause names what held a game back, and puts that into words. The rules that find a cause are in the packages explain and trace.
package cause

import (
	"strings"

	"frametop/stats/engine"
	"frametop/stats/maybe"
	"frametop/stats/words"
)

// Cause is what held the game back, for a slow stretch or for one frame.
type Cause string

// The causes. One thread that takes too long is CPU in a slow stretch, and Busy in a hitch.
const (
	CPU     Cause = "cpu"
	Busy    Cause = "busy"
	GPU     Cause = "gpu"
	Starved Cause = "starved"
	Waiting Cause = "waiting"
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

// Account is all that is said of a cause.
type Account struct {
	Heading string // begins a sentence on a slow stretch
	Title   string // begins one on a hitch
	Label   string // in a chart or a cell
	Short   string // where even that does not fit
	Advice  string
	Part    Part
}

// Account is the one place where a cause is put into words. thread may be nil.
func (c Cause) Account(thread *string) Account {
	switch c {
	case CPU, Busy:
		return Account{"CPU-bound", "Busy", "CPU", "CPU", engine.ThreadAdvice(maybe.Value(thread)), InThread}
	case GPU:
		return Account{"GPU-bound", "GPU", "GPU", "GPU", "Lower the resolution, or the cost of shaders and overdraw.", InGPU}
	case Starved:
		return Account{"Starved", "Starved", "starved", "core", "Look at what else runs on the phone, and at how many threads the game has.", InWait}
	case Waiting:
		return Account{"Waiting", "Waiting", "waiting", "wait", "Look for a frame rate cap, pacing, a lock or I/O.", InWait}
	case Unknown:
	}
	return Account{Heading: "Slow", Title: "Cause not known", Label: "slow", Short: "slow"}
}

// HasCulprit reports whether something was found to be overworked.
func (c Cause) HasCulprit() bool { return c != Waiting && c != Unknown }

// Hitch is a frame that took longer than those around it.
type Hitch struct {
	AtS        float64          `json:"at_s"` // when it began
	Ms         float64          `json:"ms"`
	Segment    *string          `json:"segment"`
	Cause      Cause            `json:"cause"`
	Thread     *string          `json:"thread"`
	Evidence   string           `json:"evidence"`
	Stack      []string         `json:"stack"`   // from a trace: the calls or slices that the thread was in, innermost first
	Threads    []States         `json:"threads"` // the main and the render thread
	Work       *engine.WorkKind `json:"work"`
	Screenshot bool             `json:"during_screenshot" with:"during_screenshot"` // frametop was taking one, which can hold frames up
	TooShort   bool             `json:"-"`                                          // for the readings to say anything of it
}

// States is what a thread did during a hitch. From a live run they are estimates, and blocked counts as asleep.
type States struct {
	Name      string   `json:"name"`
	RunningMs float64  `json:"running_ms"`
	ReadyMs   float64  `json:"ready_ms"`
	AsleepMs  float64  `json:"asleep_ms"`
	BlockedMs *float64 `json:"blocked_ms"`
}

// Brief is the cause in a word or two.
func (h Hitch) Brief() string {
	switch {
	case h.Screenshot && !h.Cause.HasCulprit():
		return "screenshot?"
	case h.Work != nil:
		return strings.ReplaceAll(string(*h.Work), "-", " ")
	case h.Cause == Busy && h.Thread != nil:
		return *h.Thread + " busy"
	case h.Cause == Busy || h.Cause == Unknown:
		return string(h.Cause)
	}
	return h.Cause.Account(nil).Label
}

// Why gives the cause with its evidence.
func (h Hitch) Why() string {
	if h.Cause != Unknown && h.Thread == nil {
		return words.Sentence(h.Evidence) + h.doubt()
	}
	return h.Cause.Account(nil).Title + ": " + h.Evidence + h.doubt()
}

// Gist is Why without the evidence for a cause that was not found.
func (h Hitch) Gist() string {
	if h.Cause == Unknown {
		return h.Cause.Account(nil).Title + "." + h.doubt()
	}
	return h.Why()
}

func (h Hitch) doubt() string {
	if h.Screenshot {
		return " It came during a screenshot, which may have caused it."
	}
	return ""
}

// Advice is empty where the evidence says as well where to look.
func (h Hitch) Advice() string {
	if h.Work != nil {
		return h.Work.Words().Advice
	}
	if h.Stack != nil || !h.Cause.HasCulprit() {
		return ""
	}
	return h.Cause.Account(h.Thread).Advice
}

// SlowStretch is a Stretch in a summary.
type SlowStretch struct {
	StartS    float64 `json:"start_s"`
	DurationS float64 `json:"duration_s"`
	AvgFPS    float64 `json:"avg_fps"`
	Segment   *string `json:"segment"`
	Bound     Cause   `json:"bound"`
	Thread    *string `json:"thread"`
	Throttled bool    `json:"throttled"`
	MayBeHeat bool    `json:"may_be_heat" with:"may_be_heat"` // the phone was warm, and hid the clock limit that would tell
	Evidence  string  `json:"evidence"`
}

// Advice is empty unless a cause was found.
func (s SlowStretch) Advice() string {
	if s.Throttled {
		return "Lower the sustained load or cap the frame rate."
	}
	return s.Bound.Account(s.Thread).Advice
}

// Why gives the cause with its evidence.
func (s SlowStretch) Why() string {
	a := s.Bound.Account(nil)
	if s.Evidence == "" {
		return a.Title + "."
	}
	if s.Bound == Unknown {
		return a.Title + ": " + s.Evidence
	}
	return a.Heading + ": " + s.Evidence
}

// Brief is the cause in a word or two.
func (s SlowStretch) Brief() string {
	text := maybe.Either(s.Bound == CPU, maybe.Value(s.Thread), s.Bound.Account(nil).Label)
	if s.Bound == Unknown {
		text = "cause not known"
	}
	return text + maybe.If(s.Throttled, ", throttled")
}

// Labels are ever shorter names for the cause.
func (s SlowStretch) Labels() []string {
	a := s.Bound.Account(nil)
	full := a.Label
	if s.Thread != nil {
		full += " " + *s.Thread
	}
	if s.Throttled {
		return []string{full + ", throttled", a.Label + ", throttled", a.Label + ", hot", a.Short}
	}
	return []string{full, a.Short}
}
