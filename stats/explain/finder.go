package explain

import (
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// StretchFinder finds the slow stretches of a run as it goes on, window by window. The zero value is at the start.
type StretchFinder struct {
	at      time.Duration
	done    []Stretch
	earlier hints

	// current is nil while the game is fast. Copies of the finder share it, so it is replaced and never changed.
	current *openStretch
	// undecided are the slow windows since the last one that had the current bottleneck.
	undecided []window
	wasFast   bool // the last window that was not slow had frames
	lastSlow  edge
}

// Reached is the time up to which the finder has looked.
func (f *StretchFinder) Reached() time.Duration { return f.at }

// Done returns the stretches that have ended. The list only ever grows.
func (f *StretchFinder) Done() []Stretch { return f.done }

// Clone returns a finder that goes on by itself.
func (f StretchFinder) Clone() StretchFinder {
	f.done = slices.Clip(f.done)
	return f
}

// Advance takes the windows that end by a time. Nothing may change in them afterwards.
func (f *StretchFinder) Advance(in *Inputs, until time.Duration) {
	for {
		f.earlier.named = ""
		if f.current != nil {
			f.earlier.named = f.current.thread
		}
		w := in.windowAt(f.at, f.earlier)
		if w.To > until {
			return
		}
		f.at = w.To
		switch {
		case w.slow:
			f.learnFromSlow(&w)
			f.addSlow(w, in.TargetFPS)
		case w.frames.Count > 0:
			f.endSlowTime(in.TargetFPS, true)
			f.wasFast = true
		default:
			f.endSlowTime(in.TargetFPS, false)
			f.wasFast = false
			f.at = in.skipSilence(f.at, until)
		}
	}
}

// Pending returns the stretches after those that are Done, as they stand if the run ends at a time. It leaves the finder as it is.
func (f StretchFinder) Pending(in *Inputs, end time.Duration) []Stretch {
	f.done = nil
	f.Advance(in, end)
	// The frames after the last whole window are not judged, but they lengthen a stretch if they are slow too.
	tail := in.Frames(f.at, end)
	slowTail := tail.Count > 0 && tail.Spikes == 0 && frames.FallsShort(tail.usualFPS(), in.TargetFPS)
	if f.current != nil && slowTail {
		w := window{Span: span.Of(f.at, min(f.at+units.FromMillis(tail.Ms), end)), frames: tail}
		f.undecided = append(slices.Clip(f.undecided), w)
	}
	f.endSlowTime(in.TargetFPS, false)
	return f.done
}

// learnFromSlow keeps what later windows need of a slow one.
func (f *StretchFinder) learnFromSlow(w *window) {
	const limitLingers = time.Second / 2
	if w.limited && w.limitCostsFrames(w.bound) {
		f.earlier.limitedUntil = w.To + limitLingers
	}
}

// addSlow lets the bottleneck change only once two windows agree on the new one, since the window between two scenes is of neither.
func (f *StretchFinder) addSlow(w window, targetFPS float64) {
	const mostUndecided = 2 // windows: if more disagree, the cause is unknown
	f.lastSlow = w.asEdge()
	f.undecided = append(slices.Clip(f.undecided), w)
	n := len(f.undecided)
	switch {
	case f.current != nil && w.bottleneck == f.current.bottleneck:
		f.absorb(n)
	case n >= 2 && w.bottleneck == f.undecided[n-2].bottleneck:
		f.changeTo(&w, targetFPS)
	case n > mostUndecided:
		if f.current == nil || f.current.bound != cause.Unknown {
			f.begin(bottleneck{bound: cause.Unknown, sceneStart: w.sceneStart}, targetFPS)
		}
		f.absorb(n - 1)
	}
}

// changeTo goes on with the bottleneck of the newest window, which the one before it has too.
func (f *StretchFinder) changeTo(w *window, targetFPS float64) {
	if f.current != nil && f.current.onlyLackedReadings(w) {
		known := *f.current
		known.bottleneck = w.bottleneck
		known.own = 0
		known.inner = usage{}
		f.current = &known
		f.absorb(len(f.undecided))
		return
	}
	change := f.undecided[0].From
	if f.current != nil {
		change = f.current.changeTime(f.undecided)
		f.absorb(len(f.undecided) - 2)
		f.current.To = change
	}
	f.begin(w.bottleneck, targetFPS)
	f.absorb(len(f.undecided))
	f.current.From = change
}

// onlyLackedReadings reports whether a stretch is the start of the one that a window belongs to.
// The first readings of a game lack all that needs an earlier reading, and so give no cause.
func (s *openStretch) onlyLackedReadings(w *window) bool {
	const firstReadings = 2
	fps := w.frames.usualFPS()
	sameRate := math.Abs(s.slowestFPS-fps) < fps/20
	return s.bound == cause.Unknown && s.own <= firstReadings && s.sceneStart == w.sceneStart && sameRate
}

// absorb replaces the current stretch by a copy that has the first n undecided windows too.
func (f *StretchFinder) absorb(n int) {
	grown := *f.current
	for _, w := range f.undecided[:n] {
		grown.extend(w)
	}
	f.current = &grown
	f.undecided = f.undecided[n:]
}

// begin starts a stretch, and closes the current one if there is one.
func (f *StretchFinder) begin(b bottleneck, targetFPS float64) {
	next := &openStretch{bottleneck: b}
	if f.current != nil {
		previous := *f.current
		previous.joined = true
		next.joined = true
		f.keep(previous, targetFPS)
	} else if f.wasFast {
		next.onset = f.undecided[0].asEdge()
	}
	f.current = next
}

// endSlowTime closes the current stretch. recovered says that the game is fast again, and not silent.
func (f *StretchFinder) endSlowTime(targetFPS float64, recovered bool) {
	if f.current == nil && len(f.undecided) >= 2 {
		f.begin(bottleneck{bound: cause.Unknown}, targetFPS)
	}
	if f.current != nil {
		f.absorb(len(f.undecided))
		last := *f.current
		if recovered {
			last.To -= last.dropFastPart(f.lastSlow, targetFPS)
		}
		f.keep(last, targetFPS)
	}
	f.current = nil
	f.undecided = nil
}

// keep adds a stretch to those that are done, if it is long enough.
func (f *StretchFinder) keep(s openStretch, targetFPS float64) {
	if stretch, counts := s.close(targetFPS); counts {
		f.done = append(f.done, stretch)
	}
}
