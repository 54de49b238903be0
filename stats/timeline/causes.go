package timeline

import (
	"sort"
	"time"

	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// CauseInputs is the timeline as the rules for causes see it.
func (t *Timeline) CauseInputs() *explain.Inputs {
	return &explain.Inputs{
		Log: t.Threads, Readings: &t.Readings, TargetFPS: t.Pacing.Target.FPS, Frames: t.Frames, Fences: t.fences, NextFrame: t.nextFrame, SceneStart: t.sceneStart, LongFrames: t.stalls,
	}
}

// Frames sums up the frames that end between two times: from their timestamps if those are complete there, else from the polls.
func (t *Timeline) Frames(from, to time.Duration) (f explain.FrameSum) {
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
	if f.Period = t.Pacing.Period(f.Period); f.Count > 0 {
		f.UsualMs = f.Ms / f.Count
	}
	if f.Spikes > 0 && 2*f.Spikes <= f.Count { // as frames.UsualMs, but with shares of frames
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

func addPolls(f *explain.FrameSum, polls []Batch, within span.Span) {
	polls = endingAfter(polls, within.From)
	for i := 0; i < len(polls) && polls[i].From < within.To; i++ {
		p := &polls[i]
		share := float64(within.Clip(span.Of(p.From, p.To)).Length()) / float64(max(p.length(), 1))
		f.Period, f.Count, f.Ms = p.Period, f.Count+share*float64(p.Frames), f.Ms+share*units.Millis(p.Elapsed)
		f.Spikes, f.SpikeMs = f.Spikes+share*float64(p.Spikes), f.SpikeMs+share*units.Millis(p.Spiked)
	}
}

// addExact takes spikes by the target's frame time, which unlike the pace does not change as the run goes on.
func (t *Timeline) addExact(f *explain.FrameSum, s *Batch, within span.Span) {
	if f.Period = s.Period; !frames.MayBeSpike(s.Worst) && s.From >= within.From && s.To <= within.To {
		f.Count, f.Ms = f.Count+float64(s.Frames), f.Ms+units.Millis(s.length())
		return
	}
	pace := units.FrameTimeAt(t.Pacing.Target.FPS)
	for end, d := range s.unpack() {
		if end > within.To {
			return
		}
		if end > within.From {
			f.Count, f.Ms = f.Count+1, f.Ms+units.Millis(d)
			if frames.IsSpike(d, pace) {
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

func (t *Timeline) fences(from, to, withFrameOf time.Duration) *explain.Fences {
	var f explain.Fences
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

// sceneStart passes over scenes that are too short to have a slow stretch of their own.
func (t *Timeline) sceneStart(at time.Duration) time.Duration {
	const shortest, reach = 2 * time.Second, 20
	later := t.Markers.after(at)
	for i := later - 1; i >= max(later-reach, 0); i-- {
		if i+1 == len(t.Markers) || t.Markers[i+1].From-t.Markers[i].From >= shortest {
			return t.Markers[i].From
		}
	}
	return 0
}

func (t *Timeline) stall(f longFrame) explain.LongFrame {
	s := explain.LongFrame{Span: f.Span, Length: f.time, Period: t.Pacing.Period(f.period), Polled: f.polled}
	for i := 0; i < len(t.Surfaces) && !f.polled; i++ {
		all := t.Surfaces[i].handoffs
		if j := sort.Search(len(all), func(j int) bool { return all[j].shown > f.To-time.Millisecond }); j < len(all) && all[j].shown < f.To+time.Millisecond {
			ms := func(v float32) time.Duration { return units.FromMillis(float64(v)) }
			s.Handoff = &sample.Handoff{Before: ms(all[j].before), Own: ms(all[j].own), GPU: ms(all[j].gpu)}
		}
	}
	return s
}

func (t *Timeline) stalls(from, to, over time.Duration) (out []explain.LongFrame) {
	t.within(span.Of(from, to), func(b *Batch) {
		if b.Worst <= over || b.Polled {
			return
		}
		for end, d := range b.unpack() {
			if d > over && end > from && end-d < to {
				out = append(out, t.stall(longFrame{span.Of(end-d, end), d, b.Period, false}))
			}
		}
	})
	return out
}
