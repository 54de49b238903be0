package explain

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/units"
)

// verdict is what the windows of one slow stretch have in common.
type verdict struct {
	bound   cause.Cause
	thread  string        // for the CPU, and one that is starved
	limited bool          // the clock of what holds the game back is held down
	scene   time.Duration // when it began
}

// window is the time of one reading of the threads, or a second without one.
type window struct {
	from, to time.Duration
	frames   FrameSum
	slow     bool
	verdict
	load *reading // nil if the threads were not read
	evidence
}

func (w *window) fps() float64 { return 1000 / w.frames.UsualMs }

// before is what a window's verdict takes from earlier ones.
type before struct {
	favoured     string        // a thread that is to blame together with another stays the one that is named
	calm         *reading      // the last reading at which no helper held the game back, if any
	limitedUntil time.Duration // a limit comes and goes as the phone cools and warms
}

// windowAt judges the window that begins at a time.
func (r *Inputs) windowAt(at time.Duration, earlier before) window {
	const slack, longest = 400 * time.Millisecond, 5 * time.Second
	w := window{from: at, to: at + time.Second, verdict: verdict{bound: cause.Unknown}}
	if i := r.Log.after(at + slack); i < len(r.Log.samples) {
		switch s := &r.Log.samples[i]; {
		case s.to-s.from > longest:
		case s.from <= at+slack:
			w.load, w.to = s, s.to
		case s.from < w.to+slack:
			w.to = s.from
		}
	}
	const fewest = 3 // frames: fewer are a freeze, not a rate
	w.frames = r.Frames(w.from, w.to)
	if w.slow = w.frames.Count >= fewest && frames.FallsShort(w.fps(), r.TargetFPS); !w.slow {
		return w
	}
	w.scene = r.Scene((w.from + w.to) / 2)
	// A spike's work would pass for that of the frames around it.
	if w.frames.SpikeMs < w.frames.Ms/10 || 2*w.frames.Spikes > w.frames.Count {
		r.judge(&w, earlier)
	}
	return w
}

// level is how close something comes to holding the game back.
type level int

const (
	unmeasured level = iota
	far
	near
	full
)

// judge takes the GPU first, since a thread may spin while it waits for the GPU.
func (r *Inputs) judge(w *window, earlier before) {
	const crowded = 45 // percent of all cores: from here a thread may have to wait for one
	seconds := (w.to - w.from).Seconds()
	w.budgetMs, w.periodMs, w.frameMs = 1000/r.TargetFPS, units.Millis(w.frames.Period), meanOf(new(w.frames.Ms/w.frames.Count), seconds)
	r.weighGPU(w)
	gpu, cpu, limit := w.gpuLevel(), threadFinding{}, (*float64)(nil)
	if w.load != nil {
		cpu = w.weighThreads(earlier)
	}
	switch {
	case gpu == full:
		w.bound, limit = cause.GPU, r.Readings.Track(series.GPULimit).Mean(w.from, w.to)
	case cpu.starved:
		w.bound, w.thread = cause.Starved, w.busiest
	// A thread with time to spare may need too long for the target, and still not be what makes the game this slow.
	case cpu.level == full && (cpu.share >= cpuClose || !w.gpuNearlyFull()):
		w.bound, w.thread, limit = cause.CPU, w.busiest, r.Readings.Track(series.CPULimit).Mean(w.from, w.to)
		if cpu.limit > 0 {
			limit = new(float64(cpu.limit))
		}
	case cpu.level == far && gpu == far && (w.waitMs.known() || meanOf(r.Readings.Track(series.SystemCPU).Mean(w.from, w.to), 1).or(100) < crowded):
		w.bound = cause.Waiting
	}
	w.limitPercent = meanOf(limit, seconds)
	w.limited = limit != nil && (w.limitCosts(w.bound) || w.from < earlier.limitedUntil)
}

// StretchOfDump judges a whole slow run by its mean post2acquire, which is all that a saved dump has.
func StretchOfDump(frames FrameSum, fenceMs float64) Stretch {
	e := evidence{frameMs: meanOf(&frames.UsualMs, 1), fenceMs: meanOf(&fenceMs, 1)}
	s := Stretch{To: units.FromMillis(frames.Ms), FPS: 1000 * frames.Count / frames.Ms, Bound: cause.Unknown}
	if e.gpuLevel() == full {
		s.Bound = cause.GPU
	}
	s.Evidence = e.sentence(s.Bound)
	return s
}
