package stats

import (
	"fmt"
	"time"
)

// Diagnosis names a pattern in the frame times.
type Diagnosis string

// The diagnoses. All but Smooth can hold together.
const (
	Smooth     Diagnosis = "smooth"
	Stutter    Diagnosis = "stutter"
	Locked     Diagnosis = "locked"
	LoadBound  Diagnosis = "load-bound"
	Freezes    Diagnosis = "freezes"
	Throttling Diagnosis = "throttling"
)

const (
	defaultTargetFPS = 60
	stutterPercent   = 1
)

// slowdown is the mean frame time in the first and last thirds of a run in which the phone heated up.
type slowdown struct{ first, last time.Duration }

// diagnose fills in what holds, each with a sentence on what to look at.
func (s *Summary) diagnose(d distribution, heat slowdown) {
	m, basis := s.Best()
	if m == nil {
		return
	}
	say := func(what Diagnosis, sentence string) {
		s.Diagnosis, s.Advice = append(s.Diagnosis, what), append(s.Advice, sentence)
	}
	target := *s.TargetFPS
	short := m.P90Ms != nil && m.AvgFPS < 0.9*target // a handful of frames has no rate to speak of

	if heat.first > 0 && float64(heat.last) >= 1.1*float64(heat.first) {
		say(Throttling, fmt.Sprintf("Throttling: the rate fell from %.0f to %.0f FPS as the phone heated up. "+
			"Lower the sustained load or cap the frame rate.", Hertz(heat.first), Hertz(heat.last)))
	}
	if m.P99Ms != nil && m.JankyPercent >= stutterPercent && *m.P99Ms >= 1.6*m.AvgMs {
		lead, tail := "the average is fine, but ", *m.P99Ms
		if short {
			lead = ""
		}
		if basis == Timestats {
			lo, _ := BucketOf(time.Duration(tail) * time.Millisecond).Range()
			tail = Millis(lo)
		}
		say(Stutter, fmt.Sprintf("Stutter: %s1 frame in 100 takes %.0f ms or more. "+
			"Look at shader compilation, asset streaming and CPU spikes.", lead, tail))
	}
	if lock := lockedAt(d); short && lock > 0 {
		say(Locked, fmt.Sprintf("Locked: a steady %.0f FPS against a target of %.4g. "+
			"Look for a frame rate cap, or for frames that just miss a refresh.", Hertz(lock), target))
	} else if short {
		advice := "The CPU or GPU cannot keep up: lower the settings or resolution."
		if d.all.at(900).time.Seconds() <= 1.1/target {
			advice = "Most frames are on time, so fix the long ones before you lower the settings."
		}
		say(LoadBound, fmt.Sprintf("Load-bound: %.0f FPS against a target of %.4g. %s", m.AvgFPS, target, advice))
	}
	if m.FrozenFrames > 0 {
		say(Freezes, fmt.Sprintf("Freezes: %s over 700 ms. Look for loading or blocking I/O on the game thread.",
			Plural(m.FrozenFrames, "frame")))
	}
	switch {
	case len(s.Diagnosis) > 0:
	case m.P99Ms == nil:
		s.Advice = append(s.Advice, "Too few frames for a diagnosis: it takes 100 to tell smooth from stutter.")
	default:
		say(Smooth, fmt.Sprintf("Smooth: %.0f FPS against a target of %.4g, with no stutter or freeze to look into.", m.AvgFPS, target))
	}
}

// lockedAt returns the frame time, two or more refresh periods, that 90% of the frames share, or 0.
// Two periods at 60 Hz and four at 120 Hz are the same lock.
func lockedAt(d distribution) time.Duration {
	const grain = 250 * time.Microsecond
	counts := map[time.Duration]int{}
	for _, r := range d.rates {
		for _, b := range r.bins {
			nearest := b.time.Round(r.period)
			if nearest >= 2*r.period && (b.time-nearest).Abs() <= r.period/5 {
				counts[nearest.Round(grain)] += b.count
			}
		}
	}
	total := d.all.count()
	for at, n := range counts {
		if 10*n >= 9*total {
			return at
		}
	}
	return 0
}
