package trace

import (
	"cmp"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/internal/span"
	"frametop/stats/stack"
)

// What the trace shows of the app's threads. Reading the slices adds to that, so it must come first.

// describe gives a thread's name in a report, and says whether frames wait for it.
func (a *analysis) describe(id int32) stack.Thread {
	name := a.Threads[id]
	isFirst := slices.Contains(a.pids, id)
	buildsViews := isFirst && a.layer.ownFrames
	slicesShowIt := slices.ContainsFunc(a.slices, func(t *SliceTree) bool { return t.draws(id, len(a.layer.presented)) })
	draws := engine.RoleOf(name).MakesFrames || buildsViews || slicesShowIt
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

// findFrameMakers returns the main thread and the render thread, as far as there are any. It needs the schedule.
func (a *analysis) findFrameMakers() []int32 {
	// A GPU driver's workers inherit the name of the render thread, so several threads may have one role.
	engineMain := threadTimes{}
	engineRender := threadTimes{}
	unnamed := threadTimes{}
	var toolkitRender []int32
	for id := range a.schedule.threads {
		if !a.isOfApp(id) {
			continue
		}
		ran := a.schedule.timeIn(id, span.All).running
		switch role := engine.RoleOf(a.Threads[id]); {
		case role.RunsGame():
			engineMain[id] = ran + 1 // it counts even if it did not run
		case role.MakesGameFrames():
			engineRender[id] = ran + 1
		case role.Renders:
			toolkitRender = append(toolkitRender, id)
		case !role.MakesFrames && !role.Background && !role.OfEngine:
			unnamed[id] = ran
		}
	}
	main, _ := engineMain.longest()
	render, _ := engineRender.longest()
	if main == 0 {
		toolkit := a.pickToolkitRender(toolkitRender)
		busiest, byBusiest := unnamed.longest()
		firstThread := a.pids[0]
		toolkitIsBusy := toolkit != 0 && a.schedule.timeIn(toolkit, span.All).running+unnamed[firstThread] > byBusiest/2
		if a.layer.ownFrames || render != 0 || toolkitIsBusy {
			main = firstThread // the UI toolkit and Flutter build their frames there
			render = cmp.Or(render, toolkit)
		} else {
			main = busiest // an engine that is not known
		}
	}
	return coll.Without([]int32{main, render}, func(id int32) bool { return id == 0 })
}

// pickToolkitRender picks among the threads that are named as the UI toolkit's render thread. It returns 0 if there is none.
// It takes the oldest of those whose slices show that they make frames, or else the oldest of all.
func (a *analysis) pickToolkitRender(ids []int32) int32 {
	slices.Sort(ids)
	for _, id := range ids {
		if slices.ContainsFunc(a.slices, func(t *SliceTree) bool { return t.hasFrameSlice(id) }) {
			return id
		}
	}
	return cmp.Or(ids...)
}
