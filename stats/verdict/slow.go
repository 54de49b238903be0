package verdict

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// drawing is a number of frames and the time that they took, without the time that hitches among them lost.
type drawing struct {
	frames float64 // a stretch gives its rate, so this need not be whole
	time   time.Duration
}

func (d drawing) plus(o drawing) drawing {
	return drawing{frames: d.frames + o.frames, time: d.time + o.time}
}
func (d drawing) minus(o drawing) drawing {
	return drawing{frames: d.frames - o.frames, time: d.time - o.time}
}
func (d drawing) fps() float64 { return d.frames / d.time.Seconds() }

// lost is how much longer the frames took than they would have at the target.
func (d drawing) lost(targetFPS float64) time.Duration {
	return d.time - units.FromSeconds(d.frames/targetFPS)
}

// slowGroup is the slow stretches of one cause, thread and segment.
type slowGroup struct {
	longest cause.SlowStretch // its cause and its numbers stand for all
	count   int
	times   span.Longest
	start   time.Duration // of the first
	length  time.Duration
	drawn   drawing
	isCap   bool
	caps    []summary.LowerCap // one for each stretch, if isCap
	// These are of whole stretches, with their hitches.
	slowestFPS, fastestFPS float64
}

func (g *slowGroup) takes(s *cause.SlowStretch, isCap bool) bool {
	own := &g.longest
	if g.isCap != isCap || maybe.Value(own.DisplayHz) != maybe.Value(s.DisplayHz) {
		return false
	}
	sameCause := own.Bound == s.Bound && maybe.Value(own.Thread) == maybe.Value(s.Thread) && own.Throttled == s.Throttled
	return sameCause && maybe.Value(own.Segment) == maybe.Value(s.Segment)
}

func (g *slowGroup) add(s *cause.SlowStretch, drawn drawing) {
	g.count++
	g.times = g.times.With(s.Span())
	if g.isCap {
		during := summary.Interval{StartS: s.StartS, DurationS: s.DurationS}
		g.caps = append(g.caps, summary.LowerCap{Interval: during, FPS: s.AvgFPS, DisplayHz: s.DisplayHz})
	}
	g.slowestFPS = min(g.slowestFPS, s.AvgFPS)
	g.fastestFPS = max(g.fastestFPS, s.AvgFPS)
	g.length += s.Span().Length()
	g.drawn = g.drawn.plus(drawn)
	if s.DurationS > g.longest.DurationS {
		g.longest = *s
	}
}

// slowTimes has an episode for each group of slow stretches, and one for a slow run that they do not explain.
func (j *judge) slowTimes() (out episodes) {
	groups, remainder := j.groupStretches()
	for _, group := range groups {
		e := j.slowEpisode(group)
		if j.timed {
			e.StartS = new(units.Seconds(group.start))
			e.worstAt = new(group.longest.Span().Middle())
		}
		j.setTimes(&e, group.times)
		out = append(out, e)
	}
	hasStretches := len(groups)+len(j.Hitches.Dips) > 0
	if j.remainderIsSlow(remainder, hasStretches) {
		out = append(out, j.slowEpisode(j.unexplained(remainder, hasStretches)))
	}
	return out
}

// groupStretches also returns what the run drew outside those groups.
func (j *judge) groupStretches() (groups []*slowGroup, remainder drawing) {
	// A stretch that loses less of its length than this was slow only through its hitches, which have episodes of their own.
	const leastLostShare = 0.03
	remainder = drawing{frames: float64(j.metrics.Frames), time: j.elapsed - j.Hitches.Lost()}
	for i := range j.Summary.SlowStretches {
		stretch := &j.Summary.SlowStretches[i]
		drawn := remainder // a saved dump's one stretch is the whole run
		if j.timed {
			drawn = drawing{
				frames: stretch.DurationS * stretch.AvgFPS,
				time:   stretch.Span().Length() - j.Hitches.LostIn(stretch.Span()),
			}
		}
		if drawn.frames <= 0 || drawn.lost(j.Target.FPS).Seconds() < leastLostShare*stretch.DurationS {
			continue
		}
		groups = addToGroup(groups, stretch, drawn, j.isLowerCap(stretch))
		remainder = remainder.minus(drawn)
	}
	return groups, remainder
}

func addToGroup(groups []*slowGroup, stretch *cause.SlowStretch, drawn drawing, isCap bool) []*slowGroup {
	for _, group := range groups {
		if group.takes(stretch, isCap) {
			group.add(stretch, drawn)
			return groups
		}
	}
	group := &slowGroup{longest: *stretch, start: stretch.Span().From, isCap: isCap, slowestFPS: stretch.AvgFPS}
	group.add(stretch, drawn)
	return append(groups, group)
}

