package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// tally accumulates frame times in both resolutions, by refresh period. The zero value is empty.
type tally struct {
	coarse map[time.Duration]*Histogram
	fine   map[time.Duration]*fineBins
	// timed holds the frames of the open bucket whose length the polls gave. They are not in coarse.
	timed map[time.Duration]*fineBins
	// assumed is set if some frames came with no period, and are under DefaultPeriod.
	assumed bool
	order   sequence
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
	t.assumed = t.assumed || p.assumed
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
	t.assumed = t.assumed || o.assumed
	t.order.add(o.order)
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

func (t *tally) fit(stated time.Duration, h *Histogram) time.Duration {
	return fitPeriod(stated, h, t.assumed && stated == DefaultPeriod)
}

func (t *tally) timestats() distribution {
	d := distribution{bucketed: true}
	for _, stated := range slices.Sorted(maps.Keys(t.coarse)) {
		period := t.fit(stated, t.coarse[stated])
		bs := t.coarse[stated].bins(period)
		for _, b := range cmp.Or(t.timed[stated], &fineBins{}).sorted() {
			b.label = max(b.label.Round(time.Millisecond), OpenBucket.labelTime())
			bs = append(bs, b)
		}
		if len(bs) > 0 {
			d.addRate(rateBins{stated, period, bs}, bs[len(bs)-1].label)
		}
	}
	return d
}

func (t *tally) exact() (d distribution) {
	for _, stated := range slices.Sorted(maps.Keys(t.fine)) {
		bs := t.fine[stated].sorted()
		d.addRate(rateBins{stated, t.fit(stated, new(bs.histogram())), bs}, t.fine[stated].longest)
	}
	return d
}

func (bs bins) histogram() (h Histogram) {
	b := Bucket(0)
	for _, bin := range bs {
		for b < OpenBucket && bin.label >= b.labelTime()+time.Millisecond {
			b++
		}
		h[b] += bin.count
	}
	return h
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
		need -= b.count
		if need <= 0 {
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
	stated, period time.Duration // as the source gave it, and as it fits the frames
	bins           bins
}

// distribution is the one form from which both resolutions get their figures.
type distribution struct {
	rates    []rateBins
	all      bins
	longest  time.Duration
	bucketed bool
}

func (d *distribution) addRate(r rateBins, longest time.Duration) {
	bs := r.bins
	if len(bs) == 0 {
		return
	}
	d.rates = append(d.rates, r)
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
