package timeline

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
)

// These bound what must be unpacked to reach one frame, or to go through a run second by second.
const (
	MaxBatchFrames = 256
	MaxBatchLength = 10 * time.Second
)

// Batch is the frames of one poll, or consecutive exact frames. It is kept small, since a long run has several for each second.
type Batch struct {
	From, To time.Duration
	Offset   time.Duration // of exact frames: the phone's monotonic clock minus the run's, as they were placed
	Worst    time.Duration // the longest frame
	Period   time.Duration // the display's refresh period, as the phone stated it
	Elapsed  time.Duration // of a poll: the summed time of its frames
	Spiked   time.Duration // of a poll: the summed time of its spikes
	// Packed holds the frames. A poll has what frames.Polled.Pack writes.
	// Exact frames are each one's difference from the period, as a varint of microseconds.
	Packed string
	Frames int32
	Spikes uint16 // of a poll
	Polled bool
	// FenceMs and WorstFenceMs are a poll's mean and longest wait for the GPU, or -1.
	FenceMs, WorstFenceMs float32
}

// Count32 converts a number of frames for Batch.Frames.
func Count32(n int) int32 { return int32(min(n, math.MaxInt32)) } //nolint:gosec // it is bounded right here

func (b *Batch) span() span.Span       { return span.Of(b.From, b.To) }
func (b *Batch) length() time.Duration { return b.To - b.From }

// appendExact packs more exact frames.
func (b *Batch) appendExact(lengths []time.Duration) {
	period := b.Period.Round(time.Microsecond)
	packed := append(make([]byte, 0, MaxBatchFrames*binary.MaxVarintLen32), b.Packed...)
	for _, length := range lengths {
		length = length.Round(time.Microsecond)
		packed = binary.AppendVarint(packed, (length - period).Microseconds())
		b.To += length
		b.Worst = max(b.Worst, length)
	}
	b.Frames += Count32(len(lengths))
	b.Packed = string(packed)
}

// exactFrames yields the end and the length of each exact frame.
func (b *Batch) exactFrames() iter.Seq2[time.Duration, time.Duration] {
	return func(yield func(end, length time.Duration) bool) {
		period := b.Period.Round(time.Microsecond)
		end := b.From
		for rest := []byte(b.Packed); len(rest) > 0; {
			micros, size := binary.Varint(rest)
			rest = rest[size:]
			length := period + time.Duration(micros)*time.Microsecond
			end += length
			if !yield(end, length) {
				return
			}
		}
	}
}

// polledParts yields a poll's frames, in one part for each refresh rate. It undoes frames.Polled.Pack.
func (b *Batch) polledParts() iter.Seq[*frames.Polled] {
	return func(yield func(*frames.Polled) bool) {
		rest := []byte(b.Packed)
		next := func() int64 {
			value, size := binary.Varint(rest)
			rest = rest[size:]
			return value
		}
		for len(rest) > 0 {
			part := frames.Polled{Period: time.Duration(next())}
			for bucket := next(); bucket >= 0; bucket = next() {
				if bucket == int64(frames.NumBuckets) {
					part.Timed = append(part.Timed, time.Duration(next()))
				} else {
					part.Intervals[bucket] = int(next())
				}
			}
			if !yield(&part) {
				return
			}
		}
	}
}

// withFrames returns a copy of a poll with another number of frames, of the same mean length.
func (b Batch) withFrames(count int) *Batch {
	b.Elapsed = time.Duration(float64(b.Elapsed) * float64(count) / float64(b.Frames))
	b.Frames = Count32(count)
	return &b
}

// endingAfter returns the batches that end after a time. They must be in order.
func endingAfter(batches []Batch, at time.Duration) []Batch {
	return batches[sort.Search(len(batches), func(i int) bool { return batches[i].To > at }):]
}

// overlapping returns the batches that overlap a span. They must be in order.
func overlapping(batches []Batch, s span.Span) []Batch {
	batches = endingAfter(batches, s.From)
	n := 0
	for n < len(batches) && batches[n].From < s.To {
		n++
	}
	return batches[:n]
}

func byStartOfBatch(a, b *Batch) int { return cmp.Compare(a.From, b.From) }

// contains reports whether a moment lies in a span. A span has its start, and not its end.
func contains(s span.Span, at time.Duration) bool { return at >= s.From && at < s.To }

// countNear counts the frames in a bucket and in those on either side. A frame on the edge of two buckets may be in either.
func countNear(h *frames.Histogram, b frames.Bucket) int {
	return h[max(b-1, 0)] + h[b] + h[min(b+1, frames.OpenBucket)]
}
