package stitch

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/device/dumpsys"
)

// ring is what a phone prints when it has shown the first n frames, with the flaws that real replies have.
func ring(r *rand.Rand, truth []time.Duration, n, size int) (rows []time.Duration) {
	for i := max(0, n-size); i < n; i++ {
		switch rows = append(rows, truth[i]); r.IntN(30) {
		case 0:
			rows = append(rows, truth[i])
		case 1:
			rows = append(rows, 0)
		}
	}
	if r.IntN(4) == 0 && len(rows) > 3 { // a fence that is late, with a later one already in
		rows[len(rows)-2] = dumpsys.Pending
	}
	return append(rows, dumpsys.Pending)
}

func TestAnyPollingPatternYieldsOnlyTrueIntervals(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		truth := []time.Duration{time.Hour}
		for i := range 1500 {
			truth = append(truth, truth[i]+time.Duration(6000+r.IntN(30_000))*time.Microsecond)
		}
		size, stride := []int{63, 127}[r.IntN(2)], 1+r.IntN(300)
		var tr track
		next, gaps := -1, 0 // the index of the last frame taken
		for n := 0; n < len(truth); {
			n = min(n+r.IntN(stride+1), len(truth))
			for _, p := range tr.extend("", settled(ring(r, truth, n, size)), time.Second/120, 0) {
				from, _ := slices.BinarySearch(truth, p.Start)
				if next >= 0 && (from < next || (from > next) != p.AfterGap) {
					t.Fatalf("seed %d: goes on at frame %d after frame %d, gap %v", seed, from, next, p.AfterGap)
				}
				for i, d := range p.Intervals {
					if want := truth[from+i+1] - truth[from+i]; d != want {
						t.Fatalf("seed %d: interval %d is %v, want %v", seed, from+i, d, want)
					}
				}
				next = from + len(p.Intervals)
				if p.AfterGap {
					gaps++
				}
			}
		}
		if stride < size-UnsettledRows && (gaps > 0 || next < len(truth)-1-UnsettledRows) {
			t.Fatalf("seed %d: polls kept up with the ring, yet there are %d gaps and it ends at frame %d", seed, gaps, next)
		}
	}
}

func TestSwitchPoint(t *testing.T) {
	const fast, slow = time.Second / 120, time.Second / 60
	for _, c := range []struct {
		intervals     []time.Duration
		before, after time.Duration
		want          int
	}{
		{[]time.Duration{fast, fast, slow, slow}, fast, slow, 2},
		{[]time.Duration{slow, slow, slow, fast}, slow, fast, 3},
		{[]time.Duration{slow, slow}, slow, fast, 2},
		{[]time.Duration{fast, slow, fast, slow}, fast, slow, 3},
	} {
		if got := switchPoint(c.intervals, c.before, c.after); got != c.want {
			t.Errorf("%v: %d, want %d", c.intervals, got, c.want)
		}
	}
}

func TestPhoneClockFollowsDriftAndSleep(t *testing.T) {
	for _, ppm := range []time.Duration{-100, 100} {
		var c phoneClock
		offset := time.Hour
		for at := time.Duration(0); at < 8*time.Hour; at += 500 * time.Millisecond {
			offset += 500 * time.Millisecond * ppm / 1e6
			if at == time.Hour {
				offset -= time.Minute
			}
			c.observe(at+offset-10*time.Millisecond, at, true, at-500*time.Millisecond)
		}
		if off := (c.steady - offset).Abs(); off > 20*time.Millisecond {
			t.Errorf("at %d ppm the estimate is off by %v", ppm, off)
		}
	}
}
