package device

import (
	"math/rand/v2"
	"testing"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// counters stands for the phone's cumulative blocks.
type counters map[blockKey]*frames.Histogram

func (c counters) grow(r *rand.Rand) (added int) {
	for range r.IntN(40) {
		key := blockKey{surface: []string{"a", "b", "c"}[r.IntN(3)], refresh: 60 * (1 + r.IntN(2))}
		if c[key] == nil {
			c[key] = &frames.Histogram{}
		}
		c[key][16+r.IntN(3)]++
		added++
	}
	return added
}

func (c counters) dump() *dumpsys.Timestats {
	d := &dumpsys.Timestats{Start: 1}
	for key, h := range c { // in any order, as on a phone
		b := &dumpsys.Block{Counts: sample.Counts{Surface: key.surface, Intervals: *h}}
		b.RefreshRate = key.refresh
		d.Blocks = append(d.Blocks, b)
	}
	return d
}

func TestDiffsAddUpToTheLastDump(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		var d differ
		phone, sum := counters{}, map[blockKey]frames.Histogram{}
		for poll := range 30 {
			phone.grow(r)
			dump := phone.dump()
			if cut := poll < 29 && r.IntN(5) == 0; cut { // between blocks, where no parser can tell
				dump.Blocks = dump.Blocks[:r.IntN(len(dump.Blocks)+1)]
			}
			grown, _, what := d.next(dump)
			if what != undisturbed {
				t.Fatalf("seed %d: interference %d without cause", seed, what)
			}
			for _, g := range grown {
				key := blockKey{surface: g.Surface, refresh: g.refreshRate}
				h := sum[key]
				h.Add(&g.Intervals)
				sum[key] = h
			}
		}
		for key, h := range phone {
			if sum[key] != *h {
				t.Fatalf("seed %d: %v adds up to %v, want %v", seed, key, sum[key], *h)
			}
		}
	}
}

func TestResetsNeverGiveNegativeOrExtraFrames(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		var d differ
		phone, drawn, counted := counters{}, 0, 0
		for range 40 {
			if r.IntN(6) == 0 {
				phone = counters{}
			}
			drawn += phone.grow(r)
			grown, _, _ := d.next(phone.dump())
			for _, g := range grown {
				for _, n := range g.Intervals {
					counted += n
					if n < 0 || counted > drawn {
						t.Fatalf("seed %d: a count of %d; %d frames counted of %d drawn", seed, n, counted, drawn)
					}
				}
			}
		}
	}
}
