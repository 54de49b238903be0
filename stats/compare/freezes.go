package compare

import "frametop/stats/figure"

// Freezes is the worst that any of some runs froze. A pause and a hang count as frozen frames.
type Freezes struct {
	Count     float64
	LongestMs float64 // of any frame, frozen or not
}

// FreezesOf reads the runs as a check does.
func FreezesOf(runs []figure.Subject, allowances figure.Allowances) (worst Freezes) {
	for _, run := range runs {
		count, _ := figure.MustLookup("frozen_frames").Check(run, allowances)
		longest, _ := figure.MustLookup("max_ms").Check(run, allowances)
		worst = worst.Max(Freezes{Count: count.Value, LongestMs: longest.Value})
	}
	return worst
}

// Max takes the higher count and the longer frame.
func (f Freezes) Max(other Freezes) Freezes {
	return Freezes{Count: max(f.Count, other.Count), LongestMs: max(f.LongestMs, other.LongestMs)}
}

// MoreThan reports whether runs froze more often than others, or for much longer.
func (f Freezes) MoreThan(other Freezes) bool {
	const muchLonger = 1.5 // a freeze that every run has, such as a load, varies by less
	moreOften := f.Count > other.Count
	longer := f.Count > 0 && f.LongestMs > muchLonger*other.LongestMs
	return moreOften || longer
}
