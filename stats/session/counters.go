package session

import (
	"cmp"
	"slices"

	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/render"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

var blameNames = []struct {
	counter sample.Counter
	name    string
}{
	{sample.BlameApp, "app deadline"},
	{sample.BlameCompositorCPU, "SurfaceFlinger CPU"},
	{sample.BlameCompositorGPU, "SurfaceFlinger GPU"},
	{sample.BlameDisplay, "display"},
	{sample.BlameScheduling, "scheduling"},
	{sample.BlamePrediction, "prediction error"},
	{sample.BlameBufferStuffing, "buffer stuffing"},
}

func (s *Session) causes(total *layer.Totals, rendered *render.Tally, kind sample.LayerKind) summary.Causes {
	counters := &total.Counters
	c := summary.Causes{
		DroppedFrames:     counters.Optional(sample.Dropped),
		LateAcquireFrames: counters.Optional(sample.LateAcquire),
		BadDesiredPresent: counters.Optional(sample.BadDesiredPresent),
		PostToAcquire:     total.PostToAcquire.Percentiles(),
		PostToPresent:     total.PostToPresent.Percentiles(),
	}
	// A counter that this version cannot move says 0 whatever happens. A saved dump names no version,
	// but shows by its blame counters that it is 12 or later.
	_, modern := counters.Get(sample.TimelineFrames)
	unknown := modern && s.phone.SDK == 0
	if (unknown || s.phone.StallsOnDrop()) && maybe.Value(c.DroppedFrames) == 0 {
		c.DroppedFrames = nil
	}
	if (unknown || s.phone.IgnoresPresentTimes()) && maybe.Value(c.BadDesiredPresent) == 0 {
		c.BadDesiredPresent = nil
	}
	frames, _ := s.display.Get(sample.DisplayFrames)
	if gpu, ok := s.display.Get(sample.GPUComposited); ok && frames > 0 {
		c.GPUCompositionPercent = new(min(100, units.Percent(gpu, frames)))
	}
	if c.DroppedFrames == nil && c.PostToPresent == nil && c.PostToAcquire == nil && c.GPUCompositionPercent == nil {
		c.NotMeasured.Pipeline = "it takes timestats' counters, and there are none here"
	}

	switch followed, printed := counters.Get(sample.TimelineFrames); {
	case followed > 0:
		c.Blame = &summary.Blame{TimelineFrames: followed, JankyFrames: maybe.Value(counters.Optional(sample.TimelineJanky))}
		for _, b := range blameNames {
			if n, ok := counters.Get(b.counter); ok {
				c.Blame.Causes = append(c.Blame.Causes, summary.Cause{Cause: b.name, Frames: n})
			}
		}
		slices.SortStableFunc(c.Blame.Causes, func(a, b summary.Cause) int { return cmp.Compare(b.Frames, a.Frames) })
	case printed:
		c.NotMeasured.Blame = "the layer's frames carry no vsync token, as is usual for games"
	default:
		c.NotMeasured.Blame = "it takes timestats from Android 12 or later"
	}

	switch {
	case rendered == nil && s.opts.Source.Traits().Live:
		c.NotMeasured.Stages = "gfxinfo runs inside the app, so it is read only with --stages or the Causes tab"
	case rendered == nil:
		c.NotMeasured.Stages = "they come from dumpsys gfxinfo"
	case rendered.Frames == 0 && rendered.Totals != nil && s.opts.Source == sample.FromGfxinfo:
		c.NotMeasured.Stages = "the dump has totals only; add framestats to the command"
	case rendered.Frames == 0 && kind == sample.SurfaceView:
		c.NotMeasured.Stages = "the app draws into a SurfaceView, which the UI toolkit does not see"
	case rendered.Frames == 0:
		c.NotMeasured.Stages = "gfxinfo listed no frames"
	}
	c.NotMeasured.JankStacks = "they come from a Perfetto trace; see frametop trace"
	return c
}
