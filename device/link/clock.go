package link

import "time"

// Never is a time that no run reaches.
const Never = time.Duration(1 << 62)

// Clock is the time that a run goes by.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

// WallClock is the real time.
type WallClock struct{}

// Now implements Clock.
func (WallClock) Now() time.Time { return time.Now() }

// After implements Clock.
func (WallClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

// RunClock tells the time since the start of a run, which is when the phone was first reached.
type RunClock struct {
	Clock
	Start time.Time     // zero until the run starts
	End   time.Duration // Never for a run without a duration
}

// NewRunClock returns the clock of a run that has not started, and has no end.
func NewRunClock(clock Clock) *RunClock { return &RunClock{Clock: clock, End: Never} }

// Started reports whether Start has been set.
func (c *RunClock) Started() bool { return !c.Start.IsZero() }

// Elapsed returns the time since Start, or 0 before it. It has the resolution of a recording.
func (c *RunClock) Elapsed() time.Duration {
	if !c.Started() {
		return 0
	}
	return c.Now().Sub(c.Start).Round(time.Microsecond)
}
