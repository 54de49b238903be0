package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// FirstSegment names the part of a run before its first marker.
const FirstSegment = "start"

// WorstHitch is nil if no frame of the span is janky.
func (t *Timeline) WorstHitch(within span.Span) *cause.Hitch {
	var worst longFrame
	t.within(within, func(s *Batch) {
		if s.Worst <= worst.time {
			return
		}
		for f := range t.frames(s) {
			if long := f.long(); f.Time > worst.time && (span.Set{within}).Holds(long.Span) {
				worst = long
			}
		}
	})
	if worst.time <= t.Pacing.JankLimit(worst.period) {
		return nil
	}
	return new(t.explain(worst))
}

// ForCauses is the timeline as the rules for causes see it.
func (t *Timeline) ForCauses() *cause.Run {
	return &cause.Run{
		Log: t.Threads, Readings: &t.Readings, TargetFPS: t.Pacing.Target.FPS, Frames: t.Frames, Fences: t.fences, NextFrame: t.nextFrame,
	}
}

// Frames sums up the frames that end between two times: from their timestamps if those are complete there, else from the polls.
func (t *Timeline) Frames(from, to time.Duration) (f cause.Frames) {
	within := span.Of(from, to)
	for i := range t.Surfaces {
		h := &t.Surfaces[i]
		if h.needsPolls(within) {
			addPolls(&f, h.Polls, within)
			continue
		}
		for _, spans := range [][]Batch{h.exact, h.newest} {
			spans = endingAfter(spans, from)
			for j := 0; j < len(spans) && spans[j].From < to; j++ {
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

func (h *History) needsPolls(within span.Span) bool {
	polls := endingAfter(h.Polls, within.From)
	for i := 0; i < len(polls) && polls[i].From < within.To; i++ {
		if !h.covers(&polls[i]) {
			return true
		}
	}
	return false
}

func addPolls(f *cause.Frames, polls []Batch, within span.Span) {
	polls = endingAfter(polls, within.From)
	for i := 0; i < len(polls) && polls[i].From < within.To; i++ {
		p := &polls[i]
		share := float64(within.Clip(span.Of(p.From, p.To)).Length()) / float64(max(p.length(), 1))
		f.Count, f.Ms = f.Count+share*float64(p.Frames), f.Ms+share*units.Millis(p.Elapsed)
		f.Spikes, f.SpikeMs = f.Spikes+share*float64(p.Spikes), f.SpikeMs+share*units.Millis(p.Spiked)
	}
}

// addExact takes spikes by the target's frame time, which unlike the pace does not change as the run goes on.
func (t *Timeline) addExact(f *cause.Frames, s *Batch, within span.Span) {
	if s.Worst <= frames.SpikeLimit && s.From >= within.From && s.To <= within.To {
		f.Count, f.Ms = f.Count+float64(s.Frames), f.Ms+units.Millis(s.length())
		return
	}
	limit := frames.SpikeOver(units.FrameTimeAt(t.Pacing.Target.FPS))
	for end, d := range s.unpack() {
		if end > within.To {
			return
		}
		if end > within.From {
			f.Count, f.Ms = f.Count+1, f.Ms+units.Millis(d)
			if d > limit {
				f.Spikes, f.SpikeMs = f.Spikes+1, f.SpikeMs+units.Millis(d)
			}
		}
	}
}

func (t *Timeline) nextFrame(after time.Duration) time.Duration {
	next := span.All.To
	for i := range t.Surfaces {
		h := &t.Surfaces[i]
		for _, spans := range [][]Batch{h.exact, h.newest, h.Polls} {
			if later := endingAfter(spans, after); len(later) > 0 {
				next = min(next, later[0].From)
			}
		}
	}
	return next
}

func (t *Timeline) fences(from, to, withFrameOf time.Duration) *cause.Fences {
	var f cause.Fences
	var weight float64
	for i := range t.Surfaces {
		polls := endingAfter(t.Surfaces[i].Polls, from)
		for j := 0; j < len(polls) && polls[j].From < to; j++ {
			if p := &polls[j]; p.FenceMs >= 0 && p.Worst >= withFrameOf {
				overlap := span.Of(from, to).Clip(span.Of(p.From, p.To)).Length().Seconds()
				f.MeanMs, f.WorstMs, weight = f.MeanMs+overlap*float64(p.FenceMs), max(f.WorstMs, float64(p.WorstFenceMs)), weight+overlap
			}
		}
	}
	if weight <= 0 {
		return nil
	}
	f.MeanMs /= weight
	return &f
}

// SegmentAt is nil in a run without markers.
func (t *Timeline) SegmentAt(at time.Duration) *string {
	switch later := sort.Search(len(t.Markers), func(i int) bool { return t.Markers[i].From > at }); {
	case len(t.Markers) == 0:
		return nil
	case later == 0:
		return new(FirstSegment)
	default:
		return new(t.Markers[later-1].Text)
	}
}

// HitchesListed is the number of hitches in a summary.
const HitchesListed = 20

// Hitches returns the n longest janky frames, longest first, with their causes.
func (t *Timeline) Hitches(n int) []cause.Hitch {
	var long []longFrame
	for i := range t.Surfaces {
		h := &t.Surfaces[i]
		long = append(long, h.longestExact...)
		for _, f := range h.longestPolled {
			// The two resolutions place a frame a little differently.
			known := func(e longFrame) bool {
				return e.To > f.From-time.Second && e.From < f.To+time.Second && frames.BucketOf(e.time)+1 >= frames.BucketOf(f.time)
			}
			if t.Basis == frames.Timestats && !h.covers(&Batch{From: f.From, To: f.To}) && !slices.ContainsFunc(h.longestExact, known) {
				long = append(long, f)
			}
		}
	}
	long = slices.DeleteFunc(long, func(f longFrame) bool { return f.time <= t.Pacing.JankLimit(f.period) })
	slices.SortStableFunc(long, func(a, b longFrame) int { return cmp.Compare(b.time, a.time) })
	out := []cause.Hitch{}
	for _, f := range long[:min(len(long), n)] {
		out = append(out, t.explain(f))
	}
	return out
}

// FrameOf returns the bar of one of the Hitches.
func (t *Timeline) FrameOf(h cause.Hitch) Frame {
	return t.Columns(units.FromMillis(1000*h.AtS+h.Ms/2), units.FromMillis(h.Ms*3/4), 1)[0]
}

// Explain returns the cause of a bar of the timeline. It is false for one that is not janky.
func (t *Timeline) Explain(f Frame) (cause.Hitch, bool) {
	if f.Time <= t.Pacing.JankLimit(f.Period) {
		return cause.Hitch{}, false
	}
	return t.explain(f.long()), true
}

func (f Frame) long() longFrame {
	return longFrame{span.Of(f.At-max(f.Time, f.PollTime), f.At), f.Time, f.Period, f.PollFrames > 0}
}

func (t *Timeline) explain(f longFrame) cause.Hitch {
	h := cause.TooShort()
	if t.Traced != nil {
		h = t.tracedCause(f)
	} else if f.time > frames.SpikeOver(t.Pacing.Pace(f.period)) {
		h = t.ForCauses().Explain(cause.Spike{From: f.From, To: f.To, Length: f.time})
	}
	// Of a poll's frame, only the middle of the poll is known.
	middle := (f.From + f.To) / 2
	h.AtS, h.Ms, h.Segment = units.Seconds(max(middle-f.time/2, 0)), units.RoundMs(f.time), t.SegmentAt(middle)
	return h
}

// MostTraced bounds the hitches and the rests that a trace is searched for, longest first.
const MostTraced = 200

// TracedHitch is the cause of the frame that ends at a time in the run.
type TracedHitch struct {
	End time.Duration
	cause.Hitch
}

// tracedCause allows for the rounding of a timeline's frame times.
func (t *Timeline) tracedCause(f longFrame) cause.Hitch {
	if i := sort.Search(len(t.Traced), func(i int) bool { return t.Traced[i].End > f.To-f.time/2 }); i < len(t.Traced) && t.Traced[i].End < f.To+f.time/2 {
		return t.Traced[i].Hitch
	}
	return cause.Hitch{Cause: cause.Unknown, Evidence: fmt.Sprintf("only a trace's %d longest hitches are looked into.", MostTraced)}
}
