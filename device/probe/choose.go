package probe

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/engine"
	"frametop/stats/sample"
	"frametop/stats/threads"
)

// framePair is the main thread and the render thread, which may be the same. Their ids are 0 until they are known.
type framePair struct{ main, render task }

// chooseAtStart guesses from each thread's name, and the time that it has run in all its life.
// The shares are scaled so that none looks like that of a thread which spins.
func (w *watch) chooseAtStart(tasks []task) {
	w.finder = threads.Finder{}
	var longest time.Duration
	for _, t := range tasks {
		longest = max(longest, t.sched.ran)
	}
	var interval threads.Interval
	for _, t := range tasks {
		if t.sched.ran > 0 {
			const leastShare = 0.1 // a thread that has only just begun may still be the one
			share := max(threads.WholeCore*float64(t.sched.ran)/float64(longest), leastShare)
			interval.Threads = append(interval.Threads, threads.Use{TID: t.id, Hint: engine.HintOf(t.watched().Name), Share: share})
		}
	}
	w.observe(interval, tasks)
}

// choose goes by what the threads did in a reading. tasks are the same threads as the shell gave them.
func (w *watch) choose(load *sample.Load, tasks []task, game Game) {
	interval := threads.Interval{FPS: game.FPS, Hz: game.Hz}
	for _, t := range load.Threads {
		interval.Threads = append(interval.Threads, t.Use(load.HintOf(t, taskOf(tasks, t.TID).watched().Name), load.Elapsed))
	}
	w.observe(interval, tasks)
}

func (w *watch) observe(interval threads.Interval, tasks []task) {
	w.finder.Observe(interval)
	roles := w.finder.Roles()
	known := slices.Concat(tasks, []task{w.threads.main, w.threads.render}) // a thread that has not run of late is not among the tasks
	main := taskOf(known, roles.Main)
	if main.sched.ran > 0 { // which it never is on a kernel that does not count
		w.threads = framePair{main: main, render: cmp.Or(taskOf(known, roles.Render), main)}
	}
}

// taskOf is the zero task if none has the id.
func taskOf(tasks []task, id int32) task {
	if i := slices.IndexFunc(tasks, func(t task) bool { return t.id == id }); i >= 0 {
		return tasks[i]
	}
	return task{}
}
