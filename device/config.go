package device

import (
	"time"

	"frametop/device/link"
	"frametop/stats/sample"
)

// Config is what to measure.
type Config struct {
	Interval time.Duration // between polls of timestats
	// Relax allows rarer polls while the timestamps are complete and the game draws steadily. It is for a run that nobody watches.
	Relax    bool
	Warmup   time.Duration
	Duration time.Duration // after the warm-up; 0 runs until the context ends
	// HistogramsOnly reads no timestamps, and implies FramesOnly. Unless LogMarkers is set, the game's exits are asked for only at the end.
	HistogramsOnly bool
	// FramesOnly takes no readings but heat and battery.
	FramesOnly bool
	// KeepStats neither clears nor disables timestats, which another tool may be using.
	KeepStats   bool
	Screenshots time.Duration // how often to take one; 0 for none
	Wait        bool          // wait for a phone, if there is none at the start
	Clock       link.Clock
	LogMarkers  bool      // start a segment at each "frametop: NAME" in the phone's log
	Launched    time.Time // if set, markers and crashes count from here, and not only from the start of the run
	// IgnoreLife asks nothing of the game's crashes and exits, for a run that only looks for the game's layer.
	IgnoreLife bool
	// ReadFront reads the activity in front even with HistogramsOnly, for a run that must tell the game from another app.
	ReadFront bool
	// CrashMessages keeps the messages in a backtrace, which may hold anything.
	CrashMessages bool
}

// followsLog reports whether the phone's log is read as the run goes.
func (c Config) followsLog() bool { return !c.IgnoreLife && (c.LogMarkers || !c.HistogramsOnly) }

// slowEvery is the time between reads of what changes slowly, or has been giving nothing.
func (c Config) slowEvery() time.Duration {
	if c.HistogramsOnly { // This mode is there to leave the phone alone.
		return 10 * time.Second
	}
	return 5 * time.Second
}

// Sink takes a Poller's results. All calls come from the goroutine of Run.
type Sink interface {
	Add(sample.Sample)
	Watch() sample.Watch
	// Settled is called when the samples of one round are in, or a round has failed.
	Settled(Status)
}

// Status is the state of the connection.
type Status struct {
	Started bool  // the phone has been reached at least once
	Trouble error // why nothing can be read just now
}
