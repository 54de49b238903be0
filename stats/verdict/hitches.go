package verdict

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

const (
	unevenPercent = 5
	// spikeBudget is how many ms of each second may go to spikes before they are stutter.
	spikeBudget = 5
)

// lateFromBuckets is for a source without a timeline. It sets each frame against the whole run, and has causes only for the hitches that a summary lists.
func (e *Evidence) lateFromBuckets() *cause.Late {
	if e.Frames.All == nil {
		e.Frames, _ = e.m.Buckets(e.Aim())
		e.Pacing, e.basis = frames.NewPacing(e.Frames, frames.ChooseTarget(0, e.Aim())), frames.Timestats
		e.Pacing.Target.FPS = e.Aim()
	}
	late, listed, slowestMs := &cause.Late{}, slices.Clone(e.Hitches), 0.0
	for _, s := range e.SlowStretches {
		if e.timed && s.AvgFPS > 0 && frames.FallsShort(s.AvgFPS, e.Aim()) {
			slowestMs = max(slowestMs, 1000/s.AvgFPS)
		}
	}
	for _, r := range e.Frames.Rates {
		spikes, _ := e.Pacing.Spikes(frames.Distribution{Rates: []frames.RateBins{r}, All: r.Bins})
		usualMs := frames.UsualMs(frames.Sum{Frames: r.Bins.Count(), Ms: r.Bins.ElapsedMs()}, spikes)
		in := cause.Setting{UsualMs: max(usualMs, slowestMs), InSlow: slowestMs > 0 || e.m.TooSlow(e.Aim()) || frames.FallsShort(units.Hertz(r.Period), e.Aim())}
		pace, limit := e.Pacing.Around(in.UsualMs, r.Stated, in.InSlow)
		in.Pace, in.Loaded = pace, slices.ContainsFunc(e.SlowStretches, func(s cause.SlowStretch) bool { return s.Bound.HasCulprit() })
		var at, under frames.Sum
		for _, b := range slices.Backward(r.Bins) {
			switch {
			case b.Time > limit:
				for i := 0; b.Count > 0 && i < len(listed); i++ {
					if frames.BucketOf(units.FromMillis(listed[i].Ms)) == frames.BucketOf(b.Time) {
						late.Add(listed[i], 1, in)
						listed, b.Count, i = slices.Delete(listed, i, i+1), b.Count-1, i-1
					}
				}
				if b.Count > 0 {
					late.Add(cause.Hitch{Ms: units.RoundMs(b.Time), Cause: cause.Unknown, AtS: untimed}, b.Count, in)
				}
			case b.Time > pace-r.Period/2:
				at.Add(b.Count, b.Time)
			default:
				under.Add(b.Count, b.Time)
			}
		}
		// Slow stretches account for the second length, where they are steady.
		if n := min(at.Frames, under.Frames); n > 0 && e.m.JankyPercent >= unevenPercent && (slowestMs == 0 || !e.steady(1000/slowestMs)) {
			late.Swings.Add(n, 0, max(pace-r.Period, r.Period), pace, in)
		}
	}
	return late
}

// untimed is the time of a hitch that is known only from its bucket.
const untimed = -1

func (e *Evidence) stutters() bool {
	var spikeS float64
	for _, g := range e.Late.Groups {
		spikeS += g.SpikeS
	}
	return e.m.Frames >= enoughFrames && 100*e.Late.Long >= frames.StutterPercent*e.m.Frames || 1e6*spikeS/e.m.ElapsedMs() >= spikeBudget
}

// hitches has an episode for each cause. Where frames keep changing their length, the small ones of no known cause are part of that.
func (e *Evidence) hitches() (out []episode) {
	stutters, swings := e.stutters(), e.Late.Swings
	groups := coll.Without(e.Late.Groups, func(g cause.Group) bool { return g.Frozen })
	changes := swings.Count
	for _, g := range groups {
		changes += maybe.If(!stutters, g.Count)
	}
	uneven := e.m.Rated() && 100*changes >= unevenPercent*e.m.Frames && (e.ordered || !stutters)
	for _, g := range groups {
		if uneven && !stutters && g.Worst.Cause == cause.Unknown && g.Spikes == 0 {
			if swings.Count == 0 {
				swings.FirstS, swings.LastS = g.FirstS, g.LastS
			}
			swings.Count, swings.LostS = swings.Count+g.Count, swings.LostS+g.LostS
			continue
		}
		ep := e.group(g, summary.HitchesEpisode, "hitch")
		ep.felt = g.Spikes > 0
		switch {
		case stutters:
			ep.means = []summary.Diagnosis{Stutter}
		case uneven && swings.Count == 0:
			ep.means = []summary.Diagnosis{Uneven}
		}
		out = append(out, ep)
	}
	if uneven && swings.Count > 0 {
		out = append(out, e.uneven(swings))
	}
	return out
}