// unexplained makes a group of the slow time that no stretch accounts for. Without any stretch, that is the whole run.
func (j *judge) unexplained(remainder drawing, hasStretches bool) *slowGroup {
	stretch := cause.SlowStretch{Bound: cause.Unknown, AvgFPS: remainder.fps()}
	length := remainder.time
	if !hasStretches {
		stretch.AvgFPS = j.metrics.AvgFPS
		length = j.elapsed
	}
	group := &slowGroup{longest: stretch, count: 1, length: length, drawn: remainder}
	group.slowestFPS = stretch.AvgFPS
	group.fastestFPS = stretch.AvgFPS
	return group
}

// remainderIsSlow reports whether a run is too slow in a way that its stretches, if it has any, do not account for.
func (j *judge) remainderIsSlow(remainder drawing, hasStretches bool) bool {
	target := j.Target.FPS
	// A saved summary does not list the time in which a display at 60 Hz kept the game under a higher guess.
	mayBeTheDisplay := j.Holds == nil && j.Target.isGuess() && len(j.metrics.Rates) > 1 && !j.metrics.TooSlow(frames.DefaultTargetFPS)
	if !j.metrics.TooSlow(target) || remainder.frames <= 0 || mayBeTheDisplay {
		return false
	}
	const (
		// The edges of stretches are estimates, so this share of the run may be left over as slow time.
		leftOverShare = 0.1
		// Less time than this is a few long frames, and has no rate.
		leastForARate = 500 * time.Millisecond
	)
	leftOver := time.Duration(0)
	if hasStretches {
		leftOver = time.Duration(leftOverShare * float64(j.elapsed))
	}
	// It takes as long as a stretch. In a very short run, a third of that run is enough.
	thirdOfRun := j.elapsed / 3
	shortest := max(min(explain.ShortestStretch, thirdOfRun), leastForARate)
	return remainder.lost(target) > leftOver && remainder.time > shortest
}

// capRateDoubt is how far the edges of a short stretch can move its mean from the cap's own rate.
const capRateDoubt = 0.035

func (j *judge) slowEpisode(group *slowGroup) episode {
	stretch := group.longest
	unexplained := !stretch.Bound.HasCulprit()
	steady := unexplained && j.metrics.LooksCapped(group.drawn.fps())
	cappedThroughout := unexplained && j.wholeRunLooksCapped()

	if usual, isNear := frames.UsualRateNear(group.slowestFPS, capRateDoubt); group.isCap && isNear {
		group.slowestFPS = usual
	}
	rate := rateRange(group.slowestFPS, group.fastestFPS)
	what := rate + " for " + words.Lasting(group.length.Seconds())
	if steady || group.isCap {
		what = "A steady " + what
	}
	if group.count > 1 {
		what += fmt.Sprintf(", in %d stretches", group.count) + j.longestFrom(group.times, group.start)
	}
	follows, correlation := j.follows(stretch)
	e := episode{
		noticeable: true,
		diagnoses:  []summary.Diagnosis{LoadBound},
		Episode: summary.Episode{
			Kind:      summary.SlowEpisode,
			DurationS: tenths(group.length),
			Segment:   stretch.Segment,
			Count:     group.count,
			Cause:     &stretch.Bound,
			Thread:    stretch.Thread,
			Throttled: stretch.Throttled,
			Follows:   follows,
			Text:      sentences(what+".", stretch.Gist(), correlation, stretch.Advice()),
			Brief:     rate + ": " + stretch.Brief(),
		},
	}
	e.setLost(group.drawn.lost(j.Target.FPS))
	if steady || cappedThroughout || stretch.Bound == cause.Waiting {
		e.diagnoses = []summary.Diagnosis{Locked}
	}
	if stretch.Throttled {
		e.diagnoses = append(e.diagnoses, Throttling)
	}
	if group.isCap {
		return j.asCap(e, group, what)
	}
	e.unexplained = stretch.Bound == cause.Unknown
	return e
}

// rateRange gives one rate where two are about the same.
func rateRange(slowestFPS, fastestFPS float64) string {
	const aboutTheSame = 1.1
	if fastestFPS <= aboutTheSame*slowestFPS {
		return fmt.Sprintf("%.0f FPS", slowestFPS)
	}
	return fmt.Sprintf("%.0f to %.0f FPS", slowestFPS, fastestFPS)
}

// wholeRunLooksCapped goes by the usual frame time, which spikes do not move.
func (j *judge) wholeRunLooksCapped() bool {
	oneSlowTime := len(j.Summary.SlowStretches) <= 1 && j.metrics.TooSlow(j.Target.FPS)
	return oneSlowTime && j.metrics.LooksCapped(1000/j.metrics.UsualMs)
}
