package frames

import (
	"slices"
	"time"
)

// binWidth bounds the error of an exact percentile, however long the run.
// It divides a millisecond, so no bin straddles two buckets.
const binWidth = 5 * time.Microsecond

type fineBin struct {
	key   int
	count int
	sum   time.Duration
}

// FineBins holds durations in sparse, ascending bins.
type FineBins struct {
	bins []fineBin
	// pending holds durations that need a new bin. With many bins, inserting each by itself would be slow.
	pending []time.Duration
	Longest time.Duration
}

// Add counts one duration.
func (f *FineBins) Add(d time.Duration) {
	key := int(d / binWidth)
	// This binary search is written out because it runs for every frame, and a callback would slow it down.
	lo, hi := 0, len(f.bins)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); f.bins[mid].key < key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	f.Longest = max(f.Longest, d)
	const fewBins = 512
	switch {
	case lo < len(f.bins) && f.bins[lo].key == key:
		f.bins[lo].count++
		f.bins[lo].sum += d
	case len(f.bins) < fewBins:
		f.bins = slices.Insert(f.bins, lo, fineBin{key: key, count: 1, sum: d})
	default:
		f.pending = append(f.pending, d)
		if len(f.pending) > len(f.bins)/4 {
			f.settle()
		}
	}
}

// settle sorts the pending durations into the bins.
func (f *FineBins) settle() {
	if len(f.pending) == 0 {
		return
	}
	slices.Sort(f.pending)
	var fresh []fineBin
	for _, d := range f.pending {
		if key := int(d / binWidth); len(fresh) == 0 || fresh[len(fresh)-1].key != key {
			fresh = append(fresh, fineBin{key: key})
		}
		fresh[len(fresh)-1].count++
		fresh[len(fresh)-1].sum += d
	}
	f.bins = mergeBins(f.bins, fresh)
	f.pending = nil
}

func (f *FineBins) merge(o *FineBins) {
	o.settle()
	f.bins = mergeBins(f.bins, o.bins)
	f.Longest = max(f.Longest, o.Longest)
}

func mergeBins(a, b []fineBin) []fineBin {
	out := make([]fineBin, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].key < b[0].key:
			out = append(out, a[0])
			a = a[1:]
		case b[0].key < a[0].key:
			out = append(out, b[0])
			b = b[1:]
		default:
			out = append(out, fineBin{key: a[0].key, count: a[0].count + b[0].count, sum: a[0].sum + b[0].sum})
			a, b = a[1:], b[1:]
		}
	}
	return append(append(out, a...), b...)
}

// Sorted returns the bins in ascending order. Each stands for the mean of its durations.
func (f *FineBins) Sorted() Bins {
	f.settle()
	out := make(Bins, len(f.bins))
	for i, b := range f.bins {
		mean := b.sum / time.Duration(b.count)
		out[i] = Bin{Label: mean, Time: mean, Count: b.count}
	}
	return out
}

// Clone returns an independent copy.
func (f FineBins) Clone() FineBins {
	f.bins = slices.Clone(f.bins)
	f.pending = slices.Clone(f.pending)
	return f
}
