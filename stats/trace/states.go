package trace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/stack"
	"frametop/stats/units"
)

// The cause of a hitch, from what the scheduler says of its threads.

func (b *blamer) ours(thread int32) bool {
	return thread != 0 && (slices.Contains(b.pids, thread) || slices.Contains(b.pids, b.Owners[thread]) ||
		slices.ContainsFunc(b.slices, func(s *Stacks) bool { return s.threads[thread] != nil && s.threads[thread].outermost > 0 }))
}

// hasEngine reports whether the app is a game, which never rests.
func (b *blamer) hasEngine() bool {
	for id, name := range b.Threads {
		if engine.RoleOf(name).MakesGameFrames() && b.ours(id) {
			return true
		}
	}
	return false
}

// frameMakers finds the main thread and the render thread. A GPU driver's workers inherit the name of the second.
func (b *blamer) frameMakers() (out []int32) {
	ran, drawing := map[[2]bool]map[int32]time.Duration{}, map[int32]time.Duration{}
	for id := range b.schedule.threads {
		role := engine.RoleOf(b.Threads[id])
		if !b.ours(id) {
			continue
		}
		in, _ := b.schedule.timeIn(id, span.All)
		if kind := [2]bool{role.Engine, role.Renders}; role.Paces {
			if ran[kind] == nil {
				ran[kind] = map[int32]time.Duration{}
			}
			if ran[kind][id] = in[Running] + 1; !role.Engine { // the oldest, unless the slices tell
				ran[kind][id] = 1 + maybe.If[time.Duration](slices.ContainsFunc(b.slices, func(s *Stacks) bool { return maybe.Value(s.threads[id]).presents }), 1)
			}
		} else if !role.Aside && !role.Engine {
			drawing[id] = in[Running]
		}
	}
	main, _ := most(ran[[2]bool{true, false}])
	render, _ := most(ran[[2]bool{true, true}])
	toolkit, _ := most(ran[[2]bool{false, true}])
	busiest, _ := most(drawing)
	var byToolkit time.Duration
	if toolkit != 0 {
		in, _ := b.schedule.timeIn(toolkit, span.All)
		byToolkit = in[Running] + drawing[b.pids[0]]
	}
	switch {
	case main != 0:
	case b.shown.ownTimes || render != 0 || byToolkit > drawing[busiest]/2:
		main, render = b.pids[0], cmp.Or(render, toolkit)
	default: // an engine that is not known
		main = busiest
	}
	return coll.Without([]int32{main, render}, func(id int32) bool { return id == 0 })
}

func (b *blamer) statesIn(during span.Span) (out []cause.States) {
	for _, id := range b.makers {
		if in, whole := b.schedule.timeIn(id, during); whole {
			out = append(out, cause.States{
				Name: b.thread(id).Name, RunningMs: units.RoundMs(in[Running]), ReadyMs: units.RoundMs(in[Ready]), AsleepMs: units.RoundMs(in[Asleep]), BlockedMs: new(units.RoundMs(in[Blocked])),
			})
		}
	}
	return out
}

// culprit is the thread and the state that take most of a hitch.
type culprit struct {
	step
	time  time.Duration
	root  int32 // the thread that makes frames, and waited for it
	route path
}

// culpritIn goes by whichever of the threads that make frames has the plainest story.
func (b *blamer) culpritIn(during span.Span, pace time.Duration) (best culprit, measured bool) {
	length := during.Length()
	for _, root := range b.makers {
		if _, whole := b.schedule.timeIn(root, during); !whole {
			continue
		}
		route := b.schedule.pathOf(root, during, b.ours)
		if !measured {
			best, measured = culprit{root: root, route: route}, true
		}
		for _, state := range []State{Running, Ready, Blocked} {
			byThread, sum, onStorage := route.in(state)
			id, own := most(byThread)
			enough := length * 45 / 100
			if state == Running { // any frame takes some running
				sum, enough = own, max(length/2, pace+(length-pace)/4)
			}
			if sum >= enough && sum > best.time*11/10 {
				best = culprit{step{id, state, 2*onStorage > sum}, sum, root, route}
			}
		}
	}
	return best, measured
}

