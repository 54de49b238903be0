package cause

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/series"
)

// The thresholds.
const (
	gpuFull, gpuClose     = 90.0, 70.0 // percent busy
	fenceFull, fenceClose = 1.0, 0.5   // post2acquire over the frame time
	cpuFull, cpuClose     = 0.9, 0.75  // a thread's time for a frame, over the target's frame time
	wholeCore             = 0.85       // the share of a core at which the scheduler has no more to give
)

// mean is a weighted mean that can be added to. It is unknown until it has a weight.
type mean struct{ sum, weight float64 }

func meanOf(v *float64, weight float64) mean {
	if v == nil {
		return mean{}
	}
	return mean{*v * weight, weight}
}

func (m mean) plus(o mean) mean { return mean{m.sum + o.sum, m.weight + o.weight} }
func (m mean) known() bool      { return m.weight > 0 }
func (m mean) value() float64   { return m.sum / m.weight }

// evidence is the numbers behind a bound.
type evidence struct {
	frameMs, threadMs, gpuPercent, fenceMs mean
	limitPercent                           mean // of the clock that has lost most, where one is lower than at the start
}

func (e evidence) plus(o evidence) evidence {
	return evidence{
		e.frameMs.plus(o.frameMs), e.threadMs.plus(o.threadMs), e.gpuPercent.plus(o.gpuPercent), e.fenceMs.plus(o.fenceMs),
		e.limitPercent.plus(o.limitPercent),
	}
}

// verdict is a bound, and for the CPU its thread.
type verdict struct {
	bound  Cause
	thread string
}

// window is the time of one reading of the threads, or a second without one.
type window struct {
	from, to time.Duration
	frames   Frames
	slow     bool
	verdict
	busiest string
	load    *reading // nil if the threads were not read
	evidence
}

func (w *window) fps() float64 { return 1000 / w.frames.UsualMs }

// before is what a window's verdict takes from earlier ones.
type before struct {
	favoured string   // a thread that is to blame together with another stays the one that is named
	calm     *reading // the last reading at which the game was on target, if any
}

