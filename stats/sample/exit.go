package sample

import (
	"cmp"
	"time"
)

// ExitReason says why the game's process ended.
type ExitReason string

// The reasons. The first four are crashes.
const (
	Crash       ExitReason = "crash"
	NativeCrash ExitReason = "native-crash"
	ANR         ExitReason = "anr"
	LowMemory   ExitReason = "low-memory"
	Stopped     ExitReason = "stopped"
	OwnExit     ExitReason = "exit"
	UnknownExit ExitReason = "unknown"
)

// IsCrash reports whether the game ended against its own and the user's will.
func (r ExitReason) IsCrash() bool {
	return r == Crash || r == NativeCrash || r == ANR || r == LowMemory
}

// Phrase completes "the game ...".
func (r ExitReason) Phrase() string {
	return cmp.Or(map[ExitReason]string{
		Crash: "crashed with an exception", NativeCrash: "had a native crash", ANR: "stopped responding and was killed (ANR)",
		LowMemory: "was killed for lack of memory", Stopped: "was stopped", OwnExit: "exited",
	}[r], "ended, and the phone does not say why")
}

// Death is the end of the game's process, as a source tells it.
type Death struct {
	At     time.Duration // when it was first missed
	Reason ExitReason
}
