package explain

import (
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// window is the unit in which slow stretches are found: the time of one reading of the threads, or a second without one.
type window struct {
	span.Span
	frames FrameSum
	load   *reading // nil if the threads were not read
	roles  threads.Roles
	slow   bool
	bottleneck
	usage // empty unless the window was judged
}

// bottleneck is what the windows of one slow stretch have in common.
type bottleneck struct {
	bound      cause.Cause
	thread     string  // if the bound is CPU or Starved
	limited    bool    // the clock of the slow part is held down
	displayHz  float64 // of a display that is the limit
	sceneStart time.Duration
}

// hints are what the judging of a window takes from earlier windows.
type hints struct {
	// named is the thread that the stretch has named so far. It stays named while another is about as much to blame.
	named string
	// limitedUntil bridges short breaks in a clock limit, which comes and goes as the phone cools and warms.
	limitedUntil time.Duration
}

// cutWindow returns the window that begins at a time, with its frames and its reading.
func (in *Inputs) cutWindow(at time.Duration) window {
	const (
		slack   = 400 * time.Millisecond // by which a window may differ from a reading
		longest = 5 * time.Second        // a longer reading may be of several scenes
	)
	w := window{Span: span.Of(at, at+time.Second), bottleneck: bottleneck{bound: cause.Unknown}}
	if i := in.Log.indexAfter(at + slack); i < len(in.Log.readings) {
		switch r := &in.Log.readings[i]; {
		case r.to-r.from > longest:
		case r.from <= at+slack:
			w.load = r
			w.To = r.to
		case r.from < w.To+slack: // so that the next window begins with the reading
			w.To = r.from
		}
	}
	w.frames = in.Frames(w.From, w.To)
	w.roles = in.Log.roles.at(w.Middle())
	return w
}

// skipSilence returns a time shortly before the next frame, since a silence can last for days.
func (in *Inputs) skipSilence(at, until time.Duration) time.Duration {
	silence := min(in.NextFrame(at), until) - at
	return at + max(0, silence-time.Second).Truncate(time.Second)
}

// windowAt is cutWindow, and judges the window if it is slow.
func (in *Inputs) windowAt(at time.Duration, earlier hints) window {
	w := in.cutWindow(at)
	w.slow = w.frames.Count >= FewestForRate && frames.FallsShort(w.frames.usualFPS(), in.TargetFPS)
	if !w.slow {
		return w
	}
	w.sceneStart = in.SceneStart((w.From + w.To) / 2)
	if !w.hiddenBySpikes() {
		in.judge(&w, earlier)
	}
	return w
}

// hiddenBySpikes reports whether the work of spikes would pass for that of the frames around them.
func (w *window) hiddenBySpikes() bool {
	littleInSpikes := w.frames.SpikeMs < w.frames.Ms/10
	spikesAreUsual := 2*w.frames.Spikes > w.frames.Count
	return !littleInSpikes && !spikesAreUsual
}

// level is how close a thread or the GPU comes to holding the game back.
type level int

const (
	levelUnknown level = iota
	levelFar
	levelNear
	levelFull
)

// judge fills in a window's usage and its bottleneck.
func (in *Inputs) judge(w *window, earlier hints) {
	w.budgetMs = 1000 / in.TargetFPS
	w.periodMs = units.Millis(w.frames.Period)
	w.frameMs = w.meanOf(w.frames.Ms / w.frames.Count)
	in.readGPU(w)
	var busiest threadLevel
	if w.load != nil {
		busiest = w.weighThreads(earlier.named)
	}

	w.displayHz = slowDisplay(w.frames, in.TargetFPS)
	w.bound = in.findBound(w, busiest)
	if w.bound == cause.CPU || w.bound == cause.Starved {
		w.thread = busiest.label()
	}
	w.limitPercent = in.clockLimit(w, busiest)
	w.limited = w.limitPercent.known() && (w.limitCostsFrames(w.bound) || w.From < earlier.limitedUntil)
}

// findBound holds the rules for a slow stretch, in order. usage.finding then picks the numbers that are given for each bound.
func (in *Inputs) findBound(w *window, busiest threadLevel) cause.Cause {
	gpu := w.gpuLevel()
	// A thread with time to spare may need too long for the target, and still not be what makes the game this slow.
	mayWaitForGPU := busiest.share < cpuNear && w.gpuNearlyFull()
	switch {
	case w.displayHz > 0:
		return cause.Waiting
	case gpu == levelFull && busiest.level == levelFull && w.gpuMayOnlyBeSlowed():
		return cause.Unknown
	case gpu == levelFull: // before the threads, since a thread may spin while it waits for the GPU
		return cause.GPU
	case busiest.starved:
		return cause.Starved
	case busiest.level == levelFull && !mayWaitForGPU:
		return cause.CPU
	case busiest.level == levelFar && gpu == levelFar && w.threadsAreRuledOut() && !in.mayBeStarved(w):
		return cause.Waiting
	}
	return cause.Unknown
}

// slowDisplay is the rate of a display that is too slow for the target, if the game draws at nearly every refresh. Otherwise it is 0.
func slowDisplay(sum FrameSum, targetFPS float64) float64 {
	const nearlyEvery = 0.95
	hz := math.Round(units.Hertz(sum.Period))
	if sum.Period > 0 && frames.FallsShort(hz, targetFPS) && sum.usualFPS() >= nearlyEvery*hz {
		return hz
	}
	return 0
}

// mayBeStarved reports whether a thread may have waited for a core without that being read.
func (in *Inputs) mayBeStarved(w *window) bool {
	const crowded = 45 // percent of all cores: from here a thread may have to wait for one
	if w.busiest.waitedMs.known() {
		return false
	}
	system := in.seriesMean(series.SystemCPU, w.Span)
	return system == nil || *system >= crowded
}

// clockLimit is the limit on the clock of the part that holds the game back, in percent of its top.
func (in *Inputs) clockLimit(w *window, busiest threadLevel) mean {
	switch {
	case w.bound == cause.GPU:
		return w.meanIfRead(in.seriesMean(series.GPULimit, w.Span))
	case w.bound == cause.CPU && busiest.limit > 0:
		return w.meanOf(float64(busiest.limit))
	case w.bound == cause.CPU:
		return w.meanIfRead(in.seriesMean(series.CPULimit, w.Span))
	}
	return mean{}
}

// seriesMean is nil unless the series was read for most of the time.
func (in *Inputs) seriesMean(name series.Name, over span.Span) *float64 {
	return in.Readings.Track(name).Mean(over.From, over.To)
}

// meanOf gives a value the window's length as its weight.
func (w *window) meanOf(value float64) mean { return weighted(value, w.Length().Seconds()) }

func (w *window) meanIfRead(value *float64) mean {
	if value == nil {
		return mean{}
	}
	return w.meanOf(*value)
}
