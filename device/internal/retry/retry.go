// Package retry spaces the attempts at a read that may keep failing, on the run's clock.
package retry

import "time"

// Backoff puts each attempt twice as far from the last. The zero value is due at once.
type Backoff struct {
	Next time.Duration // no attempt is due before it
	Wait time.Duration // the last one
}

// Due reports whether an attempt is due, and counts it. The waits start at first, and grow to 60 times that.
func (b *Backoff) Due(now, first time.Duration) bool {
	if now < b.Next {
		return false
	}
	b.Wait = min(max(2*b.Wait, first), 60*first)
	b.Next = now + b.Wait - time.Second/10 // rounds do not come exactly on time
	return true
}
