package sim

import "time"

// Clock is a device.Clock for one goroutine, on which waiting takes no time. Hours run in seconds.
type Clock struct{ elapsed time.Duration }

// Now implements device.Clock.
func (c *Clock) Now() time.Time {
	return time.Date(2026, time.March, 14, 9, 30, 0, 0, time.UTC).Add(c.elapsed)
}

// After implements device.Clock.
func (c *Clock) After(d time.Duration) <-chan time.Time {
	c.elapsed += max(d, 0)
	done := make(chan time.Time, 1)
	done <- c.Now()
	return done
}
