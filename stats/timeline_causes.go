package stats

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
)

// causes is the timeline as the rules for causes see it.
func (t *Timeline) causes() *cause.Run {
	return &cause.Run{
		Log: t.Threads, Readings: &t.Readings, TargetFPS: t.pacing.target.fps, Frames: t.Frames, Fences: t.fences, NextFrame: t.nextFrame,
	}
}

// Frames sums up the frames that end between two times: from their timestamps if those are complete there, else from the polls.
func (t *Timeline) Frames(from, to time.Duration) (f cause.Frames) {
	within := stretch{from, to}
	for i := range t.surfaces {
		h := &t.surfaces[i]
		if h.needsPolls(within) {
			addPolls(&f, h.polls, within)
			continue
		}
		for _, spans := range [][]span{h.exact, h.newest} {
			spans = endingAfter(spans, from)
			for j := 0; j < len(spans) && spans[j].from < to; j++ {
				t.addExact(&f, &spans[j], within)
			}
		}
	}
	if f.Count > 0 {
		f.UsualMs = f.Ms / f.Count
	}
	if f.Spikes > 0 && 2*f.Spikes <= f.Count { // as usualMs, but with shares of frames
		f.UsualMs = (f.Ms - f.SpikeMs) / (f.Count - f.Spikes)
	}
	return f
}

func (h *history) needsPolls(within stretch) bool {
	polls := endingAfter(h.polls, within.from)
	for i := 0; i < len(polls) && polls[i].from < within.to; i++ {
		if !h.covers(&polls[i]) {
			return true
		}
	}
	return false
}

func addPolls(f *cause.Frames, polls []span, within stretch) {
	polls = endingAfter(polls, within.from)
	for i := 0; i < len(polls) && polls[i].from < within.to; i++ {
		p := &polls[i]
		share := float64(within.clip(stretch{p.from, p.to}).length()) / float64(max(p.length(), 1))
		f.Count, f.Ms = f.Count+share*float64(p.frames), f.Ms+share*Millis(p.elapsed)
		f.Spikes, f.SpikeMs = f.Spikes+share*float64(p.spikes), f.SpikeMs+share*Millis(p.spiked)
	}
}

// addExact takes spikes by the target's frame time, which unlike the pace does not change as the run goes on.
func (t *Timeline) addExact(f *cause.Frames, s *span, within stretch) {
	if s.worst <= spikeLimit && s.from >= within.from && s.to <= within.to {
		f.Count, f.Ms = f.Count+float64(s.frames), f.Ms+Millis(s.length())
		return
	}
	limit := spikeOver(frameTimeAt(t.pacing.target.fps))
	for end, d := range s.unpack() {
		if end > within.to {
			return
		}
		if end > within.from {
			f.Count, f.Ms = f.Count+1, f.Ms+Millis(d)
			if d > limit {
				f.Spikes, f.SpikeMs = f.Spikes+1, f.SpikeMs+Millis(d)
			}
		}
	}
}

func (t *Timeline) nextFrame(after time.Duration) time.Duration {
	next := everything.to
	for i := range t.surfaces {
		h := &t.surfaces[i]
		for _, spans := range [][]span{h.exact, h.newest, h.polls} {
			if later := endingAfter(spans, after); len(later) > 0 {
				next = min(next, later[0].from)
			}
		}
	}
	return next
}

func (t *Timeline) fences(from, to, withFrameOf time.Duration) *cause.Fences {
	var f cause.Fences
	var weight float64
	for i := range t.surfaces {
		polls := endingAfter(t.surfaces[i].polls, from)
		for j := 0; j < len(polls) && polls[j].from < to; j++ {
			if p := &polls[j]; p.fenceMs >= 0 && p.worst >= withFrameOf {
				overlap := stretch{from, to}.clip(stretch{p.from, p.to}).length().Seconds()
				f.MeanMs, f.WorstMs, weight = f.MeanMs+overlap*float64(p.fenceMs), max(f.WorstMs, float64(p.worstFenceMs)), weight+overlap
			}
		}
	}
	if weight <= 0 {
		return nil
	}
	f.MeanMs /= weight
	return &f
}

// segmentAt is nil in a run without markers.
func (t *Timeline) segmentAt(at time.Duration) *string {
	switch later := sort.Search(len(t.markers), func(i int) bool { return t.markers[i].From > at }); {
	case len(t.markers) == 0:
		return nil
	case later == 0:
		return new(firstSegment)
	default:
		return new(t.markers[later-1].Text)
	}
}

// HitchesListed is the number of hitches in a summary.
const HitchesListed = 20

// Hitches returns the n longest janky frames, longest first, with their causes.
func (t *Timeline) Hitches(n int) []cause.Hitch {
	var long []longFrame
	for i := range t.surfaces {
		h := &t.surfaces[i]
		long = append(long, h.longestExact...)
		for _, f := range h.longestPolled {
			// The two resolutions place a frame a little differently.
			known := func(e longFrame) bool {
				return e.to > f.from-time.Second && e.from < f.to+time.Second && BucketOf(e.time)+1 >= BucketOf(f.time)
			}
			if t.basis == Timestats && !h.covers(&span{from: f.from, to: f.to}) && !slices.ContainsFunc(h.longestExact, known) {
				long = append(long, f)
			}
		}
	}
	long = slices.DeleteFunc(long, func(f longFrame) bool { return f.time <= t.pacing.jankLimit(f.period) })
	slices.SortStableFunc(long, func(a, b longFrame) int { return cmp.Compare(b.time, a.time) })
	out := []cause.Hitch{}
	for _, f := range long[:min(len(long), n)] {
		out = append(out, t.explain(f))
	}
	return out
}

// FrameOf returns the bar of one of the Hitches.
func (t *Timeline) FrameOf(h cause.Hitch) Frame {
	return t.Columns(fromMillis(1000*h.AtS+h.Ms/2), fromMillis(h.Ms*3/4), 1)[0]
}

// Explain returns the cause of a bar of the timeline. It is false for one that is not janky.
func (t *Timeline) Explain(f Frame) (cause.Hitch, bool) {
	if f.Time <= t.pacing.jankLimit(f.Period) {
		return cause.Hitch{}, false
	}
	return t.explain(f.long()), true
}

func (f Frame) long() longFrame {
	return longFrame{stretch{f.At - max(f.Time, f.PollTime), f.At}, f.Time, f.Period, f.PollFrames > 0}
}

func (t *Timeline) explain(f longFrame) cause.Hitch {
	h := cause.TooShort()
	if t.traced != nil {
		h = t.tracedCause(f)
	} else if f.time > spikeOver(t.pacing.pace(f.period)) {
		h = t.causes().Explain(cause.Spike{From: f.from, To: f.to, Length: f.time})
	}
	// Of a poll's frame, only the middle of the poll is known.
	middle := (f.from + f.to) / 2
	h.AtS, h.Ms, h.Segment = seconds(max(middle-f.time/2, 0)), roundMs(f.time), t.segmentAt(middle)
	return h
}
