package sample

import (
	"cmp"
	"time"
)

// ExitReason says how the game's process ended, or failed.
type ExitReason string

// The reasons. The values are part of the recording format.
const (
	Crash       ExitReason = "crash"
	NativeCrash ExitReason = "native-crash"
	ANR         ExitReason = "anr"
	LowMemory   ExitReason = "low-memory"
	Killed      ExitReason = "killed"     // in the foreground
	ErrorExit   ExitReason = "error-exit" // its own, with a status other than 0
	Evicted     ExitReason = "evicted"    // Android ended it in the background
	Stopped     ExitReason = "stopped"
	OwnExit     ExitReason = "exit"
	Reboot      ExitReason = "reboot"
	UnknownExit ExitReason = "unknown"
)

// IsFault reports whether the app's own code failed. That counts in any of its processes, and whether or not it draws on.
func (r ExitReason) IsFault() bool { return r == Crash || r == NativeCrash || r == ANR }

// IsCrash is false only for an end that is known to be harmless: the user or the game asked for it, or the game was not in use.
func (r ExitReason) IsCrash() bool { return r != Evicted && r != Stopped && r != OwnExit }

// EndsProcess is false for an ANR, after which the game may live on.
func (r ExitReason) EndsProcess() bool { return r != ANR }

// Phrase completes "the game ...".
func (r ExitReason) Phrase() string {
	return cmp.Or(exitPhrases[r], "ended, and the phone does not say why")
}

var exitPhrases = map[ExitReason]string{
	Crash:       "crashed with an exception",
	NativeCrash: "had a native crash",
	ANR:         "stopped responding (ANR)",
	LowMemory:   "was killed for lack of memory",
	Killed:      "was killed in the foreground",
	ErrorExit:   "exited with an error status",
	Evicted:     "was ended in the background",
	Stopped:     "was stopped",
	OwnExit:     "exited",
	Reboot:      "ended with a reboot of the phone",
}

// Death is a fault or the end of one of the game's processes, as a source tells it.
type Death struct {
	At        time.Duration
	Reason    ExitReason
	Backtrace []string
}
