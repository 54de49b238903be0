package cause

import (
	"cmp"
	"strings"

	"frametop/stats/engine"
	"frametop/stats/words"
)

// Hitch is a frame that took longer than those around it, as a summary has it. Finding.Hitch makes one.
type Hitch struct {
	AtS      float64          `json:"at_s"` // when it began
	Ms       float64          `json:"ms"`
	Segment  *string          `json:"segment"`
	Cause    Cause            `json:"cause"`
	Thread   *string          `json:"thread"`
	Suspect  *string          `json:"suspect"` // the thread to look at first, if the cause is unknown
	Evidence string           `json:"evidence"`
	Stack    []string         `json:"stack"`   // from a trace: the calls or slices that the thread was in, innermost first
	Threads  []StateTimes     `json:"threads"` // the main and the render thread
	Work     *engine.WorkKind `json:"work"`
	// Screenshot says that frametop was taking one at the time, which can hold frames up.
	Screenshot bool `json:"during_screenshot" with:"during_screenshot"`
	// DuringSave says the same of saving an excerpt of a trace.
	DuringSave bool `json:"during_trace_save" with:"during_trace_save"`
	// Trace is the excerpt that holds the hitch, relative to the file that names it.
	Trace *string `json:"trace"`
	// TooShort says that the hitch is too short for the readings to say anything of it.
	TooShort bool `json:"-"`
}

// StateTimes is what a thread did during a hitch. From a live run they are estimates, and blocked counts as asleep.
type StateTimes struct {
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
	case h.DuringSave && !h.Cause.HasCulprit():
		return "trace save?"
	case h.Work != nil:
		return strings.ReplaceAll(string(*h.Work), "-", " ")
	case h.Cause == Busy && h.Thread != nil:
		return *h.Thread + " busy"
	case h.Cause == Unknown && h.Suspect != nil:
		return *h.Suspect + "?"
	case h.Cause == Busy || h.Cause == Unknown:
		return string(h.Cause)
	}
	return h.Cause.Account(nil).Label
}

// Why gives the cause with its evidence.
func (h Hitch) Why() string {
	// Evidence that names no thread, such as "the GPU took 40 ms", names the cause by itself.
	if h.Cause != Unknown && h.Thread == nil {
		return words.Sentence(h.Evidence) + h.ownCostNote()
	}
	return h.Cause.Account(nil).Title + ": " + h.Evidence + h.ownCostNote()
}

// Gist is like Why, but for a cause that is unknown it gives only what points to a thread or to frametop's own cost. That may be nothing.
func (h Hitch) Gist() string {
	switch {
	case h.Cause != Unknown:
		return h.Why()
	case h.Suspect != nil:
		return "A lead: " + h.Evidence + h.ownCostNote()
	}
	return strings.TrimSpace(h.ownCostNote())
}

// MayBeOwnCost reports whether frametop was keeping the phone busy at the time.
func (h Hitch) MayBeOwnCost() bool { return h.Screenshot || h.DuringSave }

// Innermost is the function or slice that a trace found the hitch in, or "".
func (h Hitch) Innermost() string {
	if h.Cause == Unknown {
		return ""
	}
	return cmp.Or(h.Stack...)
}

func (h Hitch) ownCostNote() string {
	if h.Screenshot {
		return " It came during a screenshot, which may have caused it."
	}
	if h.DuringSave {
		return " It came while a trace was saved, which may have caused it."
	}
	return ""
}

// Advice says what to do about the hitch, if its cause is known.
func (h Hitch) Advice() string {
	if h.Work != nil && h.Cause != Unknown {
		return h.Work.Words().Advice
	}
	if h.Stack != nil || !h.Cause.HasCulprit() { // a stack already shows where to look
		return ""
	}
	return h.Cause.Account(h.Thread).Advice
}
