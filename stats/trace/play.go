package trace

import (
	"fmt"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/units"
)

// play returns the session to report on. A game goes by the timestamps of the live run, which no other layer can shorten.
// Any other app goes by the trace's frames, which tell a rest from a hitch.
func (a *analysis) play(opts sample.Options) (*session.Session, error) {
	if err := a.checkRests(); err != nil {
		return nil, err
	}
	isGame := !a.layer.ownFrames || a.hasEngine()
	if a.Beside != nil && isGame {
		a.layer.takeLiveFrames()
		return a.Beside.Session, nil
	}
	a.layer.includeTrigger()
	played := a.layer.play(opts)
	if a.Beside == nil {
		return played, nil
	}
	err := a.Beside.Readings(func(next sample.Sample) {
		next.At = 0 // the trace says how long the run was, and each reading has a time of its own
		played.Add(next)
	})
	return played, err
}

// play feeds the presentations to a new session.
func (l *followed) play(opts sample.Options) *session.Session {
	const startAndStop = 2 * time.Second // by which a trace may be shorter than the time that it was given
	l.warnOfLimits()
	if l.Capture.CutOff || l.Capture.Asked > l.end-l.start+startAndStop {
		opts.Duration = l.Capture.Asked
	}
	opts.Source = sample.FromTrace // also for the simulated phone, since these frames were not polled
	opts.RestsMarked = l.ownFrames
	played := session.New(opts)
	for _, h := range l.Holes {
		gap := sample.Event{Kind: sample.EventGap, Since: h.From - l.start, Text: "Perfetto's buffer was too small, and lost the frames"}
		played.Add(sample.Sample{At: h.To - l.start, Events: []sample.Event{gap}})
	}
	played.Add(sample.Sample{At: l.end - l.start, Started: l.Started, Phone: &l.Phone, Events: l.events, Presents: l.presents()})
	return played
}

// warnOfLimits says what a trace's frames cannot tell.
func (l *followed) warnOfLimits() {
	l.warn("A trace names no refresh rate; it is inferred from the display's frames.")
	if !l.ownFrames {
		l.warn("Frame times are the whole display's: the app has too few surface frames in the trace, " +
			"as is usual for a SurfaceView game. Another layer that draws during a hitch makes it look shorter.")
	}
	var longestRest time.Duration
	for _, p := range l.presented {
		longestRest = max(longestRest, p.rest)
	}
	if frames.MayBeSpike(longestRest) {
		l.warn(fmt.Sprintf("Times in which the app asked for no frame are left out as rests; the longest is %.0f ms. "+
			"A hitch of an unknown engine that draws into a TextureView would look the same.", units.Millis(longestRest)))
	}
}

// presents groups the intervals. A group ends at a hole, at a change of the refresh rate, and where a rest begins or ends.
func (l *followed) presents() []sample.Presents {
	var groups []sample.Presents
	afterGap := false
	add := func(part span.Span, resting bool) {
		period := l.periodAt(part.To)
		last := len(groups) - 1
		continues := last >= 0 && !afterGap && groups[last].Period == period && groups[last].Resting == resting
		if !continues {
			next := sample.Presents{Surface: l.name, Period: period, Start: part.From - l.start, AfterGap: afterGap, Resting: resting}
			groups = append(groups, next)
		}
		group := &groups[len(groups)-1]
		group.Intervals = append(group.Intervals, part.Length())
		afterGap = false
	}
	for i := 1; i < len(l.presented); i++ {
		if l.inHole(i) {
			afterGap = true
			continue
		}
		interval := l.interval(i)
		restEnd := interval.From + l.presented[i].rest
		if restEnd > interval.From {
			add(span.Of(interval.From, restEnd), true)
		}
		if restEnd < interval.To {
			add(span.Of(restEnd, interval.To), false)
		}
	}
	return groups
}
