package figure

import (
	"math"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// An extension is time that a check adds to a run's frames, to learn how bad a figure could be.
// Either it adds frames, one for each hang, or it adds none and makes the frames of timestats' last bucket longer.
//
// Its times are milliseconds in a float64, as a summary has them, because the added time may be infinite.
type extension struct {
	metrics *frames.Metrics // of the run as it was measured
	basis   frames.Basis

	addedFrames int
	addedMs     float64
	beforeMs    float64 // the sum of all frame times before the extension
	longestMs   float64 // the longest frame after the extension
}

func (e extension) totalFrames() int { return e.metrics.Frames + e.addedFrames }
func (e extension) totalMs() float64 { return e.beforeMs + e.addedMs }

func (e extension) averageFPS() float64 {
	return roundFigure(1000 * float64(e.totalFrames()) / e.totalMs())
}

// roundFigure keeps as many decimals as a summary does.
func roundFigure(v float64) float64 { return units.Round(v, 3) }

// noExtension is the run as it was measured.
func noExtension(s Subject) extension {
	return extension{metrics: s.Metrics, basis: s.Basis, beforeMs: s.Metrics.ElapsedMs(), longestMs: s.Metrics.MaxMs}
}

// stretchUnboundedFrames assumes the worst of a run's unbounded frames, and reports whether there are any.
//
// Timestats puts every frame over 950 ms in its last bucket. If frametop could not time such a frame, the figures count it
// as one second. A check assumes instead that it took all of the run's unexplained time.
func stretchUnboundedFrames(s Subject) (e extension, found bool) {
	e = noExtension(s)
	if s.Basis != frames.Timestats || s.Timestats == nil {
		return e, false
	}
	unbounded := maybe.Value(s.Timestats.UnboundedFrames)
	if unbounded <= 0 {
		return e, false
	}
	e.addedMs = unexplainedMs(s, unbounded)
	e.longestMs = roundFigure(e.longestMs + e.addedMs)
	return e, true
}

// unexplainedMs is the most time that the run's length leaves beyond its frames. It is infinite if that length is unknown.
func unexplainedMs(s Subject, unboundedFrames int) float64 {
	// A dump gives its start and its end in whole seconds, so the run may be that much longer than it says.
	const clockErrorMs = 1000
	if s.DurationS == nil {
		return math.Inf(1)
	}
	longestRunMs := *s.DurationS*1000 + clockErrorMs

	// An unbounded frame counts as a second, but may be a little shorter, which leaves more time for another.
	shortest, _ := frames.OpenBucket.Range()
	overcountedMs := float64(unboundedFrames) * units.Millis(time.Second-shortest)

	unexplained := longestRunMs - s.Metrics.ElapsedMs() + overcountedMs
	if unexplained < 0 {
		// The frames do not fit between the dump's start and end, so those times set no limit.
		return math.Inf(1)
	}
	return unexplained
}

// followedBy returns the extension that adds a frame for each hang, to a run that e has made longer already.
func (e extension) followedBy(hangs []summary.Interval) extension {
	next := extension{
		metrics:     e.metrics,
		basis:       e.basis,
		addedFrames: len(hangs),
		beforeMs:    1000 * float64(e.totalFrames()) / e.averageFPS(),
		longestMs:   e.longestMs,
	}
	for _, hang := range hangs {
		ms := 1000 * hang.DurationS
		next.addedMs += ms
		next.longestMs = max(next.longestMs, roundFigure(ms))
	}
	return next
}

// A worstCase takes a figure's value before an extension, and returns its value after.
type worstCase func(before float64, e extension) float64

func worstAverageFPS(_ float64, e extension) float64 { return e.averageFPS() }

func worstAverageMs(_ float64, e extension) float64 {
	return roundFigure(e.totalMs() / float64(e.totalFrames()))
}

func worstLongestMs(_ float64, e extension) float64 { return e.longestMs }

// worstCount is for a count of bad frames. A hang is bad by any measure.
func worstCount(before float64, e extension) float64 { return before + float64(e.addedFrames) }

// worstPercentOfFrames is worstCount for a share of all frames.
func worstPercentOfFrames(before float64, e extension) float64 {
	badFrames := int(math.Round(before * float64(e.metrics.Frames) / 100))
	return units.Percent(badFrames+e.addedFrames, e.totalFrames())
}

// worstFrameDeltaMs counts the added time twice: as a step up to each long frame, and as a step down from it.
func worstFrameDeltaMs(before float64, e extension) float64 {
	return roundFigure(before + 2*e.addedMs/float64(e.totalFrames()))
}

// worstShareOfTime is for the share of the run's time that was lost. All of the added time is lost.
// scale is the figure's value for the whole run: 100 for a percentage, and 1000 for milliseconds a second.
func worstShareOfTime(scale float64) worstCase {
	return func(before float64, e extension) float64 {
		notLost := (scale - before) * e.beforeMs / e.totalMs()
		return roundFigure(scale - notLost)
	}
}

// worstLowFPS is for the mean rate of the slowest frames, which get all of the added time. For the 1% low, oneIn is 100.
func worstLowFPS(oneIn int) worstCase {
	return func(before float64, e extension) float64 {
		slowestFrames := (e.metrics.Frames + oneIn - 1) / oneIn
		meanMs := 1000/before + e.addedMs/float64(slowestFrames)
		return roundFigure(1000 / meanMs)
	}
}

// worstPercentileMs is for a percentile. Added frames can move it to a slower frame, of which a summary has only the bucket.
func worstPercentileMs(permille int) worstCase {
	return func(before float64, e extension) float64 {
		oldRank := frames.PercentileRank(e.metrics.Frames, permille)
		newRank := frames.PercentileRank(e.totalFrames(), permille)
		bucket := e.metrics.Histogram.AtRank(newRank)
		switch {
		case e.addedFrames == 0 && bucket == frames.OpenBucket:
			// The percentile is one of the frames that were made longer.
			return roundFigure(before + e.addedMs)
		case newRank == oldRank:
			return before
		case bucket == frames.OpenBucket:
			return e.longestMs
		case e.basis == frames.Exact:
			_, bucketEnd := bucket.Range()
			return min(units.Millis(bucketEnd), e.metrics.MaxMs)
		default:
			return float64(bucket.Label())
		}
	}
}

// worstPercentileFPS is worstPercentileMs for a percentile that is written as a rate.
func worstPercentileFPS(permille int) worstCase {
	worstMs := worstPercentileMs(permille)
	return func(before float64, e extension) float64 {
		return roundFigure(1000 / worstMs(1000/before, e))
	}
}
