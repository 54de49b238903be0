package explain

import (
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// ShortestStretch is the least length of a slow stretch: 2 s, less the jitter of the readings that bound it.
const ShortestStretch = 1900 * time.Millisecond

// Stretch is a time in which the game was too slow for one reason.
type Stretch struct {
	From, To time.Duration
	FPS      float64
	Bound    cause.Cause
	Thread   string
	Limit    float64 // in percent, if the clock of what held the game back was held down; else 0
	// Reach is the windows that it was found in. Unlike From and To, it does not move as the stretch grows.
	Reach    span.Span
	Evidence string
}

// run is a Stretch while it grows.
type run struct {
	verdict
	from, to    time.Duration
	reach       span.Span
	joined      bool // the slow time goes on before or after it
	frames, ms  float64
	first, last window // of those that have the run's verdict
	beforeLast  window
	inner       evidence
	own         int     // how many those are
	slowest     float64 // FPS of a window
	startFPS    float64 // of its first window, if the game was fast before it
	startLength time.Duration
}

func (r *run) extend(w window) {
	if r.to == 0 {
		r.from, r.reach.From, r.slowest = w.from, w.from, w.fps()
	}
	r.reach.To = w.to
	r.to, r.frames, r.ms, r.slowest = w.to, r.frames+w.frames.Count, r.ms+w.frames.Ms, min(r.slowest, w.fps())
	if w.verdict != r.verdict && r.bound != cause.Unknown || w.bound == "" {
		return
	}
	r.own++
	switch {
	case r.own == 1:
		r.first, r.last = w, w
	case r.own > 2:
		r.inner = r.inner.plus(r.last.evidence)
		fallthrough
	default:
		r.beforeLast, r.last = r.last, w
	}
}

// changeTo estimates when the run gave way to the verdict of the last two of the windows that follow it.
// Each window about the change is shared out by how far its numbers have moved from the one verdict to the other.
func (r *run) changeTo(next []window) time.Duration {
	settled := &next[len(next)-1]
	if settled.scene > r.last.from-time.Second {
		return min(max(settled.scene, r.from), settled.from)
	}
	lean := func(w *window) float64 { return w.sign(r.verdict) - w.sign(settled.verdict) }
	apart := lean(&r.beforeLast) - lean(settled)
	if r.own < 2 || !(apart > 0.1) {
		return next[len(next)-2].from
	}
	at := r.last.from
	for _, w := range slices.Concat([]window{r.last}, next[:len(next)-1]) {
		at += time.Duration(float64(w.to-w.from) * min(max((lean(&w)-lean(settled))/apart, 0), 1))
	}
	return at
}

// sign is a number that is high while a verdict holds.
func (w *window) sign(v verdict) (share float64) {
	switch {
	case v.bound == cause.GPU && w.fenceMs.known():
		return w.fenceRatio()
	case v.bound == cause.CPU && w.load != nil:
		for _, u := range w.load.threads {
			if cause.ThreadLabel(u.name, u.tid) == v.thread {
				share = max(share, w.load.share(u))
			}
		}
	}
	return share
}

// trim takes off the part of an edge window in which the game was still, or again, at its target.
func (r *run) trim(length time.Duration, fps, targetFPS float64) time.Duration {
	fast := time.Duration(float64(length) * (fps - r.slowest) / (targetFPS - r.slowest))
	r.frames, r.ms = r.frames-fast.Seconds()*targetFPS, r.ms-units.Millis(fast)
	return fast
}

func (r run) stretch() Stretch {
	// The windows at the edges are partly of another scene.
	e := r.inner
	if r.own < 3 || !e.frameMs.known() {
		e = e.plus(r.first.evidence).plus(r.last.evidence)
	}
	s := Stretch{From: r.from, To: r.to, FPS: r.slowest, Bound: r.bound, Thread: r.thread, Evidence: e.sentence(r.bound), Reach: r.reach}
	if r.frames > 0 && r.ms > 0 {
		s.FPS = 1000 * r.frames / r.ms
	}
	if r.limited && e.limitCosts(r.bound) {
		s.Limit = e.limitPercent.value()
	}
	return s
}

// StretchFinder finds the slow stretches of a run as it goes on. The zero value is at the start.
type StretchFinder struct {
	at      time.Duration
	done    []Stretch
	current *run
	strays  []window // the slow windows since the last that had the current verdict
	fresh   bool     // the strays follow a window that was not slow
	latest  window   // the last slow one
	earlier before
}

// Reached is the time up to which the finder has looked.
func (f *StretchFinder) Reached() time.Duration { return f.at }

// Advance takes the windows that end by a time. Nothing may change in them afterwards.
func (f *StretchFinder) Advance(r *Inputs, until time.Duration) {
	for {
		f.earlier.favoured = maybe.Value(f.current).thread
		w := r.windowAt(f.at, f.earlier)
		if w.to > until {
			return
		}
		f.at = w.to
		if w.slow {
			f.learn(&w)
			f.add(w, r.TargetFPS)
			continue
		}
		f.end(r.TargetFPS, w.frames.Count > 0)
		f.fresh = w.frames.Count > 0
		if w.load != nil && w.frames.Spikes == 0 && w.fps() >= 0.98*r.TargetFPS && f.fresh {
			f.earlier.calm = w.load
		}
		if w.frames.Count == 0 { // a silence can last for days
			f.at += max(0, min(r.NextFrame(f.at), until)-f.at-time.Second).Truncate(time.Second)
		}
	}
}

// learn keeps what later windows need of a slow one.
func (f *StretchFinder) learn(w *window) {
	const limitLingers = time.Second / 2
	if w.limited && w.limitCosts(w.bound) {
		f.earlier.limitedUntil = w.to + limitLingers
	}
	// A worker that is busy while something else holds the game back says as much as one that is busy on target.
	if f.earlier.calm == nil && (w.bound == cause.GPU || engine.RoleOf(w.thread).Paces) {
		f.earlier.calm = w.load
	}
}

// add lets a verdict change only once two windows agree on it: the one between two scenes is of neither.
func (f *StretchFinder) add(w window, targetFPS float64) {
	f.latest, f.strays = w, append(slices.Clip(f.strays), w)
	n := len(f.strays)
	switch {
	case f.current != nil && w.verdict == f.current.verdict:
		f.absorb(n)
	case n >= 2 && w.verdict == f.strays[n-2].verdict:
		change := f.strays[0].from
		if c := f.current; c != nil && c.bound == cause.Unknown && c.own <= 2 && c.scene == w.scene && math.Abs(c.slowest-w.fps()) < w.fps()/20 {
			// The first readings of a game lack what needs an earlier one.
			known := *c
			known.verdict, known.own, known.inner = w.verdict, 0, evidence{}
			f.current = &known
			f.absorb(n)
			return
		}
		if f.current != nil {
			change = f.current.changeTo(f.strays)
			f.absorb(n - 2)
			f.current.to = change
		}
		f.begin(w.verdict, targetFPS)
		f.absorb(len(f.strays))
		f.current.from = change
	case n >= 3:
		if f.current == nil || f.current.bound != cause.Unknown {
			f.begin(verdict{bound: cause.Unknown, scene: w.scene}, targetFPS)
		}
		f.absorb(n - 1)
	}
}

func (f *StretchFinder) absorb(n int) {
	r := *f.current // a copy of the finder may share it
	for _, w := range f.strays[:n] {
		r.extend(w)
	}
	f.current, f.strays = &r, f.strays[n:]
}

func (f *StretchFinder) begin(v verdict, targetFPS float64) {
	next := &run{verdict: v, joined: f.current != nil}
	if f.current != nil {
		last := *f.current
		last.joined = true
		f.emit(last, targetFPS)
	} else if f.fresh {
		next.startFPS, next.startLength = f.strays[0].fps(), f.strays[0].to-f.strays[0].from
	}
	f.current = next
}

func (f *StretchFinder) emit(r run, targetFPS float64) {
	if r.startFPS > 0 {
		r.from += r.trim(r.startLength, r.startFPS, targetFPS)
	}
	if (r.from-r.scene).Abs() < time.Second/2 && r.scene > 0 && r.startFPS > 0 { // the marker knows better
		r.from = r.scene
	}
	if r.to-r.from >= ShortestStretch || r.joined && r.to-r.from >= time.Second {
		f.done = append(f.done, r.stretch())
	}
}

// end closes the slow time. recovered says that the game is fast again, as opposed to silent.
func (f *StretchFinder) end(targetFPS float64, recovered bool) {
	if f.current == nil && len(f.strays) >= 2 {
		f.begin(verdict{bound: cause.Unknown}, targetFPS)
	}
	if f.current != nil {
		f.absorb(len(f.strays))
		r := *f.current
		if recovered {
			r.to -= r.trim(f.latest.to-f.latest.from, f.latest.fps(), targetFPS)
		}
		f.emit(r, targetFPS)
	}
	f.current, f.strays = nil, nil
}

// Clone returns a finder that goes on by itself.
func (f StretchFinder) Clone() StretchFinder {
	f.done = slices.Clip(f.done)
	return f
}

// Done returns the stretches that have ended. The list only ever grows.
func (f *StretchFinder) Done() []Stretch { return f.done }

// Pending returns the stretches after those, as they stand if the run ends at a time.
func (f StretchFinder) Pending(r *Inputs, end time.Duration) []Stretch {
	f.done = nil
	f.Advance(r, end)
	if tail := r.Frames(f.at, end); f.current != nil && tail.Count > 0 && tail.Spikes == 0 && frames.FallsShort(1000/tail.UsualMs, r.TargetFPS) {
		f.strays = append(slices.Clip(f.strays), window{from: f.at, to: min(f.at+units.FromMillis(tail.Ms), end), frames: tail})
	}
	f.end(r.TargetFPS, false)
	return f.done
}
