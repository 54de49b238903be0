package dumpsys

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"time"
)

// Pending stands for a frame that has not been presented yet.
const Pending = time.Duration(math.MaxInt64)

// No phone has been up this long. The bound keeps sums of times from overflowing.
const maxUptime = 50 * 365 * 24 * time.Hour

// Latency is one reply of `dumpsys SurfaceFlinger --latency`.
type Latency struct {
	Period time.Duration // 0 if the line is missing
	// Presents has each row's actual present time on the phone's monotonic clock,
	// oldest first. An unused row is 0, an unfinished one Pending.
	Presents []time.Duration
	// Queued and Ready are each row's other two times. With frame pacing the first is when the frame was meant to be shown.
	Queued, Ready []time.Duration
	Line          int // on which it starts
	// Backwards is the line of a row that is over a second older than one above it, or 0. No single reply has one.
	Backwards int
}

func plausiblePeriod(d time.Duration) bool { return d >= time.Millisecond && d <= time.Second }

// numbers reads a line that holds nothing but up to three integers. It returns how many.
func numbers(line []byte) (v [3]time.Duration, n int) {
	if !isDigit(line[0]) && line[0] != '-' {
		return v, 0
	}
	for field := range bytes.FieldsSeq(line) {
		x, err := strconv.ParseInt(string(field), 10, 64)
		if err != nil || n == len(v) {
			return v, 0
		}
		v[n] = time.Duration(x)
		n++
	}
	return v, n
}

func isLatencyLine(line []byte) bool {
	v, n := numbers(line)
	return n == 1 && plausiblePeriod(v[0]) || n == 3 && v[1] > time.Second
}

// ParseLatency reads one reply, or several that a loop appended to a file.
func ParseLatency(text []byte) ([]Latency, error) {
	var out []Latency
	var newest time.Duration
	var damaged error // reported only if another row follows: a last row may just be cut off
	for n, line := range lines(text) {
		v, count := numbers(line)
		inTable := len(out) > 0 && len(out[len(out)-1].Presents) > 0
		switch {
		case count == 1 && plausiblePeriod(v[0]):
			out = append(out, Latency{Period: v[0], Line: n})
			damaged = nil
			newest = 0
		case count == 3:
			if damaged != nil {
				return nil, damaged
			}
			if len(out) == 0 {
				out = append(out, Latency{Line: n})
			}
			queued := v[0]
			present := v[1]
			ready := v[2]
			if present < 0 || present > maxUptime {
				present = Pending
			}
			table := &out[len(out)-1]
			table.Queued = append(table.Queued, queued)
			table.Presents = append(table.Presents, present)
			table.Ready = append(table.Ready, ready)
			if present > 0 && present != Pending {
				if present < newest-time.Second {
					table.Backwards = cmp.Or(table.Backwards, n)
				}
				newest = max(newest, present)
			}
		case inTable && damaged == nil:
			// Skipping it would join its neighbours into one long frame.
			damaged = errorAt(n, "%s stands among the rows, but is not three timestamps", clip(line))
		}
	}
	return out, nil
}
