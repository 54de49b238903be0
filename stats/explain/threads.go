package explain

import (
	"cmp"
	"math"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/maybe"
)

const (
	cpuFull, cpuClose = 0.9, 0.75 // a thread's time for a frame, over the target's frame time
	wholeCore         = 0.85      // the share of a core at which the scheduler has no more to give
)

// SpinningShare is the share of a core from which a thread never sleeps.
const SpinningShare = 0.93

// threadFinding is how close a thread comes to holding the game back.
type threadFinding struct {
	level
	name            string
	share           float64 // of a core
	ranMs, neededMs float64 // for each frame: as it ran, and at its clock's limit
	waitedMs        *float64
	paces, starved  bool
	limit           uint8
}

// weighThreads finds the thread that comes closest, and notes its numbers.
func (w *window) weighThreads(earlier before) threadFinding {
	var all []threadFinding
	engine := w.load.hasEngine()
	for _, u := range w.load.threads {
		f := w.weigh(u)
		if f.level > far && !f.paces {
			f.level = min(f.level, w.mostBlame(u, engine, earlier.calm))
		}
		if f.starved = f.starved && (f.paces || !engine && f.level != unmeasured); f.level != unmeasured {
			all = append(all, f)
		}
	}
	if len(all) == 0 {
		return threadFinding{level: far}
	}
	rank := func(f threadFinding) float64 {
		const margin = 1.15 // by which another must pass the one that is named
		if f.starved {
			return 1e6*(float64(near)+0.5) + f.neededMs + *f.waitedMs
		}
		return 1e6*float64(f.level) + f.neededMs*maybe.Either[float64](f.name == earlier.favoured, margin, 1)
	}
	slices.SortStableFunc(all, func(a, b threadFinding) int { return cmp.Compare(rank(b), rank(a)) })
	first, seconds := all[0], w.frameMs.weight
	w.busiest, w.threadMs, w.neededMs, w.waitMs = first.name, meanOf(&first.ranMs, seconds), meanOf(&first.neededMs, seconds), meanOf(first.waitedMs, seconds)
	if i := slices.IndexFunc(all[1:], func(f threadFinding) bool { return f.paces }); i >= 0 {
		second := all[1+i]
		w.second, w.secondMs = second.name, meanOf(&second.neededMs, seconds)
		// Two threads that each fit may not fit one after the other. That is certain only if together they fill the frame.
		if first.paces && first.level < full && !first.starved && first.neededMs+second.neededMs > 1.1*w.budgetMs {
			together, atLimit := first.share+second.share, first.neededMs >= cpuFull*first.ranMs && first.limit > 0
			first.level, first.share = maybe.Either(together >= 0.9 && together <= 1.08 && atLimit, full, near), together
		}
	}
	return first
}

func (w *window) weigh(u use) threadFinding {
	f := threadFinding{level: far, name: cause.ThreadLabel(u.name, u.tid), share: w.load.share(u), limit: u.limit}
	f.paces, f.ranMs = u.role.Paces, f.share*w.frameMs.value()
	// A capped game is given a slower clock and a smaller core, and then seems to need more time.
	f.neededMs = f.ranMs * float64(cmp.Or(u.clock, 100)) / 100
	switch certain := f.share >= wholeCore || u.clock > 0 && f.neededMs*float64(u.cluster)/100 > cpuFull*w.budgetMs; {
	case f.neededMs > cpuFull*w.budgetMs && certain:
		f.level = full
	case f.neededMs > cpuClose*w.budgetMs:
		f.level = near
	}
	if u.waitedMs >= 0 {
		waited := min(float64(u.waitedMs)/float64(w.load.elapsedMs), 1-f.share) * w.frameMs.value()
		f.waitedMs = &waited
		// Without the wait it would be in time, and with it it is not.
		if f.starved = waited > w.frameMs.value()/5 && f.neededMs < w.budgetMs && f.neededMs+waited > w.budgetMs; f.starved {
			f.level = near
		}
	}
	return f
}

// mostBlame is the highest level for a busy thread that is not known to make frames: they may not wait for it.
func (w *window) mostBlame(u use, engine bool, calm *reading) level {
	share, helps := w.load.share(u), u.role.Helps
	unexplained := 0
	for _, other := range w.load.threads {
		if w.load.share(other) >= wholeCore && !other.role.Paces && !w.runsByTheClock(other, calm) {
			unexplained++
		}
	}
	switch {
	case w.runsByTheClock(u, calm), (engine || u.role.Aside) && !helps && share < SpinningShare:
		return unmeasured
	case engine && !helps, share >= SpinningShare && (unexplained > 1 || calm == nil && engine), share >= wholeCore && unexplained > 1 && calm == nil:
		return near
	}
	return full
}

// runsByTheClock reports whether a thread was as busy while it held nothing back, as audio is, or an idle worker that spins.
// With fewer frames it only seems to need more for each. A governor makes any thread look nearly as busy, at a slower clock.
func (w *window) runsByTheClock(u use, calm *reading) bool {
	i := slices.IndexFunc(maybe.Value(calm).threads, func(o use) bool { return o.tid == u.tid })
	if i < 0 {
		return false
	}
	then, now := calm.share(calm.threads[i]), w.load.share(u)
	return then >= wholeCore && then >= 0.9*now || !u.role.Helps && then*float64(cmp.Or(calm.threads[i].clock, 100)) >= 0.8*now*float64(cmp.Or(u.clock, 100)) && now < wholeCore && math.Abs(then-now) < 0.1
}

// hasEngine reports whether a thread is known to make the frames.
func (s *reading) hasEngine() bool {
	return slices.ContainsFunc(s.threads, func(u use) bool { return u.role.MakesGameFrames() })
}
