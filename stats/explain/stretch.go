package explain

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/units"
)

// ShortestStretch is the least length of a slow stretch: 2 s, less the jitter of the readings that bound it.
const ShortestStretch = 1900 * time.Millisecond

// Stretch is a time in which the game was too slow for one reason.
type Stretch struct {
	span.Span
	// Reach is the time of the windows that it was found in. Unlike From and To, it does not move as the stretch grows.
	Reach   span.Span
	FPS     float64
	Finding cause.StretchFinding // without Heat, which ForSummary adds
}

// ForSummary gives a stretch its form in a summary. Heat is judged only here, since it goes by readings after the stretch too.
func (s Stretch) ForSummary(readings *series.Store, segment *string) cause.SlowStretch {
	s.Finding.Heat = heatOf(s, readings)
	out := s.Finding.SlowStretch()
	out.StartS = units.Round(s.From.Seconds(), 1)
	out.DurationS = units.Round(s.Length().Seconds(), 1)
	out.AvgFPS = units.Round(s.FPS, 1)
	out.Segment = segment
	return out
}

// StretchOfDump judges a whole slow run by its mean wait for the GPU, which is all that a saved dump has.
func StretchOfDump(all FrameSum, fenceMs, targetFPS float64) Stretch {
	whole := Stretch{Span: span.Of(0, units.FromMillis(all.Ms)), FPS: all.fps()}
	if hz := slowDisplay(all, targetFPS); hz > 0 {
		whole.Finding = cause.DisplayFinding(hz)
		return whole
	}
	used := usage{frameMs: weighted(all.UsualMs, 1), fenceMs: weighted(fenceMs, 1)}
	bound := cause.Unknown
	if used.gpuLevel() == levelFull {
		bound = cause.GPU
	}
	whole.Finding = used.finding(bound)
	return whole
}

// openStretch is a Stretch while it grows.
type openStretch struct {
	bottleneck
	span.Span
	reach      span.Span
	frames, ms float64
	slowestFPS float64 // of a window
	// joined says that the game is slow for another reason right before or after it.
	joined bool
	// onset is its first window, if the game was fast before that. Otherwise it is the zero value.
	onset edge

	// These are of its own windows: those that have its bottleneck.
	own                     int
	first, beforeLast, last window
	inner                   usage // of all but the first and the last
}

// edge is a window at the start or the end of a slow time. The game may have been at its target for a part of it.
type edge struct {
	length time.Duration
	fps    float64
}

func (w *window) asEdge() edge { return edge{length: w.Length(), fps: w.frames.usualFPS()} }

// extend adds the next window, which may have another bottleneck.
func (s *openStretch) extend(w window) {
	if s.To == 0 {
		s.From = w.From
		s.reach.From = w.From
		s.slowestFPS = w.frames.usualFPS()
	}
	s.To = w.To
	s.reach.To = w.To
	s.frames += w.frames.Count
	s.ms += w.frames.Ms
	s.slowestFPS = min(s.slowestFPS, w.frames.usualFPS())

	isOwn := w.bottleneck == s.bottleneck || s.bound == cause.Unknown
	if !w.slow || !isOwn {
		return
	}
	s.own++
	if s.own == 1 {
		s.first = w
	} else {
		s.beforeLast = s.last
	}
	if s.own > 2 {
		s.inner.add(s.last.usage)
	}
	s.last = w
}

// changeTime estimates when the stretch gave way to another bottleneck. next are the windows after its last own one.
// The last two of them have the new bottleneck.
func (s *openStretch) changeTime(next []window) time.Duration {
	const leastContrast = 0.1 // between the two bottlenecks' signals, for the windows between them to be shared out
	settled := &next[len(next)-1]
	if newScene := settled.sceneStart > s.last.From-time.Second; newScene {
		return min(max(settled.sceneStart, s.From), settled.From)
	}

	// oldness is high for a window that looks like the old bottleneck, and 0 for one that looks like the new.
	leaning := func(w *window) float64 { return w.signal(s.bottleneck) - w.signal(settled.bottleneck) }
	oldness := func(w *window) float64 { return leaning(w) - leaning(settled) }
	contrast := oldness(&s.beforeLast)
	if distinct := s.own >= 2 && contrast > leastContrast; !distinct {
		return next[len(next)-2].From
	}
	at := s.last.From
	for _, w := range slices.Concat([]window{s.last}, next[:len(next)-1]) {
		oldShare := min(max(oldness(&w)/contrast, 0), 1)
		at += time.Duration(float64(w.Length()) * oldShare)
	}
	return at
}

// signal is a number that is high while a bottleneck holds.
func (w *window) signal(of bottleneck) float64 {
	if of.bound == cause.GPU && w.fenceMs.known() {
		return w.fenceRatio()
	}
	var share float64
	if of.bound == cause.CPU && w.load != nil {
		for _, u := range w.load.threads {
			if u.label() == of.thread {
				share = max(share, w.load.share(u))
			}
		}
	}
	return share
}

// dropFastPart takes the frames of an edge that were at the target out of the stretch's rate, and returns their time.
func (s *openStretch) dropFastPart(e edge, targetFPS float64) time.Duration {
	fast := time.Duration(float64(e.length) * (e.fps - s.slowestFPS) / (targetFPS - s.slowestFPS))
	s.frames -= fast.Seconds() * targetFPS
	s.ms -= units.Millis(fast)
	return fast
}

// close returns the finished stretch. It is false if that is too short to count.
func (s openStretch) close(targetFPS float64) (Stretch, bool) {
	const (
		markerReach    = time.Second / 2 // a scene that begins this near the estimated start is the true start
		shortestJoined = time.Second
	)
	if s.onset.fps > 0 {
		s.From += s.dropFastPart(s.onset, targetFPS)
		if s.sceneStart > 0 && (s.From-s.sceneStart).Abs() < markerReach {
			s.From = s.sceneStart
		}
	}
	shortest := ShortestStretch
	if s.joined {
		shortest = shortestJoined
	}
	if s.Length() < shortest {
		return Stretch{}, false
	}

	// The first and the last window are partly of another scene, so they count only if there is nothing else.
	used := s.inner
	if !used.frameMs.known() {
		used.add(s.first.usage)
		used.add(s.last.usage)
	}
	out := Stretch{Span: s.Span, Reach: s.reach, FPS: s.slowestFPS, Finding: used.finding(s.bound)}
	if s.displayHz > 0 {
		out.Finding = cause.DisplayFinding(s.displayHz)
	}
	if s.frames > 0 && s.ms > 0 {
		out.FPS = 1000 * s.frames / s.ms
	}
	if s.limited && used.limitCostsFrames(s.bound) {
		out.Finding.LimitPercent = used.limitPercent.value()
	}
	return out, true
}
