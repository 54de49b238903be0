package frames

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// NumBuckets is the number of buckets in each of SurfaceFlinger's histograms.
const NumBuckets = 85

// OpenBucket is the last bucket, labelled 1000. It has no upper end.
const OpenBucket Bucket = NumBuckets - 1

// DefaultPeriod stands in where the refresh rate is unknown.
const DefaultPeriod = time.Second / 60

// edgeSlack lets a bucket claim a multiple of the period that lies just outside it. Three periods
// at 120 Hz are 25.0 ms, and jitter spreads those frames over buckets 24 and 25.
const edgeSlack = 100 * time.Microsecond

// Bucket is an index into a Histogram.
type Bucket int

// labels names each bucket in milliseconds, as SurfaceFlinger does. The buckets widen as frames get longer.
var labels = func() (all []int) {
	steps := []struct{ from, to, step int }{
		{from: 0, to: 34, step: 1},
		{from: 36, to: 50, step: 2},
		{from: 54, to: 150, step: 4},
		{from: 200, to: 1000, step: 50},
	}
	for _, s := range steps {
		for ms := s.from; ms <= s.to; ms += s.step {
			all = append(all, ms)
		}
	}
	return all
}()

// BucketOf sorts d as Android does: cut down to whole milliseconds, then into the next label up.
func BucketOf(d time.Duration) Bucket {
	i, _ := slices.BinarySearch(labels, int(d/time.Millisecond))
	return min(Bucket(i), OpenBucket)
}

// BucketLabelled finds the bucket that a dump calls ms.
func BucketLabelled(ms int) (Bucket, bool) {
	i, ok := slices.BinarySearch(labels, ms)
	return Bucket(i), ok
}

// Label is the bucket's name in a dump, in milliseconds.
func (b Bucket) Label() int { return labels[b] }

// LabelTime is Label as a duration.
func (b Bucket) LabelTime() time.Duration { return time.Duration(labels[b]) * time.Millisecond }

// Range gives the half-open range of the bucket. The open bucket's end is nominal.
func (b Bucket) Range() (lo, hi time.Duration) {
	if b > 0 {
		lo = (b - 1).LabelTime() + time.Millisecond
	}
	return lo, b.LabelTime() + time.Millisecond
}

// FrameTime is the length that a frame in the bucket counts as. Frames last a whole number of refresh periods,
// so if the bucket holds exactly one multiple of the period, it is that multiple. Otherwise it is the bucket's middle.
func (b Bucket) FrameTime(period time.Duration) time.Duration {
	if b == OpenBucket {
		return time.Second
	}
	lo, hi := b.Range()
	for _, slack := range []time.Duration{0, edgeSlack} {
		first := max(1, (lo-slack+period-1)/period)
		last := (hi + slack - 1) / period
		if first == last {
			return first * period
		}
	}
	return (lo + hi) / 2
}

// Histogram counts frames by bucket.
type Histogram [NumBuckets]int

// Total is the number of frames.
func (h *Histogram) Total() (n int) {
	for _, c := range h {
		n += c
	}
	return n
}

// Add adds the counts of o.
func (h *Histogram) Add(o *Histogram) {
	for b, c := range o {
		h[b] += c
	}
}

// AtRank is the bucket of the nth shortest frame, or the open bucket if there are fewer.
func (h *Histogram) AtRank(n int) Bucket {
	for b := range OpenBucket {
		n -= h[b]
		if n <= 0 {
			return b
		}
	}
	return OpenBucket
}

// Worst is the highest bucket that holds a frame, or the first if none does.
func (h *Histogram) Worst() Bucket {
	b := OpenBucket
	for b > 0 && h[b] == 0 {
		b--
	}
	return b
}

// PhoneFPS is the phone's own averageFPS formula, 1000 over the mean label. It is 0 without frames.
func (h *Histogram) PhoneFPS() float64 {
	if ms := h.LabelSum(); ms > 0 {
		return 1000 * float64(h.Total()) / ms
	}
	return 0
}

// LabelSum adds up the label of each frame.
func (h *Histogram) LabelSum() (ms float64) {
	for b, c := range h {
		ms += float64(c) * float64(labels[b])
	}
	return ms
}

// MarshalJSON writes the buckets that hold frames, by label in ascending order.
func (h Histogram) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for b, c := range h {
		if c == 0 {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, `"%d":%d`, labels[b], c)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (h *Histogram) UnmarshalJSON(data []byte) error {
	var counts map[int]uint32
	if err := json.Unmarshal(data, &counts); err != nil {
		return err
	}
	for label, c := range counts {
		b, ok := BucketLabelled(label)
		if !ok {
			return fmt.Errorf("histogram has no bucket %d", label)
		}
		h[b] = int(c)
	}
	return nil
}

// Percentiles describes the histogram by the labels of its buckets.
func (h *Histogram) Percentiles() *Percentiles {
	return h.bins(DefaultPeriod).Percentiles(h.Worst().LabelTime())
}
