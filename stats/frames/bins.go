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
	bins    []fineBin
	loose   []time.Duration // those that need a new bin, where inserting one at a time would be slow
	Longest time.Duration
}

// Add counts one duration.
func (f *FineBins) Add(d time.Duration) {
	key := int(d / binWidth)
	// Written out, with no call for each comparison, because this runs for every frame.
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
		f.bins = slices.Insert(f.bins, lo, fineBin{key, 1, d})
	default:
		f.loose = append(f.loose, d)
		if len(f.loose) > len(f.bins)/4 {
			f.settle()
		}
	}
}

// settle sorts the loose durations into the bins.
func (f *FineBins) settle() {
	if len(f.loose) == 0 {
		return
	}
	slices.Sort(f.loose)
	var fresh []fineBin
	for _, d := range f.loose {
		if key := int(d / binWidth); len(fresh) == 0 || fresh[len(fresh)-1].key != key {
			fresh = append(fresh, fineBin{key: key})
		}
		fresh[len(fresh)-1].count++
		fresh[len(fresh)-1].sum += d
	}
	f.bins, f.loose = mergeBins(f.bins, fresh), nil
}

func (f *FineBins) merge(o *FineBins) {
	o.settle()
	f.bins, f.Longest = mergeBins(f.bins, o.bins), max(f.Longest, o.Longest)
}

func mergeBins(a, b []fineBin) []fineBin {
	out := make([]fineBin, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].key < b[0].key:
			out, a = append(out, a[0]), a[1:]
		case b[0].key < a[0].key:
			out, b = append(out, b[0]), b[1:]
		default:
			out = append(out, fineBin{a[0].key, a[0].count + b[0].count, a[0].sum + b[0].sum})
			a, b = a[1:], b[1:]
		}
	}
	return append(append(out, a...), b...)
}

// Sorted gives each bin the mean of its durations.
func (f *FineBins) Sorted() Bins {
	f.settle()
	out := make(Bins, len(f.bins))
	for i, b := range f.bins {
		mean := b.sum / time.Duration(b.count)
		out[i] = Bin{Label: mean, Time: mean, Count: b.count}
	}
	return out
}

// Clone returns bins that go on by themselves.
func (f FineBins) Clone() FineBins {
	f.bins, f.loose = slices.Clone(f.bins), slices.Clone(f.loose)
	return f
}
