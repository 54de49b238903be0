package cause

import "frametop/stats/maybe"

// Cause is what held the game back, for a slow stretch or for one frame.
type Cause string

// The causes. One thread that takes too long is CPU in a slow stretch, and Busy in a hitch.
const (
	CPU     Cause = "cpu"
	Busy    Cause = "busy"
	GPU     Cause = "gpu"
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
		return Account{"CPU-bound", "Busy", "CPU", "CPU", threadAdvice(maybe.Value(thread)), InThread}
	case GPU:
		return Account{"GPU-bound", "GPU", "GPU", "GPU", "Lower the resolution, or the cost of shaders and overdraw.", InGPU}
	case Waiting:
		return Account{"Waiting", "Waiting", "waiting", "wait", "Look for a frame rate cap, pacing, a lock or I/O.", InWait}
	case Unknown:
	}
	return Account{Heading: "Slow", Title: "Not known", Label: "slow", Short: "slow"}
}

// Hitch is a janky frame in a summary.
type Hitch struct {
	AtS      float64  `json:"at_s"` // when it began
	Ms       float64  `json:"ms"`
	Segment  *string  `json:"segment"`
	Cause    Cause    `json:"cause"`
	Thread   *string  `json:"thread"`
	Evidence string   `json:"evidence"`
	Stack    []string `json:"stack"` // from a trace: the calls or slices that the thread was in, innermost first
	TooShort bool     `json:"-"`     // for the readings to say anything of it
}

// Brief is the cause in a word or two.
func (h Hitch) Brief() string {
	switch {
	case h.Cause == Busy && h.Thread != nil:
		return *h.Thread + " busy"
	case h.Cause == Busy || h.Cause == Unknown:
		return string(h.Cause)
	}
	return h.Cause.Account(nil).Label
}

// Why gives the cause with its evidence.
func (h Hitch) Why() string { return h.Cause.Account(nil).Title + ": " + h.Evidence }

// SlowStretch is a Stretch in a summary.
type SlowStretch struct {
	StartS    float64 `json:"start_s"`
	DurationS float64 `json:"duration_s"`
	AvgFPS    float64 `json:"avg_fps"`
	Segment   *string `json:"segment"`
	Bound     Cause   `json:"bound"`
	Thread    *string `json:"thread"`
	Throttled bool    `json:"throttled"`
	Evidence  string  `json:"evidence"`
}

// Why gives the cause with its evidence.
func (s SlowStretch) Why() string {
	a := s.Bound.Account(nil)
	if s.Bound == Unknown {
		return a.Title + ": " + s.Evidence
	}
	return a.Heading + ": " + s.Evidence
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
