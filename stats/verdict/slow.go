package verdict

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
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
	start   time.Duration // of the first
	length  time.Duration
	drawn   drawing
}

func (g *slowGroup) takes(s *cause.SlowStretch) bool {
	own := &g.longest
	sameCause := own.Bound == s.Bound && maybe.Value(own.Thread) == maybe.Value(s.Thread) && own.Throttled == s.Throttled
	return sameCause && maybe.Value(own.Segment) == maybe.Value(s.Segment)
}

func (g *slowGroup) add(s *cause.SlowStretch, drawn drawing) {
	g.count++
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
		}
		out = append(out, e)
	}
	if j.remainderIsSlow(remainder, len(groups) > 0) {
		unexplained := &slowGroup{longest: cause.SlowStretch{Bound: cause.Unknown}, count: 1, length: remainder.time, drawn: remainder}
		out = append(out, j.slowEpisode(unexplained))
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
		if drawn.frames <= 0 || drawn.lost(j.Summary.Aim()).Seconds() < leastLostShare*stretch.DurationS {
			continue
		}
		groups = addToGroup(groups, stretch, drawn)
		remainder = remainder.minus(drawn)
	}
	return groups, remainder
}

func addToGroup(groups []*slowGroup, stretch *cause.SlowStretch, drawn drawing) []*slowGroup {
	for _, group := range groups {
		if group.takes(stretch) {
			group.add(stretch, drawn)
			return groups
		}
	}
	group := &slowGroup{longest: *stretch, start: stretch.Span().From}
	group.add(stretch, drawn)
	return append(groups, group)
}

// remainderIsSlow reports whether a run is too slow in a way that its stretches, if it has any, do not account for.
func (j *judge) remainderIsSlow(remainder drawing, hasStretches bool) bool {
	target := j.Summary.Aim()
	if !j.metrics.TooSlow(target) || remainder.frames <= 0 {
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

func (j *judge) slowEpisode(group *slowGroup) episode {
	stretch := group.longest
	fps := group.drawn.fps()
	unexplained := !stretch.Bound.HasCulprit()
	steady := unexplained && j.metrics.LooksCapped(fps)
	cappedThroughout := unexplained && j.wholeRunLooksCapped()

	what := fmt.Sprintf("%.0f FPS for %s", fps, words.Lasting(group.length.Seconds()))
	if steady {
		what = "A steady " + what
	}
	if group.count > 1 {
		what += fmt.Sprintf(", in %d stretches", group.count)
	}
	e := episode{
		noticeable:    true,
		maybeIntended: steady || cappedThroughout || stretch.Bound == cause.Waiting,
		diagnoses:     []summary.Diagnosis{LoadBound},
		Episode: summary.Episode{
			Kind:      summary.SlowEpisode,
			DurationS: tenths(group.length),
			Segment:   stretch.Segment,
			Count:     group.count,
			Cause:     &stretch.Bound,
			Thread:    stretch.Thread,
			Throttled: stretch.Throttled,
			Text:      sentences(what+".", stretch.Why(), stretch.Advice()),
			Brief:     fmt.Sprintf("%.0f FPS: %s", fps, stretch.Brief()),
		},
	}
	e.setLost(group.drawn.lost(j.Summary.Aim()))
	if e.maybeIntended {
		e.diagnoses = []summary.Diagnosis{Locked}
	}
	if stretch.Throttled {
		e.diagnoses = append(e.diagnoses, Throttling)
	}
	return e
}

// wholeRunLooksCapped goes by the usual frame time, which spikes do not move.
func (j *judge) wholeRunLooksCapped() bool {
	oneSlowTime := len(j.Summary.SlowStretches) <= 1 && j.metrics.TooSlow(j.Summary.Aim())
	return oneSlowTime && j.metrics.LooksCapped(1000/j.metrics.UsualMs)
}
