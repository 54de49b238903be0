package trace

import (
	"slices"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/stack"
)

// What the trace shows of the app's threads. Reading the slices adds to that, so it must come first.

// describe gives a thread's name in a report, and says whether frames wait for it.
func (a *analysis) describe(id int32) stack.Thread {
	name := a.Threads[id]
	isFirst := slices.Contains(a.pids, id)
	buildsViews := isFirst && a.layer.ownFrames
	slicesShowIt := slices.ContainsFunc(a.slices, func(t *SliceTree) bool { return t.draws(id, len(a.layer.presented)) })
	draws := engine.HintOf(name).MakesFrames || buildsViews || slicesShowIt || slices.Contains(a.frameMakers, id)
	if isFirst {
		name = engine.NameOfFirstThread(name)
	}
	return stack.Thread{Name: cause.ThreadLabel(name, id), Draws: draws}
}

func (a *analysis) nameOf(id int32) string { return a.describe(id).Name }

// isOfApp reports whether a thread belongs to one of the app's processes.
func (a *analysis) isOfApp(id int32) bool {
	if id == 0 {
		return false
	}
	if slices.Contains(a.pids, id) || slices.Contains(a.pids, a.Owners[id]) {
		return true
	}
	return slices.ContainsFunc(a.slices, func(t *SliceTree) bool { return t.hasSlices(id) })
}

// hasEngine reports whether the app is a game, which never rests.
func (a *analysis) hasEngine() bool {
	for id := range a.Threads {
		if a.isEngineThread(id) && a.isOfApp(id) {
			return true
		}
	}
	return false
}
