package frames

import (
	"time"

	"frametop/stats/units"
)

// displayRates are those that phones refresh at, or limit an app's rendering to. Slowest first.
var displayRates = []time.Duration{20, 24, 30, 40, 45, 48, 50, 60, 72, 75, 90, 96, 100, 120, 144, 165}

// FitPeriod returns the refresh period that the frames bear out, which is nearly always the stated one.
// A dump rounds rates to multiples of 30, and from Android 14 the phone states the rate that it lets the app
// render at: 30 for a capped game on a 60 Hz display, and 30 for 40. assumed says that the source stated none.
func FitPeriod(stated time.Duration, h *Histogram, assumed bool) time.Duration {
	const roundedBy = 15.5 // Hz
	total := h.Total()
	best, least := stated, h.misfits(stated)
	// A few odd frames may come from a switch of rate. But no panel runs games under 48 Hz, so there one is enough.
	convincing := func(frames int) bool { return frames >= max(3, total/200) || frames > 0 && units.Hertz(best) < 47 }
	if !convincing(least) || assumed && h.AtRank((total+1)/2) >= BucketOf(stated)-1 {
		return stated
	}
	for _, hz := range displayRates {
		period := time.Second / hz
		if n := h.misfits(period); float64(hz) > units.Hertz(stated)-roundedBy && n <= total/50 && convincing(least-n) {
			best, least = period, n
		}
	}
	return best
}

// misfits counts the frames that are no whole number of periods. Longer buckets than it looks at are too wide to tell.
func (h *Histogram) misfits(period time.Duration) (n int) {
	const jitter = time.Millisecond
	for b, count := range h[:BucketOf(150*time.Millisecond)+1] {
		if count == 0 {
			continue
		}
		lo, hi := Bucket(b).Range()
		if multiple := (hi + jitter - 1) / period * period; multiple == 0 || multiple < lo-jitter {
			n += count
		}
	}
	return n
}
