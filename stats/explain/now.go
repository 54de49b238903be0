package explain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
)

// Now is how the game does at one time.
type Now struct {
	FPS      float64       // over the last second that was read
	From     time.Duration // the start of that second
	BudgetMs float64
	// Slow says that ordinary frames are too slow, and Hitching that only spikes hold the rate down.
	Slow, Hitching bool
	Bound          cause.Cause
	Thread         string
	Threads        []Need // the main and the render thread, or in place of the latter one that holds the game back
	GPU            *Need
	// GPUMayNeedLess says that GPU.Ms is only an upper bound: there is no counter, or the clock is hidden.
	GPUMayNeedLess bool
}

// Need is the time that something needs for a frame, at its clock's limit.
type Need struct {
	Name string
	Ms   float64
}

// Now is nil without frames in the second before. within is the slow stretch that reaches the time, if any.
func (in *Inputs) Now(at time.Duration, within *cause.SlowStretch) *Now {
	w := in.windowAt(in.Log.latestStart(at), hints{})
	sum := w.frames
	from := w.From
	if sum.Count == 0 {
		from = at - time.Second
		sum = in.Frames(from, at)
	}
	if sum.Count == 0 || sum.Ms == 0 {
		return nil
	}

	now := &Now{FPS: sum.fps(), From: from, BudgetMs: 1000 / in.TargetFPS, Bound: cause.Unknown}
	if frames.FallsShort(now.FPS, in.TargetFPS) {
		ordinaryFramesSlow := sum.Count-sum.Spikes >= FewestForRate && frames.FallsShort(sum.usualFPS(), in.TargetFPS)
		onlySpikesInStretch := within != nil && sum.Spikes == sum.Count
		now.Slow = ordinaryFramesSlow || onlySpikesInStretch
		now.Hitching = !now.Slow
	}
	if now.Slow {
		now.Bound, now.Thread = currentBound(&w, within)
	}
	if w.frames.Count > 0 && w.frames.Ms > 0 {
		if !w.frameMs.known() { // windowAt judges only what is slow
			in.judge(&w, hints{})
		}
		now.addNeeds(&w)
	}
	return now
}

// latestStart is the start of the reading of the threads that is current at a time, or else a second before that time.
// The rate must be of the same second as the threads' times, or the two would contradict each other after a change.
func (l Log) latestStart(at time.Duration) time.Duration {
	const staleAfter = 1600 * time.Millisecond
	if !l.Empty() {
		r := &l.readings[min(l.indexAfter(at-time.Second/2), len(l.readings)-1)]
		if r.to > at-staleAfter && r.from < at {
			return r.from
		}
	}
	return at - time.Second
}

// currentBound trusts one window to blame the GPU or a thread that makes frames. Any other cause needs the stretch, which may be nil.
func currentBound(w *window, within *cause.SlowStretch) (bound cause.Cause, thread string) {
	if w.bound == cause.GPU || w.bound == cause.CPU && w.busiest.makesFrames {
		return w.bound, w.thread
	}
	if within != nil && (w.bound == cause.Unknown || w.bound == within.Bound) {
		return within.Bound, maybe.Value(within.Thread)
	}
	return cause.Unknown, ""
}

// addNeeds fills in what the GPU and the threads need in a window that was judged.
func (n *Now) addNeeds(w *window) {
	const threadsShown = 2
	if ms := w.gpuCostMs(); !math.IsInf(ms, 0) {
		n.GPU = &Need{Name: "GPU", Ms: ms}
	}
	mayBeSlowed := !w.gpuClockPercent.known() && w.gpuLevel() != levelFull
	n.GPUMayNeedLess = !w.gpuPercent.known() || mayBeSlowed
	if w.load == nil {
		return
	}

	const mainThread, blamedThread, renderThread, otherThread = 0, 1, 2, 3
	rank := func(u threadUse) int {
		switch {
		case u.tid == w.roles.Main:
			return mainThread
		case u.label() == n.Thread:
			return blamedThread
		case u.tid == w.roles.Render:
			return renderThread
		}
		return otherThread
	}
	ranked := slices.Clone(w.load.threads)
	slices.SortStableFunc(ranked, func(a, b threadUse) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.ranMs, a.ranMs))
	})
	for _, u := range ranked[:min(len(ranked), threadsShown)] {
		n.Threads = append(n.Threads, Need{Name: u.label(), Ms: w.weigh(u).neededMs})
	}
}