// windowAt judges the window that begins at a time.
func (r *Run) windowAt(at time.Duration, earlier before) window {
	const slack, longest = 400 * time.Millisecond, 5 * time.Second
	w := window{from: at, to: at + time.Second, verdict: verdict{bound: Unknown}}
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
	w.slow = w.frames.Count >= fewest && w.fps() < 0.9*r.TargetFPS
	// A spike's work would pass for that of the frames around it.
	if w.slow && (w.frames.SpikeMs < w.frames.Ms/10 || 2*w.frames.Spikes > w.frames.Count) {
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

func (r *Run) judge(w *window, earlier before) {
	seconds, frameMs := (w.to - w.from).Seconds(), w.frames.Ms/w.frames.Count
	w.frameMs = meanOf(&frameMs, seconds)
	if f := r.Fences(w.from, w.to, 0); f != nil {
		w.fenceMs = meanOf(&f.MeanMs, seconds)
	}
	w.gpuPercent = meanOf(r.gpuCounter(w), seconds)
	w.limitPercent = meanOf(r.loweredLimit(w.to), seconds)
	gpu, cpu, share := w.gpuLevel(r.TargetFPS), unmeasured, 0.0
	if w.load != nil {
		cpu, share = w.weighThreads(1000/r.TargetFPS, earlier)
	}
	switch {
	case gpu == full:
		w.bound = GPU
	// A thread with time to spare may need too long for the target, and still not be what makes the game this slow.
	case cpu == full && (share >= cpuClose || !w.gpuNearlyFull()):
		w.verdict = verdict{CPU, w.busiest}
	case cpu == far && gpu == far:
		w.bound = Waiting
	}
}

// gpuCounter allows for counters that are slow to follow the fences, which are always of the moment.
func (r *Run) gpuCounter(w *window) *float64 {
	const lag, coarse, working = time.Second, 3 * time.Second, 35
	track := r.Readings.Track(series.GPU)
	now := track.Mean(w.from, w.to)
	if now == nil || *now >= gpuFull || !w.fenceMs.known() || w.fenceRatio() < fenceFull {
		return now
	}
	if next := track.Mean(w.from+lag, w.to+lag); next != nil && *next >= gpuFull { // Adreno gives the last second that has ended
		return next
	}
	if track.Over >= coarse && *now >= working { // a mean over several seconds may be of two scenes
		return nil
	}
	return now
}

func (e evidence) fenceRatio() float64 { return e.fenceMs.value() / e.frameMs.value() }

func (e evidence) gpuNearlyFull() bool {
	return e.gpuPercent.known() && e.gpuPercent.value() >= (gpuFull+gpuClose)/2 || e.fenceMs.known() && e.fenceRatio() >= (fenceFull+fenceClose)/2
}

// gpuLevel goes by the counter, and by the fences where there is none. Long fences beside an idle counter put both in doubt.
func (e evidence) gpuLevel(targetFPS float64) level {
	switch counted, fenced := e.gpuPercent.known(), e.fenceMs.known(); {
	case counted && e.gpuPercent.value() >= gpuFull, !counted && fenced && e.fenceRatio() >= fenceFull:
		return full
	case counted && (e.gpuPercent.value() >= gpuClose || e.gpuPercent.value()/100*e.frameMs.value() > 1000/targetFPS):
		return near
	case counted && fenced && e.fenceRatio() >= fenceFull, !counted && fenced && e.fenceRatio() >= fenceClose:
		return near
	case counted || fenced:
		return far
	}
	return unmeasured
}

// weighThreads finds the thread that comes closest, and returns its share of a core too.
func (w *window) weighThreads(targetMs float64, earlier before) (worst level, share float64) {
	worst = far
	var most float64
	for _, u := range w.load.threads {
		name, busy := label(u.name.Value(), u.tid), w.load.share(u)
		frameMs := busy * w.frameMs.value()
		// A capped game is given a slower clock and a smaller core, and then seems to need more time.
		needed := frameMs * float64(cmp.Or(u.clock, 100)) / 100
		certain := busy >= wholeCore || u.clock > 0 && needed*float64(u.cluster)/100 > cpuFull*targetMs
		l := far
		switch {
		case needed > cpuFull*targetMs && certain:
			l = full
		case needed > cpuClose*targetMs:
			l = near
		}
		if l > far && !RoleOf(name).Paces {
			// Audio, network and the like run by the clock, so with fewer frames they seem to need more for each.
			steady := earlier.calm != nil && earlier.calm.ranMs(u.tid)/float64(earlier.calm.elapsedMs) >= 0.8*busy
			switch aside := !RoleOf(name).Engine && w.load.hasEngine(); {
			case steady && aside:
				continue
			case steady || aside && busy < wholeCore:
				l = near
			}
		}
		if l == full && name == earlier.favoured {
			needed = math.Inf(1)
		}
		if l > worst || l == worst && needed > most {
			worst, most, share = l, needed, busy
			w.busiest, w.threadMs = name, meanOf(&frameMs, w.frameMs.weight)
		}
	}
	return worst, share
}

// hasEngine reports whether a thread is known to make the frames.
func (s *reading) hasEngine() bool {
	return slices.ContainsFunc(s.threads, func(u use) bool { role := RoleOf(u.name.Value()); return role.Engine && role.Paces })
}

// loweredLimit is the limit of the cluster that has lost most since the start, or nil if none has lost any.
func (r *Run) loweredLimit(at time.Duration) (limit *float64) {
	var most float64
	for _, t := range r.Readings.Instances(series.CPULimit) {
		now := t.At(at)
		for first := range t.Spans(0, at) {
			if now != nil && first.Value-*now > most {
				most, limit = first.Value-*now, now
			}
			break
		}
	}
	return limit
}

// sentence gives the numbers, those of the bound first.
func (e evidence) sentence(bound Cause, thread string) string {
	cpu, gpu := "threads were not read", "the GPU was not read"
	switch {
	case e.threadMs.known() && bound == CPU:
		cpu = fmt.Sprintf("%s needs %.0f ms a frame", thread, e.threadMs.value())
	case e.threadMs.known():
		cpu = fmt.Sprintf("the busiest thread needs %.0f ms a frame", e.threadMs.value())
	}
	switch {
	case e.gpuPercent.known():
		gpu = fmt.Sprintf("the GPU is %.0f%% busy", e.gpuPercent.value())
	case e.fenceMs.known():
		gpu = fmt.Sprintf("frames of %.0f ms wait %.0f ms for the GPU", e.frameMs.value(), e.fenceMs.value())
	}
	switch {
	case !e.frameMs.known():
		return "spikes hide what the other frames need."
	case bound == GPU && !e.threadMs.known():
		return gpu + "."
	case bound == GPU:
		return gpu + "; " + cpu + "."
	}
	return cpu + "; " + gpu + "."
}

// OfDump judges a whole slow run by its mean post2acquire, which is all that a saved dump has.
func OfDump(frames Frames, fenceMs float64) Stretch {
	e := evidence{frameMs: meanOf(&frames.UsualMs, 1), fenceMs: meanOf(&fenceMs, 1)}
	s := Stretch{To: time.Duration(frames.Ms * float64(time.Millisecond)), FPS: 1000 * frames.Count / frames.Ms, Bound: Unknown}
	if e.gpuLevel(0) == full {
		s.Bound = GPU
	}
	s.Evidence = e.sentence(s.Bound, "")
	return s
}