func (e *Evidence) uneven(s cause.Swings) episode {
	text := fmt.Sprintf("Frames keep changing their length: %.0f%% take longer than the one before.", units.Percent(s.Count, e.m.Frames))
	if !e.ordered {
		text = "Frames differ in length; this file does not say in what order."
		if s.LongMs > 0 {
			text = fmt.Sprintf("Many frames take %.0f ms and many %.0f; this file does not say in what order.", s.ShortMs, s.LongMs)
		}
	}
	ep := episode{means: []summary.Diagnosis{Uneven}, Episode: summary.Episode{Kind: summary.UnevenEpisode, Count: s.Count, Text: text, Brief: "uneven frames"}}
	if s.LostS > 0 {
		ep.LostS = lost(s.LostS)
	}
	if e.ordered {
		e.place(&ep, s.FirstS, s.LastS)
	}
	return ep
}

// group tells of hitches or frozen frames with one cause, by the worst of them.
func (e *Evidence) group(g cause.Group, kind summary.EpisodeKind, noun string) episode {
	h := g.Worst
	length := fmt.Sprintf("%.0f ms", h.Ms)
	if h.AtS == untimed && h.Ms > 34 {
		length = e.basis.FrameTime(math.Max(units.Millis(frames.BucketOf(units.FromMillis(h.Ms)).LabelTime()), maybe.If(h.Ms > 1000 || e.basis == frames.Exact, h.Ms)), 0)
	}
	what, brief, why := fmt.Sprintf("A %s of %s.", noun, length), length+" "+noun, h.Gist()
	if g.Count > 1 {
		what, brief = fmt.Sprintf("%s, the longest of %s", words.Plural(g.Count, noun), length), words.Plural(g.Count, noun)
		if h.AtS != untimed && words.At(h.AtS) != words.At(g.FirstS) {
			what += " at " + words.At(h.AtS)
		}
		what += "."
	}
	advice := h.Advice()
	if h.Cause != cause.Unknown || h.Screenshot {
		brief += ": " + h.Brief()
	} else if e.MayRest && frames.MayBeSpike(units.FromMillis(h.Ms)) {
		advice = RestAdvice
	}
	ep := episode{Episode: summary.Episode{Kind: kind, Count: g.Count, LostS: lost(g.LostS), Cause: &h.Cause, Text: sentences(what, why, advice), Brief: brief}}
	if h.Cause != cause.Unknown {
		ep.Thread = h.Thread
	}
	if g.FirstS != untimed {
		e.place(&ep, g.FirstS, g.LastS)
	}
	return ep
}

// freezes takes a pause for one too, since it cannot be told from a hang. The silence after the game's end is none.
func (e *Evidence) freezes() (out []episode) {
	for _, g := range e.Late.Groups {
		if g.Frozen {
			out = append(out, e.group(g, summary.FreezeEpisode, "freeze"))
			out[len(out)-1].felt, out[len(out)-1].means = true, []summary.Diagnosis{Freezes}
		}
	}
	silences := coll.Without(e.Pauses, func(p summary.Period) bool {
		return e.OpenFrame != nil && p.StartS >= e.OpenFrame.StartS-1 ||
			slices.ContainsFunc(e.Exits, func(x summary.Exit) bool { return x.AtS >= p.StartS-1 && x.AtS <= p.StartS+p.DurationS })
	})
	silence := func(all []summary.Period, what string, means ...summary.Diagnosis) {
		var seconds float64
		for _, p := range all {
			seconds += p.DurationS
		}
		ep := episode{felt: true, means: means, Episode: summary.Episode{
			Kind: summary.FreezeEpisode, Count: len(all), LostS: lost(seconds), Cause: new(cause.Unknown), Brief: fmt.Sprintf("no frames for %.1f s", seconds),
			Text: sentences(fmt.Sprintf(what, seconds)+": the game hung, or left the screen.", maybe.If(e.MayRest, RestAdvice)),
		}}
		e.place(&ep, all[0].StartS, all[len(all)-1].StartS+all[len(all)-1].DurationS)
		out = append(out, ep)
	}
	if n := len(silences); n > 0 {
		what := "No frame for %.1f s" + maybe.If(n > 1, fmt.Sprintf(", in %d pauses", n))
		silence(silences, what, maybe.If(!e.incomplete(), []summary.Diagnosis{Freezes})...)
	}
	if e.OpenFrame != nil {
		silence([]summary.Period{*e.OpenFrame}, "No frame for the last %.1f s", Freezes)
	}
	return out
}
