package stats

import (
	"cmp"
	"slices"

	"frametop/stats/stack"
)

// Causes says where to look. A part that was not measured is nil, and NotMeasured says why.
type Causes struct {
	Blame                 *Blame          `json:"blame"`
	DroppedFrames         *int            `json:"dropped_frames"`
	LateAcquireFrames     *int            `json:"late_acquire_frames"`
	BadDesiredPresent     *int            `json:"bad_desired_present_frames"`
	GPUCompositionPercent *float64        `json:"gpu_composition_percent"` // of the whole display's frames
	PostToAcquire         *Percentiles    `json:"post_to_acquire"`         // bucket labels
	PostToPresent         *Percentiles    `json:"post_to_present"`
	JankTypes             []JankCount     `json:"jank_types"`
	JankStacks            []JankStack     `json:"jank_stacks"`
	JankNote              *string         `json:"jank_note"` // why those counts differ from the frame times'
	CallStacks            []stack.Cluster `json:"call_stacks"`
	Samples               *SampleCounts   `json:"samples"`
	NotMeasured           NotMeasured     `json:"not_measured"`
}

// NotMeasured holds a reason for each part that is missing.
type NotMeasured struct {
	Blame      string `json:"blame,omitempty"`
	Pipeline   string `json:"pipeline,omitempty"`
	Stages     string `json:"stages,omitempty"`
	JankStacks string `json:"jank_stacks,omitempty"`
	CallStacks string `json:"call_stacks,omitempty"`
}

// Blame is Android's own verdict on the frames that it could follow. One frame can have several causes.
type Blame struct {
	TimelineFrames int     `json:"timeline_frames"`
	JankyFrames    int     `json:"janky_frames"`
	Causes         []Cause `json:"causes"` // most frames first
}

// Cause is a reason and the number of frames that it is given for.
type Cause struct {
	Cause  string `json:"cause"`
	Frames int    `json:"frames"`
}

var blameNames = []struct {
	counter Counter
	name    string
}{
	{BlameApp, "app deadline"},
	{BlameCompositorCPU, "SurfaceFlinger CPU"},
	{BlameCompositorGPU, "SurfaceFlinger GPU"},
	{BlameDisplay, "display"},
	{BlameScheduling, "scheduling"},
	{BlamePrediction, "prediction error"},
	{BlameBufferStuffing, "buffer stuffing"},
}

func (h *Histogram) percentiles() *Percentiles {
	return h.bins(DefaultPeriod).percentiles(h.Worst().labelTime())
}

func (s *Session) causes(total *surface, render *renderTally, kind LayerKind) Causes {
	counters := &total.counters
	c := Causes{
		DroppedFrames:     counters.optional(Dropped),
		LateAcquireFrames: counters.optional(LateAcquire),
		BadDesiredPresent: counters.optional(BadDesiredPresent),
		PostToAcquire:     total.postToAcquire.percentiles(),
		PostToPresent:     total.postToPresent.percentiles(),
	}
	// A counter that this version cannot move says 0 whatever happens. A saved dump names no version,
	// but shows by its blame counters that it is 12 or later.
	_, modern := counters.Get(TimelineFrames)
	unknown := modern && s.phone.SDK == 0
	if (unknown || s.phone.stallsOnDrop()) && *orZero(c.DroppedFrames) == 0 {
		c.DroppedFrames = nil
	}
	if (unknown || s.phone.SDK >= sdk14) && *orZero(c.BadDesiredPresent) == 0 {
		c.BadDesiredPresent = nil
	}
	frames, _ := s.display.Get(DisplayFrames)
	if gpu, ok := s.display.Get(GPUComposited); ok && frames > 0 {
		c.GPUCompositionPercent = new(min(100, percent(gpu, frames)))
	}
	if c.DroppedFrames == nil && c.PostToPresent == nil && c.PostToAcquire == nil && c.GPUCompositionPercent == nil {
		c.NotMeasured.Pipeline = "it takes timestats' counters, and there are none here"
	}

	switch followed, printed := counters.Get(TimelineFrames); {
	case followed > 0:
		c.Blame = &Blame{TimelineFrames: followed, JankyFrames: counters.values[TimelineJanky]}
		for _, b := range blameNames {
			if n, ok := counters.Get(b.counter); ok {
				c.Blame.Causes = append(c.Blame.Causes, Cause{b.name, n})
			}
		}
		slices.SortStableFunc(c.Blame.Causes, func(a, b Cause) int { return cmp.Compare(b.Frames, a.Frames) })
	case printed:
		c.NotMeasured.Blame = "the layer's frames carry no vsync token, as is usual for games"
	default:
		c.NotMeasured.Blame = "it takes timestats from Android 12 or later"
	}

	switch {
	case render == nil && s.opts.Source.live():
		c.NotMeasured.Stages = stagesNotAskedFor
	case render == nil:
		c.NotMeasured.Stages = "they come from dumpsys gfxinfo"
	case render.frames == 0 && render.totals != nil && s.opts.Source == FromGfxinfo:
		c.NotMeasured.Stages = "the dump has totals only; add framestats to the command"
	case render.frames == 0 && kind == SurfaceView:
		c.NotMeasured.Stages = "the app draws into a SurfaceView, which the UI toolkit does not see"
	case render.frames == 0:
		c.NotMeasured.Stages = "gfxinfo listed no frames"
	}
	c.NotMeasured.JankStacks = stacksNeedATrace
	return c
}
