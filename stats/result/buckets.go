package result

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// bucketJudge finds hitches without a timeline. A histogram has no order, so it sets each frame against the whole run.
type bucketJudge struct {
	metrics      *frames.Metrics
	distribution frames.Distribution
	pacing       frames.Pacing
	stretches    []cause.SlowStretch
	// slowestFPS is the rate of the slowest stretch that has a time of its own, or 0. Frames as long as that are no hitches.
	slowestFPS float64
	// listed are the hitches that a summary gives with their times and causes.
	listed []cause.Hitch
	// excused are those that the histogram holds, but that came while the game was away.
	excused []cause.Hitch
}

// listedHitch is one of those that was found in the histogram.
type listedHitch struct {
	cause.Hitch
	baseline cause.Baseline
}

func (j *bucketJudge) tally() (tally cause.HitchTally) {
	var matched []listedHitch
	unmatched := slices.Concat(j.excused, j.listed)
	for _, rate := range j.distribution.Rates {
		baseline, hitchOver := j.baseline(rate)
		for _, bin := range slices.Backward(rate.Bins) {
			if bin.Time <= hitchOver {
				break
			}
			for ; bin.Count > 0; bin.Count-- {
				i := slices.IndexFunc(unmatched, func(h cause.Hitch) bool { return frames.BucketOf(h.Length()) == frames.BucketOf(bin.Time) })
				if i < 0 {
					tally.AddUntimed(bin.Time, bin.Count, baseline)
					break
				}
				if isExcused := slices.ContainsFunc(j.excused, func(h cause.Hitch) bool { return h.AtS == unmatched[i].AtS }); !isExcused {
					matched = append(matched, listedHitch{Hitch: unmatched[i], baseline: baseline})
				}
				unmatched = slices.Delete(unmatched, i, i+1)
			}
		}
		j.addUneven(&tally.Uneven, rate, baseline, hitchOver)
	}
	slices.SortStableFunc(matched, func(a, b listedHitch) int { return cmp.Compare(a.AtS, b.AtS) })
	for _, h := range matched {
		tally.Add(h.Hitch, h.baseline)
	}
	tally.Finish()
	return tally
}

// baseline also returns the longest frame at a refresh rate that is no hitch.
func (j *bucketJudge) baseline(rate frames.RateBins) (_ cause.Baseline, hitchOver time.Duration) {
	spikes, _ := j.pacing.Spikes(frames.Distribution{Rates: []frames.RateBins{rate}, All: rate.Bins})
	usualMs := frames.UsualMs(frames.Sum{Frames: rate.Bins.Count(), Ms: rate.Bins.ElapsedMs()}, spikes)
	if j.slowestFPS > 0 {
		usualMs = max(usualMs, 1000/j.slowestFPS)
	}
	target := j.pacing.Target.FPS
	displayTooSlow := frames.FallsShort(units.Hertz(rate.Period), target)
	slow := j.slowestFPS > 0 || j.metrics.TooSlow(target) || displayTooSlow

	pace, hitchOver := j.pacing.Around(usualMs, rate.Stated, slow)
	return cause.Baseline{
		Pace:          pace,
		Usual:         units.FromMillis(usualMs),
		InTime:        j.pacing.InTime(rate.Stated),
		InSlowStretch: slow,
		Overworked:    slices.ContainsFunc(j.stretches, func(s cause.SlowStretch) bool { return s.Bound.HasCulprit() }),
	}, hitchOver
}

// addUneven takes frames of two lengths to alternate, as far as their numbers allow.
func (j *bucketJudge) addUneven(to *cause.UnevenFrames, rate frames.RateBins, baseline cause.Baseline, hitchOver time.Duration) {
	steadyStretchExplainsIt := j.slowestFPS > 0 && j.metrics.LooksCapped(j.slowestFPS)
	// At a target that does not divide the display's rate, the longer frames are on pace, and so not janky.
	targetIsOffGrid := !baseline.InSlowStretch && baseline.Pace-units.FrameTimeAt(j.pacing.Target.FPS) > rate.Period/10
	hasFewJanky := j.metrics.JankyPercent < verdict.UnevenPercent && !targetIsOffGrid
	if steadyStretchExplainsIt || hasFewJanky {
		return
	}
	var atPace, shorter int
	for _, bin := range rate.Bins {
		switch {
		case bin.Time <= baseline.Pace-rate.Period/2:
			shorter += bin.Count
		case bin.Time <= hitchOver:
			atPace += bin.Count
		}
	}
	if pairs := min(atPace, shorter); pairs > 0 {
		to.Add(pairs, 0, max(baseline.Pace-rate.Period, rate.Period), baseline.Pace, baseline)
	}
}
