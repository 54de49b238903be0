package verdict

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// slow has an episode for the slow stretches of each cause, thread and segment, and one for a slow run that they do not explain.
func (e *Evidence) slow() (out []episode) {
	type key struct {
		bound           cause.Cause
		thread, segment string
		throttled       bool
	}
	type sum struct {
		longest             *cause.SlowStretch
		count               int
		firstS              float64
		seconds, frames, in float64 // in is the time without that of the hitches
	}
	const leastShare = 0.03 // of its length, that a stretch must lose beside its hitches
	var order []*sum
	sums, budgetS := map[key]*sum{}, 1/e.Aim()
	restS, restFrames := e.m.ElapsedMs()/1000-e.hitchesLostS(), float64(e.m.Frames)
	for i := range e.SlowStretches {
		s := &e.SlowStretches[i]
		n, in := s.DurationS*s.AvgFPS, s.DurationS-e.Late.LostIn(*s)
		if !e.timed {
			n, in = restFrames, restS
		}
		if in-n*budgetS < leastShare*s.DurationS || n <= 0 {
			continue
		}
		k := key{s.Bound, maybe.Value(s.Thread), maybe.Value(s.Segment), s.Throttled}
		if sums[k] == nil {
			sums[k] = &sum{longest: s, firstS: s.StartS}
			order = append(order, sums[k])
		}
		t := sums[k]
		if t.count, t.seconds, t.frames, t.in = t.count+1, t.seconds+s.DurationS, t.frames+n, t.in+in; s.DurationS > t.longest.DurationS {
			t.longest = s
		}
		restS, restFrames = restS-in, restFrames-n
	}
	for _, t := range order {
		out = append(out, e.slowEpisode(*t.longest, t.count, t.seconds, t.frames, t.in))
		out[len(out)-1].StartS = e.time(t.firstS)
	}
	if e.m.TooSlow(e.Aim()) && (len(out) == 0 || restS-restFrames*budgetS > 0.1*e.m.ElapsedMs()/1000) && restFrames > 0 && restS > max(restFrames*budgetS, min(2, e.m.ElapsedMs()/3000), 0.5) {
		out = append(out, e.slowEpisode(cause.SlowStretch{Bound: cause.Unknown}, 1, restS, restFrames, restS))
	}
	return out
}

// slowEpisode tells of frames that came in so many seconds, which are in without their hitches.
func (e *Evidence) slowEpisode(s cause.SlowStretch, count int, seconds, n, in float64) episode {
	fps, steady := n/in, (e.steady(n/in) || len(e.SlowStretches) <= 1 && e.m.TooSlow(e.Aim()) && e.steady(1000/e.m.UsualMs)) && !s.Bound.HasCulprit()
	capped := steady || s.Bound == cause.Waiting
	ep := episode{felt: true, perhaps: capped, means: []summary.Diagnosis{maybe.Either(capped, Locked, LoadBound)}}
	if s.Throttled {
		ep.means = append(ep.means, Throttling)
	}
	what := fmt.Sprintf("%.0f FPS for %s", fps, words.Lasting(seconds))
	if steady && e.steady(fps) {
		what = "A steady " + what
	}
	if count > 1 {
		what += fmt.Sprintf(", in %d stretches", count)
	}
	ep.Episode = summary.Episode{
		Kind: summary.SlowEpisode, DurationS: tenths(seconds), Segment: s.Segment, Count: count, LostS: lost(in - n/e.Aim()),
		Cause: &s.Bound, Thread: s.Thread, Throttled: s.Throttled, Text: sentences(what+".", s.Why(), s.Advice()), Brief: fmt.Sprintf("%.0f FPS: %s", fps, s.Brief()),
	}
	return ep
}

// steady reports whether a rate is that of a cap: a whole number of refreshes for each frame.
func (e *Evidence) steady(fps float64) bool {
	h := &e.m.Histogram
	if b := h.AtRank((e.m.Frames + 1) / 2); b > 0 && 10*(h[b]+max(h[b-1], h[min(b+1, frames.OpenBucket)])) >= 9*e.m.Frames && math.Abs(fps*float64(b.Label())-1000) < 100 {
		return true
	}
	return slices.ContainsFunc(e.m.Rates, func(r frames.AtRate) bool {
		periods := r.Hz / fps
		return 3*r.Histogram.Total() >= e.m.Frames/len(e.m.Rates) && math.Abs(periods-math.Round(periods)) <= 0.06
	})
}

func (e *Evidence) hitchesLostS() (sum float64) {
	for _, g := range e.Late.Groups {
		sum += g.LostS
	}
	return sum
}
