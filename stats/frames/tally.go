package frames

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/coll"
)

// Tally accumulates frame times in both bases, by refresh period. The zero value is empty.
type Tally struct {
	coarse map[time.Duration]*Histogram // from timestats
	fine   map[time.Duration]*FineBins  // from timestamps
	// timed holds the frames of the open bucket whose length the polls gave. They are not in coarse.
	timed map[time.Duration]*FineBins
	// Assumed is set if some frames came with no period, and are under DefaultPeriod.
	Assumed bool
	order   Sequence
}

func (t *Tally) addHistogram(period time.Duration, h *Histogram) {
	coll.Entry(&t.coarse, period).Add(h)
}

// AddPolled counts a poll's frames.
func (t *Tally) AddPolled(p *Polled) {
	t.addHistogram(p.Period, &p.Intervals)
	t.Assumed = t.Assumed || p.Assumed
	for _, d := range p.Timed {
		coll.Entry(&t.timed, p.Period).Add(d)
	}
}

// unbounded counts the frames of the open bucket whose length is not known.
func (t *Tally) unbounded() (n int) {
	for _, h := range t.coarse {
		n += h[OpenBucket]
	}
	return n
}

// AddExact counts frames that have timestamps.
func (t *Tally) AddExact(period time.Duration, intervals ...time.Duration) {
	f := coll.Entry(&t.fine, period)
	for _, d := range intervals {
		f.Add(d)
	}
}

// Merge adds another tally.
func (t *Tally) Merge(o *Tally) {
	t.Assumed = t.Assumed || o.Assumed
	t.order.add(o.order)
	for period, h := range o.coarse {
		t.addHistogram(period, h)
	}
	for period, f := range o.fine {
		coll.Entry(&t.fine, period).merge(f)
	}
	for period, f := range o.timed {
		coll.Entry(&t.timed, period).merge(f)
	}
}

func (t *Tally) fit(stated time.Duration, h *Histogram) time.Duration {
	return FitPeriod(stated, h, t.Assumed && stated == DefaultPeriod)
}

// Timestats gives the frames that were polled.
func (t *Tally) Timestats() Distribution {
	d := Distribution{bucketed: true}
	for _, stated := range slices.Sorted(maps.Keys(t.coarse)) {
		period := t.fit(stated, t.coarse[stated])
		bs := t.coarse[stated].bins(period)
		for _, b := range cmp.Or(t.timed[stated], &FineBins{}).Sorted() {
			b.Label = max(b.Label.Round(time.Millisecond), OpenBucket.LabelTime())
			bs = append(bs, b)
		}
		if len(bs) > 0 {
			d.addRate(RateBins{Stated: stated, Period: period, Bins: bs}, bs[len(bs)-1].Label)
		}
	}
	return d
}

// Exact gives the frames that have timestamps.
func (t *Tally) Exact() (d Distribution) {
	for _, stated := range slices.Sorted(maps.Keys(t.fine)) {
		bs := t.fine[stated].Sorted()
		period := t.fit(stated, new(bs.histogram()))
		d.addRate(RateBins{Stated: stated, Period: period, Bins: bs}, t.fine[stated].Longest)
	}
	return d
}

func (bs Bins) histogram() (h Histogram) {
	b := Bucket(0)
	for _, bin := range bs {
		for b < OpenBucket && bin.Label >= b.LabelTime()+time.Millisecond {
			b++
		}
		h[b] += bin.Count
	}
	return h
}

func (h *Histogram) bins(period time.Duration) (out Bins) {
	for b, c := range h {
		if c > 0 {
			out = append(out, Bin{Label: Bucket(b).LabelTime(), Time: Bucket(b).FrameTime(period), Count: c})
		}
	}
	return out
}

// Bin is a group of equal frames. The two times differ only for a timestats bucket.
type Bin struct {
	Label time.Duration // what a percentile shows
	Time  time.Duration // what it adds to a sum
	Count int
}

// Bins is in ascending order.
type Bins []Bin

// Count is the number of frames.
func (bs Bins) Count() (n int) {
	for _, b := range bs {
		n += b.Count
	}
	return n
}

// PercentileRank is the place, from 1, of a percentile among n frames in ascending order. P99 has a permille of 990.
func PercentileRank(n, permille int) int { return (n*permille + 999) / 1000 }

// At is the first bin at which the running count reaches permille thousandths of the frames.
func (bs Bins) At(permille int) Bin {
	need := PercentileRank(bs.Count(), permille)
	for _, b := range bs {
		need -= b.Count
		if need <= 0 {
			return b
		}
	}
	return Bin{}
}

// percentile is nil if there are too few frames for one of them to lie beyond it.
func (bs Bins) percentile(permille int) *time.Duration {
	need := 1000 / min(permille, 1000-permille)
	if permille == 500 {
		need = 1
	}
	if bs.Count() < need {
		return nil
	}
	return new(bs.At(permille).Label)
}

// RateBins are the frames of one refresh rate.
type RateBins struct {
	Stated, Period time.Duration // as the source gave it, and as it fits the frames
	Bins           Bins
}

// Distribution is the one form from which both bases get their figures.
type Distribution struct {
	Rates    []RateBins
	All      Bins
	longest  time.Duration
	bucketed bool
}

func (d *Distribution) addRate(r RateBins, longest time.Duration) {
	bs := r.Bins
	if len(bs) == 0 {
		return
	}
	d.Rates = append(d.Rates, r)
	d.longest = max(d.longest, longest)
	if d.All == nil {
		d.All = bs
		return
	}
	d.All = slices.Concat(d.All, bs)
	slices.SortFunc(d.All, func(a, b Bin) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Time, b.Time))
	})
}

// Clone returns an independent copy.
func (t Tally) Clone() Tally {
	t.coarse = coll.CloneEach(t.coarse, func(h Histogram) Histogram { return h })
	t.fine = coll.CloneEach(t.fine, FineBins.Clone)
	t.timed = coll.CloneEach(t.timed, FineBins.Clone)
	return t
}

// AddRun adds exact frames that came one after another, with what Last.Follow made of them.
func (t *Tally) AddRun(period time.Duration, run []time.Duration, order Sequence) {
	t.AddExact(period, run...)
	t.order.add(order)
}

// PaceSoFar is the pace of the polled frames at a refresh period. The tally must have such frames.
func (t *Tally) PaceSoFar(period time.Duration) time.Duration {
	return t.coarse[period].bins(period).pace(period)
}
