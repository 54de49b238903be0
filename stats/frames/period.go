package frames

import (
	"time"

	"frametop/stats/units"
)

// displayRates are those that phones refresh at, or limit an app's rendering to. Slowest first.
var displayRates = []time.Duration{20, 24, 30, 40, 45, 48, 50, 60, 72, 75, 90, 96, 100, 120, 144, 165}

// FitPeriod returns the refresh period that the frames bear out, which is nearly always the stated one.
// A dump rounds rates to multiples of 30, and from Android 14 the phone states the rate that it lets the app
// render at: 30 for a capped game on a 60 Hz display, and 30 for 40. assumed says that the source stated no period.
func FitPeriod(stated time.Duration, h *Histogram, assumed bool) time.Duration {
	// A dump's rounding can put the stated rate this far above the true one.
	const roundingHz = 15.5

	total := h.Total()
	best := stated
	bestMisfits := h.misfits(stated)
	if !disprove(bestMisfits, total, stated) {
		return stated
	}
	// With no stated period, frames that are slower than the assumed one may just be a slow game's.
	if assumed && h.AtRank(PercentileRank(total, 500)) >= BucketOf(stated)-1 {
		return stated
	}
	for _, hz := range displayRates {
		if float64(hz) <= units.Hertz(stated)-roundingHz {
			continue
		}
		period := time.Second / hz
		misfits := h.misfits(period)
		fitsNearlyAll := misfits <= total/50
		if fitsNearlyAll && disprove(bestMisfits-misfits, total, best) {
			best = period
			bestMisfits = misfits
		}
	}
	return best
}

// disprove reports whether so many misfits, among total frames, show that a refresh period is wrong.
func disprove(misfits, total int, period time.Duration) bool {
	// No display runs games at under 48 Hz, so one misfit is enough there.
	const slowestDisplayHz = 47
	if units.Hertz(period) < slowestDisplayHz {
		return misfits > 0
	}
	// A few misfits may come from a switch of rate.
	return misfits >= max(3, total/200)
}

// misfits counts the frames that are not a whole number of periods long. It skips the buckets over 150 ms, which are too wide to tell.
func (h *Histogram) misfits(period time.Duration) (n int) {
	const jitter = time.Millisecond
	for b, count := range h[:BucketOf(150*time.Millisecond)+1] {
		if count == 0 {
			continue
		}
		lo, hi := Bucket(b).Range()
		multiple := (hi + jitter - 1) / period * period // the last one before the bucket's end
		if multiple == 0 || multiple < lo-jitter {
			n += count
		}
	}
	return n
}
