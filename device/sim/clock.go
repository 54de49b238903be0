package sim

import (
	"sync/atomic"
	"time"
)

// Clock is a link.Clock on which waiting takes no time, for one goroutine that waits. Hours run in seconds.
type Clock struct{ elapsed atomic.Int64 }

// Now implements link.Clock.
func (c *Clock) Now() time.Time {
	return time.Date(2026, time.March, 14, 9, 30, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Instant tells the poller that waiting takes no time here, so that it does all its reading in one goroutine.
func (c *Clock) Instant() {}

// After implements link.Clock.
func (c *Clock) After(d time.Duration) <-chan time.Time {
	c.elapsed.Add(int64(max(d, 0)))
	done := make(chan time.Time, 1)
	done <- c.Now()
	return done
}
