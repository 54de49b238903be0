package probe

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/engine"
)

// framePair is the main thread and the render thread, which may be the same. Their ids are 0 until they are known.
type framePair struct{ main, render task }

func (p framePair) has(t task) bool { return t.id == p.main.id || t.id == p.render.id }

// candidates are the threads that ran in some time, the busiest first.
type candidates struct {
	tasks   []task
	over    time.Duration
	frames  float64 // that the game drew in that time
	watched framePair
}

// busiest is the zero task if none fits. A thread that is watched already stays, unless another is twice as busy.
func (c *candidates) busiest(fits func(task, engine.Role) bool) task {
	fitting := coll.Without(c.tasks, func(t task) bool { return !fits(t, engine.RoleOf(t.name)) })
	if i := slices.IndexFunc(fitting, c.watched.has); i >= 0 && 2*fitting[i].sched.ran > fitting[0].sched.ran {
		return fitting[i]
	}
	return cmp.Or(fitting...)
}

// wakesEachFrame is for threads whose names say nothing. One that hardly runs, or never sleeps, makes no frames.
func (c *candidates) wakesEachFrame(t task, role engine.Role) bool {
	const fewestWakings, mostWakings = 0.8, 20 // for each frame
	wakings := float64(t.sched.slices) / c.frames
	inStep := wakings >= fewestWakings && wakings <= mostWakings
	worksAndSleeps := t.sched.ran > c.over/100 && t.sched.ran < c.over*97/100
	return inStep && worksAndSleeps && !role.OfEngine && !role.Background
}

// choose finds the threads by their names, and otherwise takes the busiest two that wake for every frame.
// tasks hold what each did over a time, in which the game drew so many frames.
func (w *watch) choose(tasks []task, over time.Duration, frames float64) {
	c := candidates{tasks: coll.Without(tasks, func(t task) bool { return t.sched.ran <= 0 }), over: over, frames: frames, watched: w.threads}
	slices.SortStableFunc(c.tasks, func(a, b task) int { return cmp.Compare(b.sched.ran, a.sched.ran) })

	found := framePair{
		main:   c.busiest(func(_ task, role engine.Role) bool { return role.RunsGame() }),
		render: c.busiest(func(_ task, role engine.Role) bool { return role.OfEngine && role.Renders }),
	}
	another := func(t task, role engine.Role) bool { return !found.has(t) && c.wakesEachFrame(t, role) }
	if found.main.id == 0 && found.render.id == 0 {
		found.render = c.busiest(func(t task, role engine.Role) bool { return role.Renders && another(t, role) })
	}
	if found.main.id == 0 && found.render.id != 0 { // the UI toolkit and Flutter build their frames on the process's first thread
		found.main = c.busiest(func(t task, _ engine.Role) bool { return t.id == found.render.pid })
	}
	if found.main.id == 0 {
		found.main = c.busiest(another)
		found.render = cmp.Or(found.render, c.busiest(another))
	}

	found.main = cmp.Or(found.main, found.render)
	if found.main.id == 0 {
		return // in a freeze no thread shows itself
	}
	if found.render.id == 0 && found.main.id == w.threads.main.id {
		found.render = w.threads.render
	}
	found.render = cmp.Or(found.render, found.main)
	w.threads = found
}