// byStates is false if the threads' states were not measured then.
func (b *blamer) byStates(n int, shown, work span.Span, pace time.Duration) (_ cause.Hitch, measured bool) {
	if b.schedule == nil {
		return cause.Hitch{}, false
	}
	c, measured := b.culpritIn(shown, pace)
	// The work on a frame comes a refresh or two before it is shown, which matters for a short hitch.
	for end := work.From + shown.Length(); measured && c.state == 0 && end < shown.To; end += max((shown.To-work.From-shown.Length())/2, time.Millisecond) {
		if earlier, _ := b.culpritIn(span.Of(end-shown.Length(), end), pace); earlier.state != 0 {
			c = earlier
		}
	}
	if !measured {
		return cause.Hitch{}, false
	}
	if c.state == 0 {
		return b.asleep(n, c, shown), true
	}
	name := b.thread(c.thread).Name
	h, ms := cause.Hitch{Thread: &name}, units.Millis(c.time)
	switch c.state {
	case Running:
		h.Cause, h.Evidence = cause.Busy, fmt.Sprintf("%s ran for %.0f ms", name, ms)
		if c.thread != c.root {
			h.Evidence += " while " + b.thread(c.root).Name + " waited for it"
		}
		h.Evidence += b.where(n, c.thread, shown.Length(), &h)
	case Ready:
		byThread, _, _ := c.route.in(Ready)
		h.Cause, h.Evidence = cause.Starved, fmt.Sprintf("%s waited %.0f ms for a core", name, units.Millis(byThread[c.thread]))
		if id, held := most(c.route.holders); held > c.time/4 {
			h.Evidence += ", most of all behind " + b.thread(id).Name
		}
	default:
		h.Cause, h.Evidence = cause.Waiting, fmt.Sprintf("%s was blocked for %.0f ms %s", name, ms, maybe.Either(c.storage, "on storage", "in the kernel"))
		h.Evidence += b.where(n, c.thread, shown.Length(), &h)
	}
	h.Evidence += "."
	return h, true
}

// asleep tells of a hitch in which nothing stands out.
func (b *blamer) asleep(n int, c culprit, shown span.Span) cause.Hitch {
	name := b.thread(c.root).Name
	in, _ := b.schedule.timeIn(c.root, shown)
	if _, idle, _ := c.route.in(Asleep); idle < shown.Length()*6/10 {
		return cause.Hitch{Cause: cause.Unknown, Evidence: fmt.Sprintf("%s ran for %.0f ms, waited %.0f for a core and slept for %.0f.",
			name, units.Millis(in[Running]), units.Millis(in[Ready]), units.Millis(in[Asleep]+in[Blocked]))}
	}
	h := cause.Hitch{Cause: cause.Waiting, Thread: &name, Evidence: fmt.Sprintf("%s slept for %.0f ms", name, units.Millis(in[Asleep]))}
	if id, ended := most(c.route.wakers); ended > in[Asleep]/2 {
		h.Evidence += " until " + b.thread(id).Name + " woke it"
	}
	h.Evidence += b.where(n, c.root, shown.Length(), &h) + "."
	return h
}

// where gives a hitch its thread's stack, from the samples if it ran and else from the slices, and returns a clause on that.
func (b *blamer) where(n int, thread int32, length time.Duration, h *cause.Hitch) string {
	const fewest = 2
	if own := b.samplesOf(n, thread); h.Cause == cause.Busy && len(own) >= fewest {
		if names, lead := stack.Hottest(own); lead != "" {
			h.Stack = names
			return ", mostly in " + lead
		}
	}
	for _, s := range b.slices {
		for _, l := range s.longestIn(n) {
			if l.thread == thread && l.worst > length/3 {
				h.Stack = l.names
				return ", in " + l.lead()
			}
		}
	}
	return ""
}
