package frames

import (
	"encoding/binary"
	"time"
)

// CountingLag covers the time from a frame's presentation until timestats counts it.
const CountingLag = 150 * time.Millisecond

// Polled is a surface's frames of one poll at one refresh rate.
type Polled struct {
	At, Period time.Duration
	Display    time.Duration // the display's own period, if that is shorter
	Assumed    bool          // the source gave no period
	Intervals  Histogram
	Timed      []time.Duration // frames of the open bucket whose length is known; they are not in Intervals
}

// Pack writes a poll's frames as varints: the period, then pairs of bucket and count.
// A frame whose length the polls gave is the pair of NumBuckets and that length. A -1 ends it.
func (p *Polled) Pack() string {
	out := make([]byte, 0, 64)
	put := func(values ...int64) {
		for _, v := range values {
			out = binary.AppendVarint(out, v)
		}
	}
	put(int64(p.Period))
	for b, n := range &p.Intervals {
		if n > 0 {
			put(int64(b), int64(n))
		}
	}
	for _, d := range p.Timed {
		put(int64(NumBuckets), int64(d))
	}
	put(-1)
	return string(out)
}
