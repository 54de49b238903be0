package stats

import (
	"cmp"
	"maps"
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

// fineBins holds durations in sparse, ascending bins.
type fineBins struct {
	bins    []fineBin
	longest time.Duration
}

func (f *fineBins) add(d time.Duration) {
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
	if lo == len(f.bins) || f.bins[lo].key != key {
		f.bins = slices.Insert(f.bins, lo, fineBin{key: key})
	}
	f.bins[lo].count++
	f.bins[lo].sum += d
	f.longest = max(f.longest, d)
}

func (f *fineBins) merge(o *fineBins) {
	a, b := f.bins, o.bins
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
	f.bins, f.longest = append(append(out, a...), b...), max(f.longest, o.longest)
}

func (f *fineBins) sorted() bins {
	out := make(bins, len(f.bins))
	for i, b := range f.bins {
		mean := b.sum / time.Duration(b.count)
		out[i] = bin{label: mean, time: mean, count: b.count}
	}
	return out
}

// tally accumulates frame times in both resolutions, by refresh period. The zero value is empty.
type tally struct {
	coarse map[time.Duration]*Histogram
	fine   map[time.Duration]*fineBins
	// timed holds the frames of the open bucket whose length the polls gave. They are not in coarse.
	timed map[time.Duration]*fineBins
}

// entry returns the value under key, making the map and the value on first use.
func entry[K comparable, V any](m *map[K]*V, key K) *V {
	v := (*m)[key]
	if v == nil {
		if *m == nil {
			*m = map[K]*V{}
		}
		v = new(V)
		(*m)[key] = v
	}
	return v
}

func (t *tally) addHistogram(period time.Duration, h *Histogram) { entry(&t.coarse, period).Add(h) }

func (t *tally) addPolled(p *polled) {
	t.addHistogram(p.period, &p.intervals)
	for _, d := range p.timed {
		entry(&t.timed, p.period).add(d)
	}
}

// unbounded counts the frames of the open bucket whose length is not known.
func (t *tally) unbounded() (n int) {
	for _, h := range t.coarse {
		n += h[OpenBucket]
	}
	return n
}

func (t *tally) addExact(period time.Duration, intervals ...time.Duration) {
	f := entry(&t.fine, period)
	for _, d := range intervals {
		f.add(d)
	}
}

func (t *tally) merge(o *tally) {
	for period, h := range o.coarse {
		t.addHistogram(period, h)
	}
	for period, f := range o.fine {
		entry(&t.fine, period).merge(f)
	}
	for period, f := range o.timed {
		entry(&t.timed, period).merge(f)
	}
}

func (t *tally) timestats() distribution {
	d := distribution{bucketed: true}
	for _, period := range slices.Sorted(maps.Keys(t.coarse)) {
		bs := t.coarse[period].bins(period)
		for _, b := range cmp.Or(t.timed[period], &fineBins{}).sorted() {
			b.label = max(b.label.Round(time.Millisecond), OpenBucket.labelTime())
			bs = append(bs, b)
		}
		if len(bs) > 0 {
			d.addRate(period, bs, bs[len(bs)-1].label)
		}
	}
	return d
}

func (t *tally) exact() (d distribution) {
	for _, period := range slices.Sorted(maps.Keys(t.fine)) {
		d.addRate(period, t.fine[period].sorted(), t.fine[period].longest)
	}
	return d
}

func (h *Histogram) bins(period time.Duration) (out bins) {
	for b, c := range h {
		if c > 0 {
			out = append(out, bin{label: Bucket(b).labelTime(), time: Bucket(b).frameTime(period), count: c})
		}
	}
	return out
}

// bin is a group of equal frames. The two times differ only for a timestats bucket.
type bin struct {
	label time.Duration // what a percentile shows
	time  time.Duration // what it adds to a sum
	count int
}

// bins is in ascending order.
type bins []bin

func (bs bins) count() (n int) {
	for _, b := range bs {
		n += b.count
	}
	return n
}

// at is the first bin at which the running count reaches permille thousandths of the frames.
func (bs bins) at(permille int) bin {
	need := (bs.count()*permille + 999) / 1000
	for _, b := range bs {
		if need -= b.count; need <= 0 {
			return b
		}
	}
	return bin{}
}

// percentile is nil if there are too few frames for one of them to lie beyond it.
func (bs bins) percentile(permille int) *time.Duration {
	need := 1000 / min(permille, 1000-permille)
	if permille == 500 {
		need = 1
	}
	if bs.count() < need {
		return nil
	}
	return new(bs.at(permille).label)
}

type rateBins struct {
	period time.Duration
	bins   bins
}

// distribution is the one form from which both resolutions get their figures.
type distribution struct {
	rates    []rateBins
	all      bins
	longest  time.Duration
	bucketed bool
}

func (d *distribution) addRate(period time.Duration, bs bins, longest time.Duration) {
	if len(bs) == 0 {
		return
	}
	d.rates = append(d.rates, rateBins{period, bs})
	d.longest = max(d.longest, longest)
	if d.all == nil {
		d.all = bs
		return
	}
	d.all = slices.Concat(d.all, bs)
	slices.SortFunc(d.all, func(a, b bin) int {
		return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.time, b.time))
	})
}
