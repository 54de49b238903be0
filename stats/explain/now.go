package explain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/maybe"
)

// Now is how the game does at one time.
type Now struct {
	FPS      float64 // over the last second that was read
	BudgetMs float64
	// Slow says that ordinary frames are too slow, and Hitching that only spikes hold the rate down.
	Slow, Hitching bool
	Bound          cause.Cause
	Thread         string
	Threads        []Need // the main and the render thread, or in place of the latter one that holds the game back
	GPU            *Need
	GPUPercent     *float64
}

// Need is the time that something needs for a frame, at its clock's limit.
type Need struct {
	Name string
	Ms   float64
}

// Now is nil without frames in the second before. within is the slow stretch that reaches the time, if any.
func (r *Inputs) Now(at time.Duration, within *cause.SlowStretch) *Now {
	// The rate is of the same second as the threads' times, or the two would contradict each other after a change.
	const stale = 1600 * time.Millisecond
	from := at - time.Second
	if i := min(r.Log.after(at-time.Second/2), len(r.Log.samples)-1); i >= 0 && r.Log.samples[i].to > at-stale && r.Log.samples[i].from < at {
		from = r.Log.samples[i].from
	}
	w := r.windowAt(from, before{})
	f := w.frames
	if f.Count == 0 {
		f = r.Frames(at-time.Second, at)
	}
	if f.Count == 0 || f.Ms == 0 {
		return nil
	}
	n := &Now{FPS: 1000 * f.Count / f.Ms, BudgetMs: 1000 / r.TargetFPS, Bound: cause.Unknown}
	short := frames.FallsShort(n.FPS, r.TargetFPS)
	n.Slow = short && f.Count-f.Spikes >= 3 && frames.FallsShort(1000/f.UsualMs, r.TargetFPS) || short && within != nil && f.Spikes == f.Count
	n.Hitching = short && !n.Slow
	switch {
	case !n.Slow:
	case w.bound == cause.GPU, w.bound == cause.CPU && engine.RoleOf(w.thread).Paces:
		n.Bound, n.Thread = w.bound, w.thread
	case within != nil && (w.bound == cause.Unknown || w.bound == within.Bound): // other threads are only blamed by what went before
		n.Bound, n.Thread = within.Bound, maybe.Value(within.Thread)
	}
	if w.frames.Count > 0 && w.frames.Ms > 0 {
		if !w.frameMs.known() { // windowAt judges only what is slow
			r.judge(&w, before{})
		}
		n.weigh(&w)
	}
	return n
}

func (n *Now) weigh(w *window) {
	if ms := w.gpuNeedMs(); !math.IsInf(ms, 0) {
		n.GPU = &Need{"GPU", ms}
	}
	if w.gpuPercent.known() {
		n.GPUPercent = new(w.gpuPercent.value())
	}
	if w.load == nil {
		return
	}
	rank := func(u use) int {
		switch role := u.role; {
		case role.Paces && !role.Renders && (role.Engine || !w.load.hasEngine()):
			return 0
		case cause.ThreadLabel(u.name, u.tid) == n.Thread:
			return 1
		case role.Paces && (role.Engine || !w.load.hasEngine()):
			return 2
		}
		return 3
	}
	threads := slices.SortedStableFunc(slices.Values(w.load.threads), func(a, b use) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.ranMs, a.ranMs)) })
	for _, u := range threads[:min(len(threads), 2)] {
		n.Threads = append(n.Threads, Need{cause.ThreadLabel(u.name, u.tid), w.weigh(u).neededMs})
	}
}
